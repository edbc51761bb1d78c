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

@test "so is a directory in which any file that configure writes is the user's" {
    for file in ucx.spec ucx.pc src/Makefile libtool config.status; do
        install -D -m 644 <(echo mine) "site/$file"
        run -1 env -C site "$kit/configure"
        contains "$output" 'nothing was written'
        same "$(find site -type f -exec cat {} +)" mine
        rm -r site
    done
}

@test "no target removes a directory that has the name of the kit's archive" {
    use_stand_in
    configure_lean
    unpacked=ucxkit-$(sed -n 's/^PACKAGE_VERSION = //p' Makefile)
    install -D <(echo mine) "$unpacked/site.conf"
    for target in dist distdir distcheck tarball; do
        run -2 make "$target"
        contains "$output" "$unpacked is in the way"
        same "$(<"$unpacked/site.conf")" mine
    done

    # What a failure leaves is not in the way of the next try.
    rm -r "$unpacked"
    mkdir _ucx/local.conf
    run -2 make dist
    rmdir _ucx/local.conf
    make dist
}
