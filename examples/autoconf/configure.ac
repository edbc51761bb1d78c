dnl Bootstrap with: ACLOCAL_PATH=PREFIX/share/aclocal autoreconf --install
AC_INIT([ping], [1.0])
AC_PROG_CC
UCX_CHECK([1.9], [cma])
AC_CONFIG_FILES([Makefile:ping.mk.in])
AC_OUTPUT
