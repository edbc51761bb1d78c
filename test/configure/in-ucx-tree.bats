#!/usr/bin/env bats
# The wrappers, run where UCX's own recipes run theirs.
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    own_stand_in
    cd source || return
    options=(--disable-audit --without-{cuda,verbs} "$hasty" --prefix="$PWD/install")
}

list_files() {
    find . -type f -printf '%p %T@ %s\n' | sort
}

@test "in UCX's own tree it writes nothing, and prints a command that builds that tree" {
    ./configure --quiet --without-cuda
    before=$(list_files)
    for source in --enable-mt --with-ucx-source=.; do
        run -1 "$kit/contrib/configure-release" "${options[@]}" "$source"
        same "$(list_files)" "$before"
        contains "${lines[-1]}" "--with-ucx-source=$PWD"
    done
    sh -c "${lines[-1]} && make install"
    same "$(pkg install --modversion ucx)" 1.22.0
    all_among "$before" "$(list_files)"
}

@test "in a new directory of that tree it builds the tree, and takes neither that directory nor the prefix for source" {
    mkdir build
    cd build
    run -0 "$kit/contrib/configure-release" "${options[@]}"
    contains "$output" 'UCX 1.22.0' "source       $stand_in"
    make install
    run -0 make install
    lacks "$output" STAGE
    [[ ! -e _ucx/src/install && ! -e _ucx/src/build ]]
}

@test "the build directory of another project is refused, and --help works there" {
    mkdir ../other
    cd ../other
    echo 'all:' >Makefile
    run -1 "$kit/configure"
    contains "$output" 'nothing was written' 'mkdir -p build-ucxkit'
    same "$(ls)" Makefile
    contains "$("$kit/configure" --help)" --with-ucx-source
}
