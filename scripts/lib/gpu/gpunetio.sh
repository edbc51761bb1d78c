# shellcheck shell=bash
# From UCX 1.21 on, GDA needs headers of GPUNetIO, which lie behind a link into a git submodule.

# gdaki_directory WORK: prints GDA's directory in our copy of the source.
gdaki_directory() {
    echo "$1/src/src/uct/ib/mlx5/gdaki"
}

# needs_gpunetio WORK
needs_gpunetio() {
    grep -qs '"gpunetio/' /dev/null "$(gdaki_directory "$1")"/gdaki.*
}

# has_gpunetio DIRECTORY: whether it holds the five headers.
has_gpunetio() {
    local header
    for header in common/doca_gpunetio_verbs_{def,dev}.h device/doca_gpunetio_dev_verbs_{common,qp,cq}.cuh; do
        [[ -f $1/$header ]] || return 1
    done
}

gpunetio_remedy() {
    echo "run 'git submodule update --init external/gpunetio' in UCX's checkout, or give" \
        "--with-gpunetio=DIR, a clone of NVIDIA-DOCA/gpunetio after 'git checkout f44728f'"
}
