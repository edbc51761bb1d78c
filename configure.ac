AC_PREREQ([2.69])
AC_INIT([ucxkit], [1.1.0])
AC_CONFIG_SRCDIR([ucx.pc.in])
AC_CONFIG_AUX_DIR([config/build-aux])
AC_CONFIG_MACRO_DIR([config/m4])
AC_PRESERVE_HELP_ORDER
AC_DISABLE_OPTION_CHECKING

dnl What was asked for.
UCX_INIT
UCX_OPTIONS
UCX_READ_REQUEST
AM_INIT_AUTOMAKE([1.13 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])
AM_MAINTAINER_MODE([enable])

dnl What the tools can do.
UCX_HOST
UCX_TOOLCHAIN
UCX_LIBRARY_KINDS
AM_PROG_AR
LT_INIT
UCX_CHECK_SHARED

dnl UCX itself: built from source, taken as installed, or left out.
AS_CASE([$ucx_mode], [build], [UCX_FROM_SOURCE], [installed], [UCX_FROM_INSTALL], [UCX_CHECK_OPTIONS])

dnl What ucxkit adds.
AS_IF([test $ucx_mode != none], [UCX_METADATA])
UCX_AUDIT
UCX_TUNE
AS_IF([test $ucx_mode != none], [
  UCX_PACKAGES
  AC_CONFIG_FILES([ucx.pc ucx.spec
    _ucx/ucx-config.cmake:config/downstream/ucx-config.cmake.in
    _ucx/ucx-config-version.cmake:config/downstream/ucx-config-version.cmake.in
    _ucx/ucx-targets.cmake:config/downstream/ucx-targets.cmake.in])])
UCX_SAVE_SETTINGS

AC_CONFIG_FILES([Makefile src/Makefile])
AC_OUTPUT
UCX_SUMMARY
