dnl make-source writes version.m4.
m4_include([version.m4])
AC_INIT([ucx], [1.]stand_in_minor)
dnl For speed: Libtool starts sooner in dash, which sh often is.
. "$srcdir/config/known-answers.sh"
SHELL=/bin/sh CONFIG_SHELL=/bin/sh
AC_CONFIG_AUX_DIR([config/aux])
AC_CONFIG_MACRO_DIR([config/m4])
AC_CONFIG_HEADERS([config.h])
AC_DEFINE_UNQUOTED([UCX_CONFIGURE_FLAGS], ["$*"], [The arguments])
AM_INIT_AUTOMAKE([foreign -Wno-portability])
AM_MAINTAINER_MODE
AM_SILENT_RULES([yes])
: "${CFLAGS=}" "${CXXFLAGS=}"
AC_PROG_CC
AC_PROG_CXX
LT_INIT

MAJOR_VERSION=1
MINOR_VERSION=stand_in_minor
PATCH_VERSION=0
VERSION=$MAJOR_VERSION.$MINOR_VERSION.$PATCH_VERSION
AC_SUBST([MINOR_VERSION])
AC_DEFINE([MINOR_VERSION], stand_in_minor, [The version that it acts as])
AC_DEFINE_UNQUOTED([VERSION_STRING], ["$VERSION"], [The same, whole])
m4_foreach_w([minor], [17 18 20 21 22 23], [AM_CONDITIONAL([SINCE_]minor, [test $MINOR_VERSION -ge ]minor)
])

OPTIONS([ENABLE], [optimizations frame-pointer gtest examples openmp doxygen-doc devel-headers experimental-api])
OPTIONS([WITH], [java go rc ud dc dm avx sse41 sse42 mcpu march valgrind])
AM_CONDITIONAL([EXPERIMENTAL_API], [test "$enable_experimental_api" = yes])
AM_CONDITIONAL([HAVE_JAVA], [test "$with_java" = yes])
AM_CONDITIONAL([HAVE_GO], [test "$with_go" = yes])
SINCE([15], [], [OPTIONS([ENABLE], [fault-injection]) OPTIONS([WITH], [rte])])
SINCE([17], [OPTIONS([ENABLE], [asan])])
SINCE([18], [], [CXXFLAGS=$CFLAGS])
SINCE([20], [OPTIONS([ENABLE], [test-apps]) OPTIONS([WITH], [nvcc-gencode])])
SINCE([21], [OPTIONS([WITH], [gga])])
AS_CASE([$with_valgrind], ['' | no SINCE([21], [| guess])], [],
  [AC_CHECK_HEADER([valgrind/memcheck.h], [], [AC_MSG_ERROR([valgrind was requested])], [ ])])

LIBRARY_FLAGS='-version-info 0:0:0'
SINCE([22], [
OPTIONS([WITH], [soname-suffix])
OPTIONS([ENABLE], [module-deepbind])
AS_CASE([${with_soname_suffix-no}],
  [yes | '' | *.*], [AC_MSG_ERROR([--with-soname-suffix needs a value with no dot])],
  [no], [test "$enable_module_deepbind" != yes || AC_MSG_ERROR([--enable-module-deepbind needs a suffix])],
  [LIBRARY_FLAGS="$LIBRARY_FLAGS -release $with_soname_suffix" SONAME_SUFFIX=-$with_soname_suffix])
AS_IF([test "$enable_module_deepbind" = yes], [AC_DEFINE([MODULE_DEEPBIND], [1], [Modules prefer their own libraries])])])
AC_SUBST([LIBRARY_FLAGS])
AC_SUBST([SONAME_SUFFIX])
AC_DEFINE_UNQUOTED([SONAME_SUFFIX], ["$SONAME_SUFFIX"], [What follows each library's name])

SWITCHES
MODULES

AC_SUBST([AM_CPPFLAGS], ['-I$(top_srcdir)/src -I$(top_builddir)/src'])
AC_CONFIG_FILES([Makefile ucx.pc src/uct/api/version.h src/ucs/ucx-ucs.pc src/uct/ucx-uct.pc
  src/ucm/Makefile src/ucs/Makefile src/uct/Makefile src/modules/Makefile src/ucp/Makefile src/tools/Makefile])
AC_OUTPUT
