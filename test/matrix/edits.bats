#!/usr/bin/env bats
# After each seeded edit of each type of file, the incremental install equals a clean one.
. "$BATS_TEST_DIRNAME/../lib/rebuild.bash"

# walk STRIDE OPTION...: makes each kind of edit, in a seeded order. One install in STRIDE, and the last, is held against a clean one.
walk() {
    local kinds kind i number=0
    start_marked_build "${@:2}"
    while ((rounds--)); do
        mapfile -t kinds < <(printf '%s\n' "${!marked_file[@]}" header header source source | sort)
        while ((${#kinds[@]})); do
            i=$((RANDOM % ${#kinds[@]})) kind=${kinds[i]}
            kinds=("${kinds[@]:0:i}" "${kinds[@]:i+1}")
            echo "== edit $((++number)): $kind"
            edit "$kind" "$number"
            install_from incremental
            same "[$(installed_marks "$kind")]" "[$(grep -rhos "MARK_${kind}_$number\b" source 'my headers')]"
            if ((RANDOM % $1 == 0 || ${#kinds[@]} == 0)); then equals_clean_install "${@:2}"; fi
        done
    done
}

@test "with the hooks" {
    walk 1
}

@test "with UCX's makefiles as they are" {
    walk 4 --disable-fast-build
}

@test "in a static build" {
    walk 4 --disable-shared
}
