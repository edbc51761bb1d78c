# UCX_TUNE
# --------
# Decides whether ucx-tune is built: beside ucx-audit, if UCX's headers show that it has what ucx-tune calls.
# Sets ucx_tune (yes or no).
AC_DEFUN([UCX_TUNE], [
ucx_tune=no
if test $ucx_audit = yes && test $ucx_cross = no && test $ucx_mode != none; then
  AS_IF([test $ucx_mode = build],
        [ucx_ucp_includes='-isystem ./_ucx/src/src -isystem ./_ucx/obj/src'],
        [ucx_ucp_includes="-idirafter $ucx_from_includedir"])
  AS_IF([UCX_TRY([cc], [$CXX $CPPFLAGS $ucx_ucp_includes -fsyntax-only], [@%:@include <ucp/api/ucp.h>
bool has_all = sizeof &ucp_get_nbx + sizeof &ucp_ep_flush_nbx + UCP_ATTR_FIELD_MEMORY_TYPES + UCP_FEATURE_AM;])],
    [ucx_tune=yes
     UCX_CALL([describe-tuner], [ucx_beside ucx_system_prefix ucx_bindir ucx_libdir ucx_from_libdir ucx_soname_suffix])],
    [UCX_NOTE([ucx-tune is left out, since this UCX's headers lack what it calls (see config.log)])])
fi
AC_SUBST([TUNE_CPPFLAGS])
AC_SUBST([TUNE_LDFLAGS])
AM_CONDITIONAL([TUNE], [test $ucx_tune = yes])
])
