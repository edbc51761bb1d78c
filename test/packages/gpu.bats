#!/usr/bin/env bats
# Packages with GPU modules. test/matrix/gpu.bats has real UCX's, and the debs.
. "$BATS_TEST_DIRNAME/../lib/gpu-packages.bash"

@test "the stand-in's RPMs hold all that was configured and no directory of this machine, and gda loads in both orders" {
    require_namespaces
    stand_in_packaged rpm
    contains "$(<"$build.log")" 'also built   novel, a module that ucxkit does not know; its package is ucx-novel'
    contains "$(rpm -qpl "$(rpm_of ucx-novel)")" libuct_novel.so.0
    holds_everything
    RPM_BUILD_ROOT=$PWD/root /usr/lib/rpm/check-rpaths

    run -0 rpmlint --rpmlintrc "$kit/config/packaging/rpm/ucx.rpmlintrc" "$packages"/*.rpm
    contains "$output" ' 0 errors'
    mkdir source
    bsdtar -C source -xf "$packages"/*.src.rpm
    tar -C source -xzf source/ucx-1*-source.tar.gz
    run -1 grep -rlF -e "$toolkit" -e "$others" -e "$gpunetio" -e "$build" source
    same "$(grep -oF code=sm_90 source/profile.conf)" code=sm_90
    [[ -f source/ucx/external/gpunetio/include/common/doca_gpunetio_verbs_def.h ]]
}

@test "from the RPMs of conda-forge's 1.22.0, gda loads in both orders" {
    require_namespaces
    conda_packages_load_gda rpm
}
