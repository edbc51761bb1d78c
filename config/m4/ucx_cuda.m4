# UCX_CUDA
# --------
# Finds the CUDA toolkit, with no need for a driver, and chooses the device
# header stubs. Sets ucx_cuda_dir or ucx_cuda_problem, ucx_stubs and STUB_CFLAGS.
AC_DEFUN([UCX_CUDA], [
AS_IF([test $ucx_mode = build && test "$with_cuda" != no], [_UCX_FIND_CUDA])
_UCX_STUBS
])

AC_DEFUN([_UCX_FIND_CUDA], [
AC_ARG_VAR([CUDA_HOME], [folder of the CUDA toolkit])
AC_MSG_CHECKING([for the CUDA toolkit])
ucx_cuda_dir=
ucx_cuda_problem=
AS_CASE([$host_cpu],
  [aarch64], [ucx_cuda_target=sbsa-linux],
  [powerpc64le], [ucx_cuda_target=ppc64le-linux],
  [ucx_cuda_target=$host_cpu-linux])

# ucx_fn_find_cuda ROOT...: takes the first toolkit found, usable or not, so
# that another version never stands in for the one that the user meant.
ucx_fn_find_cuda () {
  for ucx_root
  do
    test -n "$ucx_root" || continue
    for ucx_dir in "$ucx_root" "$ucx_root/targets/$ucx_cuda_target"; do
      test $ucx_cross = no || test "$ucx_dir" != "$ucx_root" || test "$ucx_root" = "$with_cuda" || continue
      test -f "$ucx_dir/include/cuda.h" || continue
      if test -f "$ucx_dir/include/nvml.h"; then
        ucx_cuda_dir=$ucx_dir
      else
        ucx_cuda_problem="the toolkit in $ucx_root lacks NVML"
        ucx_cuda_packages='apt: cuda-nvml-dev-X-Y, dnf: cuda-nvml-devel-X-Y'
      fi
      return
    done
  done
}
AS_CASE([$with_cuda],
  ['' | yes | check | guess], [
    ucx_nvcc=`command -v nvcc` && ucx_nvcc=`realpath "$ucx_nvcc"`
    ucx_fn_find_cuda "$CUDA_HOME" "$CUDA_PATH" "${ucx_nvcc%/bin/nvcc}" "$CONDA_PREFIX" "$ucx_prefix" \
      "$ucx_sysroot/usr/local/cuda" "$ucx_sysroot/opt/cuda" "$ucx_sysroot/usr"],
  [ucx_fn_find_cuda "$with_cuda"])
AC_MSG_RESULT([${ucx_cuda_dir:-${ucx_cuda_problem:-not found}}])
])

# _UCX_STUBS
# ----------
# A stub breaks a UCX that tests for the header itself, so its headers decide.
AC_DEFUN([_UCX_STUBS], [
AC_MSG_CHECKING([which device headers need a stub])
ucx_stubs=
for ucx_header in uct/ib/mlx5/gdaki/gdaki.cuh uct/cuda/cuda_ipc/cuda_ipc.cuh; do
  AS_CASE([$enable_stubs],
    [no], [continue],
    [yes], [],
    [grep -Eqs "__has_include *\( *[[<\"]]$ucx_header" "$ucx_headers"/uc[[pt]]/api/device/* && continue])
  ucx_stubs="${ucx_stubs:+$ucx_stubs }$ucx_header"
  test "${ucx_header@%:@@%:@*/}" != gdaki.cuh || ucx_stubs="$ucx_stubs uct/ib/mlx5/gdaki/gdaki_dev.h"
done
AC_MSG_RESULT([${ucx_stubs:-none}])

dnl Beside a UCX that lives elsewhere, ${includedir} is that UCX's.
ucx_beside=no
test $ucx_mode = build || test $ucx_in_place = yes || test "$enable_ucx_copy" = yes || ucx_beside=yes
AS_IF([test -z "$ucx_stubs"], [STUB_CFLAGS=],
      [test $ucx_beside = no], [STUB_CFLAGS='-I${includedir}/stubs'],
      [STUB_CFLAGS='-I${pcfiledir}/'`ucx_fn_relative "$ucx_libdir/pkgconfig" "$ucx_includedir/stubs"`])
AC_SUBST([STUB_CFLAGS])
UCX_SETTING([STUB_CFLAGS ucx_stubs ucx_beside enable_stubs])
])
