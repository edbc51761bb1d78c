#!/usr/bin/env bats
# Programs that call the device API, over conda-forge's UCX with our overlay.
. "$BATS_TEST_DIRNAME/../lib/device.bash"

# Sets $nvcc_12_9.
use_nvcc_12_9() {
    local conda
    conda_env nvcc-12.9 cuda-version=12.9 cuda-nvcc-impl cuda-cccl cuda-cudart-dev
    nvcc_12_9=$conda/bin/nvcc
}

# every_call_compiles FLAG...: with no word, by nvcc 12.9 and by this machine's. A program may include <cuda/atomic> first.
every_call_compiles() {
    local compiler
    for compiler in "$nvcc_12_9" nvcc; do
        run -0 "$compiler" -arch=sm_80 -c -include cuda/atomic "${cflags[@]}" "$@" "$device/every_call.cu"
        same "$output" ''
    done
}

# preprocess FLAG...: the device API, on a machine that has no header of CUDA or of verbs.
preprocess() {
    mkdir -p root/usr/include
    ln -sf /usr/include/* root/usr/include
    rm -f root/usr/include/{cuda,infiniband}
    c++ -x c++ -E -o /dev/null --sysroot=root "${cflags[@]}" "$@" - <<<'#include <ucp/api/device/ucp_device_impl.h>'
}

@test "every device call compiles with nvcc 12.9 and 13: over 1.20.1, and over 1.22.0 with and without GDAKI's header" {
    require nvcc
    use_nvcc_12_9
    over 1.20.1
    every_call_compiles -DUCXKIT_REQUIRE_CUDA_IPC
    over 1.22.0
    every_call_compiles -DUCXKIT_REQUIRE_{GDAKI,CUDA_IPC}
    without uct/ib
    every_call_compiles -DUCXKIT_REQUIRE_CUDA_IPC
}

@test "the CMake target is all that nvcc 12.9 needs" {
    use_nvcc_12_9
    over 1.22.0
    cmake -S "$device" -B by-cmake -DCMAKE_CUDA_COMPILER="$nvcc_12_9" -DCMAKE_CUDA_FLAGS='-include cuda/atomic -DUCXKIT_REQUIRE_GDAKI'
    cmake --build by-cmake
}

@test "the CMake target's stubs come first, even behind another package of the same prefix" {
    require nvcc
    over 1.22.0
    without uct/ib
    # As in a conda environment, where every package names the prefix's include directory.
    printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(p CUDA)' 'find_package(ucx REQUIRED)' 'add_library(other INTERFACE IMPORTED)' \
        "target_include_directories(other INTERFACE $PWD/include)" "add_library("{behind,plain}" OBJECT $device/every_call.cu)" \
        'target_link_libraries(behind other ucx::ucp)' 'target_link_libraries(plain ucx::ucp)' \
        'set_target_properties(plain PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)' >CMakeLists.txt
    cmake -S . -B out -DCMAKE_CUDA_ARCHITECTURES=80 -DCMAKE_CUDA_FLAGS=-Xcompiler=-H
    for target in behind plain; do
        run -0 cmake --build out --target "$target"
        contains "$(grep -m1 uct_device_impl.h <<<"$output")" /stubs/
    done
}

@test "the check before installing meets the fault of nvcc 12.9 in UCX's own headers" {
    use_nvcc_12_9
    conda_ucx 1.22.0
    # shellcheck disable=SC2016
    run -1 bash -c '. "$1/scripts/prelude.sh"; . "$1/scripts/lib/gpu/nvcc.sh"; device_api_compiles "$2 -I$3" "$3"' \
        check "$kit" "$nvcc_12_9" "$conda/include"
    contains "$output" 'Broken function found'
}

@test "on 1.20 and 1.22, a required transport that is lacking stops the compile, and the error names the header" {
    for version in 1.20.1 1.22.0; do
        over "$version"
        run -1 preprocess -DUCXKIT_REQUIRE_CUDA_IPC
        contains "$output" 'UCXKIT_REQUIRE_CUDA_IPC: cuda/atomic is missing'
        without uct/{ib,cuda}
        prints_nothing preprocess -Werror
        run -1 preprocess -DUCXKIT_REQUIRE_{GDAKI,CUDA_IPC}
        contains "$output" "UCXKIT_REQUIRE_GDAKI: $gdaki is missing" 'UCXKIT_REQUIRE_CUDA_IPC: uct/cuda/cuda_ipc/cuda_ipc.cuh is missing'
    done
}

@test "1.22 without mlx5dv.h warns, or stops on request" {
    over 1.22.0
    run -1 preprocess -DUCXKIT_REQUIRE_GDAKI
    contains "$output" 'UCXKIT_REQUIRE_GDAKI: infiniband/mlx5dv.h is missing' libibverbs-dev
    run -0 preprocess
    contains "$output" 'warning' 'unusable without infiniband/mlx5dv.h'
    prints_nothing preprocess -Werror -DUCXKIT_STUBS_QUIET
}

@test "where ROCm's header is installed, HIP gets none of CUDA's, and a request of the same size" {
    over 1.22.0
    without
    install -D /dev/null include/uct/rocm/ipc/rocm_ipc.h
    install -D <(echo '#error not for HIP') others/cuda/atomic
    printf '%s\n' '#include <stdio.h>' 'struct { int x; } threadIdx, blockIdx;' "#include \"$device/every_call.cu\"" \
        'static_assert(sizeof(ucp_device_request_t) == 32 && !UCT_RC_MLX5_GDA_SUPPORTED);' >hip.cpp
    c++ -std=c++17 -fsyntax-only -D__HIP__ -D__device__= -D__global__= -Iothers "${cflags[@]}" hip.cpp
    run -1 c++ -E -D__HIP__ -DUCXKIT_REQUIRE_GDAKI -Iothers "${cflags[@]}" hip.cpp -o /dev/null
    contains "$output" 'GDAKI is not for this compiler'
}
