ACLOCAL_AMFLAGS = -I config/m4
# The rules below enter src themselves, so that it compiles beside UCX and not before it.
SUBDIRS =
DIST_SUBDIRS = src

scripts = $(top_srcdir)/scripts

# With no -j, use every core. The path is absolute because this also runs in src.
AM_MAKEFLAGS = `$(abs_top_srcdir)/scripts/build/default-jobs` --no-print-directory

verbose = $(verbose_@AM_V@)
verbose_ = $(verbose_@AM_DEFAULT_V@)
verbose_0 = no
verbose_1 = yes

# Automake's own recipes for the archive ignore its silent rules. With V=1 the name is no longer special.
$(verbose:no=).SILENT: dist dist-gzip distdir distdir-am

# Naming $(MAKE) hands the job server on, but also runs the line under make -n.
run_with_make = $(am__make_dryrun) || MAKE='$(MAKE)' UCXKIT_VERBOSE=$(verbose)

## Building

all-local: _ucx/stage.stamp

if WITH_UCX
require-ucx:
else
.DEFAULT_GOAL = tools
require-ucx:
	@echo "ucxkit: error: this directory is configured --without-ucx; run 'make tools', or configure again without that option" >&2; exit 1
endif

.PHONY: require-ucx

_ucx/settings.sh:
	@echo "configure has not finished in this directory; run it again, and correct what it reports" >&2; exit 1

# make looks at this before all else, and starts anew if configure has run.
config.status: _ucx/outdated
_ucx/outdated: always
	@test -n '$(MAKE_RESTARTS)' || $(scripts)/build/refresh $(MAKECMDGOALS)

.PHONY: always

# refresh removes this after an edit of the source, and configure empties _ucx/obj when its results change.
_ucx/obj/built:
	+@$(run_with_make) $(scripts)/build/build
	@touch $@

stage_inputs = _ucx/settings.sh ucx.pc _ucx/ucx-config.cmake _ucx/ucx-config-version.cmake \
	_ucx/ucx-targets.cmake $(stub_headers) config/downstream/ucx.m4 config/ucx-audit.bash.in \
	scripts/stage/stage scripts/stage/write-pc-files scripts/stage/write-cmake-package scripts/stage/build-record \
	scripts/stage/sbom scripts/stage/modulefile config/downstream/modulefile.in docs/ucx-audit.1 docs/ucx-tune.1 \
	docs/ucx-audit.schema.json scripts/stage/check-before-install scripts/stage/check-gpu-code
if AUDIT
stage_inputs += src/ucx-audit
endif
if TUNE
stage_inputs += src/ucx-tune
endif
if BUILD_UCX
stage_inputs += _ucx/obj/built
endif

# Only src knows whether they are out of date.
src/ucx-audit src/ucx-tune: programs
	@:
programs: _ucx/settings.sh
	@cd src && $(MAKE) $(AM_MAKEFLAGS) programs

.PHONY: programs

if WITH_UCX
stage_prerequisites = $(stage_inputs)
else
stage_prerequisites = require-ucx
endif

_ucx/stage.stamp: $(stage_prerequisites)
	@rm -f $@
	+@$(run_with_make) $(scripts)/stage/stage
	@touch $@

# A module's entry that is gone is a change, not an error.
$(CONFIG_STATUS_DEPENDENCIES):

## Installing

# Paths go through the environment, where no shell reads their quotes or stars.
export DESTDIR
export UCXKIT_MAKE_prefix = $(prefix)
export UCXKIT_MAKE_bindir = $(bindir)
export UCXKIT_MAKE_libdir = $(libdir)
export UCXKIT_MAKE_includedir = $(includedir)
export UCXKIT_MAKE_datadir = $(datadir)
export UCXKIT_MAKE_sysconfdir = $(sysconfdir)
export UCXKIT_MAKE_mandir = $(mandir)

install-data-local: _ucx/stage.stamp
	@$(scripts)/install/install $(INSTALL_STRIP_FLAG)

# Without a recipe, make says "Nothing to be done" in the middle of an install.
install-exec-local:
	@:

uninstall-local: require-ucx
	@$(scripts)/install/uninstall

## Checking

check-local: _ucx/stage.stamp
	@cd src && $(MAKE) $(AM_MAKEFLAGS) check
	@$(scripts)/install/installcheck $(abs_builddir)/_ucx/stage

installcheck-local: require-ucx
	@$(scripts)/install/installcheck

check-matrix:
	$(top_srcdir)/contrib/run-tests --matrix

pgo-data: _ucx/stage.stamp
	@$(scripts)/build/save-pgo-data

bench: all
	@$(top_srcdir)/test/bench/run

.PHONY: bench check-matrix pgo-data

## Packaging

# Automake first removes the directory that it packs. The variable keeps it from taking this for a rule of our own.
pack_directory = distdir
$(pack_directory): require-free-distdir
require-free-distdir: require-ucx
	@test ! -e $(distdir) || { echo "ucxkit: error: the directory $(distdir) is in the way of the archive;" \
	  "move it, or if an interrupted 'make dist' or 'make distcheck' left it: chmod -R u+w $(distdir) && rm -r $(distdir)" >&2; exit 1; }

.PHONY: require-free-distdir

# UCX's source lies beside the kit's tarball, never in it.
dist-hook:
	@$(scripts)/package/copy-profiles $(distdir)/config/profiles && $(scripts)/package/bundle-source || \
	  { chmod -R u+w $(distdir); rm -rf $(distdir); exit 1; }

rpm deb conda tarball wheel: require-ucx dist ucx.spec programs
	@$(scripts)/package/$@

tools: _ucx/settings.sh
	+@$(run_with_make) $(scripts)/package/tools $(AM_MAKEFLAGS)

.PHONY: rpm deb conda tarball wheel tools

## Cleaning and distributing

clean-local:
	@test ! -f src/Makefile || (cd src && $(MAKE) $(AM_MAKEFLAGS) clean)
	+@$(run_with_make) $(scripts)/build/clean

distclean-local: clean-local
	rm -rf _ucx ucx-$(ucx_version)-source.tar.gz

AM_DISTCHECK_CONFIGURE_FLAGS = $(ucx_distcheck_source)

stub_headers = stubs/ucxkit_stub.h stubs/uct/api/device/uct_device_impl.h stubs/uct/cuda/cuda_ipc/cuda_ipc.cuh \
	stubs/uct/ib/mlx5/gdaki/gdaki.cuh stubs/uct/ib/mlx5/gdaki/gdaki_dev.h

EXTRA_DIST = $(stub_headers) .ci .clang-format .clang-tidy .shellcheckrc CHANGELOG.md CONTRIBUTING.md LICENSE autogen.sh \
	config/archives.table config/bundled.table config/deps.table config/downstream config/evidence.table \
	config/libraries.table config/modules config/packaging \
	config/settings.sh config/switches.table config/ucx-audit.bash.in contrib docs examples scripts test
