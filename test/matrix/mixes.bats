#!/usr/bin/env bats
# Each mix of CUDA, nvcc, verbs and GPUNetIO. test/gpu/kernels.bats has a sample.
. "$BATS_TEST_DIRNAME/../lib/mixes.bash"

# try_every_mix VERSION
try_every_mix() {
    local things
    require nvcc
    for things in {cuda,-}\ {nvcc,-}\ {verbs,-}\ {gpunetio,-}; do
        try_mix "$1" "$things"
        if [[ $things != cuda*verbs*gpunetio ]]; then refuses_gda "$1" "$things"; fi
    done
}

@test "as 1.20, each mix delivers what the summary said" {
    try_every_mix 1.20
}

@test "as 1.22, each mix delivers what the summary said" {
    try_every_mix 1.22
}

@test "as 1.23, each mix delivers what the summary said" {
    try_every_mix 1.23
}
