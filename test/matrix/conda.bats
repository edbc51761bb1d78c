#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/packages.bash"

conda_packaged_with_cuda() {
    local toolkit
    conda_cuda
    toolkit=$conda
    conda_env rattler-build rattler-build
    PATH=$PATH:$conda/bin RATTLER_CACHE_DIR=$scratch/rattler packaged conda conda --with-cuda="$toolkit"
}

@test "the conda package installs into a new environment, and passes the audit there" {
    conda_packaged_with_cuda
    file=$(echo "$packages"/*.conda)
    # A package given as a file comes without its dependencies.
    mapfile -t depends < <(bsdtar -xOf "$file" 'info-*' | tar --zstd -xO info/index.json | jq -r '.depends[] | select(startswith("__") | not)')
    micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge "${depends[@]}"
    micromamba install --yes --quiet --prefix "$PWD/env" "$file"
    [[ ! -e env/lib/ucx/manifest ]]
    same "$(jq -r .license env/conda-meta/ucx-*.json)" "$whole_licence"
    bsdtar -xOf "$file" 'info-*' | tar --zstd -xO info/licenses/UCX-LICENSE >licence
    has_every_licence_text licence
    validate_sbom env/share/ucx/sbom.spdx.json
    env/bin/ucx-audit verify env --profile release --threads multi --modules cma,cuda,ib,rdmacm
    contains "$(<"$packages/conda-recipe/recipe.yaml")" --profile=release --modules=cma,cuda,ib, 'cuda-version 12.9.*'
    lacks "$(cat "$packages/conda-recipe/recipe.yaml" env/lib/ucx/build.json)" "$scratch/conda/cuda"
}

@test "a second make conda writes the recipe anew, and keeps the files beside it" {
    conda_packaged_with_cuda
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
