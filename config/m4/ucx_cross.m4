# UCX_HOST
# --------
# Sets ucx_cross (yes or no). Refuses --host with no compiler for it, where
# Autoconf would fall back to the build machine's.
AC_DEFUN([UCX_HOST], [
AC_CANONICAL_HOST
AC_ARG_VAR([CC_FOR_BUILD], [C compiler for the build machine])
AC_ARG_VAR([CXX_FOR_BUILD], [C++ compiler for the build machine, which builds ucx-audit in a cross build])
AS_CASE([$host_os], [*musl*], [UCX_REFUSE_LIBC([$host])], [linux*], [],
  [UCX_FAIL([UCX runs on Linux, not on $host_os], [Give a Linux triplet to --host.])])
AS_IF([test "$host_cpu" = "$build_cpu"], [ucx_cross=no], [ucx_cross=yes])
if test $ucx_cross = yes; then
  cross_compiling=yes
  test -n "$CC" || command -v "$host_alias-gcc" >/dev/null ||
    UCX_FAIL([there is no $host_alias-gcc for --host=$host_alias],
             [Install it (apt: g++-$host_alias, dnf: gcc-c++-$host_alias), or set CC and CXX.])
  test -n "$CXX" || command -v "$host_alias-g++" >/dev/null ||
    UCX_FAIL([there is no $host_alias-g++ for --host=$host_alias],
             [Install it (apt: g++-$host_alias, dnf: gcc-c++-$host_alias), or set CXX.])
fi
])

# UCX_SYSROOT
# -----------
# Points the compilers and pkg-config at the target's files only.
# Sets ucx_sysroot, and ucx_target_env (assignments for UCX's configure).
AC_DEFUN([UCX_SYSROOT], [
ucx_sysroot=`$CC -print-sysroot 2>/dev/null`
AS_CASE([$with_sysroot], [yes | no | ''], [], [
  test -d "$with_sysroot" ||
    UCX_FAIL([--with-sysroot: $with_sysroot is not a directory], [Give the root of the target's files.])
  dnl Libtool's option alone does not reach the compiler.
  if test "`realpath "$with_sysroot"`" != "`realpath "${ucx_sysroot:-/}"`"; then
    CC="$CC --sysroot=$with_sysroot"
    CXX="$CXX --sysroot=$with_sysroot"
    UCX_TRY([c], [$CC $ucx_LDFLAGS], [int main(void) { return 0; }]) ||
      UCX_FAIL([cannot link a program in the sysroot $with_sysroot: $ucx_words],
               [Give a sysroot that holds the target's C library.])
  fi
  ucx_sysroot=$with_sysroot])
AS_IF([test "$ucx_sysroot" = /], [ucx_sysroot=])

ucx_target_env=
if test $ucx_cross = yes; then
  dnl A compiler for another machine is easily left in CC by a shell profile.
  ucx_machine=`$CC -dumpmachine 2>/dev/null`
  ucx_machine=`$SHELL "$ac_aux_dir/config.sub" "$ucx_machine" 2>/dev/null`
  test "${ucx_machine%%-*}" = "$host_cpu" ||
    UCX_FAIL([CC ($CC) builds for $ucx_machine, not for --host=$host_alias], [Unset CC, or name a cross compiler.])
  if test -z "$PKG_CONFIG_LIBDIR"; then
    ucx_dirs=$ucx_sysroot/usr/lib/$host_alias/pkgconfig:$ucx_sysroot/usr/$host_alias/lib/pkgconfig
    AS_IF([test -n "$ucx_sysroot"],
      [ucx_dirs=$ucx_dirs:$ucx_sysroot/usr/lib64/pkgconfig:$ucx_sysroot/usr/lib/pkgconfig:$ucx_sysroot/usr/share/pkgconfig])
    ucx_target_env="PKG_CONFIG_LIBDIR=$ucx_dirs${ucx_sysroot:+ PKG_CONFIG_SYSROOT_DIR=$ucx_sysroot}"
  fi
  AS_IF([test "$host_cpu" = aarch64],
    [UCX_NOTE([UCX cannot probe the Arm counter in a cross build, and will use a slower timer])])
fi
])

# UCX_CHECK_ARCHITECTURE
# ----------------------
# Refuses a CPU for which this UCX has no directory under src/ucs/arch.
AC_DEFUN([UCX_CHECK_ARCHITECTURE], [
AS_CASE([$host_cpu],
  [powerpc64*], [ucx_arch=ppc64],
  [riscv64], [ucx_arch=rv64],
  [ucx_arch=$host_cpu])
if test ! -d "$ucx_headers/ucs/arch/$ucx_arch"; then
  ucx_arches=`cd "$ucx_headers/ucs/arch" && echo */ | sed 's|generic/ *||; s|/||g'`
  UCX_FAIL([UCX $ucx_version does not support $host_cpu], [Build for one of: $ucx_arches; or use a UCX that supports it.])
fi
])
