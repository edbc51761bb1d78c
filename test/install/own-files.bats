#!/usr/bin/env bats
# What we install loads its own files and no others, whatever else is in or around the prefix.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

# Prints the files of UCX that ucx_info in $P starts.
started_files() {
    LD_DEBUG=files "$P/bin/ucx_info" -d 2>&1 | sed -n 's,.*calling init: \(.*/libuc[mpst][^/]*\)$,\1,p' | xargs realpath | sort
}

@test "another UCX's modules are set aside until the uninstall, and a later plug-in stays" {
    use_release
    conda_in_prefix 1.18.1
    for name in knem novel; do user cp "$P"/lib/ucx/libuct_{cma,$name}.so.0; done
    write "$P/lib/ucx/libuct_knem-private.so.0" 'of a UCX with a soname suffix'
    before=$(tree_of "$P")
    install_copy 1.22.0
    contains "$(started_files)" libuct_cma
    lacks "$(ls "$P/lib/ucx")" libuct_knem.so
    lacks "$(ls "$P/lib/ucx")" libuct_novel
    [[ -f $P/lib/ucx/libuct_knem-private.so.0 ]]

    write "$P/lib/ucx/libuct_mine.so.0" plug-in
    # This one lacks a module that both of the others have.
    [[ -f $P/lib/ucx/libuct_cuda.so.0 ]]
    mk "$build" install prefix="$P"
    same "$(find "$P/lib/ucx" -maxdepth 1 -name 'libuct_[ckmn]*' ! -name '*cma*' -printf '%f\n' | sort | xargs)" 'libuct_knem-private.so.0 libuct_mine.so.0'
    rm "$P/lib/ucx/libuct_mine.so.0"
    uninstall
    has_tree "$P" "$before"
}

@test "a module of UCX's that an earlier install has left is set aside too" {
    start_with 1.18.1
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
}

@test "a copy in /usr reads /etc/ucx/ucx.conf, and takes no module from the prefix that it was built for" {
    for pair in 1.22.0:lib64 1.16.0:lib/x86_64-linux-gnu; do
        conda_ucx "${pair%:*}"
        conf build --with-ucx="$conda" --enable-ucx-copy --prefix=/usr --sysconfdir=/etc --libdir="/usr/${pair#*:}" NVCC=false
        mk build install DESTDIR="$home/root"
        write root/etc/ucx/ucx.conf UCX_BCOPY_THRESH=77
        contains "$(LD_LIBRARY_PATH=root/usr/${pair#*:} root/usr/bin/ucx_info -c)" UCX_MODULE_DIR=/nonexistent UCX_BCOPY_THRESH=77
        mk build uninstall DESTDIR="$home/root"
        same "$(find root ! -type d)" root/etc/ucx/ucx.conf
        rm -r root
    done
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
