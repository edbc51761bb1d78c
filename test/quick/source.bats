#!/usr/bin/env bats
# Getting UCX's source.
load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_fake
    mkdir work
    export XDG_CACHE_HOME=$PWD/cache
}

get() {
    "$kit/scripts/get-source" "$PWD/work" "$1" "${2-}"
}

hash_of() {
    sha256sum "$1" | cut -d' ' -f1
}

@test "every kind of tarball unpacks" {
    for ending in gz xz bz2 zst; do
        tar -C "$scratch" -caf "ucx.tar.$ending" fake
        get "ucx.tar.$ending" "$(hash_of "ucx.tar.$ending")"
        contains "$(<work/source.sh)" "ucx_version='1.22.0'" "$(hash_of "ucx.tar.$ending")"
    done
}

@test "a .dsc unpacks with its patches, and is bootstrapped" {
    require dpkg-source
    XDG_CACHE_HOME=$scratch/cache use_release
    get "$scratch"/cache/ucxkit/ucx-*/*.dsc
    cmp work/src/configure "$source/configure"
}

@test "a folder is only read, and is bootstrapped only if it has no configure" {
    cp -a "$fake" 'my checkout'
    rm 'my checkout/configure'
    touch 'my checkout/stale.o' before
    get 'my checkout'
    same "$(find 'my checkout' -newer before)" ''
    [[ -x work/src/configure && ! -e work/src/stale.o ]]
    run -0 get "$fake"
    lacks "$output" bootstrapping
}

@test "an edit in a source folder makes make configure again" {
    cp -a "$fake" checkout
    fake=$PWD/checkout configure_fake
    echo '/* edited */' >>checkout/src/ucp/api/ucp.h
    make Makefile
    grep -q edited _ucx/src/src/ucp/api/ucp.h
}

@test "a folder that is not UCX is refused" {
    run -1 get "$kit"
    contains "$output" "is not UCX's source"
}

@test "a wrong hash is refused, and a URL needs one" {
    tar -C "$scratch" -czf ucx.tar.gz fake
    run -1 get ucx.tar.gz "$(hash_of /dev/null)"
    contains "$output" "has the SHA-256 $(hash_of ucx.tar.gz)"
    run -1 get "file://$PWD/ucx.tar.gz"
    contains "$output" 'needs --with-ucx-sha256'
}

@test "a cut-off archive or download is refused, and never cached" {
    tar -C "$scratch" -czf whole.tar.gz fake
    head -c 9000 whole.tar.gz >ucx.tar.gz
    run -1 get ucx.tar.gz
    contains "$output" 'is cut off'
    run -1 get "file://$PWD/ucx.tar.gz" "$(hash_of whole.tar.gz)"
    same "$(find cache -type f ! -name lock)" ''
}

@test "two builds share one download, which then needs no network" {
    tar -C "$scratch" -czf ucx.tar.gz fake
    hash=$(hash_of ucx.tar.gz)
    mkdir other
    "$kit/scripts/get-source" "$PWD/other" "file://$PWD/ucx.tar.gz" "$hash" 2>first &
    get "file://$PWD/ucx.tar.gz" "$hash" 2>second
    wait $!
    same "$(cat first second | grep -c downloading)" 1
    diff -r other/src work/src
    rm -r ucx.tar.gz work/src
    get "file://$PWD/ucx.tar.gz" "$hash"
}

@test "with no network and no source, the remedy is named" {
    run -1 isolated "$kit/scripts/get-source" "$PWD/work" '' ''
    contains "$output" 'cannot get the source package' --with-ucx-source
    same "$(find cache -type f ! -name lock)" ''
}

@test "an archive cannot write outside its folder" {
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
    same "$(ls outside)" ''
}
