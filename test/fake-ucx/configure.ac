dnl Stands in for UCX 1.22's configure, of which no source is at hand: its
dnl options, and the lines of config.h that ucxkit reads. It needs no compiler.
AC_INIT([ucx], [1.22])
m4_pattern_allow([AM_V_CC])
MAJOR_VERSION=1
MINOR_VERSION=22
PATCH_VERSION=0
m4_foreach_w([name], [logging debug assertions params-check mt cma optimizations shared static],
  [AC_ARG_ENABLE(name, [  --enable-]name)])
m4_foreach_w([name], [verbs mlx5 efa gda rdmacm cuda java go soname-suffix], [AC_ARG_WITH(name, [  --with-]name)])

{
  test "$enable_mt" != yes || echo '@%:@define ENABLE_MT 1'
  test "$enable_assertions" = no || echo '@%:@define ENABLE_ASSERT 1'
  echo '@%:@define UCS_MAX_LOG_LEVEL UCS_LOG_LEVEL_DEBUG'
  dnl It never has rdmacm, and says nothing of it.
  test "$with_verbs" = no || echo '@%:@define uct_MODULES ":ib"'
  test "$with_mlx5" = no || echo '@%:@define uct_ib_MODULES ":mlx5"'
} >config.h
printf 'build_libtool_libs=yes\n' >libtool
printf 'Cflags: -I${includedir}\nLibs: -L${libdir} -lucp\n' >ucx.pc
printf 'BASE_CFLAGS = -O3\nCFLAGS = %s\nall:\n\t$(AM_V_CC)$(CC) -c ../src/broken.c\n' "$CFLAGS" >Makefile
AC_OUTPUT
