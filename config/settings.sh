# shellcheck shell=bash
# Every setting that configure hands to make. configure writes their values to
# _ucx/settings.sh, which load_settings reads. This file is never run: it tells configure
# what to save, and shellcheck what a script may use. "yes" means yes or no.

## The kit

declare PACKAGE_VERSION # ucxkit's version
declare ucx_builddir    # the build directory, with links resolved
declare ucx_notes       # lines for the summary and the build record
declare ucx_warnings    # likewise, but louder
declare ucx_watched     # the files and directories outside the build whose change calls for a new configure, one a line
declare ucx_audit       # yes if ucx-audit is built
declare ucx_tune        # yes if ucx-tune is built
declare ucx_zydis       # yes if the ucx-audit that is built links Zydis
declare ucx_auditor     # the ucx-audit that checks the build, which may come from PATH, or empty; _ucx/ucx-audit links to it
declare ucx_tools_cxx   # the tools' compiler with its flags, as shell text
declare ucx_tools_libs  # what pkg-config names for a static link of the tools

## What was asked for

declare ucx_mode              # build, installed under --with-ucx, or none under --without-ucx
declare ucx_profile           # the name in ucx.pc
declare ucx_demanded_switches # NAME=VALUE words that the profile and the user demand
declare ucx_chosen_options    # the options in force, one a line, which packages inherit
declare ucx_given_cc          # CC, if the user named one
declare ucx_given_cxx         # CXX, likewise
declare ucx_shared            # yes for shared libraries
declare ucx_static            # yes for archives
declare ucx_fast_build        # yes if the hooks take part in UCX's build
declare ucx_package_mt        # yes if RPM, deb and conda packages are multi-threaded
declare ucx_package_suffix    # what private sonames add to the names of RPMs and debs, as in -nixl, or empty
declare ucx_package_lib       # the libdir of the UCX under --with-ucx below its prefix, or empty
declare ucx_package_cpu       # the CPU level that packages state, or empty for the architecture's lowest
declare enable_packaging      # yes in a package's own build, else anything
declare enable_stubs          # no if the user declined the stubs, else anything
declare enable_ucx_copy       # yes to install a copy of the installed UCX, else anything

## Where it goes

declare ucx_prefix        # absolute, as are the next six
declare ucx_bindir        # programs
declare ucx_libdir        # libraries
declare ucx_includedir    # headers
declare ucx_datadir       # data
declare ucx_sysconfdir    # the parent of ucx/ucx.conf
declare ucx_mandir        # manual pages
declare ucx_system_prefix # yes under /usr, where nothing needs a RUNPATH or an -I

## Where it comes from

declare ucx_version         # as in 1.22.0
declare ucx_source_kind     # distribution, url, folder, file or installed, as the build record has it
declare ucx_source_origin   # its path, or its URL without any secret
declare ucx_source_sha256   # its hash when configure ran; source_sha256 prints the present one
declare ucx_from_prefix     # under --with-ucx: that UCX's prefix
declare ucx_from_libdir     # its libraries
declare ucx_in_place        # yes if that prefix is also ours
declare ucx_beside          # yes if our prefix gets metadata for a UCX that lies elsewhere

## The tools

declare build_alias         # --build, if given
declare host_alias          # --host, if given
declare host_cpu            # the CPU that UCX will run on
declare ucx_cross           # yes in a cross build
declare ucx_sysroot         # the root of the target's files, or empty
declare ucx_cc              # the C compiler with its workarounds, as shell text
declare ucx_cxx             # the C++ compiler, likewise
declare ucx_cc_version      # the first line of its --version
declare ucx_compiler_family # gcc or clang
declare ucx_ccache          # ccache's path, or empty
declare ucx_prefix_map      # yes if the compiler takes -ffile-prefix-map
declare ucx_CFLAGS          # the profile's flags and the user's, as shell text
declare ucx_CXXFLAGS        # likewise
declare ucx_CPPFLAGS        # likewise
declare ucx_LDFLAGS         # likewise
declare READELF             # the target's readelf
declare STRIP               # the target's strip
declare LLVM_PROFDATA       # merges Clang's training counts, or empty

## CPU and tuning

declare with_cpu               # --with-cpu, if given
declare ucx_cpu                # the baseline's name
declare ucx_cpu_flags          # the flag that selects it
declare ucx_cpu_demand         # the baseline that the check before installing enforces, or empty
declare ucx_portable           # no if the user's flags name this machine's CPU, so that there can be no package
declare ucx_lto                # yes to optimise at link time
declare ucx_pgo                # yes to optimise with training counts
declare ucx_lto_pgo_flags      # for compiling and linking the tuned libraries
declare ucx_lto_pgo_link_flags # for linking them
declare ucx_pgo_data           # the file of saved counts, or empty
declare ucx_pgo_identity       # the text that ties counts to a source, a compiler and switches
declare with_pgo_training      # the user's training command, or empty

## What UCX's configure made of it, or what the installed UCX is

declare ucx_arguments       # what it was given, one a line
declare ucx_result_switches # NAME=VALUE words, for each switch that config.h tells
declare ucx_profile_kind    # release, debug or mixed, as ucx-audit would say
declare ucx_modules         # the modules with files, by UCX's names
declare ucx_features        # the entries of config/modules that are in
declare ucx_left_out        # the others, as lines of NAME|REASON|REMEDY
declare ucx_transports      # those of the entries' transports that are in
declare ucx_module_dirs     # the directories of dependencies outside /usr
declare ucx_module_places   # the options that lead to the dependencies on this machine, one a line

## GPU code

declare ucx_nvcc            # the nvcc that was found or named, or empty
declare ucx_NVCCFLAGS       # the profile's flags for it and the user's, as shell text
declare ucx_nvcc_flags      # all that it gets through its environment
declare ucx_toolkit_version # the CUDA toolkit's, as in 12.9, or empty
declare ucx_gpus            # what the benchmark's kernels are built for, or empty if they are not built
declare ucx_gencode         # the flags with which UCX selects those
declare ucx_no_kernels      # why they are not built

## The metadata

declare ucx_licence          # the SPDX expression for UCX with all that it bundles
declare ucx_bundled          # that code, as lines of NAME|VERSION|LICENCE|FILE; the second and the last may be empty
declare ucx_modulefile       # its name, as in ucx/1.22.0-mt, or empty
declare ucx_site_modulefiles # the directory that gets a link to it, or empty
declare ucx_soname_suffix    # what follows each library's name, as in -nixl, or empty
declare ucx_stubs            # the fallback headers to install
declare STUB_CFLAGS          # the flag that finds them, as ucx.pc spells it
declare ucx_pc_prefix        # the prefix, as ucx.pc spells it
declare ucx_pc_bindir        # likewise
declare ucx_pc_libdir        # likewise
declare ucx_pc_includedir    # likewise
