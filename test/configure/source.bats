#!/usr/bin/env bats
# Getting UCX's source.
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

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

@test "a .dsc unpacks, less what an earlier configure left in it" {
    require dpkg-source
    own_stand_in
    touch source/Makefile
    install -D <(echo '3.0 (native)') source/debian/source/format
    printf '%s\n' 'Source: ucx' 'Maintainer: test <test@example.org>' '' 'Package: ucx' 'Architecture: any' >source/debian/control
    printf '%s\n' 'ucx (1.22.0) unstable; urgency=low' '' '  * The stand-in.' '' \
        ' -- test <test@example.org>  Fri, 01 Jan 2037 00:00:00 +0000' >source/debian/changelog
    dpkg-source --build source
    get ucx_1.22.0.dsc
    [[ -x work/src/configure && -f work/src/Makefile.in && ! -e work/src/Makefile ]]
}

@test "a directory is only read, and is bootstrapped only if its build files have changed or are newer than its configure" {
    own_stand_in
    touch source/stale.o
    run -0 get source
    lacks "$output" bootstrapping
    [[ ! -e work/src/stale.o ]]

    # As from a backup.
    sed -i 's/^PATCH_VERSION=0/PATCH_VERSION=7/' source/configure.ac
    touch -d 2001-01-01 source/configure.ac
    run -0 get source
    contains "$output" "ucx_version='1.22.7'"

    rm -r work/*
    touch source/configure.ac before
    run -0 get source
    contains "$output" "ucx_version='1.22.7'"
    prints_nothing find source -newer before
}

@test "of a configured directory, only what configure made is left out, even if it is linked to a source file" {
    own_stand_in
    echo '/* nothing */' | tee 'source/src/a[1].h.in' >source/src/real.h
    ln source/src/real.h 'source/src/a[1].h'
    get source
    [[ -f work/src/src/real.h && ! -e 'work/src/src/a[1].h' ]]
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
