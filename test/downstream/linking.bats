#!/usr/bin/env bats
# Programs that use an installed UCX, here always after its prefix has moved.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
    moved=$BATS_FILE_TMPDIR/moved
    [[ -d $moved ]] || cp -a "$prefix" "$moved"
    export PKG_CONFIG_PATH=$moved/lib/pkgconfig CMAKE_PREFIX_PATH=$moved ACLOCAL_PATH=$moved/share/aclocal
    cp -R "$kit/examples/." .
}

pings() {
    contains "$(LD_LIBRARY_PATH=$moved/lib "$1")" 'all intact'
}

# cmake_with LINE...: configures a project that has these lines.
cmake_with() {
    rm -rf out
    printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' "project(p ${languages:-NONE})" "$@" >CMakeLists.txt
    cmake -S . -B out -Ducx_DIR="$moved/lib/cmake/ucx" -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF -DCMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH=OFF \
        -DCMAKE_MAKE_PROGRAM="$(command -v make)" -DCMAKE_C_COMPILER="$(command -v cc)"
}

autoconf_with() {
    printf '%s\n' 'AC_INIT([p], [1])' "$1" >configure.ac
    autoreconf --install --force && ./configure
}

@test "the binaries and every .pc file follow the prefix" {
    same "$(ldd "$moved"/bin/ucx_info "$moved"/lib/ucx/*.so | grep 'libuc.*=>' | grep -vc "$moved")" 0
    run -1 grep -rF "$prefix" "$moved/lib/pkgconfig" "$moved/lib/cmake"
    "$audit" verify "$moved" --strict
}

@test "each .pc file and CMake target links a program on its own, shared and static" {
    run -0 "$kit/test/link-each-target" "$moved"
    contains "$output" ucx{,-ucs,-uct,-cma,-ib,-rdmacm}.pc ucx::{ucm,ucm_static,ib_static,rdmacm_static}
}

@test "the Make example builds and runs" {
    make -C make
    pings make/ping
}

@test "the Autoconf example builds and runs" {
    (cd autoconf && autoreconf --install -Wall -Werror && ./configure && make)
    pings autoconf/ping
}

@test "the CMake example builds and runs" {
    cmake -S cmake -B out
    cmake --build out
    pings out/ping
}

@test "the Meson example builds and runs" {
    meson setup out meson
    ninja -C out
    pings out/ping
}

@test "CMake finds the package twice" {
    cmake -S "$cases/find-twice" -B out
    cmake --build out
    same "$(out/version)" "$(pkg-config --modversion ucx)"
    contains "$(ldd out/version)" "$moved/lib/libucp.so"
}

@test "CMake honours version ranges and components" {
    cmake_with 'find_package(ucx 1.9...<2 REQUIRED COMPONENTS cma ib OPTIONAL_COMPONENTS cuda)' \
        'if(ucx_cuda_FOUND OR NOT ucx_ib_FOUND OR NOT TARGET ucx::ucm)' 'message(FATAL_ERROR wrong)' 'endif()'
    run -1 cmake_with 'find_package(ucx 1.9...1.10 REQUIRED)'
    run -1 cmake_with 'find_package(ucx 9 REQUIRED)'
    run -1 cmake_with 'find_package(ucx REQUIRED COMPONENTS mt)'
    contains "$output" "'mt'"
}

@test "CMake keeps UCX's variables, and overwrites none of the caller's" {
    # shellcheck disable=SC2016
    run -0 cmake_with 'foreach(name prefix exec_prefix libdir includedir here present)' 'set(${name} mine)' 'endforeach()' \
        'find_package(ucx REQUIRED)' 'message("${prefix} ${exec_prefix} ${libdir} ${includedir} ${here} ${present}")' \
        'message("${UCX_LIBRARIES} ${UCX_INCLUDE_DIRS}")'
    contains "$output" 'mine mine mine mine mine mine' "$moved/lib $moved/include"
}

@test "a module of which only the archive is installed does not count, for CMake or Autoconf" {
    cp -a "$moved" split
    rm split/lib/ucx/libuct_cma.so*
    moved=$PWD/split run -1 cmake_with 'find_package(ucx REQUIRED COMPONENTS cma)'
    contains "$output" "lacks 'cma'"
    PKG_CONFIG_PATH=$PWD/split/lib/pkgconfig run -1 autoconf_with 'UCX_CHECK([], [cma])'
    contains "$output" 'lacks the module cma'
    # A static UCX has nothing else.
    rm split/lib/{,ucx/}*.so*
    moved=$PWD/split cmake_with 'find_package(ucx REQUIRED COMPONENTS cma)'
    PKG_CONFIG_PATH=$PWD/split/lib/pkgconfig ./configure
}

@test "CMake's static targets bring cma in" {
    languages=C cmake_with 'find_package(ucx REQUIRED)' 'add_executable(ping ping.c)' \
        'target_link_libraries(ping ucx::ucp_static ucx::cma_static)'
    cmake --build out
    lacks "$(ldd out/ping)" libuc
    contains "$(out/ping --list)" cma/memory 'all intact'
}

@test "the Autoconf macro refuses an old version, a missing module and missing threads" {
    for pair in '[9]:older than 9' '[1.9], [cma cuda]:lacks the module cuda' '[], [mt]:--enable-mt'; do
        run -1 autoconf_with "UCX_CHECK(${pair%%:*})"
        contains "$output" "${pair#*:}"
    done
}

@test "the Autoconf macro tells whether the device API is real" {
    run -0 autoconf_with UCX_CHECK
    contains "$output" 'device API: none'
    for pair in 1.20.0:stub 1.22.0:real; do
        use_overlay "${pair%:*}"
        PKG_CONFIG_PATH=$prefix/lib/pkgconfig run -0 ./configure
        contains "$output" "device API: ${pair#*:}"
    done
    conda_ucx 1.20.0
    PKG_CONFIG_PATH=$conda/lib/pkgconfig run -0 ./configure
    contains "$output" 'device API: broken'
}

@test "the Autoconf macro finds GDAKI behind each set of stubs, and misses it when its header is gone" {
    autoconf_with UCX_CHECK
    conda_ucx 1.22.0
    printf '%s\n' 'Name: ucx' 'Description: A copy' 'Version: 1.22.0' "includedir=$PWD/include" "Cflags: -I$PWD/include/stubs -I$PWD/include" >ucx.pc
    cp -R "$conda/include" .
    # Another UCX has all its stubs beside a directory that the compiler searches, as Debian's does.
    mkdir -p system/multiarch
    cp -R "$kit/stubs" system
    for expected in real stub; do
        cp -R "$kit/stubs" include
        # What is left is the set of UCX 1.20, then of 1.21, then of 1.22.
        for unneeded in none uct/ib uct/cuda; do
            rm -rf "include/stubs/$unneeded"
            if [[ $unneeded == uct/cuda ]]; then rm include/stubs/ucxkit_stub.h; fi
            PKG_CONFIG_PATH=$PWD CPATH=$PWD/system/multiarch run -0 ./configure
            contains "$output" "device API: $expected"
        done
        rm -rf include/uct/ib
    done
}
