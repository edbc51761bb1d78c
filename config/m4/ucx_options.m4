# UCX_OPTIONS
# -----------
# Declares the kit's own options.
AC_DEFUN([UCX_OPTIONS], [
m4_divert_once([HELP_ENABLE], [
Every option of the UCX being built is accepted too, such as --enable-mt.
A module is yes, no or check: --with-verbs[[=DIR]], --without-cuda, --with-knem=check.
])
AC_ARG_WITH([ucx-source], [AS_HELP_STRING([--with-ucx-source=SOURCE],
  [UCX to build: a directory, .tar.*, .dsc, .src.rpm or URL (default: the distribution's source package)])])
AC_ARG_WITH([ucx-sha256], [AS_HELP_STRING([--with-ucx-sha256=HEX],
  [SHA-256 of that file; a URL needs it])])
AC_ARG_WITH([ucx], [AS_HELP_STRING([--with-ucx=PREFIX],
  [build no UCX; install an overlay (stubs, metadata and tools) for the UCX in PREFIX])
AS_HELP_STRING([--without-ucx], [build only the tarball of ucx-audit and ucx-tune])])
AC_ARG_ENABLE([ucx-copy], [AS_HELP_STRING([--enable-ucx-copy],
  [with --with-ucx, install a copy of that UCX too])])
AC_ARG_WITH([profile], [AS_HELP_STRING([--with-profile=NAME|FILE],
  [a file, or one of: ]m4_esyscmd_s([cd config/profiles && echo *.conf | sed 's/\.conf//g'])[ (default: release)])])
AC_ARG_ENABLE([debug], [AS_HELP_STRING([--enable-debug], [use the debug profile])])
AC_ARG_WITH([cpu], [AS_HELP_STRING([--with-cpu=BASELINE],
  [x86-64-v2, armv8.2-a, power9, native, ... (default: the compiler's)])])
AC_ARG_WITH([gpunetio], [AS_HELP_STRING([--with-gpunetio=DIR],
  [GPUNetIO's checkout or include directory, for a source whose submodule is empty])])
AC_ARG_ENABLE([gpu-kernels], [AS_HELP_STRING([--enable-gpu-kernels],
  [require the benchmark's GPU kernels, which need nvcc (default: check)])])
AC_ARG_ENABLE([stubs], [AS_HELP_STRING([--disable-stubs],
  [install no fallback device headers (default: those that this UCX needs)])])
AC_ARG_WITH([modulefiles], [AS_HELP_STRING([--with-modulefiles=DIR],
  [also link the modulefile into this directory of the site's MODULEPATH])])
AC_ARG_ENABLE([audit], [AS_HELP_STRING([--disable-audit],
  [neither build ucx-audit nor verify the result (default: check)])
AS_HELP_STRING([--enable-audit=external], [build no tools, and verify with the ucx-audit on PATH])])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AC_ARG_ENABLE([ccache], [AS_HELP_STRING([--disable-ccache], [do not use ccache (default: check)])])
AC_ARG_ENABLE([fast-build], [AS_HELP_STRING([--disable-fast-build],
  [build with UCX's makefiles and Libtool as they are])])
AC_ARG_ENABLE([packaging], [AS_HELP_STRING([--enable-packaging],
  [build for a package: require ucx-audit and a portable CPU baseline, and leave outside libraries to the package manager])])
AC_ARG_ENABLE([lto], [AS_HELP_STRING([--enable-lto], [optimise at link time])])
AC_ARG_ENABLE([pgo], [AS_HELP_STRING([--enable-pgo], [optimise with a training run])])
AC_ARG_WITH([pgo-data], [AS_HELP_STRING([--with-pgo-data=FILE],
  [skip training, and use what 'make pgo-data' saved])])
AC_ARG_WITH([pgo-training], [AS_HELP_STRING([--with-pgo-training=COMMAND],
  [also train with this shell command])])
AC_ARG_VAR([CUDA_HOME], [directory of the CUDA toolkit])
AC_ARG_VAR([NVCC], [compiler of GPU code (default: the toolkit's, or the one on PATH)])
AC_ARG_VAR([NVCCFLAGS], [its flags])
])
