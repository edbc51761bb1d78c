#!/usr/bin/env bats
# GDA and the GPU kernels. test/matrix/mixes.bats has every mix.
. "$BATS_TEST_DIRNAME/../lib/mixes.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require nvcc
    use_everything
}

# For the UCX in ./prefix. A project that supports both GPUs may define HAVE_ROCM for each.
serves_cuda_and_hip() {
    local cflags hip=(clang++ -x hip --cuda-device-only --offload-arch=gfx90a -nogpuinc -nogpulib)
    read -ra cflags <<<"$(pkg prefix --cflags ucx)"
    printf '%s\n' '#include <ucp/api/device/ucp_device_impl.h>' \
        '__attribute__((global)) void put(int *endpoint) { ucp_device_put<UCS_DEVICE_LEVEL_WARP>(endpoint); }' >put.cu
    nvcc -ptx -DUCXKIT_REQUIRE_{GDAKI,CUDA_IPC} "${cflags[@]}" put.cu
    contains "$(nvcc -E -DHAVE_ROCM "${cflags[@]}" put.cu | grep uct_)" 'return uct_cuda_ipc_ep_put'
    "${hip[@]}" -fsyntax-only "${cflags[@]}" put.cu
    contains "$("${hip[@]}" -E -DHAVE_CONFIG_H "${cflags[@]}" put.cu | grep uct_)" 'return uct_rocm_ipc_ep_put'
    run ! nvcc -ptx -Iprefix/include put.cu
    contains "$output" __AMDGCN_WAVEFRONT_SIZE
    run ! "${hip[@]}" -fsyntax-only -Iprefix/include put.cu
    contains "$output" __CUDACC_VER_MAJOR__
}

@test "a plain clone with CUDA builds all but gda, kernels too, and says how to get gda" {
    try_mix 1.22 'cuda nvcc verbs'
    contains "$(jq -r '.left_out[] | select(.name == "gda") | .reason + .install' prefix/lib/ucx/build.json)" \
        "lacks GPUNetIO's headers" 'git submodule update' f44728f
    refuses_gda 1.22 'cuda nvcc verbs'
}

@test "1.23 builds its kernels without ROCm, and CUDA without verbs does not count gda as built" {
    try_mix 1.23 'cuda nvcc gpunetio'
}

@test "1.20 finds DOCA through pkg-config" {
    try_mix 1.20 'cuda nvcc verbs gpunetio'
}

@test "a GPUNetIO that does not fit stops configure, or with no kernels to build, the install" {
    use_stand_in
    cp -R "$gpunetio" newer
    echo 'int misfit = renamed_in_version_2;' >newer/include/device/doca_gpunetio_dev_verbs_qp.cuh
    options=(--disable-audit --with-cuda="$toolkit" --with-gpunetio=newer)
    run -1 configure_stand_in "${options[@]}"
    contains "$output" 'device headers do not compile' renamed_in_version_2 f44728f
    run -2 install_stand_in "${options[@]}" --disable-gpu-kernels
    contains "$output" 'nvcc cannot compile the device headers' renamed_in_version_2 'Nothing was installed'
    [[ ! -e prefix ]]
}

@test "with every module, the kernels are for the user's GPUs, CUDA and HIP each get their transports, and each .pc file and CMake target links on its own" {
    use_release
    use_stand_in 1.23
    run -0 install_stand_in "${everything[@]}" --disable-audit --with-nvcc-gencode=-gencode=arch=compute_90,code=sm_90
    contains "$output" 'GPU kernels  for sm_90, with '
    same "$(jq -c .gpu_kernels.gpus prefix/lib/ucx/build.json)" '["sm_90"]'
    same "$(strings prefix/lib/ucx/libucx_perftest_cuda.so | grep -o 'sm_[0-9]\+' | sort -u)" sm_90
    contains "$(loaded_by prefix)" uct_ib_mlx5_gda uct_cuda_gdrcopy uct_rocm uct_ze uct_gaudi uct_knem ucs_fuse
    "$audit" verify prefix --modules gda,rc,ud,dc,mad,gaudi --library-path "$toolkit/lib" --library-path "$others/lib"
    lacks "$(readelf -d prefix/lib/ucx/*.so)" hip/lib
    serves_cuda_and_hip
    cp -a prefix moved
    PKG_CONFIG_PATH=$others/lib run -0 "$kit/test/link-each-target" moved
    contains "$output" ucx-{ib-mlx5-gda,fuse,rdmacm,cuda}.pc ucx::{ucm,fuse_static,rdmacm_static,ib_mlx5_gda_static}
    lacks "$(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --static --libs ucx-ib-mlx5-gda)" -L/lib/ucx
}

@test "under /usr a module finds the one that it needs, with the hooks and without" {
    use_stand_in
    for fast in --enable-fast-build --disable-fast-build; do
        configure_stand_in --prefix=/usr --without-cuda "$fast" NVCC=false
        make install DESTDIR="$PWD/root$fast"
        same "$(LD_LIBRARY_PATH=$PWD/root$fast/usr/lib UCX_MODULES=rdmacm loaded_by "root$fast/usr")" 'uct_ib uct_rdmacm'
        lacks "$(readelf -d "root$fast"/usr/{bin/ucx_info,lib/libucp.so})" PATH
    done
}
