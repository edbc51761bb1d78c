moduledir = $(libdir)/ucx
module_LTLIBRARIES =
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA =
CLEANFILES = $(pkgconfig_DATA)
AM_LDFLAGS = -module $(LIBRARY_FLAGS)
core = ../ucs/libucs.la

if HAVE_CMA
module_LTLIBRARIES += libuct_cma.la
libuct_cma_la_SOURCES = module.c
libuct_cma_la_CFLAGS = -DMODULE=uct_cma
libuct_cma_la_LIBADD = $(core)
pkgconfig_DATA += ucx-cma.pc
endif

if HAVE_CUDA
module_LTLIBRARIES += libuct_cuda.la
libuct_cuda_la_SOURCES = module.c
libuct_cuda_la_CFLAGS = -DMODULE=uct_cuda -DCHILDREN=uct_cuda_MODULES -DCALLS=cuInit
libuct_cuda_la_LIBADD = $(core) $(cuda_LIBS)
module_LTLIBRARIES += libucm_cuda.la
libucm_cuda_la_SOURCES = module.c
libucm_cuda_la_CFLAGS = -DMODULE=ucm_cuda
libucm_cuda_la_LIBADD = $(core)
module_LTLIBRARIES += libucx_perftest_cuda.la
libucx_perftest_cuda_la_SOURCES = module.c
libucx_perftest_cuda_la_CFLAGS = -DMODULE=ucx_perftest_cuda
libucx_perftest_cuda_la_LIBADD = $(core)
if HAVE_GDRCOPY
module_LTLIBRARIES += libuct_cuda_gdrcopy.la
libuct_cuda_gdrcopy_la_SOURCES = module.c
libuct_cuda_gdrcopy_la_CFLAGS = -DMODULE=uct_cuda_gdrcopy -DCALLS=uct_cuda_init
libuct_cuda_gdrcopy_la_LIBADD = $(core) libuct_cuda.la
endif
if HAVE_KERNELS
libucx_perftest_cuda_la_SOURCES += kernels.cu
libucx_perftest_cuda_la_LIBADD += $(cuda_LIBS) -lstdc++
endif
endif

if HAVE_IB
module_LTLIBRARIES += libuct_ib.la
libuct_ib_la_SOURCES = module.c
libuct_ib_la_CFLAGS = -DMODULE=uct_ib -DCHILDREN=uct_ib_MODULES -DIS_IB
libuct_ib_la_LIBADD = $(core) $(ib_LIBS)
pkgconfig_DATA += ucx-ib.pc
if HAVE_RDMACM
module_LTLIBRARIES += libuct_rdmacm.la
libuct_rdmacm_la_SOURCES = module.c
libuct_rdmacm_la_CFLAGS = -DMODULE=uct_rdmacm -DCALLS=uct_ib_init -DIS_RDMACM
libuct_rdmacm_la_LIBADD = $(core) libuct_ib.la $(mlx5_LIBS)
pkgconfig_DATA += ucx-rdmacm.pc
endif
if HAVE_EFA
module_LTLIBRARIES += libuct_ib_efa.la
libuct_ib_efa_la_SOURCES = module.c
libuct_ib_efa_la_CFLAGS = -DMODULE=uct_ib_efa -DCALLS=uct_ib_init
libuct_ib_efa_la_LIBADD = $(core) libuct_ib.la
pkgconfig_DATA += ucx-ib-efa.pc
endif
if HAVE_MLX5
module_LTLIBRARIES += libuct_ib_mlx5.la
libuct_ib_mlx5_la_SOURCES = module.c
libuct_ib_mlx5_la_CFLAGS = -DMODULE=uct_ib_mlx5 -DCHILDREN=uct_ib_mlx5_MODULES -DCALLS=uct_ib_init -DIS_MLX5
libuct_ib_mlx5_la_LIBADD = $(core) libuct_ib.la $(mlx5_LIBS)
pkgconfig_DATA += ucx-ib-mlx5.pc
if HAVE_GDA
module_LTLIBRARIES += libuct_ib_mlx5_gda.la
libuct_ib_mlx5_gda_la_SOURCES = module.c
libuct_ib_mlx5_gda_la_CFLAGS = -DMODULE=uct_ib_mlx5_gda -DCALLS=uct_cuda_init
libuct_ib_mlx5_gda_la_LIBADD = $(core) libuct_ib.la libuct_ib_mlx5.la libuct_cuda.la
pkgconfig_DATA += ucx-ib-mlx5-gda.pc
endif
endif
endif

if HAVE_ROCM
module_LTLIBRARIES += libuct_rocm.la
libuct_rocm_la_SOURCES = module.c
libuct_rocm_la_CFLAGS = -DMODULE=uct_rocm
libuct_rocm_la_LIBADD = $(core)
libuct_rocm_la_LDFLAGS = $(AM_LDFLAGS) $(patsubst %,-Xlinker -rpath -Xlinker /opt/rocm/%,hip/lib lib lib64)
module_LTLIBRARIES += libucm_rocm.la
libucm_rocm_la_SOURCES = module.c
libucm_rocm_la_CFLAGS = -DMODULE=ucm_rocm
libucm_rocm_la_LIBADD = $(core)
module_LTLIBRARIES += libucx_perftest_rocm.la
libucx_perftest_rocm_la_SOURCES = module.c
libucx_perftest_rocm_la_CFLAGS = -DMODULE=ucx_perftest_rocm
libucx_perftest_rocm_la_LIBADD = $(core)
endif

if HAVE_ZE
module_LTLIBRARIES += libuct_ze.la
libuct_ze_la_SOURCES = module.c
libuct_ze_la_CFLAGS = -DMODULE=uct_ze
libuct_ze_la_LIBADD = $(core)
libuct_ze_la_LDFLAGS = $(AM_LDFLAGS) -Xlinker -rpath=/hip/lib:/lib:/lib64
module_LTLIBRARIES += libucm_ze.la
libucm_ze_la_SOURCES = module.c
libucm_ze_la_CFLAGS = -DMODULE=ucm_ze
libucm_ze_la_LIBADD = $(core)
module_LTLIBRARIES += libucx_perftest_ze.la
libucx_perftest_ze_la_SOURCES = module.c
libucx_perftest_ze_la_CFLAGS = -DMODULE=ucx_perftest_ze
libucx_perftest_ze_la_LIBADD = $(core)
endif

if HAVE_GAUDI
module_LTLIBRARIES += libuct_gaudi.la
libuct_gaudi_la_SOURCES = module.c
libuct_gaudi_la_CFLAGS = -DMODULE=uct_gaudi
libuct_gaudi_la_LIBADD = $(core)
endif

if HAVE_KNEM
module_LTLIBRARIES += libuct_knem.la
libuct_knem_la_SOURCES = module.c
libuct_knem_la_CFLAGS = -DMODULE=uct_knem
libuct_knem_la_LIBADD = $(core)
endif

if HAVE_XPMEM
module_LTLIBRARIES += libuct_xpmem.la
libuct_xpmem_la_SOURCES = module.c
libuct_xpmem_la_CFLAGS = -DMODULE=uct_xpmem
libuct_xpmem_la_LIBADD = $(core)
endif

if HAVE_UGNI
module_LTLIBRARIES += libuct_ugni.la
libuct_ugni_la_SOURCES = module.c
libuct_ugni_la_CFLAGS = -DMODULE=uct_ugni
libuct_ugni_la_LIBADD = $(core)
endif

if HAVE_NOVEL
module_LTLIBRARIES += libuct_novel.la
libuct_novel_la_SOURCES = module.c
libuct_novel_la_CFLAGS = -DMODULE=uct_novel
libuct_novel_la_LIBADD = $(core)
endif

if HAVE_FUSE
module_LTLIBRARIES += libucs_fuse.la
libucs_fuse_la_SOURCES = module.c
libucs_fuse_la_CFLAGS = -DMODULE=ucs_fuse -DCALLS=fuse_mount
libucs_fuse_la_LIBADD = $(core) $(fuse_LIBS)
pkgconfig_DATA += ucx-fuse.pc
endif

if HAVE_MAD
module_LTLIBRARIES += libucx_perftest_mad.la
libucx_perftest_mad_la_SOURCES = module.c
libucx_perftest_mad_la_CFLAGS = -DMODULE=ucx_perftest_mad
libucx_perftest_mad_la_LIBADD = $(core)
endif

# A rule of its own, which goes past AM_V_CC.
.cu.lo:
	$(LIBTOOL) --tag=CXX --mode=compile sh $(top_srcdir)/config/nvcc-wrapper $(NVCC) $(BASE_NVCCFLAGS) $(NVCCFLAGS) \
		$(DEFS) -I$(top_builddir) $(AM_CPPFLAGS) $(GPUNETIO_CFLAGS) -c $< -o $@

pc_start = 'prefix = $(prefix)' 'exec_prefix = $${prefix}'
ucx-ib-mlx5-gda.pc: pc_start =
ucx-ib-mlx5-gda.pc: pc_directories = $(filter -L%,$(cuda_LIBS))
ucx-ib-mlx5-gda.pc: pc_end = 'Cflags: $(GPUNETIO_CFLAGS)' 'Requires.private: ucx-mlx5 ucx-cuda'
ucx-fuse.pc: pc_end = 'Requires: fuse3'
stem = $(if $(filter fuse,$*),ucs,uct)_$(subst -,_,$*)
ucx-%.pc:
	printf '%s\n' $(pc_start) 'libdir = $${exec_prefix}/lib/ucx' 'Name: ucx-$*' 'Description: A stand-in' 'Version: $(VERSION)' \
		'Libs:' 'Libs.private: -L$${libdir} -l$(stem)$(SONAME_SUFFIX) -Wl,--undefined=$(stem)_init $(pc_directories)' $(pc_end) >$@

# UCX gathers links to the modules that it has built in one directory.
all-local: $(module_LTLIBRARIES)
	$(MKDIR_P) $(top_builddir)/modules
	for file in $^; do ln -sf $(abs_builddir)/$$file $(top_builddir)/modules; done
