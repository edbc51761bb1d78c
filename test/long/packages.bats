#!/usr/bin/env bats
# The debs and the tarball. test/matrix has conda, and reproducibility.
. "$BATS_TEST_DIRNAME/../packages.bash"

@test "the debs upgrade Debian's own, are compatible with them, and run Open MPI" {
    require_namespaces
    packaged deb deb
    use_debian
    run -0 apt-get -s install "$packages"/{libucx0,libucx-dev,ucx-utils,ucx-audit}_*.deb
    contains "$output" ' 0 to remove'
    lacks "$output" DOWNGRADED
    for file in "$packages"/*.deb; do
        [[ $file == *-dbgsym_* ]] || dpkg-deb -x "$file" root
    done
    all_among "$(cd "$debian" && find usr/include)" "$(cd root && find usr/include)"
    prints_nothing find root -name manifest
    "$audit" abi --strict "$debian" root
    contains "$(run_open_mpi "$(echo "$PWD"/root/usr/lib/*-linux-gnu)")" 'sum 3'
}

@test "lintian finds no error, bar those with a reason" {
    packaged deb deb
    lintian --fail-on error "$packages"/*.deb
}

@test "the tarball is what was configured, and works where it is unpacked" {
    packaged tarball-release tarball
    tar -xzf "$packages"/*.tar.gz
    place=$(echo "$PWD"/ucx-*)
    contains "$("$place/bin/ucx_info" -d)" 'Transport: cma'
    "$place/bin/ucx-audit" verify --strict "$place" --profile release --threads single --modules cma,ib,rdmacm
    [[ -f $place/share/doc/ucx/LICENSE && ! -e $place/lib/ucx/manifest ]]
}
