#!/usr/bin/env bats
# Each check that depends on how real files are read, on a tree that was damaged for it. test/unit has the rest.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
    cp -a "$prefix" ucx
    # It would show every damage, whether or not the other checks do.
    mv ucx/lib/ucx/manifest .
}

# finds 'CHECK [OPTION...]' TEXT...: that check fails, with errors that have those texts and a remedy.
finds() {
    local arguments
    read -ra arguments <<<"$1"
    run -1 "$audit" verify --json ucx --checks "${arguments[@]}"
    contains "$(jq -r '.findings[] | select(.severity == "error" and .remedy != "") | .message' <<<"$output")" "${@:2}"
}

# module FLAG...: replaces the cma module with one made from source.c.
module() {
    cc -shared source.c -o ucx/lib/ucx/libuct_cma.so.0.0.0 "$@"
}

@test "our build passes every check" {
    [[ $(uname -m) == x86_64 ]] || skip 'this is not an x86-64 machine'
    mv manifest ucx/lib/ucx
    run -0 "$audit" verify ucx --strict --profile release --threads single --modules cma,ib,mlx5,numa --cpu x86-64
    contains "$output" ' 0 failed, 0 skipped'
}

@test "conda-forge's 1.13.1 is not release, and its 1.20.0 lacks a header" {
    conda_ucx 1.13.1
    run -1 "$audit" verify "$conda" --profile release --checks profile
    run -0 "$audit" verify "$conda" --checks profile
    contains "$output" 'warning  profile: not a release build'
    run -1 "$audit" verify "$conda" --checks profile --strict
    conda_ucx 1.20.0
    run -1 "$audit" verify "$conda" --checks headers
    contains "$output" 'gdaki.cuh, which is missing'
}

@test "Debian's three packages together, and conda-forge's 1.22.0 with its dependencies, have no error" {
    use_debian
    "$audit" verify "$debs"/*.deb
    conda_env 1.22.0-whole ucx=1.22.0
    run -0 "$audit" verify "$conda"
    contains "$output" 'requires ucx-mlx5, which has no .pc file'
}

@test "profile, threads and modules are as required" {
    "$audit" verify "$prefix" --modules 'cma ib,rdmacm'
    finds 'profile --profile debug' 'not a debug build'
    finds 'profile --switches assertions=off,STATS=on' 'stats=on was required'
    run -2 "$audit" verify ucx --switches stats=yes
    finds 'threads --threads multi' 'multi-threading is off'
    finds 'modules --modules cma,cuda' 'cuda is missing'
}

@test "cpu: instructions beyond the baseline" {
    [[ $(uname -m) == x86_64 ]] || skip 'this is not an x86-64 machine'
    echo 'float sum(float a, float b) { return a + b; }' >source.c
    module -fPIC -march=x86-64-v3
    finds 'cpu --cpu x86-64-v2' 'needs x86-64-v3'
    "$audit" verify ucx --cpu x86-64-v3 --checks cpu
    run -2 "$audit" verify ucx --cpu haswell --checks cpu
}

@test "claims: libraries that are not what the configure line says" {
    use_debian
    cp "$debian/usr/bin/ucx_info" ucx/bin
    run -1 "$audit" verify ucx --checks claims --strict
    contains "$output" 'says assertions is on, but the libraries say off'
}

@test "modules: one that is listed and not shipped is an error, but a note in a package or with --modules none" {
    rm ucx/lib/ucx/libuct_cma.so*
    finds modules 'lists the module cma'
    run -0 "$audit" verify ucx --modules none
    contains "$output" 'note     modules'
    tar -C ucx -cf data.tar lib
    ar rc core.deb data.tar
    run -0 "$audit" verify core.deb --checks modules
    contains "$output" 'note     modules'
}

@test "modules: one of another version, and one that holds only debug information" {
    conda_ucx 1.14.1
    cp "$conda/lib/ucx/libuct_cma.so.0.0.0" ucx/lib/ucx
    finds modules 'libuct_cma.so.0 is from another build'
    objcopy --only-keep-debug {"$prefix",ucx}/lib/ucx/libuct_cma.so.0.0.0
    finds symbols 'libuct_cma.so.0 has no dynamic section'
}

@test "libraries: a missing link, a wrong soname, only archives, another architecture" {
    rm ucx/lib/libuct.so.0 ucx/lib/libucp.so* ucx/lib/libucm.so
    patchelf --set-soname libother.so.0 ucx/lib/libucs.so.0.0.0
    printf '\xf3\x00' | dd of=ucx/lib/ucx/libuct_cma.so.0.0.0 bs=1 seek=18 conv=notrunc status=none
    finds libraries 'look for libuct.so.0' 'look for libucm.so,' "soname 'libother.so.0'" 'libucp is only a static archive' 'is for riscv64'
}

@test "libraries: a link name that is empty, and an archive that is cut off or of another version" {
    conda_ucx 1.14.1
    cp --remove-destination /dev/null ucx/lib/libucp.so
    truncate -s 1000 ucx/lib/libucp.a
    truncate -s -100000 ucx/lib/libucs.a
    ln -sf "$conda/lib/libuct.so" ucx/lib
    finds libraries 'libucp.so is empty' 'libucp.a is empty, cut off' 'libucs.a is empty, cut off' 'libuct.so is of another build'
}

@test "symbols: a library in --library-path that lacks a version, though a good one lies beside UCX" {
    conda_env 1.22.0-whole ucx=1.22.0
    whole=$conda
    conda_env old-verbs --no-deps rdma-core=28.9
    run -1 "$audit" verify "$whole" --library-path "$conda/lib"
    contains "$output" "of libibverbs.so.1, which $conda/lib/libibverbs.so.1 lacks"
    lacks "$output" 'do not define'
}

@test "loading: with no RUNPATH, or one to another UCX, that other one would load" {
    conda_ucx 1.13.1
    patchelf --set-rpath "$conda/lib" ucx/lib/libuct.so.0.0.0
    finds loading "libuct.so.0 would load another UCX's $conda/lib/libuc"
    find ucx/lib -name '*.so.0.0.0' -exec patchelf --remove-rpath {} +
    run -1 "$audit" verify ucx
    "$audit" verify ucx --library-path ucx/lib --strict
}

@test "depends: Debian's package, with libibverbs taken off its dependencies" {
    use_debian
    dpkg-deb -R "$debs"/libucx0_*.deb unpacked
    sed -i 's/libibverbs1 ([^)]*), //; s/ibverbs-providers ([^)]*), //' unpacked/DEBIAN/control
    dpkg-deb -Znone -b unpacked ucx.deb
    run -1 "$audit" verify ucx.deb
    contains "$output" 'error    depends: the package libucx0 links libibverbs.so.1'
}

@test "symbols: a tree mixed from two versions" {
    conda_ucx 1.22.0
    cp "$conda/lib/libuct.so.0.0.0" ucx/lib
    finds symbols 'which this UCX does not define'
}

@test "runpath: into a build directory, or empty" {
    patchelf --set-rpath "$build/_ucx/obj/src/ucs/.libs" ucx/lib/libuct.so.0.0.0
    patchelf --set-rpath '' ucx/lib/libucs.so.0.0.0
    finds runpath 'libuct.so.0 has a RUNPATH into a build directory' 'libucs.so.0 has an empty RUNPATH'
}

@test "settings: the harmful entries of ucx-tune are a warning in a prefix, and fail a package" {
    mkdir site
    cp -a "$prefix" site/ucx
    install -D -m 644 "$kit/test/formats/tuned-1.conf" site/ucx/etc/ucx/ucx.conf
    run -0 "$audit" verify --checks settings site/ucx
    contains "$output" 'warning  settings: ' UCX_MM_SEG_SIZE=32K UCX_RNDV_THRESH=intra:
    lacks "$output" UCX_RNDV_THRESH=64K
    tar -C site -cf ucx.tar ucx
    run -1 "$audit" verify --checks settings ucx.tar
}

@test "hardening: an executable stack, and text relocations" {
    echo 'int x; __asm__(".text; .quad x");' >source.c
    module -Wl,-z,execstack,-z,notext 2>/dev/null
    finds hardening 'executable stack' 'text relocations'
}

@test "headers: cut off, missing, or of another version" {
    conda_ucx 1.18.1
    cp -R "$conda"/include/uc? ucx/include
    truncate -s 60000 ucx/include/ucp/api/ucp.h
    rm ucx/include/ucs/type/status.h
    finds headers 'ucp/api/ucp.h is cut off' 'includes ucs/type/status.h' 'is of UCX 1.18, but libucp is 1.'
}

@test "metadata: .pc and CMake files that point at nothing" {
    sed -i 's,^includedir=.*,includedir=/gone/include,; s/^Version:.*/Version: 1.2.3/' ucx/lib/pkgconfig/ucx.pc
    rm ucx/lib/pkgconfig/ucx-uct.pc ucx/lib/cmake/ucx/ucx-targets.cmake
    finds metadata /gone/include 'says 1.2.3' 'requires ucx-uct' ucx-targets.cmake
}

@test "metadata: verify and the linker agree on whether libucm links through ucx.pc" {
    echo 'int ucm_test_events(int); int main(void) { return ucm_test_events(0); }' >ucm.c
    link_ucm() {
        # shellcheck disable=SC2046
        cc -Wl,--as-needed ucm.c $(pkg ucx --libs ucx)
    }
    link_ucm
    sed -i 's/-lucm -lucs/-lucs -lucm/' ucx/lib/pkgconfig/ucx-ucs.pc
    run -1 link_ucm
    finds metadata 'the functions of ucm/api do not link through ucx.pc'
}

@test "manifest: a changed, missing or stray file is an error, stripping a warning, and ucx.conf free" {
    mv manifest ucx/lib/ucx
    install -D <(echo UCX_TLS=sm) ucx/etc/ucx/ucx.conf
    "$audit" verify ucx --strict
    strip ucx/lib/libucp.so.0.0.0
    strip --strip-debug ucx/lib/libuct.a
    run -0 "$audit" verify ucx
    contains "$output" "warning  manifest: changed since the install, perhaps only by stripping: $PWD/ucx/lib/libucp.so.0.0.0, $PWD/ucx/lib/libuct.a"
    echo >>ucx/lib/libucs.so.0.0.0
    rm ucx/bin/ucx_perftest
    cp ucx/lib/ucx/libuct_{cma,knem}.so.0
    finds manifest "install: $PWD/ucx/lib/libucs.so.0.0.0" "missing since the install: $PWD/ucx/bin/ucx_perftest" \
        "this UCX: $PWD/ucx/lib/ucx/libuct_knem.so.0"
}
