#!/usr/bin/env bats
# A second build runs without ccache, which would hand it the first one's objects.
. "$BATS_TEST_DIRNAME/../packages.bash"

@test "with Debian's flags, lintian finds no error in the debs" {
    packaged deb deb
    lintian --fail-on error "$packages"/*.deb
}

@test "the debs' payloads are reproducible" {
    packaged deb deb
    first=$(payloads "$packages")
    CCACHE_DISABLE=1 packaged deb-again deb
    same "$(payloads "$packages")" "$first"
}

@test "the source RPM rebuilds alone and offline, to the same payloads" {
    require_namespaces
    packaged rpm rpm
    CCACHE_DISABLE=1 HOME=$PWD isolated rpmbuild --rebuild "$packages"/*.src.rpm
    same "$(payloads rpmbuild/RPMS/"$(uname -m)")" "$(payloads "$packages")"
}

@test "a tuned tarball from saved training data is reproducible, and works where it is unpacked" {
    use_release
    built tuned tuned --with-pgo-training='ucx_info -v >site-training-ran'
    make -C "$build" pgo-data
    options=(--with-profile=tuned --with-pgo-data="$build/ucx-pgo-data.tar.gz")
    packaged tarball tarball "${options[@]}"
    first=$(echo "$packages"/*.tar.gz)
    lacks "$(<"$build/_ucx/tarball.log")" 'does not fit'
    CCACHE_DISABLE=1 packaged deeper/tarball tarball "${options[@]}" --prefix=/usr
    cmp "$first" "$packages"/*.tar.gz

    tar -xzf "$first"
    place=$(echo "$PWD"/ucx-*)
    same "$(jq .tuning.pgo "$place/lib/ucx/build.json")" true
    [[ ! -e $place/lib/ucx/manifest ]]
    contains "$("$place/bin/ucx_info" -d)" 'Transport: cma'
    "$place/bin/ucx-audit" verify --strict "$place"
}

@test "the conda package installs into a new environment, and passes the audit there" {
    conda_env rattler-build rattler-build
    PATH=$PATH:$conda/bin RATTLER_CACHE_DIR=$scratch/rattler packaged conda conda
    file=$(echo "$packages"/*.conda)
    # A package given as a file comes without its dependencies.
    mapfile -t depends < <(bsdtar -xOf "$file" 'info-*' | tar --zstd -xO info/index.json | jq -r '.depends[] | select(startswith("__") | not)')
    micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge "${depends[@]}"
    micromamba install --yes --quiet --prefix "$PWD/env" "$file"
    [[ ! -e env/lib/ucx/manifest ]]
    env/bin/ucx-audit verify env --profile release --threads multi --modules cma,ib,rdmacm
    contains "$(<"$packages/conda-recipe/recipe.yaml")" --profile=release --modules=cma,ib,rdmacm
}

@test "a second make conda writes the recipe anew, and keeps the files beside it" {
    conda_env rattler-build rattler-build
    PATH=$PATH:$conda/bin RATTLER_CACHE_DIR=$scratch/rattler packaged conda conda
    # Handing over is what is at stake, so the first package serves again.
    mkdir shims
    printf '#!/bin/sh\ninstall -D -t _ucx/packaging/conda/out/linux-64 packages/*.conda\n' >shims/rattler-build
    chmod +x shims/rattler-build
    echo mine >"$packages/conda-recipe/site.patch"
    rm "$packages/conda-recipe/recipe.yaml"
    PATH=$PWD/shims:$PATH make -C "$build" conda
    same "$(<"$packages/conda-recipe/site.patch")" mine
    contains "$(<"$packages/conda-recipe/recipe.yaml")" --profile=release
}
