# UCX_CPU
# -------
# Settles the CPU baseline. Sets ucx_cpu (its name), ucx_cpu_flags,
# ucx_cpu_demand (what ucx-audit is to enforce) and ucx_portable (yes or no).
AC_DEFUN([UCX_CPU], [
ucx_cpu=default
ucx_cpu_flags=
ucx_cpu_demand=
ucx_portable=yes
AS_CASE([${with_cpu-no}],
  [no | default], [],
  [yes | '' | *[[!A-Za-z0-9._+-]]*],
    [UCX_FAIL([bad value in --with-cpu=$with_cpu], [Name a baseline, such as x86-64-v2, armv8.2-a or power9.])],
  [_UCX_CPU_FLAG])

if test "$enable_optimizations" = yes && test "$ucx_cpu" != default; then
  ucx_fn_drop enable_optimizations
  UCX_NOTE([--with-cpu=$ucx_cpu takes the place of --enable-optimizations])
fi
AS_CASE([" $ucx_cc $ucx_CFLAGS $ucx_cpu_flags $enable_optimizations "],
  [*" -march=native "* | *" -mcpu=native "* | *" yes "], [
    ucx_portable=no
    ucx_cpu=native
    test $ucx_cross = no && test "$enable_packaging" != yes ||
      UCX_FAIL([a package or a cross build cannot be tuned to the build machine's CPU],
               [State a baseline, such as --with-cpu=x86-64-v3.])
    UCX_WARN([tuned to this machine's CPU: the result may not run elsewhere (see --with-cpu)])])

AS_IF([test $ucx_portable = no], [],
      [test "$host_cpu" = x86_64], [_UCX_X86_LEVEL],
      [test "$ucx_cpu" != default], [ucx_cpu_demand=$ucx_cpu])
UCX_SETTING([with_cpu ucx_cpu ucx_cpu_flags ucx_cpu_demand ucx_portable])
])

AC_DEFUN([_UCX_CPU_FLAG], [
AC_MSG_CHECKING([for the flag that selects $with_cpu])
AS_CASE([$host_cpu], [x86_64], [ucx_flags=-march], [powerpc*], [ucx_flags=-mcpu], [ucx_flags='-march -mcpu'])
for ucx_flag in $ucx_flags; do
  if UCX_TRY([c], [$ucx_cc $ucx_flag=$with_cpu -c], [int x;]); then
    ucx_cpu_flags=$ucx_flag=$with_cpu
    break
  fi
done
test -n "$ucx_cpu_flags" ||
  UCX_FAIL([$CC does not know the CPU '$with_cpu': $ucx_words], [Choose a baseline that it knows for $host_cpu.])
AC_MSG_RESULT([$ucx_cpu_flags])
ucx_cpu=$with_cpu
])

# _UCX_X86_LEVEL
# --------------
# The lowest x86-64 level that covers what the compiler may use.
AC_DEFUN([_UCX_X86_LEVEL], [
ucx_flags=
test "${with_sse41-no}${with_sse42-no}" = nono || ucx_flags=-msse4.1
test "${with_avx-no}" = no || ucx_flags=-mavx
eval "$ucx_cc $ucx_flags $ucx_CFLAGS $ucx_cpu_flags -dM -E -x c /dev/null" >conftest.macros 2>&AS_MESSAGE_LOG_FD
AS_IF([grep -q __AVX512F__ conftest.macros], [ucx_cpu_demand=x86-64-v4],
      [grep -Eq '__(AVX|BMI|LZCNT|MOVBE)__' conftest.macros], [ucx_cpu_demand=x86-64-v3],
      [grep -Eq '__(SSE3|POPCNT)__' conftest.macros], [ucx_cpu_demand=x86-64-v2],
      [ucx_cpu_demand=x86-64])
rm -f conftest.macros
test "$ucx_cpu" != default || ucx_cpu=$ucx_cpu_demand
])
