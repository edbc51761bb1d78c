#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

@test "an aarch64 build in a sysroot sends messages under qemu" {
    # Debian keeps a target's C library outside any sysroot; a sysroot has it at its top.
    sysroot=$scratch/sysroot
    mkdir -p "$sysroot/usr"
    cp -a /usr/aarch64-linux-gnu "$sysroot/usr"
    ln -sfn usr/aarch64-linux-gnu/lib "$sysroot/lib"
    built aarch64 release --build="$(cc -dumpmachine)" --host=aarch64-linux-gnu --with-sysroot="$sysroot" CC_FOR_BUILD=gcc
    contains "$(<"$build.log")" 'all intact'
    contains "$(<"$build/_ucx/build.log")" "--sysroot=$sysroot"
    same "$(fact "$prefix" '[.arch, .profile]')" '["aarch64","release"]'
    # Stripped, it no longer names the compiler's flags.
    cp -a "$prefix" stripped
    aarch64-linux-gnu-strip stripped/lib/{,ucx/}*.so.0.0.0
    same "$(fact stripped .cpu)" armv8-a
    "$audit" verify stripped --cpu armv8-a
}

@test "with --disable-shared, the linker that Libtool rejects builds a UCX that runs" {
    built ppc64le-static release --host=powerpc64le-linux-gnu LD="$cases/no-shared-ld" --disable-shared --disable-audit "$hasty"
    contains "$(<"$build.log")" 'all intact'
}

@test "--disable-shared builds the tools too, and links with every linker and with CMake" {
    built static release --disable-shared "$hasty"
    prints_nothing find "$prefix" -name '*.so*'
    contains "$("$prefix/bin/ucx_info" -d)" 'Transport: cma'
    for linker in bfd gold lld; do
        contains "$(ping_statically "$prefix" "$linker")" cma/memory 'all intact'
    done
    "$kit/test/link-each-target" "$prefix"
    cmake -S "$kit/examples/cmake" -B out -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build out
    out/ping
}

@test "GCC 15 builds it" {
    conda_gcc 15
    built gcc-15 release --disable-audit "${compilers[@]}"
    contains "$(<"$build.log")" 'added -std=gnu17: ' 'all intact'
}

@test "GCC 16 builds UCX with no flag from the user, and the summary names each workaround" {
    conda_gcc 16
    built gcc-16 release --disable-audit "${compilers[@]}"
    contains "$(<"$build.log")" 'added -std=gnu17: ' 'added -include cstdint: ' 'all intact'
}

@test "-flto in a distribution's flags breaks neither libucm nor the archives" {
    built flto release --disable-audit CFLAGS='-O2 -g0 -flto=auto -fno-semantic-interposition -fno-plt'
    contains "$(ping_statically "$prefix" lld)" 'all intact'
}

@test "Clang 14 builds it, and an x86-64-v3 build fails verify --cpu x86-64-v2" {
    built clang-14 release --disable-audit CC=clang-14 CXX=clang++-14 --with-cpu=x86-64-v3
    run -1 "$audit" verify "$prefix" --cpu x86-64-v2
    contains "$output" 'needs x86-64-v3'
}

@test "configure refuses a C++ compiler that cannot take the C compiler's flags" {
    run -1 "$kit/contrib/configure-release" --with-ucx-source="$source" CC=clang
    contains "$output" "'g++'" -fmax-type-align CXX=clang++
}

@test "Clang 19 builds it" {
    built clang-19 release --disable-audit CC=clang-19 CXX=clang++-19 --enable-mt "$hasty"
    contains "$(fact "$prefix" .compiler)" 'clang version 19'
}

@test "Clang 19 builds it tuned and multi-threaded, and both MPIs run over that" {
    require_namespaces
    built clang-tuned tuned CC=clang-19 CXX=clang++-19 --enable-mt
    contains "$(run_open_mpi "$prefix/lib")" 'sum 3'
    contains "$(run_mpich "$prefix/lib")" 'sum 3'
}
