# Nothing is installed from here: scripts/stage/stage puts the programs in the staged tree.

# This link and these maps keep folders out of the commands and the binaries, so that ccache serves any folder.
sources = ../_ucx/programs
AM_CPPFLAGS = -DUCXKIT_VERSION='"$(PACKAGE_VERSION)"' -I$(sources) -I$(sources)/audit -I. $(AUDIT_CFLAGS) $(ucx_headers)
AM_CXXFLAGS = -std=c++17 -pthread $(optimisation) -Wall -Wextra $(WERROR_CXXFLAGS) \
	-ffile-prefix-map=$(abs_top_builddir)=. -ffile-prefix-map=$(abs_top_srcdir)=. -ffile-prefix-map=$(sources)=.
LDADD = $(AUDIT_LIBS) -ldl
AUTOMAKE_OPTIONS = nostdinc

noinst_PROGRAMS =
if AUDIT
noinst_PROGRAMS += ucx-audit
endif
if TUNE
noinst_PROGRAMS += ucx-tune
endif

## Units

# Many files are compiled as one unit. Apart, most of their time would go on the same
# templates again and again. So a name in an unnamed namespace must be unique in its unit.
units = all-base.cpp all-cli.cpp all-formats.cpp all-system.cpp all-tune.cpp all-tune-program.cpp
# All that reads or writes JSON, whose templates are the slowest to compile.
format_folders = abi|elf|facts|nodes|report|tree
one_a_line = printf '%s\n'
include_each = sed -n 's,^.*\.cpp$$,\#include "$(sources)/&" // NOLINT,p'

# With -g -O2, all this would take longer to compile than UCX. CXXFLAGS comes later, and wins.
optimisation = -O1
# Little of a run is spent in these. They are linked last, so that the others' templates are taken.
all-system.$(OBJEXT) all-cli.$(OBJEXT) all-tune.$(OBJEXT): optimisation = -Og

all-base.cpp: Makefile
	$(AM_V_at)$(one_a_line) $(audit_files) | grep '^audit/base/' | $(include_each) >$@
all-formats.cpp: Makefile
	$(AM_V_at)$(one_a_line) $(audit_files) | grep -E '^audit/($(format_folders))/' | $(include_each) >$@
all-system.cpp: Makefile
	$(AM_V_at)$(one_a_line) $(audit_files) | grep -vE '^audit/(base|$(format_folders))/' | $(include_each) >$@
all-cli.cpp: Makefile
	$(AM_V_at)$(one_a_line) $(audit_program_files) | $(include_each) >$@
all-tune.cpp: Makefile
	$(AM_V_at)$(one_a_line) $(tune_files) | $(include_each) >$@
all-tune-program.cpp: Makefile
	$(AM_V_at)$(one_a_line) $(tune_program_files) workload/peer.cpp | $(include_each) >$@

## ucx-audit

audit_program_files = audit/cli.cpp audit/cli.h audit/main.cpp
audit_files = audit/commands.cpp audit/commands.h audit/node_commands.cpp \
	audit/abi/compare.cpp audit/abi/compare.h audit/abi/compiler.cpp audit/abi/compiler.h \
	audit/abi/constants.cpp audit/abi/constants.h audit/abi/consumers.cpp audit/abi/dwarf.cpp \
	audit/abi/dwarf.h audit/abi/extract.cpp audit/abi/model.h audit/abi/places.cpp audit/abi/places.h \
	audit/abi/snapshot.cpp audit/abi/types.cpp audit/abi/types.h \
	audit/base/child.cpp audit/base/child.h audit/base/disk.cpp audit/base/disk.h audit/base/error.h \
	audit/base/finding.h audit/base/known.cpp audit/base/known.h audit/base/private_folder.cpp \
	audit/base/private_folder.h audit/base/sha256.cpp audit/base/sha256.h audit/base/text.cpp \
	audit/base/text.h audit/base/tuned_entries.cpp audit/base/tuned_entries.h \
	audit/checks/abi.cpp audit/checks/abi.h audit/checks/check.cpp audit/checks/check.h \
	audit/checks/claims.cpp audit/checks/copies.cpp audit/checks/cpu.cpp audit/checks/depends.cpp \
	audit/checks/faults.cpp audit/checks/faults.h audit/checks/hardening.cpp audit/checks/headers.cpp \
	audit/checks/libraries.cpp audit/checks/loading.cpp audit/checks/manifest.cpp audit/checks/metadata.cpp \
	audit/checks/modules.cpp audit/checks/profile.cpp audit/checks/runpath.cpp audit/checks/symbols.cpp \
	audit/checks/threads.cpp audit/checks/which.cpp audit/checks/which.h \
	audit/doctor/adapters.cpp audit/doctor/advice.cpp audit/doctor/delivery.cpp audit/doctor/delivery.h \
	audit/doctor/device_choice.cpp audit/doctor/diagnosis.h audit/doctor/doctor.cpp audit/doctor/doctor.h \
	audit/doctor/memory.cpp audit/doctor/needs.cpp audit/doctor/needs.h audit/doctor/open_mpi.cpp \
	audit/doctor/open_mpi.h audit/doctor/platform.cpp audit/doctor/platform.h audit/doctor/selection.cpp \
	audit/doctor/selection.h audit/doctor/settings.cpp audit/doctor/subject.cpp audit/doctor/subject.h \
	audit/doctor/trial.cpp audit/doctor/trial.h audit/doctor/verdict.cpp audit/doctor/verdict.h \
	audit/elf/api_version.cpp audit/elf/api_version.h audit/elf/arm_level.cpp audit/elf/arm_level.h \
	audit/elf/binary.cpp audit/elf/binary.h audit/elf/data.cpp audit/elf/data.h audit/elf/parts.h \
	audit/elf/sections.cpp audit/elf/segments.cpp audit/elf/x86_level.cpp audit/elf/x86_level.h \
	audit/facts/c_source.cpp audit/facts/c_source.h audit/facts/claims.cpp audit/facts/cpu.cpp \
	audit/facts/facts.cpp audit/facts/facts.h audit/facts/headers.cpp audit/facts/headers.h \
	audit/facts/install.cpp audit/facts/install.h audit/facts/manifest.cpp audit/facts/manifest.h \
	audit/facts/metadata.cpp audit/facts/metadata.h audit/facts/modules.cpp audit/facts/names.cpp \
	audit/facts/names.h audit/facts/switches.cpp audit/facts/transports.cpp audit/facts/values.cpp \
	audit/facts/values.h audit/facts/vocabulary.cpp audit/facts/vocabulary.h \
	audit/loader/architectures.h audit/loader/binding.cpp audit/loader/binding.h audit/loader/cache.cpp \
	audit/loader/cache.h audit/loader/hardware.cpp audit/loader/hardware.h audit/loader/modules.cpp \
	audit/loader/modules.h audit/loader/placement.cpp audit/loader/placement.h audit/loader/plugins.cpp \
	audit/loader/plugins.h audit/loader/process.cpp audit/loader/process.h audit/loader/settings.cpp \
	audit/loader/settings.h audit/loader/system.cpp audit/loader/system.h audit/loader/trial.cpp \
	audit/loader/trial.h audit/loader/which.cpp audit/loader/which.h \
	audit/node/devices.cpp audit/node/devices.h audit/node/kernel_files.cpp audit/node/kernel_files.h \
	audit/node/processor.cpp audit/node/processor.h audit/node/rights.cpp audit/node/rights.h \
	audit/node/survey.cpp audit/node/survey.h \
	audit/nodes/census.cpp audit/nodes/census.h audit/nodes/host_list.cpp audit/nodes/host_list.h \
	audit/nodes/lines.cpp audit/nodes/lines.h audit/nodes/state.cpp audit/nodes/state.h \
	audit/report/json.cpp audit/report/node_text.cpp audit/report/paint.h audit/report/report.h \
	audit/report/text.cpp \
	audit/tree/archive_reader.cpp audit/tree/archive_reader.h audit/tree/file_system.cpp \
	audit/tree/file_system.h audit/tree/layers.cpp audit/tree/layers.h audit/tree/machine.cpp \
	audit/tree/machine.h audit/tree/package.cpp audit/tree/package.h audit/tree/tree.cpp audit/tree/tree.h \
	audit/tree/unpack.cpp audit/tree/unpack.h

known_inputs = $(top_srcdir)/scripts/build/audit-data $(top_srcdir)/config/evidence.table \
	$(top_srcdir)/config/switches.table Makefile $(ucx_data_files)
all-base.$(OBJEXT): known.inc
known.inc: $(known_inputs)
	$(AM_V_GEN)$(top_srcdir)/scripts/build/audit-data >$@.new && mv $@.new $@
$(ucx_data_files):

nodist_ucx_audit_SOURCES = all-formats.cpp all-base.cpp all-system.cpp all-cli.cpp

## ucx-tune

# Only what is in tune/measure needs UCX's headers. It loads UCX when it runs, and links none.
tune_files = tune/chart.cpp tune/conf.cpp tune/conf.h tune/cores.cpp tune/cores.h tune/distance.cpp tune/distance.h \
	tune/files.cpp tune/files.h tune/json.cpp tune/judge.cpp tune/judge.h tune/knobs.cpp tune/knobs.h tune/library.h \
	tune/meter.h tune/model.cpp tune/model.h tune/patience.h tune/report.h tune/search.cpp tune/search.h \
	tune/survey.cpp tune/survey.h tune/text.cpp tune/threshold.cpp tune/threshold.h tune/turn.h
tune_program_files = tune/main.cpp tune/measure/library.cpp tune/measure/node_meter.cpp tune/measure/node_meter.h \
	tune/measure/patterns.cpp tune/measure/patterns.h tune/measure/range_finder.cpp tune/measure/range_finder.h \
	tune/measure/trial.cpp tune/measure/trial.h

nodist_ucx_tune_SOURCES = all-tune-program.cpp all-base.cpp all-tune.cpp
all-tune-program.$(OBJEXT): ucx_headers = $(TUNE_CPPFLAGS)
ucx_tune_LDFLAGS = $(TUNE_LDFLAGS)

## Both

# As all, but with no word if there is nothing to do.
programs: all
	@:

.PHONY: programs

CLEANFILES = known.inc $(units)
EXTRA_DIST = $(audit_files) $(audit_program_files) $(tune_files) $(tune_program_files) workload

if UNIT_TESTS
check_PROGRAMS = unit-tests
TESTS = unit-tests
endif
unit_tests_SOURCES = ../test/unit/abi_test.cpp ../test/unit/checks_test.cpp ../test/unit/loading_test.cpp \
	../test/unit/memory_tree.cpp ../test/unit/memory_tree.h ../test/unit/node_test.cpp ../test/unit/parsers_test.cpp \
	../test/unit/policy_test.cpp ../test/unit/sound_tree.cpp ../test/unit/sound_tree.h ../test/unit/unpack_test.cpp \
	../test/unit/tune_conf_test.cpp ../test/unit/tune_distance_test.cpp ../test/unit/tune_patience_test.cpp \
	../test/unit/tune_search_test.cpp
unit_tests_CXXFLAGS = $(AM_CXXFLAGS) $(GTEST_CFLAGS)
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) -DRECORDED_TIMINGS='"$(top_srcdir)/test/timings"'
unit_tests_LDADD = all-formats.$(OBJEXT) all-base.$(OBJEXT) all-system.$(OBJEXT) all-tune.$(OBJEXT) $(LDADD) $(GTEST_LIBS)
