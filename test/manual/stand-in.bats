#!/usr/bin/env bats
# The manual's examples for which real UCX would add only time, each in a fresh clone.
. "$BATS_TEST_DIRNAME/../lib/manual.bash"

setup() {
    enter_site
    distribute_stand_in
    enter_clone
}

@test "the README's three uses" {
    run -0 hastily "$site/home" example README.md#ucxkit/2 README.md#ucxkit/3 README.md#ucxkit/4
    contains "${lines[-1]}" /opt/ucx/
    same "$(fact "$site/opt/ucx" .version)" 1.22.0
    compgen -G "$site/home/rpmbuild/RPMS/*/ucx-devel-1.22.0-*.rpm"
}

@test "a recipe that called UCX's own configure-release" {
    cd ..
    mv clone ucxkit
    pack_stand_in
    example docs/building.md#replacing-ucxs-configure-release-in-a-recipe
    same "$(fact "$site/opt/ucx" '[.version, .switches.multi_thread]')" '["1.22.0",true]'
}

@test "an overlay on the UCX in /opt/ucx, and its removal" {
    conda_ucx 1.20.1
    cp -a "$conda" "$site/opt/ucx"
    run -0 example docs/installing.md#adding-the-stubs-to-an-installed-ucx
    contains "$output" "$(grep -e '^-I/opt/ucx' docs/installing.md)" 'put back 11 originals'
    diff -r --no-dereference "$conda" "$site/opt/ucx"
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
    pack_stand_in
    example docs/modulefiles.md#builds-side-by-side docs/modulefiles.md#builds-side-by-side/2
    printf '%s\n' 'void uct_init(void);' 'int main(void) { uct_init(); return 0; }' >solver.c
    cc solver.c -o solver -L"$site/opt/ucx-release/lib" -Wl,--no-as-needed -luc{p,t,s,m}
    # The stand-in cannot serve a real MPI.
    supply_program mpirun 'exec "$@"'
    conda_env environment-modules environment-modules
    first=". $(find "$conda" -path '*/init/bash' | head -n 1); module use /opt/modulefiles" \
        example docs/modulefiles.md#switching-a-program docs/modulefiles.md#pinning-a-program
    on_site env LD_LIBRARY_PATH=/opt/ucx-release/lib "$audit" which --expect /opt/ucx-debug ./a.out
}
