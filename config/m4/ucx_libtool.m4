# UCX_LIBRARY_KINDS
# -----------------
# Sets ucx_shared, ucx_static and ucx_fast_build (yes or no). Runs before LT_INIT,
# which rewrites the options that it reads.
AC_DEFUN([UCX_LIBRARY_KINDS], [
ucx_shared=${enable_shared-yes}
ucx_static=${enable_static-yes}
ucx_fast_build=${enable_fast_build-yes}
AS_IF([test "$ucx_shared" = no && test "$ucx_static" = no],
  [UCX_FAIL([--disable-shared with --disable-static leaves nothing to build], [Drop one of them.])])
AS_IF([test "$ucx_shared" = no && test "$ucx_fast_build" = no],
  [UCX_FAIL([UCX's own makefiles cannot link its programs statically], [Drop --disable-shared or --disable-fast-build.])])
])

# UCX_CHECK_SHARED
# ----------------
# Stops if shared libraries are wanted but cannot be had. Left alone, Libtool
# turns them off, and UCX fails to link minutes later.
AC_DEFUN([UCX_CHECK_SHARED], [
enable_shared=$ucx_shared
enable_static=$ucx_static
AS_IF([test $ucx_mode = build && test $ucx_shared = yes], [
  AC_MSG_CHECKING([whether shared libraries can be built])
  if test "$can_build_shared" != yes; then
    ucx_words=`$LD --help 2>&1 | grep -i -e 'supported targets' -e 'emulation' -e error | sed 3q`
    UCX_FAIL([Libtool turned shared libraries off, because of the linker '$LD'.
It looks for 'supported targets: ... elf' in the output of '$LD --help', which says:
  ${ucx_words:-nothing of the kind}],
             [Set LD to a working linker for $host, or add --disable-shared for a static UCX.])
  fi
  UCX_TRY([c], [$CC $ucx_CFLAGS $ucx_LDFLAGS -fPIC -shared], [int counter; int next(void) { return ++counter; }]) ||
    UCX_FAIL([the linker cannot make a shared library. '$CC $ucx_LDFLAGS -fPIC -shared' says:
$ucx_words],
             [Correct the linker or LDFLAGS, or add --disable-shared for a static UCX.])
  AC_MSG_RESULT([yes])])
])
