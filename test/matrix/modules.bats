#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

@test "turning off any one module of real UCX leaves a summary that the build fulfils" {
    use_release
    same "$(jq -r '.features | join(" ")' "$prefix/lib/ucx/build.json")" 'cma verbs mlx5 rdmacm numa'
    while IFS='|' read -r off features modules; do
        built "without-$off" release --without-"$off" --disable-audit "$hasty" </dev/null
        contains "$(<"$build.log")" "modules in   $features"$'\n' 'all intact'
        same "$(fact "$prefix" '.modules | join(" ")')" "$modules"
        "$audit" verify "$prefix" --strict --modules "${features// /,}"
        run -1 "$audit" verify "$prefix" --modules "$off"
    done <<'TABLE'
cma|verbs mlx5 rdmacm numa|ib rdmacm
verbs|cma numa|cma
mlx5|cma verbs rdmacm numa|cma ib rdmacm
rdmacm|cma verbs mlx5 numa|cma ib
numa|cma verbs mlx5 rdmacm|cma ib rdmacm
TABLE
}
