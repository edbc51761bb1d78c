#!/usr/bin/env bats
# The wrappers, run where UCX's own recipes run theirs.
. "$BATS_TEST_DIRNAME/../lib/lean.bash"

list_files() {
    find . -type f -printf '%p %T@ %s\n' | sort
}

@test "in UCX's own tree it writes nothing, and prints a command that builds that tree, less the build and the prefix" {
    own_stand_in
    cd source
    echo 'all:' >Makefile
    before=$(list_files)
    for source in --enable-mt --with-ucx-source=.; do
        run -1 "$kit/contrib/configure-release" "${lean[@]}" --prefix="$PWD/install" "$source"
        same "$(list_files)" "$before"
        contains "${lines[-1]}" "--with-ucx-source=$PWD"
    done
    sh -c "${lines[-1]} && make install"
    same "$(pkg install --modversion ucx)" 1.22.0
    all_among "$before" "$(list_files)"

    run -0 make -C build-ucxkit install
    lacks "$output" STAGE
    [[ ! -e build-ucxkit/_ucx/src/install && ! -e build-ucxkit/_ucx/src/build-ucxkit && ! -e build-ucxkit/_ucx/src/Makefile ]]
}

@test "in a new directory of that tree, the tree is the source" {
    own_stand_in
    mkdir -p source/build/_ucx
    run -0 get_source "$stand_in/build/_ucx" ''
    contains "$output" "ucx_source_origin='$stand_in'"
}

@test "the build directory of another project is refused, and --help works there" {
    echo 'all:' >Makefile
    run -1 "$kit/configure"
    contains "$output" 'nothing was written' 'mkdir -p build-ucxkit'
    same "$(ls)" Makefile
    contains "$("$kit/configure" --help)" --with-ucx-source
}
