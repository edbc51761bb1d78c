#!/usr/bin/env bats
# What configure decides about GDA's headers and nvcc.
. "$BATS_TEST_DIRNAME/../lib/script.bash"

gdaki=work/src/src/uct/ib/mlx5/gdaki

# The source is a plain clone of UCX 1.22.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    make_compiler
    mkdir -p "$gdaki" work/src/external/gpunetio toolkit/include
    ln -s ../../../../../external/gpunetio/include "$gdaki/gpunetio"
    echo '#include "gpunetio/x.cuh"' | tee "$gdaki/d2p.cuh" >"$gdaki/gdaki.cuh"
    install -D /dev/null work/src/src/ucp/api/device/ucp_device_impl.h
    echo '#define CUDA_VERSION 12090' >toolkit/include/cuda.h
}

# write_headers DIRECTORY
write_headers() {
    mkdir -p "$1"/{common,device}
    touch "$1"/{common/doca_gpunetio_verbs_{def,dev}.h,device/doca_gpunetio_dev_verbs_{common,qp,cq}.cuh}
}

supply() {
    call gpu/supply-gpunetio ucx_work="$PWD/work" ucx_version=1.x with_gpunetio="$1"
}

# find_gda OPTION [DIRECTORY]
find_gda() {
    call finders/gpunetio option="$1" given_directory="${2-}" ucx_work="$PWD/work" ucx_target_env="PKG_CONFIG_LIBDIR=$PWD" ucx_sysroot="$PWD"
}

@test "GPUNetIO's headers come from a checkout, an include directory or an installed UCX, and go again without the option" {
    write_headers 'a checkout/include'
    write_headers ucx/include/uct/ib/mlx5/gdaki/gpunetio
    for given in 'a checkout' 'a checkout/include/' ucx ucx/include; do
        supply "$given"
        find_gda with_gda
        same "${out[found_value]}|${out[found_problem]-}" 'yes|'
        supply ''
        find_gda with_gda
        contains "${out[found_problem]}" "lacks GPUNetIO's headers"
    done
    contains "${out[found_remedy]}" 'git submodule update --init external/gpunetio' 'git checkout f44728f' --with-gpunetio=DIR
}

@test "other headers call for a new build" {
    write_headers headers
    supply headers
    first=${out[ucx_gpunetio_sha256]}
    echo '// newer' >headers/common/doca_gpunetio_verbs_def.h
    supply headers
    lacks "${out[ucx_gpunetio_sha256]}" "$first"
    grep -q newer "$gdaki/gpunetio/common/doca_gpunetio_verbs_def.h"
}

@test "a directory that lacks one of the five is refused, and a source that has them or needs none keeps what it has" {
    write_headers headers
    rm headers/device/doca_gpunetio_dev_verbs_cq.cuh
    for given in headers nowhere yes; do
        run -1 supply "$given"
        contains "$output" "'$given' lacks GPUNetIO's headers" f44728f
    done
    write_headers work/src/external/gpunetio/include
    supply headers
    contains "${out[ucx_notes]}" 'the source has those headers'
    supply ''
    [[ -d $gdaki/gpunetio/device ]]
    : >"$gdaki/gdaki.cuh"
    supply headers
    contains "${out[ucx_notes]}" 'does not use those headers'
}

@test "UCX 1.20 gets DOCA's directory or guess, and never yes" {
    find_gda with_doca_gpunetio
    same "${out[found_problem]}" 'doca_gpunetio.h not found'
    install -D /dev/null opt/mellanox/doca/include/doca_gpunetio.h
    find_gda with_doca_gpunetio
    same "${out[found_directory]}" "$PWD/opt/mellanox/doca"
    printf 'Name: d\nDescription: d\nVersion: 1\n' >doca-gpunetio.pc
    find_gda with_doca_gpunetio
    same "${out[found_value]}" guess
    find_gda with_doca_gpunetio "$PWD/toolkit"
    same "${out[found_problem]}" "doca_gpunetio.h not found in $PWD/toolkit"
}

@test "without gda the kernels cannot reach its headers, and with it they can again" {
    for pair in 'no:d2p.cuh.hidden gdaki.cuh.hidden' 'yes:d2p.cuh gdaki.cuh'; do
        call gpu/hide-gda-headers ucx_work="$PWD/work" ucx_options="$(options kit "with_gda=${pair%:*}")"
        same "$(cd "$gdaki" && echo *.cuh*)" "${pair#*:}"
    done
}

# choose OPTIONS [INPUT...]
choose() {
    local user
    read -ra user <<<"$1"
    call gpu/choose-nvcc ucx_options="$(options kit "with_cuda=${toolkit:-$PWD/toolkit}" && options user "${user[@]}")" ucx_version=1.x \
        ucx_headers=work/src/src ucx_cross=no NVCC= ucx_NVCCFLAGS= "${@:2}"
}

@test "the first nvcc that works counts: the user's, conda's, the toolkit's, then the one on PATH" {
    toolkit=$PWD/env/targets/x86_64-linux
    mkdir -p "${toolkit%/*}"
    mv toolkit "$toolkit"
    for directory in env/bin "$toolkit/bin" path mine; do install -D cc "$directory/nvcc"; done
    PATH=$PWD/path:$PATH
    choose '' NVCC=mine/nvcc
    same "${out[ucx_kernel_nvcc]} ${out[ucx_toolkit_version]}" "$PWD/mine/nvcc 12.9"
    for expected in "$PWD/env/bin" "$toolkit/bin" "$PWD/path"; do
        choose ''
        same "${out[ucx_kernel_nvcc]}" "$expected/nvcc"
        printf '#!/bin/sh\necho "fatal error: no cuda_runtime.h"; exit 1\n' >"$expected/nvcc"
    done
    choose ''
    same "[${out[ucx_kernel_nvcc]}]" '[]'
    contains "${out[ucx_no_kernels]}" "$PWD/env/bin/nvcc does not work: no cuda_runtime.h" cuda-cccl
}

@test "kernels that are left out have a reason, and stop configure if they were demanded" {
    while IFS='|' read -r user input reason; do
        choose "$user" "$input"
        contains "${out[ucx_no_kernels]}" "$reason"
        if [[ $reason == 'turned off' ]]; then continue; fi
        run -1 choose "$user enable_gpu_kernels" "$input"
        contains "$output" "GPU kernels were asked for, but: " "$reason"
    done <<'TABLE'
|ucx_headers=.|not in UCX 1.x
with_cuda=no|NVCC=./cc|needs cuda
enable_gpu_kernels=no|NVCC=./cc|turned off
|NVCC=false|false does not work
|ucx_cross=yes|no nvcc found
TABLE
    run -1 choose with_nvcc_gencode=-arch=sm_90 NVCC=false
    contains "$output" 'GPU kernels were asked for'
}
