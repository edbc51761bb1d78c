# The steps whose logic is in scripts/configure.

# UCX_READ_REQUEST
# ----------------
# Merges the command line with the profile, and settles the directories.
# Runs before AC_PROG_CC, whose default of -O2 would override UCX's -O3.
AC_DEFUN([UCX_READ_REQUEST], [
eval "ucx_fn_call read-arguments $ac_configure_args"
AM_CONDITIONAL([BUILD_UCX], [test $ucx_mode = build])
AM_CONDITIONAL([WITH_UCX], [test $ucx_mode != none])
UCX_CALL([merge-profile], [ucx_work ucx_profile_source ucx_options ucx_mode CC CXX NVCC CFLAGS CXXFLAGS CPPFLAGS
  LDFLAGS NVCCFLAGS])
AC_SUBST([CONFIG_STATUS_DEPENDENCIES], [`echo "$ucx_kit"/config/modules/*.conf`])

AS_IF([test "$prefix" = NONE], [prefix=$ac_default_prefix])
AS_IF([test "$exec_prefix" = NONE], [exec_prefix='${prefix}'])
ucx_beside=no
AS_IF([test $ucx_mode = installed], [UCX_CALL([find-installed], [with_ucx enable_ucx_copy prefix libdir ucx_work])])
UCX_CALL([resolve-directories], [ucx_builddir ucx_kit with_sysroot prefix exec_prefix bindir libdir includedir
  datadir sysconfdir mandir datarootdir libexecdir localstatedir sbindir])
])

# UCX_FROM_SOURCE
# ---------------
# Gets UCX's source, and runs its configure.
AC_DEFUN([UCX_FROM_SOURCE], [
AS_CASE([${with_ucx_source-unset}], [yes | no | ''],
  [UCX_FAIL([--with-ucx-source needs a value], [Give a directory, an archive, a .dsc, a .src.rpm or a URL.])])
UCX_CALL([get-source], [ucx_work with_ucx_source ucx_source_url with_ucx_sha256])
AC_MSG_CHECKING([for UCX's version])
AC_MSG_RESULT([$ucx_version])
ucx_headers=$ucx_work/src/src
ucx_distcheck_source=--with-ucx-source=$ucx_work/src

UCX_CALL([list-ucx-options], [ucx_work])
UCX_CHECK_OPTIONS
UCX_CALL([resolve-switches], [ucx_profile_text ucx_profile_source ucx_options])
UCX_CHECK_ARCHITECTURE
UCX_COMPILER_WORKAROUNDS
UCX_CALL([choose-cpu], [ucx_options ucx_cc ucx_CFLAGS ucx_CXXFLAGS ucx_CPPFLAGS ucx_cross host_cpu])
UCX_LTO_PGO
UCX_CALL([choose-valgrind], [ucx_options ucx_cc ucx_CPPFLAGS])
UCX_CALL([gpu/supply-gpunetio], [ucx_work ucx_version with_gpunetio])
UCX_CALL([resolve-modules], [ucx_options ucx_known_options ucx_version ucx_cc ucx_CPPFLAGS ucx_LDFLAGS
  ucx_target_env ucx_cross ucx_sysroot ucx_prefix ucx_work host_cpu])
UCX_CALL([gpu/hide-gda-headers], [ucx_work ucx_options])
UCX_CALL([gpu/choose-nvcc], [ucx_options ucx_version ucx_headers ucx_cross NVCC ucx_NVCCFLAGS])
UCX_CALL([list-arguments], [ucx_options ucx_known_options ucx_prefix ucx_exec_prefix ucx_bindir ucx_libdir
  ucx_includedir ucx_datadir ucx_sysconfdir ucx_cross build build_alias host_alias program_prefix program_suffix])
UCX_CALL([configure-ucx], [ucx_work ucx_arguments ucx_shared ucx_fast_build ucx_target_env ucx_libdir
  ucx_cc ucx_cxx ucx_ccache ucx_prefix_map ucx_warning_flags ucx_cpu_flags ucx_CFLAGS ucx_CXXFLAGS ucx_CPPFLAGS
  ucx_LDFLAGS ucx_kernel_nvcc ucx_nvcc_flags ucx_gpunetio_sha256 ucx_cc_version ucx_compiler_files ucx_lto_pgo_key
  ucx_module_dirs ucx_module_verdicts enable_packaging])
UCX_CALL([check-cxx], [ucx_work ucx_cc ucx_cxx])
_UCX_READ_SWITCHES
UCX_CALL([confirm-modules], [ucx_options ucx_module_verdicts ucx_modules ucx_config_h])
UCX_CALL([gpu/confirm-kernels], [ucx_work ucx_kernel_wish ucx_kernel_nvcc ucx_nvcc_flags ucx_no_kernels ucx_features])
])

# UCX_FROM_INSTALL
# ----------------
# Learns the same of the UCX that --with-ucx names. Nothing is demanded of it.
AC_DEFUN([UCX_FROM_INSTALL], [
UCX_CHECK_OPTIONS
UCX_CALL([describe-installed], [ucx_work ucx_from_prefix ucx_from_libdir ucx_shared READELF])
ucx_headers=$ucx_from_includedir
ucx_distcheck_source=--with-ucx=$ucx_from_prefix
_UCX_READ_SWITCHES
ucx_profile=$ucx_profile_kind
ucx_nvcc=$NVCC
ucx_nvcc_flags=$ucx_NVCCFLAGS
])

AC_DEFUN([UCX_CHECK_OPTIONS],
[UCX_CALL([check-options], [ucx_options ucx_mode ucx_version ucx_known_options ucx_valued_options ac_user_opts])])

AC_DEFUN([_UCX_READ_SWITCHES], [UCX_CALL([read-switches], [ucx_config_h ucx_demanded_switches ucx_version])])

# UCX_METADATA
# ------------
# Fills the templates of ucx.pc and the CMake package, and settles the licence and the modulefile.
AC_DEFUN([UCX_METADATA], [
UCX_CALL([describe-licence], [ucx_mode ucx_work ucx_from_libdir ucx_from_includedir])
UCX_CALL([name-modulefile], [with_modulefiles ucx_system_prefix ucx_work ucx_version ucx_profile ucx_multi_thread])
UCX_CALL([choose-stubs], [enable_stubs ucx_headers])
UCX_CALL([locate-metadata], [ucx_original_pc ucx_stubs ucx_shared ucx_beside ucx_system_prefix ucx_prefix
  ucx_bindir ucx_libdir ucx_includedir ucx_from_prefix ucx_from_libdir ucx_from_includedir])
AC_SUBST([ucx_version])
AC_SUBST([ucx_distcheck_source])
UCX_SUBST([ucx_profile ucx_multi_thread ucx_modules STUB_CFLAGS
  ucx_pc_prefix ucx_pc_bindir ucx_pc_libdir ucx_pc_includedir ucx_pc_cflags ucx_pc_rpath_flags ucx_pc_variables ucx_pc_fields
  ucx_cmake_libdir ucx_cmake_includedir ucx_cmake_stubsdir ucx_soname_suffix])
])

# UCX_PACKAGES
# ------------
# Fills ucx.spec.
AC_DEFUN([UCX_PACKAGES], [
UCX_CALL([describe-spec], [ucx_mode ucx_modules ucx_features ucx_known_options ucx_static ucx_multi_thread
  ucx_from_prefix ucx_from_libdir ucx_pgo_data enable_mt ucx_audit ucx_auditor ucx_zydis ucx_cpu ucx_soname_suffix])
UCX_SUBST([ucx_rpm_prebuilt ucx_rpm_switches ucx_rpm_dependents ucx_rpm_drivers ucx_rpm_build_requires
  ucx_rpm_parts ucx_rpm_options ucx_rpm_bundles ucx_licence ucx_rpm_obsoletes ucx_rpm_header_requires
  ucx_rpm_cpu_note ucx_package_suffix ucx_package_lib])
])
