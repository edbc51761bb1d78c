# DEPENDENCY(NAME, OPTION, HEADER, [LIBRARIES]): sets have_NAME, by --with-OPTION and HEADER.
AC_DEFUN([DEPENDENCY], [
OPTIONS([WITH], [$2])
wish=${AS_TR_SH([with_$2])-guess}
AS_CASE([$wish],
  [/*], [CPPFLAGS="$CPPFLAGS -I$wish/include -I$wish/include/habanalabs" $1_LIBS="-L$wish/lib -L$wish/lib/stubs"],
  [-*], [CPPFLAGS="$CPPFLAGS $wish"])
have_$1=no
AS_IF([test "$wish" = no], [],
  [echo '@%:@include <$3>' | $CC $CPPFLAGS -DPACKAGE -E - >/dev/null 2>&1], [have_$1=yes $1_LIBS="$$1_LIBS $4"],
  [test "$wish" != guess], [AC_MSG_ERROR([$1 was requested, and $3 is missing])])
AC_SUBST([$1_LIBS])
])

# LIST(NAME, FRAMEWORK...): lists the module if we have it, whatever became of its parent.
AC_DEFUN([LIST], [
AS_IF([test "$have_$1" = yes], [m4_foreach_w([framework], [$2], [framework[]_modules=$framework[]_modules:$1 ])])
AM_CONDITIONAL([HAVE_]m4_toupper([$1]), [test "$have_$1" = yes])
])

AC_DEFUN([MODULES], [
OPTIONS([ENABLE], [cma])
have_cma=${enable_cma-yes}
DEPENDENCY([ib], [verbs], [infiniband/verbs.h])
DEPENDENCY([rdmacm], [rdmacm], [rdma/rdma_cma.h])
DEPENDENCY([mlx5], SINCE([18], [mlx5], [mlx5-dv]), [infiniband/mlx5dv.h], [-lmlx5])
DEPENDENCY([cuda], [cuda], [nvml.h], [-lcuda -lcudart])
DEPENDENCY([gdrcopy], [gdrcopy], [gdrapi.h])
DEPENDENCY([rocm], [rocm], [hsa/hsa.h])
DEPENDENCY([knem], [knem], [knem_io.h])
DEPENDENCY([xpmem], [xpmem], [xpmem.h])
DEPENDENCY([ugni], [ugni], [gni_pub.h])
DEPENDENCY([fuse], [fuse3], [fuse.h], [-lfuse3])
DEPENDENCY([bfd], [bfd], [bfd.h], [-lbfd])
DEPENDENCY([novel], [novel], [novel.h])
SINCE([16], [DEPENDENCY([mad], [mad], [infiniband/mad.h])])
SINCE([17], [DEPENDENCY([ze], [ze], [level_zero/ze_api.h])], [have_mad=no])
SINCE([19], [DEPENDENCY([efa], [efa], [infiniband/efadv.h])])
SINCE([21], [DEPENDENCY([gaudi], [gaudi], [hlthunk.h])])
SINCE([20], [GPU_DIRECT])
AM_CONDITIONAL([HAVE_KERNELS], [test "$have_kernels" = yes])
BUILT_IN

LIST([ib], [uct])
LIST([rdmacm], [uct])
LIST([mlx5], [uct_ib])
LIST([efa], [uct_ib])
LIST([gda], [uct_ib_mlx5])
LIST([cma], [uct])
LIST([cuda], [uct ucm ucx_perftest])
LIST([gdrcopy], [uct_cuda])
LIST([rocm], [uct ucm ucx_perftest])
LIST([ze], [uct ucm ucx_perftest])
LIST([gaudi], [uct])
LIST([knem], [uct])
LIST([xpmem], [uct])
LIST([ugni], [uct])
LIST([novel], [uct])
LIST([fuse], [ucs])
LIST([mad], [ucx_perftest])
m4_foreach_w([framework], [ucm ucs uct uct_ib uct_ib_mlx5 uct_cuda ucx_perftest],
  [AC_DEFINE_UNQUOTED(framework[_MODULES], ["$]framework[_modules"], [A framework's modules])
])])

# What has no file of its own.
AC_DEFUN([BUILT_IN], [
SINCE([15], [], [
OPTIONS([ENABLE], [numa])
AS_IF([test "$enable_numa" != no],
  [AC_CHECK_LIB([numa], [numa_node_to_cpus], [AC_DEFINE([HAVE_NUMA], [1], [libnuma]) NUMA_LIBS=-lnuma])])])
AC_SUBST([NUMA_LIBS])
AS_IF([test $have_rocm = yes], [AC_DEFINE([HAVE_ROCM], [1], [ROCm])])
AS_IF([test $have_bfd = yes], [AC_DEFINE([HAVE_DETAILED_BACKTRACE], [1], [libbfd])])
AS_IF([test $have_ib:$have_mlx5 = yes:yes], [AC_DEFINE([HAVE_MLX5_DV], [1], [mlx5])], [with_dc=no mlx5_LIBS=])
SINCE([18], [], [ib_LIBS="$ib_LIBS $mlx5_LIBS" have_mlx5=no])
m4_foreach_w([transport], [rc ud dc], [
AS_IF([test $have_ib = yes && test "$with_[]transport" != no], [AC_DEFINE([HAVE_TL_]m4_toupper(transport), [1], [A transport])])])
])

# GDA, and the benchmark's kernels. A probe of nvcc that fails only drops those.
AC_DEFUN([GPU_DIRECT], [
AC_ARG_VAR([NVCC], [CUDA's compiler])
AC_PATH_PROG([NVCC], [nvcc], [], [$with_cuda/bin:$PATH])
AC_SUBST([BASE_NVCCFLAGS], ["-g ${with_nvcc_gencode--gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=compute_90}"])
echo '@%:@include <cuda_runtime.h>' >conftest.cu
test $have_cuda = yes && $NVCC $BASE_NVCCFLAGS $NVCCFLAGS -E conftest.cu >/dev/null 2>&1 || NVCC=
test -z "$NVCC" || have_kernels=yes
SINCE([21], [
OPTIONS([WITH], [gda])
test "${with_gda-yes}" != yes || have_gda=$have_cuda], [
OPTIONS([WITH], [doca-gpunetio])
AS_CASE([${with_doca_gpunetio-guess}],
  [no], [],
  [guess], [GPUNETIO_CFLAGS=`pkg-config --cflags doca-gpunetio 2>/dev/null` && have_gda=$have_cuda],
  [test -f "$with_doca_gpunetio/include/doca_gpunetio.h" || AC_MSG_ERROR([$with_doca_gpunetio lacks doca_gpunetio.h])
   GPUNETIO_CFLAGS=-I$with_doca_gpunetio/include have_gda=$have_cuda])
test "$have_gda" = yes || have_kernels=no])
AC_SUBST([GPUNETIO_CFLAGS])
])
