# Nothing is installed from here: scripts/stage/stage puts the programs in the staged tree.
AUTOMAKE_OPTIONS = nostdinc

# This link and these maps keep directories out of the commands and the binaries, so that ccache serves any build.
sources = ../_ucx/programs
AM_CPPFLAGS = -DUCXKIT_VERSION='"$(PACKAGE_VERSION)"' -I$(sources) -I$(sources)/audit -I. $(AUDIT_CFLAGS)
AM_CXXFLAGS = -std=c++17 -pthread -O1 -Wall -Wextra $(WERROR_CXXFLAGS) \
	-ffile-prefix-map=$(abs_top_builddir)=. -ffile-prefix-map=$(abs_top_srcdir)=. -ffile-prefix-map=$(sources)=.

AR = $(AUDIT_AR)
ARFLAGS = crs
RANLIB = :

# Each file in units/ includes the sources of one directory, so that their templates are compiled once.
noinst_LIBRARIES =
noinst_PROGRAMS =
LDADD = libprobe.a libcommon.a $(AUDIT_LIBS) $(FILESYSTEM_LIBS) -ldl

if AUDIT
noinst_LIBRARIES += libcommon.a libprobe.a libaudit.a
noinst_PROGRAMS += ucx-audit
endif
libcommon_a_SOURCES = units/command-line.cpp units/common.cpp
libprobe_a_SOURCES = units/probe.cpp
libaudit_a_SOURCES = units/abi.cpp units/audit.cpp units/checks.cpp units/cluster.cpp units/doctor.cpp units/elf.cpp \
	units/facts.cpp units/host.cpp units/loader.cpp units/peers.cpp units/report.cpp units/tree.cpp
ucx_audit_SOURCES = units/ucx-audit.cpp
ucx_audit_LDADD = libaudit.a $(LDADD)

units/audit.$(OBJEXT) units/libportable_a-audit.$(OBJEXT): known.inc
known.inc: $(top_srcdir)/scripts/build/audit-data $(top_srcdir)/config/evidence.table \
		$(top_srcdir)/config/switches.table Makefile $(ucx_data_files)
	$(AM_V_GEN)$(top_srcdir)/scripts/build/audit-data >$@.new && mv $@.new $@
$(ucx_data_files):

if TUNE
noinst_LIBRARIES += libtune.a
noinst_PROGRAMS += ucx-tune
endif
libtune_a_SOURCES = units/measure.cpp units/tune.cpp
ucx_tune_SOURCES = units/ucx-tune.cpp
ucx_tune_CPPFLAGS = $(AM_CPPFLAGS) $(TUNE_CPPFLAGS)
ucx_tune_LDFLAGS = $(TUNE_LDFLAGS)
ucx_tune_LDADD = libtune.a $(LDADD)

# The programs of 'make tools', which need only glibc. scripts/package/tools sets ARCHIVES to the static libraries.
# The distributions have none of fmt or Zydis.
EXTRA_LIBRARIES = libportable.a
EXTRA_PROGRAMS = portable-ucx-audit portable-ucx-tune
portable_cppflags = $(AM_CPPFLAGS) -DFMT_HEADER_ONLY -UHAVE_ZYDIS -DUCP_LIBRARY='"libucp.so.0"'
portable_link = $(CXX) -pthread $(CXXFLAGS) $(LDFLAGS) -static-libstdc++ -static-libgcc -s \
	-Wl,--gc-sections,--exclude-libs,ALL -o $@
portable_libs = libportable.a $(ARCHIVES) $(FILESYSTEM_LIBS) -ldl
libportable_a_SOURCES = $(libcommon_a_SOURCES) $(libprobe_a_SOURCES) $(libaudit_a_SOURCES) $(libtune_a_SOURCES)
libportable_a_CPPFLAGS = $(portable_cppflags)
portable_ucx_audit_SOURCES = $(ucx_audit_SOURCES)
portable_ucx_audit_CPPFLAGS = $(portable_cppflags)
portable_ucx_audit_LINK = $(portable_link)
portable_ucx_audit_LDADD = $(portable_libs)
portable_ucx_audit_DEPENDENCIES = libportable.a
portable_ucx_tune_SOURCES = $(ucx_tune_SOURCES)
portable_ucx_tune_CPPFLAGS = $(portable_cppflags)
portable_ucx_tune_LINK = $(portable_link)
portable_ucx_tune_LDADD = $(portable_libs)
portable_ucx_tune_DEPENDENCIES = libportable.a

if UNIT_TESTS
check_PROGRAMS = unit-tests
TESTS = unit-tests
endif
unit_tests_SOURCES = units/audit-tests.cpp units/common-tests.cpp units/tune-tests.cpp
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS) -I$(sources)/../test -DSTORED_FORMATS='"$(sources)/../test/formats"'
unit_tests_LDADD = libaudit.a libtune.a $(LDADD) $(GTEST_LIBS)

# As in the top directory: Automake's own recipes for the archive ignore its silent rules.
verbose = $(verbose_@AM_V@)
verbose_ = $(verbose_@AM_DEFAULT_V@)
verbose_0 = no
verbose_1 = yes
$(verbose:no=).SILENT: distdir distdir-am

# As all, but with no word if there is nothing to do.
programs: all
	@:

.PHONY: programs

# The links that configure made.
distclean-local:
	if ! test $(srcdir)/units -ef units; then rm -f units/*.cpp; fi

CLEANFILES = known.inc $(EXTRA_LIBRARIES) $(EXTRA_PROGRAMS)
EXTRA_DIST = audit common probe tune workload units/.clang-tidy
