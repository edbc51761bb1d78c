# UCX_COMPILER_WORKAROUNDS
# ------------------------
# Lets an older UCX build with a newer compiler. The flags go into ucx_cc and
# ucx_cxx, because UCX's configure copies CFLAGS over CXXFLAGS.
AC_DEFUN([UCX_COMPILER_WORKAROUNDS], [
_UCX_WORKAROUND([c], [-std=gnu17], [UCX calls functions declared with (), which C23 forbids],
  [void f(); void g(void) { f(1); }])
_UCX_WORKAROUND([cc], [-include cstdint], [UCX expects uint8_t from other C++ headers],
  [@%:@include <string>
uint8_t byte;])
AS_IF([UCX_TRY([c], [$ucx_cc -fopenmp], [@%:@include <omp.h>
int main(void) { return omp_get_thread_num(); }])],
  [_UCX_WORKAROUND([cc], [-include omp.h], [UCX includes omp.h inside a C linkage block],
     [extern "C" {
@%:@include <omp.h>
}])],
  [test "$enable_openmp" != no],
  [UCX_NOTE([the compiler has no OpenMP, so ucx_perftest runs one thread only (apt: libomp-dev, dnf: libomp-devel)])])

dnl UCX puts -Werror first, so this one wins, and the user's flags after it.
AS_IF([test "$enable_werror" = yes], [ucx_warning_flags=], [ucx_warning_flags=-Wno-error])
])

# _UCX_WORKAROUND(c|cc, FLAGS, REASON, SOURCE)
# --------------------------------------------
# Adds FLAGS to that compiler if SOURCE compiles with them and not without.
AC_DEFUN([_UCX_WORKAROUND], [
m4_pushdef([compiler], [m4_if([$1], [c], [ucx_cc], [ucx_cxx])])dnl
m4_pushdef([flags], [m4_if([$1], [c], [$ucx_CFLAGS], [$ucx_CXXFLAGS])])dnl
AC_MSG_CHECKING([whether UCX needs $2])
if ! UCX_TRY([$1], [$]compiler flags[ -c], [$4]) && UCX_TRY([$1], [$]compiler[ $2 ]flags[ -c], [$4]); then
  compiler="$compiler $2"
  UCX_NOTE([added $2: $3])
  AC_MSG_RESULT([yes])
else
  AC_MSG_RESULT([no])
fi
m4_popdef([compiler], [flags])dnl
])
