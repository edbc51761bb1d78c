#!/usr/bin/env bats
# The packages of conda-forge's 1.22.0 take the place of others'. It has mlx5, CUDA and GDA, and no ROCm, KNEM or XPMEM.
. "$BATS_TEST_DIRNAME/../lib/upgrade.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require_namespaces
}

@test "dnf upgrades Fedora's 1.17 and keeps mlx5, even without weak dependencies; devel brings what GDA's headers include" {
    conda_packaged rpm
    install_old_rpms 1.17.0 5.fc42 devel cma ib rdmacm rocm rocmgdr
    in_dnf_root upgrade --best --setopt=install_weak_deps=False
    same "$(installed_rpms)" "base openmpi rdma-core-devel $(echo ucx{-cma,-devel,-ib-mlx5,-ib,-rdmacm,}=1.22.0)"
    contains "$(rpm -qp --recommends "$(rpm_of ucx-ib)")" ucx-ib-mlx5
}

@test "dnf installs them over a vendor's, which has subpackages that they lack, and pulls in no driver" {
    conda_packaged rpm
    install_old_rpms 1.21.0.20260504 1.2604085 static cma ib ib-mlx5 ib-cm cuda gdrcopy knem xpmem java
    in_dnf_root install "$(rpm_of ucx)" "$(rpm_of ucx-ib-mlx5-gda)"
    same "$(installed_rpms)" "base openmpi $(echo ucx{-cma,-cuda,-ib-mlx5-gda,-ib-mlx5,-ib,}=1.22.0)"
}

@test "apt installs the debs over a vendor's, older or newer; programs stay, and modules of the other version go" {
    conda_packaged deb
    for version in 1.19.0 1.23.0; do
        mkdir "$BATS_TEST_TMPDIR/$version"
        cd "$BATS_TEST_TMPDIR/$version"
        install_vendors_debs "$version"
        in_apt_root install --allow-downgrades "$packages"/{libucx0,libucx-dev,ucx-utils,ucx-cuda}_*.deb
        same "$(installed_debs)" 'base hcoll libibverbs-dev libopenmpi3 libucx-dev libucx0 nvshmem ucx-cuda ucx-utils'
        [[ -s root/usr/bin/ucx_info && ! -e root/usr/lib/libucp.so.0 ]]
    done
}

@test "the CUDA deb depends on the compiler's libraries and on no driver, and verify refuses either fault" {
    conda_packaged deb
    run -0 dpkg-deb --field "$packages"/ucx-cuda_*.deb Depends Recommends
    contains "$output" libstdc++6 libgomp1 libibverbs1
    run -1 grep -E 'cuda|nvidia' <<<"$output"

    dpkg-deb --raw-extract "$packages"/ucx-cuda_*.deb unpacked
    sed -i 's/^Depends: .*/Depends: libucx0, libc6, libibverbs1, ibverbs-providers, libno-such2\nRecommends: libnvidia-compute-570/' unpacked/DEBIAN/control
    patchelf --add-needed libNo_Such.so.2 --add-needed libother.so.1 unpacked/usr/lib/*/ucx/libucm_cuda.so.0
    dpkg-deb -Znone --build unpacked faulty.deb
    # ucx-utils depends on both libraries, but a node need not have it.
    run -1 "$audit" verify --checks depends "$packages"/{libucx0,ucx-utils}_*.deb faulty.deb
    contains "$output" 'error    depends: the package ucx-cuda links lib' libstdc++.so.6 libgomp.so.1 \
        'warning  depends: the package ucx-cuda links libother.so.1,' \
        'warning  depends: the package ucx-cuda pulls in a GPU driver, through libnvidia-compute-570'
    lacks "$output" No_Such
}

@test "verify warns of an RPM that pulls in a driver, by its library or its package, and not of the runtime" {
    conda_packaged rpm
    printf '%s\n' 'Name: ucx-extra' 'Version: 1' 'Release: 1' 'Summary: x' 'License: x' 'Recommends: amdgpu-dkms' \
        'Requires: libcuda.so.1()(64bit), libcudart.so.13()(64bit)' %description \
        %install 'install -D /dev/null %{buildroot}/usr/share/ucx/extra' %files /usr/share/ucx/extra >extra.spec
    rpmbuild --quiet --define "_topdir $PWD/top" --define 'debug_package %{nil}' -bb extra.spec
    run -0 "$audit" verify --checks depends "$(rpm_of ucx)" top/RPMS/*/*.rpm
    contains "$output" 'the package ucx-extra pulls in a GPU driver' libcuda.so.1 amdgpu-dkms
    lacks "$output" libcudart
}
