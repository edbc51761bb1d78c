#!/usr/bin/env bats
# The main job in a clone's own directory.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

@test "a clone does the main job in tree, resumes after an interruption, and cleans up after itself" {
    cp -R "$kit" origin
    cp "$BATS_TEST_DIRNAME/../../.gitignore" origin 2>/dev/null || skip 'this is a dist tarball, with no git files'
    git -C origin init --quiet
    git -C origin add --all
    git -C origin -c user.name=test -c user.email=test@example.org commit --quiet --message test
    git clone --quiet "file://$PWD/origin" clone
    cd clone
    [[ ! -e configure ]]
    ./contrib/configure-release --prefix="$BATS_TEST_TMPDIR/prefix" --disable-audit

    export CCACHE_STATSLOG=$BATS_TEST_TMPDIR/ccache.log
    setsid make -j2 install >first.log 2>&1 3>&- &
    until grep -q '50 files done' first.log || ! kill -0 $!; do sleep 0.1; done
    kill -TERM -- -$!
    wait $! || true
    [[ ! -e ../prefix ]]
    make install >second.log
    make installcheck
    make install installcheck
    done_in() { grep -o '[0-9]* files done' "$1" | tail -n 1 | cut -d' ' -f1; }
    (($(done_in second.log) <= $(done_in "$build.log") - 45))
    # Another directory and another prefix reuse the release build's objects.
    (($(grep -c _cache_hit "$CCACHE_STATSLOG") * 10 >= $(done_in "$build.log") * 9))

    make clean
    prints_nothing find _ucx/obj -name '*.o' -o -name '*.so'
    make uninstall
    same "$(find ../prefix)" ../prefix
    make distclean
    [[ ! -e _ucx ]]
    prints_nothing git status --porcelain
}
