#!/usr/bin/env bats
# --root, on a small system that can also be entered.
. "$BATS_TEST_DIRNAME/../lib/doctor.bash"

# A program, the libraries that it and the modules need, and a UCX in /opt/ucx that only the cache knows.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require_namespaces
    use_release
    mkdir -p node/{etc,bin,opt/ucx-1,proc,sys,dev}
    cp -a "$prefix/." node/opt/ucx-1
    ln -s /opt/ucx-1 node/opt/ucx
    cc "$cases/maps_after_init.c" -o node/bin/program -I"$prefix/include" -L"$prefix/lib" -lucp
    ldd "$prefix"/{lib/ucx/*.so,bin/{io_demo,ucx_perftest}} | awk '/\(0x/ { print $(NF - 1) }' | grep '^/' | grep -v libuc | sort -u | xargs cp -L --parents -t node
    echo /opt/ucx/lib >node/etc/ld.so.conf
    in_node /sbin/ldconfig -r node
}

in_node() {
    unshare --map-root-user --mount --net "$@"
}

# Prints the files of UCX that the program maps there.
run_in_node() {
    # shellcheck disable=SC2016
    in_node sh -ec 'for directory in proc sys dev; do mount --rbind /$directory node/$directory; done
        exec /usr/sbin/chroot node /bin/program' | grep -o '/opt/.*' | sort -u
}

@test "which follows that system's cache and links to what a process there maps" {
    for program in /bin/program node/bin/program; do
        run -0 "$audit" which --json "$program" --root node --expect /opt/ucx
        same "$(jq -r '.libraries[].path | sub("ucx/lib"; "ucx-1/lib") + ".0.0"' <<<"$output" | sort)" "$(run_in_node)"
    done
}

@test "a library that only this machine has is missing there, wherever its link leads" {
    "$audit" verify /opt/ucx --root node
    verbs=$(find node -name libibverbs.so.1)
    outside=$(realpath "${verbs#node}")
    for target in "$outside" "../../../../../../../../../../../..$outside"; do
        ln -sf "$target" "$verbs"
        for tree in /opt/ucx "$prefix"; do
            run -1 "$audit" verify "$tree" --root node
            contains "$output" 'libuct_ib.so.0 needs libibverbs.so.1, which is not found'
        done
    done
    lacks "$(run_in_node)" libuct_ib
}

@test "nothing outside the directory is looked at" {
    ln -sf ../../../../../../../../etc/passwd node/etc/ld.so.preload
    ln -s "$prefix/lib/ucx/libuct_cma.so.0" node/opt/ucx-1/lib/ucx/libuct_knem.so.0
    for command in 'which /bin/program' 'verify /opt/ucx'; do
        # shellcheck disable=SC2086
        run strace -o calls -y -e trace=%file "$audit" $command --root "$PWD/node"
        contains "$output" UCX
        # Its own start ends where it first looks at the directory.
        paths=$(sed -n "2,\$ { \\,\"$PWD/node\",,\$ p }" calls | sed -nE 's/^[a-z0-9]+\((AT_FDCWD[^,]*, )?"(\/[^"]*)".*/\2/p' | sort -u)
        contains "$paths" "$PWD/node/etc/ld.so.cache"
        while read -r path; do
            [[ $path == "$PWD/node"* || $PWD/node == "$path"* ]] || fail "it looked at $path"
        done <<<"$paths"
    done
}

@test "a package is judged against that system's libraries" {
    tar -C "$prefix" -cf ucx.tar .
    find node -name 'librdmacm.so*' -delete
    "$audit" verify ucx.tar
    run -1 "$audit" verify ucx.tar --root node
    contains "$output" 'needs librdmacm.so.1, which is not found'
    run -2 "$audit" verify ucx.tar --root ucx.tar
}

@test "doctor judges by that system's libraries, and without its /sys knows nothing of devices" {
    run -0 "$audit" doctor --json /opt/ucx --root node
    same "$(verdict_on self) $(verdict_on posix) $(jq .host <<<"$output")" 'usable unknown null'
    conda_ucx 1.22.0
    run -1 "$audit" doctor --json "$conda" --root node --need cuda
    contains "$(verdict_on cuda_copy)" 'loads: ' 'which is not found'
}
