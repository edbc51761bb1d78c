#!/usr/bin/env bats
# When the results of UCX's configure are used again, and when they must not be.
. "$BATS_TEST_DIRNAME/../stand-in.bash"

# Makes a stand-in whose configure looks for a header, a library, a program and a variable that the kit knows nothing of.
make_curious_stand_in() {
    cp -a "$stand_in/." . || return
    # shellcheck disable=SC2016
    sed -i '/^AC_OUTPUT/i\
AC_CHECK_DECL([new_call], [found=header], [], [#include <extra/extra.h>])\
AC_CHECK_LIB([extra], [old_call], [found="$found library"])\
AC_CHECK_PROG([tool], [extra-tool], [program])\
AC_DEFINE_UNQUOTED([FOUND], [$found $tool $EXTRA_SETTING], [For the tests.])' configure.ac
    autoreconf --install
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require ccache
    use_stand_in
    once curious-stand-in make_curious_stand_in
    stand_in=$scratch/curious-stand-in
    mkdir -p 'a site'/include/extra site/lib bin
    export XDG_CACHE_HOME=$PWD/cache CPATH="$PWD/a site/include" PATH=$PWD/bin:$PATH
    options=("$hasty" --prefix="$PWD/prefix" --without-cuda LDFLAGS="-L$PWD/site/lib")
}

# configure_in FOLDER: prints whether UCX's configure ran, and what it found.
configure_in() (
    mkdir -p "$1" && cd "$1" && configure_stand_in "${options[@]}" >log 2>&1 || fail "$(<log)" || return
    { grep -oE 'configuring|from the cache' log || echo kept; sed -n 's/^#define FOUND//p' _ucx/obj/config.h; } | xargs
)

@test "another folder takes them from the cache, and builds without the first; an install changes nothing" {
    same "$(configure_in first)" configuring
    make -C first install
    same "$(configure_in first)" kept
    rm -r first
    same "$(configure_in other/second)" 'from the cache'
    run -1 grep -r -e "$PWD/first" -e @work@ other/second/_ucx/obj
    make -C other/second install
    lacks "$(<other/second/_ucx/build.log)" config.status
    contains "$(loaded_by prefix)" uct_cma

    truncate -s 2000 cache/ucxkit/configured-1/*
    same "$(configure_in after-damage)" configuring
    same "$(CCACHE_DISABLE=1 configure_in without-ccache)" configuring
}

@test "a dependency that comes, changes or goes is seen, in the same folder and in a new one" {
    echo 'void old_call(void);' >'a site/include/extra/extra.h'
    same "$(configure_in same)" configuring

    # An edit that keeps the file's inode, size and time.
    touch -r 'a site/include/extra/extra.h' time
    echo 'void new_call(void);' >'a site/include/extra/extra.h'
    touch -r time 'a site/include/extra/extra.h'
    same "$(configure_in same)" 'configuring header'
    mock_dependency site extra:old_call
    same "$(configure_in new-library)" 'configuring header library'
    install /dev/null bin/extra-tool
    same "$(configure_in same)" 'configuring header library program'
    rm -r 'a site/include/extra'
    same "$(configure_in no-header)" 'configuring library program'
    same "$(EXTRA_SETTING=variable configure_in new-variable)" 'configuring library program variable'
}
