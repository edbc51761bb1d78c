#!/usr/bin/env bats
# Getting UCX's source.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_stand_in
    mkdir work
    export XDG_CACHE_HOME=$PWD/cache
}

get() {
    get_source "$PWD/work" "$@"
}

hash_of() {
    sha256sum "$1" | cut -d' ' -f1
}

@test "every kind of tarball unpacks" {
    for ending in gz xz bz2 zst; do
        tar -C "$scratch" -caf "ucx.tar.$ending" stand-in-1.22
        run -0 get "ucx.tar.$ending" "$(hash_of "ucx.tar.$ending")"
        contains "$output" "ucx_version='1.22.0'" "$(hash_of "ucx.tar.$ending")"
    done
}

@test "a .dsc unpacks with its patches, and is bootstrapped" {
    require dpkg-source
    XDG_CACHE_HOME=$scratch/cache use_release
    get "$scratch"/cache/ucxkit/ucx-*/*.dsc
    cmp work/src/configure "$source/configure"
}

@test "a directory is only read, and is bootstrapped only if it has no configure" {
    cp -a "$stand_in" 'my checkout'
    rm 'my checkout/configure'
    touch 'my checkout/stale.o' before
    get 'my checkout'
    prints_nothing find 'my checkout' -newer before
    [[ -x work/src/configure && ! -e work/src/stale.o ]]
    run -0 get "$stand_in"
    lacks "$output" bootstrapping
}

@test "a directory that is not UCX is refused" {
    run -1 get "$kit"
    contains "$output" "is not UCX's source"
}

@test "a wrong hash is refused, and a URL needs one" {
    tar -C "$scratch" -czf ucx.tar.gz stand-in-1.22
    run -1 get ucx.tar.gz "$(hash_of /dev/null)"
    contains "$output" "has the SHA-256 $(hash_of ucx.tar.gz)"
    run -1 get "file://$PWD/ucx.tar.gz"
    contains "$output" 'needs --with-ucx-sha256'
}

@test "a cut-off archive or download is refused, and never cached" {
    tar -C "$scratch" -czf whole.tar.gz stand-in-1.22
    head -c 9000 whole.tar.gz >ucx.tar.gz
    run -1 get ucx.tar.gz
    contains "$output" 'is cut off'
    run -1 get "file://$PWD/ucx.tar.gz" "$(hash_of whole.tar.gz)"
    prints_nothing find cache -type f ! -name lock
}

@test "two builds share one download, which then needs no network" {
    tar -C "$scratch" -czf ucx.tar.gz stand-in-1.22
    hash=$(hash_of ucx.tar.gz)
    mkdir other
    get_source "$PWD/other" "file://$PWD/ucx.tar.gz" "$hash" 2>first &
    get "file://$PWD/ucx.tar.gz" "$hash" 2>second
    wait $!
    same "$(cat first second | grep -c downloading)" 1
    diff -r --no-dereference other/src work/src
    rm -r ucx.tar.gz work/src
    get "file://$PWD/ucx.tar.gz" "$hash"
}

@test "with no network and no source, the remedy is named" {
    require_namespaces
    run -1 isolated "$kit/scripts/configure/get-source" ucx_work="$PWD/work" with_ucx_source= with_ucx_sha256=
    contains "$output" 'cannot get the source package' --with-ucx-source
    prints_nothing find cache -type f ! -name lock
}

@test "a test that needs a namespace skips where there is none, and says why, but not in CI" {
    mkdir bin
    printf '#!/bin/sh\necho "unshare: Operation not permitted" >&2; exit 1\n' >bin/unshare
    chmod +x bin/unshare
    CI='' PATH=$PWD/bin:$PATH run -0 bats --tap --filter '^with no network' "$BATS_TEST_FILENAME"
    contains "$output" '# skip this user may not make namespaces (unshare: Operation not permitted)'
    CI=true PATH=$PWD/bin:$PATH run -1 bats --tap --filter '^with no network' "$BATS_TEST_FILENAME"
    contains "$output" 'may not make namespaces'
}

@test "an archive cannot write outside its directory" {
    mkdir outside links
    touch payload
    ln -s "$PWD/outside" links/door
    tar -Pcf up.tar --transform 's,^,../../outside/,' payload
    tar -Pcf absolute.tar --transform "s,^,$PWD/outside/," payload
    tar -cf link.tar -C links door
    cp link.tar through.tar
    tar -rf through.tar --transform 's,^,door/,' payload
    for archive in up absolute link through; do
        run -1 get "$archive.tar"
        contains "$output" "$archive.tar" 'that you trust'
    done
    prints_nothing ls outside
}
