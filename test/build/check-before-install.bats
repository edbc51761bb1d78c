#!/usr/bin/env bats
# The check before installing demands what was asked for, whatever the build says of itself.
. "$BATS_TEST_DIRNAME/../lib/lean.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
    own_stand_in
}

@test "a UCX whose code ignores a switch is refused, also where the kind of build stays the same" {
    sed -i 's/ifdef ENABLE_ASSERT/if 1/' source/src/ucp/ucp.c
    run -2 install_lean --enable-audit --enable-stats
    contains "$output" 'assertions=off was required, but the libraries say on' 'Nothing was installed'
    lacks "$output" 'not a mixed build'
    [[ ! -e prefix ]]
}

@test "a build with too little logging to show its threading is delivered, and an overlay of it gets a warning" {
    install_lean --enable-audit --enable-logging=warn --enable-mt
    contains "$(<prefix/lib/pkgconfig/ucx.pc)" profile=release-modified multi_thread=yes
    run -0 "$kit/scripts/configure/describe-installed" ucx_work=. ucx_from_prefix=prefix ucx_from_libdir=prefix/lib ucx_shared=yes READELF=readelf
    contains "$output" 'nothing shows whether this UCX is multi-threaded'
}
