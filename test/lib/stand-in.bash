# shellcheck shell=bash
# What the tests of the stand-in share. test/stand-in/README.md tells what it is.
# shellcheck source=test/lib/helpers.bash
. "${BASH_SOURCE[0]%/*}/helpers.bash"

# mock_dependency DIRECTORY LIBRARY:FUNCTION[,FUNCTION]... HEADER...
mock_dependency() {
    local part
    mkdir -p "$1"/{include,lib}
    for part in "${@:2}"; do
        if [[ $part == *:* ]]; then
            tr , '\n' <<<"${part#*:}" | sed 's/.*/void &(void) {}/' | cc -shared -fPIC -x c - -o "$1/lib/lib${part%:*}.so" || return
        else
            install -D -m 644 <(echo 'struct mock;') "$1/include/$part" || return
        fi
    done
}

# Sets $toolkit to a CUDA toolkit that has only the names which nvcc's objects call.
use_toolkit() {
    local runtime=cudaFree,cudaLaunchKernel,__cudaLaunchKernel,__cudaGetKernel,__cudaPopCallConfiguration,__cudaInitModule
    runtime+=,__cudaRegisterFatBinary,__cudaRegisterFatBinaryEnd,__cudaUnregisterFatBinary,__cudaRegisterFunction,__cudaRegisterVar
    once toolkit mock_dependency . cuda:cuInit "cudart:$runtime" nvidia-ml:nvmlInit cuda.h nvml.h
    toolkit=$scratch/toolkit
}

make_doca() {
    mock_dependency . doca_gpunetio.h doca_gpunetio_dev_verbs_qp.cuh &&
        printf '%s\n' 'Name: doca-gpunetio' 'Description: A mock' 'Version: 1' "Cflags: -I$PWD/include" >lib/doca-gpunetio.pc
}

# Sets $gpunetio to a checkout of mock headers, and $doca to an SDK of the same kind.
use_gpunetio() {
    once gpunetio mock_dependency . common/doca_gpunetio_verbs_{def,dev}.h device/doca_gpunetio_dev_verbs_{common,qp,cq}.cuh
    once doca make_doca
    gpunetio=$scratch/gpunetio doca=$scratch/doca
}

make_other_dependencies() {
    mock_dependency . hsa-runtime64:hsa_init hsa/hsa.h ze_loader:zeInit level_zero/ze_api.h hl-thunk:hlthunk_open habanalabs/hlthunk.h \
        gdrapi:gdr_open gdrapi.h ibmad:mad_rpc ibumad:umad_init infiniband/mad.h fuse3:fuse_mount fuse.h knem_io.h novel.h gni_pub.h &&
        printf '%s\n' 'Name: fuse3' 'Description: A mock' 'Version: 3' "Libs: -L$PWD/lib -lfuse3" >lib/fuse3.pc
}

# Sets $everything to the options for a stand-in with every GPU's modules, and $others to what they need beside CUDA.
use_everything() {
    use_toolkit
    use_gpunetio
    once others make_other_dependencies
    others=$scratch/others
    everything=(--with-cuda="$toolkit" --with-gda --with-gpunetio="$gpunetio" --with-{rocm,ze,gaudi,gdrcopy,mad,fuse,knem}"=$others")
}

install_stand_in() {
    "$kit/configure" --with-ucx-source="$stand_in" --prefix="$PWD/prefix" "$known_answers" "$@" && make install
}

# stand_in_built VERSION: sets $build and $prefix to an audited release build with CUDA, and $audit.
stand_in_built() {
    use_release
    use_stand_in "$1"
    use_toolkit
    once "builds/stand-in-$1" install_stand_in --with-cuda="$toolkit" --without-gda NVCC=false
    build=$scratch/builds/stand-in-$1 prefix=$scratch/builds/stand-in-$1/prefix
}

# own_stand_in [VERSION]: makes $stand_in a copy that the test may change.
own_stand_in() {
    use_stand_in "$@"
    cp -a "$stand_in" source
    stand_in=$PWD/source
}

# loaded_by PREFIX: prints the modules that load, in order of their names.
loaded_by() {
    "$1/bin/ucx_info" -d | sort | xargs
}

# has_kernels MODULE-DIRECTORY
has_kernels() {
    [[ $(readelf --wide --sections "$1"/libucx_perftest_cuda*.so.0 2>&1) == *.nv_fatbin* ]]
}
