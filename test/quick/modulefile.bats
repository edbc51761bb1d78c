#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../stand-in.bash"

# Both keep their own state in variables.
environment() {
    env | grep -vE '^(_|BASH_FUNC|LMOD|LOADEDMODULES|MODULE|BATS|PWD|OLDPWD)' | sort
}

# uses_and_swaps SYSTEM
uses_and_swaps() {
    local flags
    mended 1.22.0 --enable-ucx-copy
    cp -a "$prefix" new
    use_release
    cp -a "$prefix" old
    start_modules "$1"
    module use "$PWD/old/share/modulefiles" "$PWD/new/share/modulefiles"
    environment >before
    contains "$(module help ucx/1.13.1 2>&1)" 'profile  release' 'threads  single' 'modules  cma ib rdmacm'

    module load ucx/1.13.1
    same "$(command -v ucx_info)" "$PWD/old/bin/ucx_info"
    contains "$(man -w ucx-audit) $(manpath 2>/dev/null)" "$PWD/old/share/man/man1/ucx-audit.1" /usr/share/man
    read -ra flags < <(pkg-config --cflags --libs ucx)
    cc "$kit/examples/ping.c" -o free "${flags[@]}"
    cc "$kit/examples/ping.c" -o plain -lucp
    # shellcheck disable=SC2046
    cc "$kit/examples/ping.c" -o pinned -Wl,--as-needed "${flags[@]}" $(pkg-config --variable=rpath_flags ucx)
    cmake -S "$kit/examples/cmake" -B cmake
    cmake --build cmake
    each_gets old free plain pinned cmake/ping

    module swap ucx/1.13.1 ucx/1.22.0-mt
    each_gets new free plain cmake/ping
    each_gets old pinned
    run -1 "$audit" which --expect old ./free

    # One system refuses a second UCX, and the other swaps.
    module load ucx/1.13.1 || true
    [[ $LOADEDMODULES == ucx/+([^:]) ]]
    module unload ucx
    environment | diff before -
}

# each_gets PREFIX PROGRAM...
each_gets() {
    local program
    for program in "${@:2}"; do
        "$audit" which --expect "$1" "./$program"
        run -0 "./$program"
        contains "$output" 'all intact'
        lacks "$output" WARN
    done
}

@test "Lmod loads a moved install, builds against it, swaps it for another, and unloads it" {
    uses_and_swaps lmod
}

@test "so does Environment Modules" {
    uses_and_swaps environment-modules
}

@test "--with-modulefiles links it into the site's tree, where both find it, and uninstall takes it out" {
    use_stand_in
    mkdir -p site/ucx
    echo '#%Module1.0' >site/ucx/theirs
    configure_stand_in --prefix="$PWD/prefix" --with-modulefiles=site --enable-mt --without-cuda
    run -0 make install
    contains "$output" "module use $PWD/site && module load ucx/1.22.0-mt"
    for system in lmod environment-modules; do
        same "$(start_modules "$system" && module use "$PWD/site" && module load ucx/1.22.0-mt && command -v ucx_info)" "$PWD/prefix/bin/ucx_info"
    done

    run -0 make install prefix="$PWD/second"
    contains "$output" "no longer to $PWD/prefix/share/modulefiles/ucx/1.22.0-mt"
    make uninstall prefix="$PWD/second"
    same "$(readlink site/ucx/1.22.0-mt)" "$PWD/prefix/share/modulefiles/ucx/1.22.0-mt"

    make install DESTDIR="$PWD/root" prefix=/opt/moved
    same "$(readlink "root$PWD/site/ucx/1.22.0-mt")" /opt/moved/share/modulefiles/ucx/1.22.0-mt
    make uninstall
    same "$(find site ! -type d)" site/ucx/theirs
}

@test "that of a mend loads the UCX that it describes, but never puts the system's folders first" {
    mended 1.22.0
    start_modules lmod
    module use "$prefix/share/modulefiles"
    module load ucx/1.22.0-mt
    same "$(command -v ucx_info ucx-audit | xargs) $(pkg-config --variable=pcfiledir ucx)" "$conda/bin/ucx_info $prefix/bin/ucx-audit $prefix/lib/pkgconfig"
    cc "$kit/examples/ping.c" -o plain -lucp
    each_gets "$conda" plain
    module unload ucx

    "$kit/configure" --with-ucx=/usr --prefix="$PWD/prefix" --disable-audit
    make install
    contains "$(cat prefix/share/modulefiles/ucx/*)" PKG_CONFIG_PATH
    lacks "$(cat prefix/share/modulefiles/ucx/*)" '{/usr'
}
