# UCX_SOURCE
# ----------
# Puts a bootstrapped copy of UCX's source in _ucx/src.
# Sets ucx_version, ucx_source_origin, ucx_source_kind and ucx_source_sha256.
AC_DEFUN([UCX_SOURCE], [
AS_CASE([${with_ucx_source-unset}], [yes | no | ''],
  [UCX_FAIL([--with-ucx-source needs a value], [Give a folder, an archive, a .dsc, a .src.rpm or a URL.])])
UCX_SCRIPT([get-source]) "$ucx_work" "$with_ucx_source" "$with_ucx_sha256" || AS_EXIT([1])
. "$ucx_work/source.sh"
AC_MSG_CHECKING([for UCX's version])
AC_MSG_RESULT([$ucx_version])
ucx_headers=$ucx_work/src/src
ucx_distcheck_source=--with-ucx-source=$ucx_work/src
CONFIG_STATUS_DEPENDENCIES="$CONFIG_STATUS_DEPENDENCIES $ucx_source_watch"
AC_SUBST([UCX_WATCHED_SOURCE], [$ucx_source_watch])
AC_SUBST([ucx_distcheck_source])
UCX_SETTING([ucx_version ucx_source_origin ucx_source_kind ucx_source_sha256])
])
