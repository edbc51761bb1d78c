#!/usr/bin/env bats
# What we install loads its own files and no others, whatever else is in or around the prefix.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

# Prints the files of UCX that ucx_info in $P starts.
started_files() {
    LD_DEBUG=files "$P/bin/ucx_info" -d 2>&1 | sed -n 's,.*calling init: \(.*/libuc[mpst][^/]*\)$,\1,p' | xargs realpath | sort
}

@test "another UCX's modules are set aside until the uninstall, and a later plug-in stays" {
    use_release
    conda_in_prefix 1.13.1
    for name in knem novel; do user cp "$P"/lib/ucx/libuct_{cma,$name}.so.0; done
    write "$P/lib/ucx/libuct_knem-private.so.0" 'of a UCX with a soname suffix'
    before=$(tree_of "$P")
    install_copy 1.22.0
    contains "$(started_files)" libuct_cma
    lacks "$(ls "$P/lib/ucx")" libuct_knem.so
    lacks "$(ls "$P/lib/ucx")" libuct_novel
    [[ -f $P/lib/ucx/libuct_knem-private.so.0 ]]

    write "$P/lib/ucx/libuct_mine.so.0" plug-in
    # This one lacks modules that both of the others have.
    use_stand_in
    conf build --with-ucx-source="$stand_in" --prefix="$P" --without-{cuda,cma} "$hasty"
    mk build install
    same "$(find "$P/lib/ucx" -maxdepth 1 -name 'libuct_[ckmn]*' -printf '%f\n' | sort | xargs)" 'libuct_knem-private.so.0 libuct_mine.so.0'
    rm "$P/lib/ucx/libuct_mine.so.0"
    uninstall
    has_tree "$P" "$before"
}

@test "a module of UCX's that an earlier install has left is set aside too" {
    install_copy 1.18.1
    write "$P/lib/ucx/libuct_knem.so.0" stale
    install_copy 1.22.0
    [[ ! -e $P/lib/ucx/libuct_knem.so.0 ]]
    uninstall
    same "$(cat "$P/lib/ucx/libuct_knem.so.0")" stale
}

@test "a copy, and an install with another prefix=, take no module from the prefix that they were built for" {
    use_release
    mk "$build" install prefix="$P"
    rm "$P"/lib/ucx/libuct_cma*
    lacks "$(started_files)" libuct_cma
    install_copy 1.22.0
    rm "$P"/lib/ucx/libuct_cma*
    lacks "$(started_files)" libuct_cma
    write "$home/other/etc/ucx/ucx.conf" UCX_TLS=sm
    run -0 install_copy 1.22.0 "$home/other"
    contains "$output" "add UCX_MODULE_DIR=/nonexistent to your $home/other/etc/ucx/ucx.conf"
}

@test "with lib or share a link to another disk, pkg-config, CMake and the modulefile lead to this install" {
    use_release
    conda_ucx 1.22.0
    user mkdir -p "$P" disk/{lib,deep/share}
    # Where the relative paths would lead.
    user cp -R "$conda/include" disk
    user ln -s "$home/disk/lib" "$P/lib"
    user ln -s ../disk/deep/share "$P/share"
    mk "$build" install prefix="$P"
    same "$(realpath "$(pkg "$P" --variable=includedir ucx)" "$(pkg "$P" --variable=includedir ucx-uct)" | uniq)" "$P/include"
    cmake -S "$kit/examples/cmake" -B cmake -DCMAKE_PREFIX_PATH="$P"
    run -0 cmake --build cmake --verbose
    contains "$output" " $P/include "
    contains "$(cmake/ping)" 'all intact'
    run -0 "$audit" verify --strict "$P"
    same "$(start_modules lmod && module use "$P/share/modulefiles" && module load ucx && command -v ucx_info)" "$P/bin/ucx_info"

    for file in pkgconfig/ucx.pc cmake/ucx/ucx-targets.cmake; do
        cp "$prefix/lib/$file" "$P/lib/$file"
        run -1 "$audit" verify --checks metadata "$P"
        contains "$output" "${file##*/} points at" 'a link leads away'
    done
}

@test "a bin that is a link to another disk is refused, with the option that works" {
    use_release
    user mkdir -p "$P" disk/bin
    user ln -s "$home/disk/bin" "$P/bin"
    run -2 mk "$build" install prefix="$P"
    contains "$output" "--bindir=$home/disk/bin"
    same "$(ls -A "$P")" bin
}

@test "a copy of a UCX that only its owner can read is readable for all" {
    conda_ucx 1.22.0
    user cp -R "$conda" private
    chmod -R go= private
    conf build --with-ucx=../private --enable-ucx-copy --prefix="$P"
    (umask 077 && mk build install)
    prints_nothing find "$P" ! -type l \( ! -perm -o=r -o -perm -u=x ! -perm -o=x \)
}

@test "in a group's directory under umask 002, a colleague can upgrade and uninstall, whatever their umask" {
    ((EUID == 0)) || lacking 'only root can be two users'
    copy_of 1.22.0
    newer=$copy
    install -d -m 2775 -g 65534 team
    P=$home/team/ucx
    (umask 002 && install_copy 1.18.1)
    colleague=(setpriv --reuid=65533 --regid=65533 --groups=65534 env TMPDIR=/tmp)
    (umask 077 && "${colleague[@]}" make --silent -C "$newer" install prefix="$P")
    same "$(pkg "$P" --modversion ucx)" 1.22.0
    uninstall
    is_empty "$P"
    install_copy 1.18.1 "$home/own"
    prints_nothing find own -perm -g=w ! -type l
}
