#!/usr/bin/env bats
# The manual's examples that make packages, on the stand-in, each in a fresh clone.
. "$BATS_TEST_DIRNAME/../lib/manual.bash"

setup() {
    enter_site
    distribute_stand_in
    enter_clone
}

@test "RPMs from a tarball upgrade the distribution's; make rpm, and the source RPM" {
    pack_stand_in
    ln -s "$cases/sudo-dnf" "$site/bin/sudo"
    run -0 hastily "$site/home" example docs/packaging.md#rpm docs/packaging.md#rpm/2
    contains "$(sed -n '/^Upgraded:/,$p' <<<"$output")" ucx-1.22.0-100.
    [[ -x $site/home/system/usr/bin/ucx_info ]]
    same "$(fact packages/ucx-1.22.0-*."$(uname -m)".rpm .profile)" debug
}

@test "the wheel; then a tarball with quoted flags in the same clone, and an install from a directory beside it" {
    /usr/bin/python3 -m venv ../venv
    first='. ../venv/bin/activate' example docs/wheel.md#the-python-wheel
    # shellcheck disable=SC2016
    sed -n '/^```python/,/^```$/{//!p}' docs/wheel.md | ../venv/bin/python -

    echo '#if !defined(PAIR) || PAIR != 3
#error the flag was split
#endif' >../pair.h
    ./contrib/configure-release "CFLAGS='-DPAIR=1 + 2' -include $BATS_TEST_TMPDIR/pair.h"
    make tarball
    tar -C .. -xzf packages/ucx-*.tar.gz
    # UCX 1.22 loads whatever it finds in the prefix that it was built for.
    mkdir -p "$site"/{opt/ucx,local}/lib/ucx
    for directory in opt/ucx local; do
        echo 'int puts(const char *); __attribute__((constructor)) void f(void) { puts("intruder"); }' |
            cc -shared -fPIC -x c - -o "$site/$directory/lib/ucx/libuct_knem.so.0"
    done
    run -0 on_site ../ucx-1.22.0-*/bin/ucx_info -d
    contains "$output" uct_cma
    lacks "$output" intruder

    mkdir ../beside
    cd ../beside
    ../clone/contrib/configure-release-mt --prefix="$PWD/prefix" --disable-audit
    make install dist
    same "$(fact prefix .switches.multi_thread)" true
    same_output list_archive {.,../clone}/ucxkit-*.tar.gz
    make distclean
    [[ ! -e _ucx ]]
}

list_archive() {
    tar -tzf "$1" | sort
}
