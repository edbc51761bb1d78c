# UCX_LTO_PGO
# -----------
# Probes link-time and profile-guided optimisation. Sets ucx_lto, ucx_pgo and ucx_tuned
# (yes or no), and the flags that scripts/build/lto-pgo.sh gives the core libraries.
AC_DEFUN([UCX_LTO_PGO], [
ucx_lto=${enable_lto-no}
AS_IF([test -n "$with_pgo_data$with_pgo_training"], [ucx_pgo=${enable_pgo-yes}], [ucx_pgo=${enable_pgo-no}])
ucx_compiler_family=gcc
UCX_TRY([c], [$ucx_cc -c], [int x = __clang__;]) && ucx_compiler_family=clang
ucx_lto_pgo_flags=
ucx_lto_pgo_link_flags=
ucx_lto_pgo_key=

AS_CASE([$ucx_lto:$ucx_pgo], [no:no], [ucx_tuned=no], [ucx_tuned=yes])
AS_IF([test $ucx_tuned = yes], [
  test $ucx_fast_build = yes ||
    UCX_FAIL([--enable-lto and --enable-pgo need the fast build, which keeps them away from libucm],
             [Drop them, or drop --disable-fast-build.])
  test $ucx_shared = yes ||
    UCX_FAIL([--enable-lto and --enable-pgo tune the shared libraries], [Drop them, or drop --disable-shared.])
  AS_IF([test "$enable_audit" = no], [UCX_FAIL([a tuned build is always audited], [Drop --disable-audit.])])
  dnl Higher inlining limits and BOLT gain nothing more, and an inline memcpy for small sizes is slower.
  dnl A call inside one library needs no room for an override. -fno-plt would slow puts of 32 to 96 bytes.
  _UCX_LTO_PGO_FLAG([ucx_lto_pgo_flags], [-fno-semantic-interposition])
  dnl Given counts, GCC for x86 copies short messages with "rep movsq", which is slower than memcpy.
  _UCX_LTO_PGO_FLAG([ucx_lto_pgo_flags], [-mstringop-strategy=libcall])
  _UCX_LTO_PGO_FLAG([ucx_lto_pgo_link_flags], [-Wl,-Bsymbolic-functions])])
AS_IF([test $ucx_lto = yes], [_UCX_LTO])
AS_IF([test $ucx_pgo = yes], [_UCX_PGO])
ucx_lto_pgo_key="$ucx_lto $ucx_pgo $ucx_lto_pgo_flags $ucx_lto_pgo_link_flags $ucx_lto_pgo_key"
])

# _UCX_LTO_PGO_FLAG(VARIABLE, FLAGS, [IF-REFUSED])
# -----------------------------------------------
AC_DEFUN([_UCX_LTO_PGO_FLAG], [
AC_MSG_CHECKING([whether $ucx_cc links with $2])
if UCX_TRY([c], [$ucx_cc $ucx_LDFLAGS $ucx_lto_pgo_flags $ucx_lto_pgo_link_flags $2 -O2 -fPIC -shared],
           [int counter; int next(void) { return ++counter; }]); then
  $1="${$1:+$$1 }$2"
  AC_MSG_RESULT([yes])
else
  AC_MSG_RESULT([no])
  $3
fi
])

AC_DEFUN([_UCX_LTO], [
ucx_flag=-flto=auto
if test $ucx_compiler_family = clang; then
  ucx_flag=-flto=thin
  _UCX_LTO_PGO_FLAG([ucx_lto_pgo_link_flags], [-fuse-ld=lld])
fi
_UCX_LTO_PGO_FLAG([ucx_lto_pgo_flags], [$ucx_flag],
  [UCX_FAIL([$CC cannot optimise at link time: $ucx_words],
            [Install its LTO plugin (for Clang, apt and dnf: lld), or add --disable-lto.])])
])

AC_DEFUN([_UCX_PGO], [
AS_IF([test $ucx_compiler_family = clang],
  [ucx_major=`$CC -dumpversion | sed 's/\..*//'`
   AC_PATH_PROGS([LLVM_PROFDATA], [llvm-profdata-$ucx_major llvm-profdata])
   test -n "$LLVM_PROFDATA$with_pgo_data" ||
     UCX_FAIL([--enable-pgo with Clang needs llvm-profdata], [Install it (apt: llvm-$ucx_major, dnf: llvm).])],
  [UCX_TRY([c], [$ucx_cc -fprofile-partial-training -c], [int x;]) ||
     UCX_FAIL([$CC would optimise untrained code, such as InfiniBand's, for size], [Use GCC 10 or later, or add --disable-pgo.])])

dnl Counts fit only the code that they were taken from.
ucx_pgo_identity="format: 1
source: $ucx_code_sha256
compiler: $ucx_compiler_family `$CC -dumpfullversion -dumpversion` $host_cpu
switches: mt=${enable_mt-no} assertions=${enable_assertions-yes} params-check=${enable_params_check-yes}\
 logging=${enable_logging-yes} stats=${enable_stats-no} profiling=${enable_profiling-no}"
ucx_pgo_data=
if test -n "$with_pgo_data"; then
  ucx_pgo_data=`realpath -m "$with_pgo_data"`
  UCX_CALL([check-pgo-data], [ucx_pgo_data ucx_pgo_identity])
  UCX_WATCH([$ucx_pgo_data])
  ucx_lto_pgo_key=`sha256sum <"$ucx_pgo_data"`
elif test $ucx_cross = yes; then
  UCX_FAIL([a cross build cannot run its training],
           [Run 'make pgo-data' on the target machine with the same compiler version, and give the file to --with-pgo-data.])
else
  UCX_TRY([c], [$ucx_cc -fprofile-generate], [int main(void) { return 0; }]) ||
    UCX_FAIL([$CC cannot link an instrumented program: $ucx_words],
             [Install its profiling runtime (for Clang, apt: libclang-rt-dev, dnf: compiler-rt).])
  ucx_lto_pgo_key=$with_pgo_training
fi
dnl Any edit calls for new counts.
ucx_lto_pgo_key="$ucx_lto_pgo_key $ucx_source_sha256"
])
