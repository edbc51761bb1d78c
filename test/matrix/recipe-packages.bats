#!/usr/bin/env bats
# Others' option lines, from configure to their packages. test/packages/recipes.bats has the rest.
. "$BATS_TEST_DIRNAME/../lib/recipes.bash"

# real_wheel NAME OPTION...: makes it with CUDA 12.9, and sends through it on a node that has only the driver.
real_wheel() {
    use_release
    conda_cuda
    hastily_packaged "$1" wheel --with-ucx-source="$source" --with-cuda="$conda" "${@:2}"
    wheel=$(echo "$packages"/*.whl)
    install_wheel "$wheel"
    sends_from_the_wheel_alone
    loads_cuda_with_only_the_driver "$conda/lib/libcudart.so.12"
}

# private_packages FORMAT
private_packages() {
    require_namespaces
    use_stand_in 1.23
    use_toolkit
    hastily_packaged "private-$1" "$1" --with-ucx-source="$stand_in" --with-cuda="$toolkit" NVCC=false --enable-optimizations "${private_sonames[@]}"
}

@test "NIXL's line gives a wheel of 1.22, with GDA and the kernels" {
    require nvcc
    use_gpunetio
    nixl_line_works 1.22 --with-gpunetio="$gpunetio"
    has_kernels "$site/lib/ucx"
    ls "$site/lib/ucx/libuct_ib_mlx5_gda-nixl.so.0"
}

@test "RAPIDS' line gives a manylinux wheel of 1.22" {
    rapids_line_works 1.22 NVCC=false
}

@test "RAPIDS' line gives a wheel of 1.23, with the kernels; the CUDA runtime can be left to the host" {
    require nvcc
    rapids_line_works 1.23
    has_kernels "$site/lib/ucx"
    contains "$(bsdtar -tf "$wheel")" lib/libcudart.so
    "$kit/contrib/configure-release" --with-ucx-source="$stand_in" --with-cuda="$toolkit" "${rapids_line[@]}"
    hastily "$PWD/home" make wheel WHEEL_HOST_LIBRARIES=libcudart
    lacks "$(bsdtar -tf packages/*.whl)" libcudart
}

@test "Fedora's line gives RPMs of 1.23" {
    require_namespaces
    use_stand_in 1.23
    fedora_line_works 1.23 "$stand_in" ucx-{cma,ib-mlx5,ib,rdmacm}
}

@test "NIXL's line gives a wheel of real UCX" {
    real_wheel nixl-real "${old_nixl_line[@]}"
    states_avx "$wheel"
    same "$(fact "$wheel" .cpu)" x86-64-v3
}

@test "RAPIDS' line gives a wheel of real UCX" {
    real_wheel rapids-real "${rapids_line[@]}"
    contains "$wheel" -manylinux_
    lacks "$(bsdtar -tf "$wheel")" libuct_ib
}

@test "Fedora's line gives RPMs of real UCX" {
    require_namespaces
    use_release
    fedora_line_works real "$source" ucx-{cma,ib,rdmacm}
}

@test "RPMs with private sonames install beside the system's UCX, state their CPU level, and leave nothing" {
    private_packages rpm
    contains "$(rpm -qp --qf '%{description}' "$(rpm_of ucx-nixl)")" 'It needs a CPU of the level x86-64-v3.'
    run -0 rpm -qp --provides "$packages"/*."$(uname -m)".rpm
    lacks "$output" 'pkgconfig('
    install_old_rpms 1.17.0 5.fc42 devel ib knem
    in_dnf_root install ucx-nixl-{devel,ib,cma}
    same "$(installed_rpms)" "base openmpi $(echo ucx-{devel,ib,knem}=1.17.0 ucx-nixl{-cma,-devel,-ib-mlx5,-ib,}=1.23.0 ucx=1.17.0)"
    contains "$(loaded_by root/opt/ucx-nixl)" uct_cma uct_ib_mlx5
    in_dnf_root remove ucx-nixl
    [[ ! -e root/opt/ucx-nixl ]]
}

@test "debs with private sonames install beside a vendor's UCX, and state their CPU level" {
    private_packages deb
    contains "$(dpkg-deb --field "$packages"/libucx0-nixl_*.deb Description)" 'It needs a CPU of the level x86-64-v3.'
    install_vendors_debs 1.19.0
    before=$(installed_debs)
    in_apt_root install "$packages"/{libucx0-nixl,libucx-nixl-dev,ucx-nixl-{utils,cuda,audit}}_*.deb
    all_among "$(xargs -n1 <<<"$before")" "$(installed_debs | xargs -n1)"
    contains "$(loaded_by root/opt/ucx-nixl)" uct_cma uct_ib_mlx5
}

@test "a ucx-audit on PATH checks each format, and the packages then lack the tools" {
    use_release
    use_stand_in
    mkdir bin
    ln -s "$audit" bin
    PATH=$PWD/bin:$PATH
    "$kit/configure" --with-ucx-source="$stand_in" --enable-audit=external --enable-optimizations --without-cuda
    for format in rpm deb wheel tarball; do hastily "$PWD/home" make "$format"; done
    run -0 ls packages
    contains "$output" ucx-devel- libucx0_ .whl .tar.gz
    lacks "$output" audit
    states_avx packages/*.whl
}

@test "the oldest rpm at hand reads the spec as RHEL 8 would" {
    use_rpms
    conda_env rpm-4.17 rpm-tools=4.17
    run -0 "$conda/bin/rpmspec" --query --define 'rhel 8' --without zydis --buildrequires "$build/ucx.spec"
    contains "$output" 'pkgconfig(libelf)' 'pkgconfig(libibverbs)'
    lacks "$output" zydis
    same "$("$conda/bin/rpmspec" --query --obsoletes "$build/ucx.spec")" "$(rpmspec --query --obsoletes "$build/ucx.spec")"
}
