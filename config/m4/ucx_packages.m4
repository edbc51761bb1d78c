# UCX_PACKAGES
# ------------
# Fills ucx.spec, whose switches default to what was configured.
# Sets ucx_package_mt (yes unless the user turned multi-threading off).
AC_DEFUN([UCX_PACKAGES], [
ucx_package_mt=yes
test "$enable_mt" != no || ucx_package_mt=no
ucx_rpm_prebuilt=0
ucx_package_static=$ucx_static
if test $ucx_mode = installed; then
  ucx_rpm_prebuilt=1
  ucx_package_mt=$ucx_multi_thread
  test -f "$ucx_from_libdir/libucs.a" || ucx_package_static=no
fi
dnl Up to UCX 1.17, mlx5 is part of the ib module.
ucx_rpm_mlx5_apart=0
if ucx_fn_has "$ucx_modules" ib-mlx5 || ucx_fn_has "$ucx_known_options" with_mlx5; then
  ucx_rpm_mlx5_apart=1
fi

ucx_present="$ucx_modules $ucx_features mt-$ucx_package_mt static-$ucx_package_static"
ucx_rpm_switches=`
  for ucx_pair in mt:mt-yes static:static-yes cma:cma ib:ib mlx5:ib-mlx5 efa:ib-efa gda:ib-mlx5-gda \
      rdmacm:rdmacm numa:numa cuda:cuda gdrcopy:cuda-gdrcopy rocm:rocm ze:ze knem:knem xpmem:xpmem \
      ugni:ugni mad:perftest-mad vfs:fuse bfd:bfd; do
    if ucx_fn_has "$ucx_present" ${ucx_pair@%:@*:} || ucx_fn_has "$ucx_present" ${ucx_pair%:*}; then
      echo "%bcond_without ${ucx_pair%:*}"
    else
      echo "%bcond_with ${ucx_pair%:*}"
    fi
  done`
AC_SUBST([ucx_rpm_switches])
AM_SUBST_NOTMAKE([ucx_rpm_switches])
AC_SUBST([ucx_rpm_prebuilt])
AC_SUBST([ucx_rpm_mlx5_apart])
ucx_given_cc=$ac_cv_env_CC_value
ucx_given_cxx=$ac_cv_env_CXX_value
UCX_SETTING([ucx_package_mt ucx_given_cc ucx_given_cxx])
])
