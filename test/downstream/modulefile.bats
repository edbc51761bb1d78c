#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/install.bash"

# Both keep their own state in variables.
environment() {
    env | grep -vE '^(_|BASH_FUNC|LMOD|LOADEDMODULES|MODULE|BATS|PWD|OLDPWD)' | sort
}

# uses_and_swaps SYSTEM
uses_and_swaps() {
    local flags
    copy_of 1.22.0
    cp -a "$copy/fresh" new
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

make_site_build() {
    "$kit/configure" --with-ucx="$conda" --disable-audit --prefix=/nonexistent/ucx --with-modulefiles=site NVCC=false && make
}

# Sets $site to an empty directory of modulefiles, which only this file's tests use, and $build to a build for it.
use_site() {
    conda_ucx 1.22.0
    once builds/site make_site_build
    build=$scratch/builds/site site=$scratch/builds/site/site
    rm -rf "$site"
    mkdir "$site"
}

# make_in NAME GOAL...: with ./NAME as the prefix.
make_in() {
    make -s -C "$build" prefix="$PWD/$1" "${@:2}"
}

@test "--with-modulefiles links it into the site's tree, where both find it, and uninstall takes it out" {
    use_site
    mkdir "$site/ucx"
    echo '#%Module1.0' >"$site/ucx/theirs"
    run -0 make_in prefix install
    contains "$output" "module use $site && module load ucx/1.22.0-mt"
    for system in lmod environment-modules; do
        same "$(start_modules "$system" && module use "$site" && module load ucx/1.22.0-mt && pkg-config --variable=pcfiledir ucx)" \
            "$PWD/prefix/lib/pkgconfig"
    done

    run -0 make_in second install
    contains "$output" "no longer to $PWD/prefix/share/modulefiles/ucx/1.22.0-mt"
    make_in second uninstall
    same "$(readlink "$site/ucx/1.22.0-mt")" "$PWD/prefix/share/modulefiles/ucx/1.22.0-mt"
    [[ -f $site/ucx/.modulerc ]]

    make_in moved install DESTDIR="$PWD/root"
    same "$(readlink "root$site/ucx/1.22.0-mt")" "$PWD/moved/share/modulefiles/ucx/1.22.0-mt"
    make_in prefix uninstall
    same "$(find "$site" ! -type d)" "$site/ucx/theirs"
}

@test "in any order of installs and uninstalls, the site's tree has no dead link, and ends empty" {
    use_site
    for name in a b c b; do make_in "$name" install; done
    tar -cPf installed.tar "$PWD"/{a,b,c} "$site"
    for order in 'a b c' 'b c a' 'b a c' 'c b a'; do
        tar -xPf installed.tar
        for name in $order; do
            make_in "$name" uninstall
            prints_nothing find "$site" -xtype l -o -name '*original*'
        done
        prints_nothing find "$site" ! -type d
    done

    make_in a install
    ln -sfr a/share/modulefiles/ucx/1.22.0-mt "$site/ucx"
    make_in b install
    make_in b uninstall
    [[ $site/ucx/1.22.0-mt -ef a/share/modulefiles/ucx/1.22.0-mt ]]
}

@test "a bare module load takes the newest build that is not for debugging, unless the site has chosen" {
    use_site
    make_in prefix install
    ln -s "$site" site
    for name in 1.22.0-debug 1.22.0-tuned-mt 1.23.0-debug-mt 1.9.0; do cp site/ucx/1.22.0-mt "site/ucx/$name"; done
    default_is() {
        for system in lmod environment-modules; do
            same "$(start_modules "$system" && module use "$site" && module load ucx && echo "$LOADEDMODULES")" "ucx/$1"
        done
    }
    default_is 1.22.0-mt
    echo 'whatis("theirs")' >site/ucx/1.24.0.lua
    same "$(start_modules lmod && module use "$site" && module load ucx && echo "$LOADEDMODULES")" ucx/1.24.0
    rm site/ucx/1.24.0.lua
    printf '#%%Module\nset ModulesVersion 1.9.0\n' >site/ucx/.version
    default_is 1.9.0
    mv site/ucx/.version .
    printf '#%%Module\nmodule-version ucx/1.22.0-debug default\n' >site/ucx/.modulerc
    make_in prefix install
    default_is 1.22.0-debug
}

@test "that of an overlay loads the UCX that it describes, but never puts the system's directories first" {
    use_overlay 1.22.0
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
