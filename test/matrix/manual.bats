#!/usr/bin/env bats
# The manual's examples that CI has no time for, on real UCX, each in a fresh clone.
. "$BATS_TEST_DIRNAME/../lib/manual.bash"

setup() {
    enter_site
    enter_clone
}

@test "after quickstart, every package and every check works in the same clone" {
    example README.md#ucxkit
    conda_env rattler-build rattler-build
    for target in rpm deb conda tarball wheel check distcheck; do
        HOME=$site/home PATH=$PATH:$conda/bin RATTLER_CACHE_DIR=$scratch/rattler make "$target"
    done
    for ending in rpm deb conda tar.gz whl; do compgen -G "packages/*.$ending"; done
    prints_nothing git status --porcelain
}

@test "a tuned build, UCX's own tests over it, and its saved training data" {
    cp -a "$prefix" "$site/opt/ucx"
    run -0 example docs/speed.md#speed docs/speed.md#ucxs-own-tests docs/speed.md#saving-the-training-data
    contains "$output" 'UCX 3/3' 'pass over the release build'
}

@test "cross builds, one in a sysroot" {
    # Debian keeps a target's C library outside any sysroot; a sysroot has it at its top.
    mkdir -p ../sysroot/usr
    cp -a /usr/aarch64-linux-gnu ../sysroot/usr
    ln -s usr/aarch64-linux-gnu/lib ../sysroot/lib
    SYSROOT=$BATS_TEST_TMPDIR/sysroot CFLAGS=-O0 CXX_FOR_BUILD=g++ run -0 example docs/cross-and-static.md#cross-builds
    contains "$output" 'UCX 1.13.1 for aarch64'
}

@test "the tools, for this machine's glibc" {
    example docs/tools.md#taking-the-tools-to-another-machine
    tar -C .. --strip-components=1 -xzf packages/ucxkit-tools-*.tar.gz
    contains "$(../bin/ucx-audit show "$prefix")" 'profile        release'
    contains "$(ls ../share/licenses)" libarchive-dev libdw-dev libfmt-dev
    prints_nothing git status --porcelain
}

@test "the tools, for glibc 2.28 with conda-forge's newest compiler and libraries" {
    require micromamba
    # The examples have no network, so their packages are fetched first.
    read_commands docs/tools.md#for-rhel-8
    eval "${commands[0]/..\/glibc-2.28/../fetched}"
    MAMBA_OFFLINE=true run -0 example docs/tools.md#for-rhel-8
    [[ ${lines[-1]} =~ \(for\ glibc\ 2\.(1[0-9]|2[0-8])\ or\ later\) ]]
}
