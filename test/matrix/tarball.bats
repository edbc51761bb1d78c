#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/reproducible.bash"

@test "a tuned tarball from saved training data is reproducible, and works where it is unpacked" {
    use_release
    built tuned tuned --with-pgo-training='ucx_info -v >site-training-ran'
    make -C "$build" pgo-data
    options=(--with-profile=tuned --with-pgo-data="$build/ucx-pgo-data.tar.gz")
    packaged tarball tarball "${options[@]}"
    first=$(echo "$packages"/*.tar.gz)
    lacks "$(<"$build/_ucx/tarball.log")" 'does not fit'
    packaged_again deeper/tarball tarball "${options[@]}" --prefix=/usr
    cmp "$first" "$packages"/*.tar.gz

    tar -xzf "$first"
    place=$(echo "$PWD"/ucx-*)
    same "$(jq .tuning.pgo "$place/lib/ucx/build.json")" true
    [[ ! -e $place/lib/ucx/manifest ]]
    contains "$("$place/bin/ucx_info" -d)" 'Transport: cma'
    "$place/bin/ucx-audit" verify --strict "$place"
}
