NVCC = nvcc

device: device.cu
	$(NVCC) $$(pkg-config --cflags ucx) $< -o $@
