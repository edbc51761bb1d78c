#!/usr/bin/env bats
# Each check, on a real tree that was damaged for it.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
    cp -a "$prefix" ucx
    # It would show every damage, whether or not the other checks do.
    mv ucx/lib/ucx/manifest .
}

# finds CHECK TEXT [OPTION...]: verify fails, with an error of that check that has a remedy.
finds() {
    run -1 "$audit" verify --json ucx "${@:3}"
    contains "$(jq -r --arg check "$1" '.findings[] | select(.check == $check and .severity == "error" and .remedy != "") | .message' <<<"$output")" "$2"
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

@test "profile, threads and modules are as demanded" {
    finds profile 'not a debug build' --profile debug
    finds profile 'stats=on was demanded' --switches assertions=off,STATS=on
    run -2 "$audit" verify ucx --switches stats=yes
    finds threads 'multi-threading is off' --threads multi
    finds modules 'cuda is missing' --modules cma,cuda
}

@test "cpu: instructions beyond the baseline" {
    [[ $(uname -m) == x86_64 ]] || skip 'this is not an x86-64 machine'
    echo 'float sum(float a, float b) { return a + b; }' >source.c
    module -fPIC -march=x86-64-v3
    finds cpu 'needs x86-64-v3' --cpu x86-64-v2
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

@test "modules: one that lacks the name that UCX opens" {
    rm ucx/lib/ucx/libuct_cma.so.0
    finds modules 'libuct_cma.so.0, which does not exist'
}

@test "libraries: a missing link, a wrong soname, only archives, another architecture" {
    rm ucx/lib/libuct.so.0 ucx/lib/libucp.so* ucx/lib/libucm.so
    patchelf --set-soname libother.so.0 ucx/lib/libucs.so.0.0.0
    printf '\xf3\x00' | dd of=ucx/lib/ucx/libuct_cma.so.0.0.0 bs=1 seek=18 conv=notrunc status=none
    for text in 'look for libuct.so.0' 'look for libucm.so,' "soname 'libother.so.0'" 'libucp is only a static archive' 'is for riscv64'; do
        finds libraries "$text"
    done
}

@test "libraries: a link name that is empty, and an archive that is cut off or of another version" {
    conda_ucx 1.14.1
    cp --remove-destination /dev/null ucx/lib/libucp.so
    truncate -s 1000 ucx/lib/libucp.a
    truncate -s -100000 ucx/lib/libucs.a
    ln -sf "$conda/lib/libuct.so" ucx/lib
    for text in 'libucp.so is empty' 'libucp.a is empty, cut off' 'libucs.a is empty, cut off' 'libuct.so is of another build'; do
        finds libraries "$text"
    done
}

@test "copies: another UCX in lib64, and a wheel's copies of a module" {
    bsdtar --format zip -L -C ucx -cf ucx.whl lib
    run -0 "$audit" verify ucx.whl --checks copies
    contains "$output" 'warning  copies: libuct_cma.so and libuct_cma.so.0 and libuct_cma.so.0.0.0 are separate files'
    cp -a ucx/lib ucx/lib64
    finds copies 'a second UCX in /lib64'
}

@test "symbols: a soname that is not the library's" {
    patchelf --replace-needed libucs.so.0 libucs.so.1 ucx/lib/libucp.so.0.0.0
    finds symbols 'libucp.so.0 needs libucs.so.1, which is not found'
}

@test "symbols: a library in --library-path that lacks a version, though a good one lies beside UCX" {
    conda_env 1.22.0-whole ucx=1.22.0
    whole=$conda
    conda_env old-verbs --no-deps rdma-core=28.9
    run -1 "$audit" verify "$whole" --library-path "$conda/lib"
    contains "$output" "of libibverbs.so.1, which $conda/lib/libibverbs.so.1 lacks"
    lacks "$output" 'do not define'
}

@test "symbols: a demanded GPU module needs its runtime, and not its driver" {
    conda_env 1.14.1-cuda --no-deps ucx=1.14.1=h64cca9d_5
    run -0 "$audit" verify "$conda" --checks symbols --library-path "$prefix/lib"
    run -1 "$audit" verify "$conda" --checks symbols --modules cuda
    contains "$output" 'libuct_cuda.so.0 needs the runtime libcudart'
    lacks "$output" libcuda.so
}

@test "loading: with no RUNPATH, or one to another UCX, that other one would load" {
    conda_ucx 1.13.1
    patchelf --set-rpath "$conda/lib" ucx/lib/libuct.so.0.0.0
    finds loading "libuct.so.0 would load another UCX's $conda/lib/libuc"
    find ucx/lib -name '*.so.0.0.0' -exec patchelf --remove-rpath {} +
    run -1 "$audit" verify ucx
    "$audit" verify ucx --library-path ucx/lib --strict
}

@test "loading: a toolkit's link-time stubs" {
    mkdir stubs
    cc -shared -x c /dev/null -o stubs/libcuda.so.1
    patchelf --add-needed libcuda.so.1 ucx/lib/ucx/libuct_cma.so.0.0.0
    finds loading 'link-time stub' --library-path stubs
    patchelf --add-rpath "$PWD/stubs" ucx/lib/ucx/libuct_cma.so.0.0.0
    finds runpath 'link-time stubs'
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

@test "symbols: a missing library is an error, unless it is a GPU's driver" {
    patchelf --add-needed libnvidia-ml.so.1 ucx/lib/ucx/libuct_cma.so.0.0.0
    "$audit" verify ucx
    patchelf --add-needed libabsent.so.1 ucx/lib/ucx/libuct_cma.so.0.0.0
    finds symbols libabsent.so.1
    echo 'void absent_everywhere(void); void f(void) { absent_everywhere(); }' >source.c
    module -fPIC
    finds symbols absent_everywhere
}

@test "runpath: into a build directory, empty, or relative" {
    for pair in "$build/_ucx/obj/src/ucs/.libs|build directory" "\$ORIGIN:|empty" '|empty' 'lib|relative'; do
        patchelf --set-rpath "${pair%|*}" ucx/lib/libuct.so.0.0.0
        finds runpath "${pair#*|}"
    done
}

@test "runpath: a directory of this machine says nothing of a package" {
    mkdir elsewhere
    touch elsewhere/Makefile
    patchelf --set-rpath "$PWD/elsewhere" ucx/lib/libuct.so.0.0.0
    finds runpath 'build directory'
    tar -C ucx -cf ucx.tar lib
    "$audit" verify ucx.tar --strict --checks runpath
}

@test "hardening: an executable stack, and text relocations" {
    echo 'int x; __asm__(".text; .quad x");' >source.c
    module -Wl,-z,execstack,-z,notext 2>/dev/null
    finds hardening 'executable stack'
    finds hardening 'text relocations'
}

@test "headers: a missing include, but not an optional one" {
    printf '#if __has_include(<ucs/later.h>)\n#include <ucs/later.h>\n#endif\n' >>ucx/include/ucp/api/ucp.h
    "$audit" verify ucx
    rm ucx/include/ucs/type/status.h
    finds headers 'includes ucs/type/status.h'
}

@test "headers: cut off, empty, or of another version" {
    truncate -s 60000 ucx/include/ucp/api/ucp.h
    finds headers 'ucp/api/ucp.h is cut off'
    : >ucx/include/ucp/api/ucp.h
    finds headers 'ucp/api/ucp.h is empty'
    conda_ucx 1.18.1
    cp -R "$conda"/include/uc? ucx/include
    finds headers 'is of UCX 1.18, but libucp is 1.'
}

@test "headers: a stub that hides a real header" {
    install -D <(echo 'int real;') ucx/include/uct/ib/mlx5/gdaki/gdaki.cuh
    "$audit" verify ucx
    echo '/* empty */' >ucx/include/stubs/uct/ib/mlx5/gdaki/gdaki.cuh
    finds headers 'hides the real header'
}

@test "metadata: .pc and CMake files that point at nothing" {
    sed -i 's,^includedir=.*,includedir=/gone/include,; s/^Version:.*/Version: 1.2.3/' ucx/lib/pkgconfig/ucx.pc
    rm ucx/lib/pkgconfig/ucx-uct.pc ucx/lib/cmake/ucx/ucx-targets.cmake
    for text in /gone/include 'says 1.2.3' 'requires ucx-uct' ucx-targets.cmake; do
        finds metadata "$text"
    done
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
    contains "$output" 'warning  manifest: changed since the install, perhaps only by stripping: /lib/libucp.so.0.0.0, /lib/libuct.a'
    echo >>ucx/lib/libucs.so.0.0.0
    rm ucx/bin/ucx_perftest
    cp ucx/lib/ucx/libuct_{cma,knem}.so.0
    for text in 'install: /lib/libucs.so.0.0.0' 'missing since the install: /bin/ucx_perftest' 'this UCX: /lib/ucx/libuct_knem.so.0'; do
        finds manifest "$text"
    done
}

@test "a check that cannot run is skipped, not passed" {
    rm -r ucx/include
    run "$audit" verify --json ucx
    same "$(jq -r '.checks[] | select(.name == "headers") | .status' <<<"$output")" skipped
}
