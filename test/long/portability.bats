#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../helpers.bash"

@test "a linker that Libtool rejects stops configure before UCX is touched, in the linker's words" {
    run -1 "$kit/configure" --host=powerpc64le-linux-gnu LD="$cases/no-shared-ld"
    contains "$output" no-shared-ld 'unrecognised emulation mode' --disable-shared
    [[ ! -e _ucx/src ]]
}

@test "a host with no compiler, or the wrong one, is refused" {
    run -1 "$kit/configure" --host=sparc64-linux-gnu
    contains "$output" 'there is no sparc64-linux-gnu-gcc'
    run -1 "$kit/configure" --host=powerpc64le-linux-gnu CC=cc
    contains "$output" 'not for --host'
}

@test "a ppc64le build is audited, sends messages under qemu, and takes nothing from this machine" {
    use_release
    # Only debug information names the CPU. With the release build's g++, ccache has ucx-audit.
    built ppc64le release --host=powerpc64le-linux-gnu --with-cpu=power9 CFLAGS=-O0 CXX_FOR_BUILD=g++
    contains "$(<"$build.log")" 'AUDIT' 'all intact' 'verbs    '
    same "$(fact "$prefix" '[.arch, .profile, .modules, .cpu]')" '["ppc64le","release",["cma"],"power9"]'
    [[ ! -e $prefix/bin/ucx-audit ]]
    run -1 "$audit" verify "$prefix" --cpu power8
    run -1 grep -E -e ' -I/usr/include| -L/usr/lib(64)?(/x86[^ ]*)? ' "$build/_ucx/build.log"
}
