#!/usr/bin/env bats
# The manual's examples for which real UCX would add only time, each in a fresh clone.
. "$BATS_TEST_DIRNAME/../lib/manual.bash"

setup() {
    enter_site
    distribute_stand_in
    enter_clone
}

@test "the README's day to day" {
    conda_ucx 1.20.1
    cp -a "$conda" ../env
    export CONDA_PREFIX=$BATS_TEST_TMPDIR/env
    PKG_CONFIG_PATH=$CONDA_PREFIX/lib/pkgconfig run -0 hastily "$site/home" example README.md#ucxkit/2
    contains "${lines[-1]}" "$CONDA_PREFIX" include/stubs
    same "$(fact "$site/opt/ucx" .version)" 1.22.0
    compgen -G 'packages/ucx-devel-1.20.1-*.rpm'
}

@test "an overlay for the UCX in /opt/ucx" {
    conda_ucx 1.20.1
    cp -a "$conda" "$site/opt/ucx"
    example docs/downstream.md#mending-an-installed-ucx
    contains "$(pkg "$site/home/ucx-extras" --cflags ucx)" include/stubs -I/opt/ucx/include
}

@test "GPUs" {
    require nvcc
    unset NVCC
    use_everything
    cp -a "$stand_in" ucx
    cp -a "$gpunetio" gpunetio
    CUDA_HOME=$toolkit run -0 example docs/gpus.md#gpus
    contains "$output" ' cuda gda' 'GPU kernels  for '
}

@test "BinaryBuilder's recipe" {
    mkdir ../srcdir
    cp -a "$stand_in" ../srcdir/ucx
    first="prefix=/opt/ucx target=powerpc64le-linux-gnu WORKSPACE=$BATS_TEST_TMPDIR HOSTCC=gcc HOSTCXX=g++ nproc=2" \
        example docs/cross-and-static.md#cross-builds/2
    same "$(fact "$site/opt/ucx" '[.arch, .switches.multi_thread]')" '["ppc64le",true]'
}

@test "builds side by side, a default, and a program that is switched and pinned" {
    example docs/modulefiles.md#builds-side-by-side docs/modulefiles.md#builds-side-by-side/2
    printf '%s\n' 'void uct_init(void);' 'int main(void) { uct_init(); return 0; }' >solver.c
    cc solver.c -o solver -L"$site/opt/ucx/release/lib" -Wl,--no-as-needed -luc{p,t,s,m}
    # The stand-in cannot serve a real MPI.
    supply_program mpirun 'exec "$@"'
    conda_env environment-modules environment-modules
    first=". $(find "$conda" -path '*/init/bash' | head -n 1); module use /opt/modulefiles" \
        example docs/modulefiles.md#switching-a-program docs/modulefiles.md#pinning-a-program
    on_site env LD_LIBRARY_PATH=/opt/ucx/release/lib "$audit" which --expect /opt/ucx/debug ./a.out
}
