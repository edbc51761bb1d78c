#!/usr/bin/env bats
# The debs and the tarball. test/matrix has conda, reproducibility, the debs with Debian's flags, and a tarball from source.
. "$BATS_TEST_DIRNAME/../lib/packages.bash"

@test "the debs upgrade Debian's own, are compatible with them, and run MPI_THREAD_MULTIPLE in Open MPI and MPICH" {
    require_namespaces
    use_release
    hastily_packaged hasty-deb deb --with-ucx-source="$source" --with-profile=release-mt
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
    same "$(switches_of root)" '[false,false,true,false,false,false,"debug"]'
    libdir=$(echo "$PWD"/root/usr/lib/*-linux-gnu)
    contains "$(run_open_mpi "$libdir")" 'sum 3'
    contains "$(run_mpich "$libdir")" 'sum 3'
}

@test "the tarball is what was configured, and works where it is unpacked" {
    use_release
    UCX_LICENSE=$source/LICENSE packaged tarball-of-release tarball --with-ucx="$prefix"
    tar -xzf "$packages"/*.tar.gz
    place=$(echo "$PWD"/ucx-*)
    contains "$("$place/bin/ucx_info" -d)" 'Transport: cma'
    "$place/bin/ucx-audit" verify --strict "$place" --profile release --threads single --modules cma,ib,rdmacm
    [[ ! -e $place/lib/ucx/manifest ]]
    contains "$(<"$place/share/doc/ucx/LICENSE")" UT-Battelle 'UCX bundles khash'
    validate_sbom "$place/share/ucx/sbom.spdx.json"
    start_modules lmod
    module use "$place/share/modulefiles"
    module load ucx/1.13.1
    same "$(command -v ucx_info)" "$place/bin/ucx_info"
}
