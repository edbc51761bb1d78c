lib_LTLIBRARIES = libuct.la
libuct_la_SOURCES = uct.c
libuct_la_CFLAGS = $(BASE_CFLAGS)
libuct_la_LDFLAGS = $(LIBRARY_FLAGS)
libuct_la_LIBADD = ../ucs/libucs.la

headersdir = $(includedir)/uct
nobase_headers_HEADERS = api/uct.h api/version.h
if SINCE_20
nobase_headers_HEADERS += api/device/uct_device_impl.h
if HAVE_CUDA
nobase_headers_HEADERS += cuda/cuda_ipc/cuda_ipc.cuh
endif
endif
if SINCE_23
if HAVE_ROCM
nobase_headers_HEADERS += rocm/ipc/rocm_ipc.h
endif
endif

gpunetio = ib/mlx5/gdaki/gpunetio
if HAVE_IB
if HAVE_MLX5
if HAVE_GDA
nobase_headers_HEADERS += ib/mlx5/gdaki/gdaki.cuh ib/mlx5/gdaki/gdaki_dev.h
if SINCE_21
nobase_headers_HEADERS += $(gpunetio)/common/doca_gpunetio_verbs_def.h $(gpunetio)/common/doca_gpunetio_verbs_dev.h \
	$(gpunetio)/device/doca_gpunetio_dev_verbs_common.cuh $(gpunetio)/device/doca_gpunetio_dev_verbs_qp.cuh \
	$(gpunetio)/device/doca_gpunetio_dev_verbs_cq.cuh
endif
if SINCE_22
nobase_headers_HEADERS += ib/mlx5/gdaki/d2p.cuh
endif
endif
endif
endif
