# SINCE(MINOR, THEN, [ELSE])
AC_DEFUN([SINCE], [m4_if(m4_eval(stand_in_minor >= $1), [1], [$2], [$3])])

# OPTIONS(ENABLE|WITH, NAME...): declares them.
AC_DEFUN([OPTIONS], [m4_foreach_w([name], [$2], [AC_ARG_$1(name, [  --]m4_tolower([$1])[-]name)
])])

# SWITCH(OPTION, MACRO, DEFAULT)
AC_DEFUN([SWITCH], [OPTIONS([ENABLE], [$1])
AS_IF([test "${AS_TR_SH([enable_$1])-$3}" = yes], [AC_DEFINE([$2], [1], [--enable-$1])])])

AC_DEFUN([SWITCHES], [
SWITCH([assertions], [ENABLE_ASSERT], [yes])
SWITCH([params-check], [ENABLE_PARAMS_CHECK], [yes])
SWITCH([mt], [ENABLE_MT], [no])
SWITCH([debug-data], [ENABLE_DEBUG_DATA], [no])
SWITCH([stats], [ENABLE_STATS], [no])
SWITCH([profiling], [HAVE_PROFILING], [no])
AM_CONDITIONAL([HAVE_STATS], [test "$enable_stats" = yes])

OPTIONS([ENABLE], [logging debug])
AS_CASE([${enable_logging-yes}], [yes], [level=trace_poll], [no], [level=debug], [level=$enable_logging])
AC_DEFINE_UNQUOTED([UCS_MAX_LOG_LEVEL], [UCS_LOG_LEVEL_`echo $level | tr a-z A-Z`], [The highest log level])
AS_IF([test "$enable_debug" = yes], [BASE_CFLAGS='-O0 -D_DEBUG -g'], [BASE_CFLAGS='-O3 -g'])
AS_CASE([$host_cpu:${with_avx-$enable_optimizations}], [x86_64:yes], [BASE_CFLAGS="$BASE_CFLAGS -mavx"])
AC_SUBST([BASE_CFLAGS])
])
