# UCX_METADATA
# ------------
# Reads the switches and modules from UCX's config.h, and fills the templates
# of ucx.pc and the CMake package, with paths that survive a move.
AC_DEFUN([UCX_METADATA], [
# ucx_fn_switch MACRO: prints yes or no.
ucx_fn_switch () {
  if grep -Eq "^@%:@define $[]1 +1" "$ucx_config_h"; then echo yes; else echo no; fi
}
ucx_multi_thread=`ucx_fn_switch ENABLE_MT`
ucx_assertions=`ucx_fn_switch ENABLE_ASSERT`
ucx_params_check=`ucx_fn_switch ENABLE_PARAMS_CHECK`
ucx_debug_data=`ucx_fn_switch ENABLE_DEBUG_DATA`
ucx_stats=`ucx_fn_switch ENABLE_STATS`
ucx_profiling=`ucx_fn_switch HAVE_PROFILING`
ucx_max_log_level=`sed -n 's/^@%:@define UCS_MAX_LOG_LEVEL  *UCS_LOG_LEVEL_//p' "$ucx_config_h" | tr A-Z a-z`
ucx_modules=`UCX_SCRIPT([list-modules]) <"$ucx_config_h"`
AS_CASE([$ucx_assertions$ucx_params_check$ucx_debug_data$ucx_stats$ucx_profiling:$ucx_max_log_level],
  [yesyes*:trace*], [ucx_profile_kind=debug],
  [*yes* | *:trace*], [ucx_profile_kind=mixed],
  [ucx_profile_kind=release])
test $ucx_mode = build || ucx_profile=$ucx_profile_kind
test $ucx_multi_thread = yes ||
  UCX_WARN([multi-threading is off: Open MPI will refuse MPI_THREAD_MULTIPLE over this UCX (add --enable-mt)])

_UCX_PC_VARIABLES
_UCX_CMAKE_VARIABLES
AC_SUBST([ucx_version])
AC_SUBST([ucx_profile])
AC_SUBST([ucx_multi_thread])
AC_SUBST([ucx_modules])
UCX_SETTING([ucx_multi_thread ucx_assertions ucx_params_check ucx_debug_data ucx_stats ucx_profiling
             ucx_max_log_level ucx_modules ucx_profile_kind])
])

AC_DEFUN([_UCX_PC_VARIABLES], [
# ucx_fn_under PREFIX FOLDER
ucx_fn_under () {
  case $[]2 in
    "$[]1"/*) printf '${prefix}%s\n' "${2@%:@"$[]1"}" ;;
    *) echo "$[]2" ;;
  esac
}
if test $ucx_beside = yes; then
  ucx_pc_prefix=$ucx_from_prefix
  ucx_pc_bindir='${prefix}/bin'
  ucx_pc_libdir=`ucx_fn_under "$ucx_from_prefix" "$ucx_from_libdir"`
  ucx_pc_includedir='${prefix}/include'
else
  dnl pkg-config drops -I/usr/include, but not -I/usr/lib/pkgconfig/../../include.
  ucx_pc_prefix=$ucx_prefix
  test $ucx_system_prefix = yes ||
    ucx_pc_prefix='${pcfiledir}/'`ucx_fn_relative "$ucx_libdir/pkgconfig" "$ucx_prefix"`
  ucx_pc_bindir=`ucx_fn_under "$ucx_prefix" "$ucx_bindir"`
  ucx_pc_libdir=`ucx_fn_under "$ucx_prefix" "$ucx_libdir"`
  ucx_pc_includedir=`ucx_fn_under "$ucx_prefix" "$ucx_includedir"`
fi
ucx_pc_cflags=`sed -n 's/^Cflags: *//p' "$ucx_original_pc" | sed 's|-I[[^ ]]*/stubs *||'`
ucx_pc_rest=`grep -Ev '^(@%:@|$|(prefix|exec_prefix|bindir|libdir|includedir|profile|multi_thread|modules) *=|(Name|Description|Version|Cflags):)' "$ucx_original_pc"`
ucx_pc_variables=`printf '%s\n' "$ucx_pc_rest" | grep -E '^[[A-Za-z0-9_]]+ *='`
ucx_pc_fields=`printf '%s\n' "$ucx_pc_rest" | grep -Ev '^[[A-Za-z0-9_]]+ *='`
m4_foreach_w([name], [prefix bindir libdir includedir cflags variables fields],
  [AC_SUBST([ucx_pc_]name)AM_SUBST_NOTMAKE([ucx_pc_]name)])
UCX_SETTING([ucx_pc_prefix ucx_pc_bindir ucx_pc_libdir ucx_pc_includedir])
])

AC_DEFUN([_UCX_CMAKE_VARIABLES], [
ucx_cmake_stubsdir=
test -z "$STUB_CFLAGS" || ucx_cmake_stubsdir=`ucx_fn_relative "$ucx_libdir/cmake/ucx" "$ucx_includedir/stubs"`
if test $ucx_beside = yes; then
  ucx_cmake_libdir=$ucx_from_libdir
  ucx_cmake_includedir=$ucx_from_includedir
else
  ucx_cmake_libdir=../..
  ucx_cmake_includedir=`ucx_fn_relative "$ucx_libdir/cmake/ucx" "$ucx_includedir"`
fi
ucx_cmake_suffix=
AS_CASE([$with_soname_suffix], ['' | no], [], [ucx_cmake_suffix=-$with_soname_suffix])
m4_foreach_w([name], [libdir includedir stubsdir suffix], [AC_SUBST([ucx_cmake_]name)])
])
