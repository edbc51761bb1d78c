#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

verdicts() {
    "$audit" abi --json "$@" | jq -r '.verdicts | [.libucp, .libuct, .libucs, .libucm] | join(" ")'
}

@test "a plain build to a release build is compatible, and so is Debian's with its extra headers" {
    conda_ucx 1.13.1
    use_debian
    for old in "$conda" "$(echo "$debs"/libucx0_*.deb),$(echo "$debs"/libucx-dev_*.deb)"; do
        same "$(verdicts "$old" "$prefix")" 'compatible compatible compatible compatible'
    done
}

@test "1.9.0 to 1.12.1 is broken, by uct_md_attr" {
    conda_ucx 1.9.0
    old=$conda
    conda_ucx 1.12.1
    run -1 "$audit" abi "$old" "$conda"
    contains "$output" 'libucp   compatible' 'libuct   broken' 'uct_md_attr: ' '(size 216 to 224)'
}

@test "Debian's MPICH breaks on 1.9.0, and runs on 1.14.1 and 1.22.0" {
    use_debian
    mpich=$(cc -print-file-name=libmpich.so.12)
    conda_ucx 1.9.0
    run -1 "$audit" abi "$debian" "$conda" --consumer "$mpich"
    contains "$output" 'ucp_tag_msg_recv_nbx is missing'
    conda_ucx 1.14.1
    "$audit" abi "$debian" "$conda" --consumer "$mpich" --strict
    conda_ucx 1.22.0
    run -0 "$audit" abi "$debian" "$conda" --consumer "$mpich" --explain
    contains "$output" 'warning  libucp: UCS_MEMORY_TYPE_UNKNOWN' 'note     libucp: UCS_MEMORY_TYPE_LAST'
}

@test "an internal symbol counts only for a consumer that uses it" {
    conda_ucx 1.22.0
    symbol=$(comm -23 <(nm -Dj --defined-only "$prefix/lib/libucp.so" | sort) <(nm -Dj --defined-only "$conda/lib/libucp.so" | sort) | grep -m1 '^ucp_')
    echo "void $symbol(void); void f(void) { $symbol(); }" | cc -shared -fPIC -x c - -o consumer.so
    run "$audit" abi "$prefix" "$conda"
    contains "$output" 'to 1.22.0'
    lacks "$output" "$symbol is missing"
    run -1 "$audit" abi "$prefix" "$conda" --consumer consumer.so
    contains "$output" "$symbol is missing"
}

@test "a comparison that compared nothing gives status 2" {
    "$audit" abi --save old.abi "$prefix"
    jq '.libraries |= with_entries(.key |= "lib" + .)' old.abi >renamed.abi
    jq '.libraries[].exports = []' old.abi >emptied.abi
    for snapshot in renamed.abi emptied.abi; do
        run -2 "$audit" abi "$snapshot" "$prefix"
        contains "$output" "$snapshot: "
    done
}

@test "a snapshot of format 1 still opens, and --save overwrites nothing else" {
    run -1 "$audit" abi "$kit/test/formats/snapshot-1.json" "$prefix"
    contains "$output" 'ucp_gone is missing' 'ucp_dt_iov: length moved from 16 to 8' 'UCP_FEATURE_TAG changed from 4 to 1'
    echo precious >notes
    run -2 "$audit" abi --save notes "$prefix"
    same "$(<notes)" precious
}

@test "the other commands tell what they take, when given a snapshot or any other text" {
    for command in show verify; do
        for file in "$kit/test/formats/snapshot-1.json" "$kit/LICENSE"; do
            run -2 "$audit" "$command" "$file"
            contains "$output" 'give a prefix, a library or a package' "only 'abi' reads a snapshot"
        done
    done
}

@test "with no headers or no compiler, symbols are compared and the rest is said to be skipped" {
    mkdir bare
    cp -a "$prefix/lib" bare
    run -0 "$audit" abi bare "$prefix"
    contains "$output" 'libucp   incomplete' 'there are no headers'
    run -1 "$audit" abi bare "$prefix" --strict
    conda_ucx 1.9.0
    "$audit" abi --save ucx.abi "$prefix"
    CC=/nonexistent run -1 "$audit" abi --strict ucx.abi "$prefix"
    same "$(grep -c ^warning <<<"$output") $(grep -c 'incomplete$' <<<"$output")" '0 4'
    CC=/nonexistent run -1 "$audit" abi "$prefix" "$conda"
    contains "$output" 'there is no C compiler' 'ucp_tag_msg_recv_nbx is missing'
}
