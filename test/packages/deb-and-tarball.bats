#!/usr/bin/env bats
# The debs and the tarball. test/matrix has conda, reproducibility, and the debs with Debian's flags.
. "$BATS_TEST_DIRNAME/../lib/packages.bash"

@test "the debs upgrade Debian's own, are compatible with them, and run Open MPI" {
    require_namespaces
    share_objects_with_rpms
    packaged deb-as-rpm deb
    use_debian
    run -0 apt-get -s install "$packages"/{libucx0,libucx-dev,ucx-utils,ucx-audit}_*.deb
    contains "$output" ' 0 to remove'
    lacks "$output" DOWNGRADED
    for file in "$packages"/*.deb; do
        [[ $file == *-dbgsym_* ]] || dpkg-deb -x "$file" root
    done
    all_among "$(cd "$debian" && find usr/include)" "$(cd root && find usr/include)"
    prints_nothing find root -name manifest
    contains "$(<root/usr/share/doc/libucx0/copyright)" "$whole_licence"
    has_every_licence_text root/usr/share/doc/libucx0/copyright
    validate_sbom root/usr/share/ucx/sbom.spdx.json
    lintian --fail-on error "$packages"/*.deb
    "$audit" abi --strict "$debian" root
    contains "$(run_open_mpi "$(echo "$PWD"/root/usr/lib/*-linux-gnu)")" 'sum 3'
}

@test "the tarball is what was configured, and works where it is unpacked" {
    packaged tarball-release tarball
    tar -xzf "$packages"/*.tar.gz
    place=$(echo "$PWD"/ucx-*)
    contains "$("$place/bin/ucx_info" -d)" 'Transport: cma'
    "$place/bin/ucx-audit" verify --strict "$place" --profile release --threads single --modules cma,ib,rdmacm
    [[ ! -e $place/lib/ucx/manifest ]]
    has_every_licence_text "$place/share/doc/ucx/LICENSE"
    validate_sbom "$place/share/ucx/sbom.spdx.json"
    start_modules lmod
    module use "$place/share/modulefiles"
    module load ucx/1.13.1
    same "$(command -v ucx_info)" "$place/bin/ucx_info"
}
