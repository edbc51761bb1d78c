# UCX_TOOLCHAIN
# -------------
# Finds the compilers and ccache. Sets ucx_cc, ucx_cxx and ucx_{C,CXX,CPP,LD}FLAGS,
# the profile's flags followed by the user's.
AC_DEFUN([UCX_TOOLCHAIN], [
AC_REQUIRE([_UCX_KEEP_USER_FLAGS])
_UCX_FIND_COMPILERS
UCX_SYSROOT
ucx_cc=$CC
ucx_cxx=$CXX
ucx_cc_version=`$CC --version 2>/dev/null | sed 1q`

ucx_ccache=
AS_IF([test "$enable_ccache" != no], [
  AC_PATH_PROG([CCACHE], [ccache])
  test -n "$CCACHE" || test "$enable_ccache" != yes ||
    UCX_FAIL([ccache was asked for and is missing], [Install it (apt and dnf: ccache).])
  AS_CASE(["$CC"], [*ccache*], [], [ucx_ccache=$CCACHE])])
ucx_prefix_map=no
UCX_TRY([c], [$CC -ffile-prefix-map=a=b -c], [int x;]) && ucx_prefix_map=yes
AC_CHECK_TOOL([READELF], [readelf], [readelf])
UCX_SETTING([ucx_cc ucx_cxx ucx_cc_version ucx_ccache ucx_CFLAGS ucx_CXXFLAGS ucx_CPPFLAGS
             ucx_LDFLAGS ucx_prefix_map READELF])
])

# _UCX_KEEP_USER_FLAGS
# --------------------
# Runs before AC_PROG_CC, whose default of -O2 would override UCX's -O3.
AC_DEFUN([_UCX_KEEP_USER_FLAGS], [
for ucx_name in CFLAGS CXXFLAGS CPPFLAGS LDFLAGS; do
  eval "ucx_first=\$ucx_profile_$ucx_name ucx_last=\$$ucx_name"
  dnl In a package build the user's flags are the profile's.
  test "$enable_packaging" != yes || eval "ucx_first=\$$ucx_name ucx_last=\$ucx_profile_$ucx_name"
  eval "ucx_$ucx_name=\$ucx_first\${ucx_first:+\${ucx_last:+ }}\$ucx_last"
done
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
test $ucx_mode = installed || UCX_TRY([cc], [$CXX], [int main() {}]) ||
  UCX_FAIL([UCX needs a C++ compiler, and '$CXX' does not work: $ucx_words],
           [Install one (apt: g++, dnf: gcc-c++), or set CXX.])
])
