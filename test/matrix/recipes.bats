#!/usr/bin/env bats
# Command lines that people have, on real UCX.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

# configure PROFILE OPTION...
configure() {
    "$kit/contrib/configure-$1" --with-ucx-source="$source" --disable-audit "${@:2}"
}

@test "Spack's line is taken, and is a release build for AVX" {
    run -0 configure release --without-{go,java,cuda,dc,dm,gdrcopy,ib-hw-tm,knem,rc,ud,xpmem,mlx5-dv,fuse3,bfd,rdmacm,verbs,rocm} \
        --disable-{doxygen-doc,assertions,logging,stats,mt,params-check,gtest,cma} \
        --enable-{shared,static,optimizations} --enable-compiler-opt=3 --with-{openmp,pic,avx}
    contains "$output" $'profile      release\n' $'cpu          x86-64-v3\n' $'modules in   numa\n'
}

@test "NIXL's --enable-optimizations --without-avx is x86-64-v2" {
    run -0 configure release-mt --enable-optimizations --without-avx
    contains "$output" $'cpu          x86-64-v2\n' -msse4.2 'transports   ib: rc ud dc'
    lacks "$output" -mavx
    lacks "$output" 'may not run elsewhere'
}

@test "Spack's +verbs, which turns off every transport of it, is refused" {
    run -1 configure release --with-verbs --without-{rc,ud,dc,dm,ib-hw-tm,mlx5,rdmacm}
    contains "$output" 'verbs would carry nothing' --with-rc
}

@test "the devel profile needs no valgrind" {
    install -D <(echo '#error not installed') hidden/valgrind/memcheck.h
    run -0 configure devel CPPFLAGS="-I$PWD/hidden" --without-verbs
    contains "$output" "left out valgrind's annotations" $'modules in   cma numa\n' 'rdmacm   needs verbs'
    contains "$(<ucx.pc)" $'modules=cma\n'
}
