#!/usr/bin/env bats
# The manual's examples that build real UCX, each in a fresh clone.
. "$BATS_TEST_DIRNAME/../lib/manual.bash"

setup() {
    enter_site
    enter_clone
}

@test "quickstart installs a UCX that a program can use, and the clone then builds, installs, uninstalls and cleans up" {
    run -0 example README.md#ucxkit
    same "$(sed -n '/^version  /,$p' <<<"$output")" "$(install/bin/ucx-audit show install)"
    read -ra flags < <(pkg install --cflags --libs ucx)
    cc examples/ping.c -o ../ping "${flags[@]}" -Wl,-rpath,"$PWD/install/lib"
    contains "$(../ping)" 'all intact'
    "$audit" which --expect install ../ping

    ROUNDS=1 SUITES=loop first="ln -s $PWD/install /opt/ucx" example docs/speed.md#measuring
    [[ -s bench/bench.json ]]
    rm "$site/opt/ucx"

    run -0 example docs/building.md#building
    contains "$output" 'all intact'
    same "$(fact "$site/opt/ucx" '[.profile, .modules]')" "$(fact "$prefix" '[.profile, .modules]')"
    example docs/installing.md#installing-upgrading-and-uninstalling
    prints_nothing find "$site/opt" ! -type d
    make distclean
    prints_nothing git status --porcelain
}

@test "a ppc64le build is audited, sends messages under qemu, and takes nothing from this machine" {
    # Only debug information names the CPU. With the release build's g++, ccache has ucx-audit.
    CFLAGS='-O0 -mcpu=power9' CXX_FOR_BUILD=g++ run -0 example docs/cross-and-static.md#cross-builds
    contains "$output" 'AUDIT' 'all intact' 'verbs    '
    same "$(fact "$site/local" '[.arch, .profile, .modules, .cpu]')" '["ppc64le","release",["cma"],"power9"]'
    [[ ! -e $site/local/bin/ucx-audit ]]
    run -1 "$audit" verify "$site/local" --cpu power8
    run -1 grep -E -e ' -I/usr/include| -L/usr/lib(64)?(/x86[^ ]*)? ' _ucx/build.log
}
