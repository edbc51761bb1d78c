# UCX_TOOLCHAIN
# -------------
# Finds the compilers and ccache. Sets ucx_cc, ucx_cxx and what config/settings.sh
# lists beside them.
AC_DEFUN([UCX_TOOLCHAIN], [
_UCX_FIND_COMPILERS
UCX_SYSROOT
_UCX_DEMAND_GLIBC
ucx_cc=$CC
ucx_cxx=$CXX
ucx_given_cc=$ac_cv_env_CC_value
ucx_given_cxx=$ac_cv_env_CXX_value
ucx_cc_version=`$CC --version 2>/dev/null | sed 1q`
dnl By their paths, since sudo has another PATH.
ucx_compiler_files=`for ucx_word in $CC $CXX; do command -v -- "$ucx_word" | grep /; done`
AS_IF([test $ucx_mode = build], [UCX_WATCH([$ucx_compiler_files])])

ucx_ccache=
AS_IF([test "$enable_ccache" != no], [
  AC_PATH_PROG([CCACHE], [ccache])
  AS_IF([test "$enable_ccache" = yes && test -z "$CCACHE"],
    [UCX_FAIL([ccache was asked for and is missing], [Install it (apt and dnf: ccache).])])
  AS_CASE(["$CC"], [*ccache*], [], [ucx_ccache=$CCACHE])])
ucx_prefix_map=no
UCX_TRY([c], [$CC -ffile-prefix-map=a=b -c], [int x;]) && ucx_prefix_map=yes
AC_CHECK_TOOL([READELF], [readelf], [readelf])
])

# UCX_TRY(LANGUAGE, COMMAND, SOURCE)
# ----------------------------------
# Succeeds if COMMAND (a compiler with flags) accepts SOURCE. Leaves the
# compiler's words in ucx_words and config.log.
AC_DEFUN([UCX_TRY], [ucx_fn_try $1 "$2" '$3'])

AC_DEFUN([_UCX_FIND_COMPILERS], [
ucx_fn_try () {
  printf '%s\n' "$[]3" >conftest.$[]1
  printf '%s\n' "$as_me: $[]2 conftest.$[]1 $ucx_try_libs" >&AS_MESSAGE_LOG_FD
  eval "$[]2 conftest.$[]1 -o conftest.out $ucx_try_libs" >conftest.err 2>&1
  ucx_status=$?
  cat conftest.err >&AS_MESSAGE_LOG_FD
  ucx_words=`sed 8q conftest.err`
  rm -f conftest.$[]1 conftest.out
  return $ucx_status
}
ucx_try_libs=
AC_PROG_CC
AC_PROG_CXX
AS_IF([test $ucx_mode = build && ! UCX_TRY([cc], [$CXX], [int main() {}])],
  [UCX_FAIL([UCX needs a C++ compiler, and '$CXX' does not work: $ucx_words],
            [Install one (apt: g++, dnf: gcc-c++), or set CXX.])])
])

# _UCX_DEMAND_GLIBC
# -----------------
# Asks the headers, since a wrapper for musl has the name and the triplet of the compiler below it.
AC_DEFUN([_UCX_DEMAND_GLIBC], [
ucx_source='@%:@include <limits.h>
@%:@ifndef __GLIBC__
@%:@error ucxkit_no_glibc
@%:@endif'
ucx_fn_try c "$CC $ucx_CPPFLAGS $ucx_CFLAGS -E" "$ucx_source"
AS_CASE([$ucx_words], [*ucxkit_no_glibc*], [UCX_REFUSE_LIBC([the compiler '$CC'])])
ucx_fn_try cc "$CXX $ucx_CPPFLAGS $ucx_CXXFLAGS -E" "$ucx_source"
AS_CASE([$ucx_words], [*ucxkit_no_glibc*], [UCX_REFUSE_LIBC([the compiler '$CXX'])])
])

# UCX_REFUSE_LIBC(CULPRIT)
# ------------------------
AC_DEFUN([UCX_REFUSE_LIBC],
[UCX_FAIL([$1 is for musl or another C library, and UCX compiles only with glibc, whose internals its memory hooks use],
          [Set CC and CXX to compilers for glibc, or build in a container that has glibc.])])
