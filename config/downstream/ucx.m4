# serial 2
#
# UCX_CHECK([MINIMUM-VERSION], [NEEDS], [ACTION-IF-FOUND], [ACTION-IF-NOT-FOUND])
# ------------------------------------------------------------------------------
# Finds UCX through pkg-config. NEEDS lists modules (cma, ib, ...), and "mt" for
# multi-threading. With no ACTION-IF-NOT-FOUND, configure stops and says why.
#
# Substitutes UCX_CFLAGS, UCX_LIBS, UCX_VERSION, UCX_MODULES, UCX_MULTI_THREAD
# (yes or no) and UCX_DEVICE_API (real, stub, broken or none). Sets UCX_PROBLEM.
AC_DEFUN([UCX_CHECK], [
AC_REQUIRE([AC_PROG_CC])
AC_ARG_VAR([PKG_CONFIG_PATH], [directories to add to pkg-config's search path])
AC_PATH_TOOL([PKG_CONFIG], [pkg-config], [false])
AC_MSG_CHECKING([for UCX])
UCX_PROBLEM=
UCX_DEVICE_API=none
if ! UCX_VERSION=`$PKG_CONFIG --modversion ucx 2>&AS_MESSAGE_LOG_FD`; then
  UCX_PROBLEM="pkg-config does not find UCX; add its lib/pkgconfig to PKG_CONFIG_PATH"
elif ! $PKG_CONFIG --atleast-version="m4_default([$1], [0])" ucx; then
  UCX_PROBLEM="UCX $UCX_VERSION is older than $1; install a newer one"
else
  UCX_CFLAGS=`$PKG_CONFIG --cflags ucx`
  UCX_LIBS=`$PKG_CONFIG --libs ucx`
  UCX_MULTI_THREAD=`$PKG_CONFIG --variable=multi_thread ucx`
  _UCX_CHECK_NEEDS([$2])
  _UCX_CHECK_DEVICE_API
fi
AC_MSG_RESULT([${UCX_PROBLEM:-$UCX_VERSION, device API: $UCX_DEVICE_API}])
m4_foreach_w([ucx_name], [CFLAGS LIBS VERSION MODULES MULTI_THREAD DEVICE_API], [AC_SUBST([UCX_]ucx_name)])
AS_IF([test -z "$UCX_PROBLEM"], [$3], [m4_default([$4], [AC_MSG_ERROR([$UCX_PROBLEM])])])
])

# Packages ship modules apart, so only the files tell which are here.
# An archive is of no use to a shared UCX.
AC_DEFUN([_UCX_CHECK_NEEDS], [
UCX_MODULES=
ucx_check_libdir=`$PKG_CONFIG --variable=libdir ucx`
AS_IF([test -f "$ucx_check_libdir/libucs.so"], [ucx_check_ending='.so*'], [ucx_check_ending=.a])
for ucx_check_file in "$ucx_check_libdir"/ucx/lib*$ucx_check_ending; do
  test -f "$ucx_check_file" || continue
  ucx_check_name=`basename "$ucx_check_file" | sed 's/^lib//; s/^uc[[stx]]_//; s/[[.-]].*//; s/_/-/g'`
  AS_CASE([" $UCX_MODULES "], [*" $ucx_check_name "*], [],
          [UCX_MODULES="${UCX_MODULES:+$UCX_MODULES }$ucx_check_name"])
done
for ucx_check_name in m4_normalize([$1]) ''; do
  AS_CASE([$ucx_check_name],
    [''], [],
    [mt], [test "$UCX_MULTI_THREAD" = yes ||
             UCX_PROBLEM="this UCX is not known to be multi-threaded; build it with --enable-mt"],
    [AS_CASE([" $UCX_MODULES "], [*" $ucx_check_name "*], [],
       [UCX_PROBLEM="this UCX lacks the module $ucx_check_name; install it, or build a UCX that has it"])])
done
])

# Asks the preprocessor, because the answer depends on the user's search path.
# Only the fallback header may be included: the real one needs CUDA.
AC_DEFUN([_UCX_CHECK_DEVICE_API], [
cat >conftest.c <<'_UCX_EOF'
@%:@if __has_include(<uct/api/device/uct_device_impl.h>)
@%:@ if __has_include(<uct/ib/mlx5/gdaki/gdaki.cuh>)
@%:@  ifdef UCXKIT_STUBS_PROBE
@%:@   include <uct/ib/mlx5/gdaki/gdaki.cuh>
@%:@  elif !__has_include(<infiniband/mlx5dv.h>)
@%:@   define UCXKIT_GDAKI_STUB
@%:@  endif
@%:@  ifdef UCXKIT_GDAKI_STUB
ucx_device_api=stub
@%:@  else
ucx_device_api=real
@%:@  endif
@%:@ else
ucx_device_api=absent
@%:@ endif
@%:@endif
_UCX_EOF
ucx_check_probe=
for ucx_check_flag in $UCX_CFLAGS; do
  AS_CASE([$ucx_check_flag],
    [-I*/stubs], [AS_IF([test -f "${ucx_check_flag@%:@-I}/uct/ib/mlx5/gdaki/gdaki.cuh"], [ucx_check_probe=-DUCXKIT_STUBS_PROBE])])
done
ucx_check_answer=`$CC $ucx_check_probe $UCX_CFLAGS $CPPFLAGS -E conftest.c 2>&AS_MESSAGE_LOG_FD | sed -n 's/^ucx_device_api=//p'`
rm -f conftest.c
AS_CASE([$ucx_check_answer],
  [real | stub], [UCX_DEVICE_API=$ucx_check_answer],
  [absent], [UCX_DEVICE_API=stub
             grep -qs '__has_include.*gdaki' "`$PKG_CONFIG --variable=includedir ucx`/uct/api/device/uct_device_impl.h" ||
               UCX_DEVICE_API=broken])
])
