# UCX_PATHS
# ---------
# Refuses folders that Libtool cannot handle, and expands the install folders.
# Sets ucx_prefix, ucx_bindir, ucx_libdir and their kin, and ucx_system_prefix
# (yes under /usr, where nothing needs a RUNPATH or an -I).
AC_DEFUN([UCX_PATHS], [
# ucx_fn_check_path WHAT PATH
ucx_fn_check_path () {
  case $[]2 in
    *[[\ \	\"\#\$\&\'\(\)\*\,\:\;\<\>\?\@<:@\\\@:>@\`\{\|\}\%\=]]* | *"$as_nl"*)
      UCX_FAIL([Libtool and make cannot handle $[]1 '$[]2'],
               [Choose a path with no white space, quote or shell punctuation.]) ;;
  esac
}
# ucx_fn_check_outside_work WHAT PATH
ucx_fn_check_outside_work () {
  case `realpath -m "$[]2"`/ in
    "$ucx_work"/*) UCX_FAIL([$[]1 '$[]2' lies in this build's own folder, $ucx_work, which is emptied], [Choose a folder outside it.]) ;;
  esac
}
ucx_fn_check_path 'the build folder' "$ucx_builddir"
ucx_fn_check_path "ucxkit's folder" "$ucx_kit"

test "$prefix" != NONE || prefix=$ac_default_prefix
ucx_fn_check_path --prefix "$prefix"
ucx_fn_check_outside_work --prefix "$prefix"
test "$exec_prefix" != NONE || exec_prefix='${prefix}'
test $ucx_mode = build || { UCX_FIND_INSTALLED }

for ucx_name in prefix exec_prefix bindir libdir includedir datarootdir datadir sysconfdir mandir; do
  eval "ucx_value=\$$ucx_name"
  dnl Folders may refer to each other, as in ${prefix}/include. Anything else
  dnl is refused before it can reach eval.
  ucx_fn_check_path --$ucx_name "`printf '%s\n' "$ucx_value" | sed 's/\${[[a-z_]]*}//g'`"
  for ucx_depth in 1 2 3; do eval "ucx_value=\"$ucx_value\""; done
  eval "ucx_$ucx_name=\`realpath -ms \"\$ucx_value\"\`"
done
AS_CASE([$ucx_prefix], [/usr | /], [ucx_system_prefix=yes], [ucx_system_prefix=no])
UCX_SETTING([ucx_prefix ucx_bindir ucx_libdir ucx_includedir ucx_datadir ucx_sysconfdir ucx_mandir
             ucx_system_prefix])
])
