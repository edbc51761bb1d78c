# shellcheck shell=bash disable=SC2154 # bats' run sets $output.
# Builds the stand-in on a machine that has or lacks each thing that GDA and the GPU kernels need.
# shellcheck source=test/lib/stand-in.bash
. "${BASH_SOURCE[0]%/*}/stand-in.bash"

# configure_mix VERSION THINGS [OPTION...]: THINGS names those that are there, of cuda, nvcc, verbs and gpunetio.
# No option turns a module on or off, so configure has to find out.
configure_mix() {
    local options=(CUDA_HOME="$toolkit")
    mock_dependency no-cuda cuda.h
    install -D <(echo '#error not installed') no-verbs/infiniband/verbs.h
    [[ $2 == *cuda* ]] || options=(CUDA_HOME="$PWD/no-cuda")
    [[ $2 == *nvcc* ]] || options+=(NVCC=not-installed)
    [[ $2 == *verbs* ]] || options+=(CPPFLAGS="-I$PWD/no-verbs")
    if [[ $2 == *gpunetio* && $1 == 1.20 ]]; then
        options+=(PKG_CONFIG_PATH="$doca/lib")
    elif [[ $2 == *gpunetio* ]]; then
        options+=(--with-gpunetio="$gpunetio")
    fi
    configure_stand_in --prefix="$PWD/prefix" "${options[@]}" "${@:3}"
}

# expect_of VERSION THINGS: sets features and modules to the summary's and the loader's names, and kernels to true or false.
expect_of() {
    features=cma modules=(uct_cma) kernels=false
    if [[ $2 == *verbs* ]]; then features+=' verbs mlx5 efa rdmacm' modules+=(uct_ib uct_ib_{mlx5,efa} uct_rdmacm); fi
    if [[ $2 == *cuda* ]]; then features+=' cuda' modules+=(uc{m,t}_cuda); fi
    if [[ $2 == *cuda*verbs*gpunetio* ]]; then features+=' gda' modules+=(uct_ib_mlx5_gda); fi
    if [[ $2 == *cuda*nvcc* && ($1 != 1.20 || $features == *gda) ]]; then kernels=true; fi
}

# try_mix VERSION THINGS: the summary says what is possible, and the install has just that.
try_mix() {
    local found=false
    echo "UCX $1 with: $2"
    use_stand_in "$1"
    use_toolkit
    use_gpunetio
    expect_of "$@"
    run -0 configure_mix "$@"
    contains "$output" "modules in   $features"$'\n' "GPU kernels  $(if $kernels; then echo 'for sm_80'; else echo 'none: '; fi)"
    make install
    same "$(loaded_by prefix)" "$(printf '%s\n' "${modules[@]}" | sort | xargs)"
    if has_kernels prefix/lib/ucx; then found=true; fi
    same "$found $(jq .gpu_kernels.built prefix/lib/ucx/build.json)" "$kernels $kernels"
}

# refuses_gda VERSION THINGS
refuses_gda() {
    run -1 configure_mix "$@" --with-gda
    contains "$output" 'the module gda was asked for, but: '
}
