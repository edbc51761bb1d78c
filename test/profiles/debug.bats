#!/usr/bin/env bats
# debug, on real UCX. The debs in test/packages are release-mt, and test/matrix/profiles.bats has the other profiles.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
    built debug debug --with-ucx-source="$source" --disable-audit --without-verbs
}

@test "debug is unoptimised, has every check, and runs" {
    same "$("$prefix/bin/ucx_info" -b | switches_in)" '[true,true,false,false,false,false,"trace_poll"]'
    contains "$(grep -m1 ucp_ep.c "$build/_ucx/build.log")" ' -O0 ' ' -D_DEBUG '
    same "$(switches_of "$prefix")" "$("$prefix/bin/ucx_info" -b | switches_in)"
    same "$(fact "$prefix" .profile)" debug
}

@test "module swap moves one built MPI program between release and debug" {
    require_namespaces
    mpicc.openmpi "$cases/mpi_maps.c" -o rank
    start_modules environment-modules
    module use "$scratch"/builds/{release,debug}/prefix/share/modulefiles
    module load ucx/1.13.1
    for pair in debug:1.13.1-debug release:1.13.1; do
        module swap ucx "ucx/${pair#*:}"
        prefix=$scratch/builds/${pair%:*}/prefix
        "$audit" which --expect "$prefix" ./rank
        run -0 isolated timeout 120 mpirun.openmpi --allow-run-as-root -n 1 \
            --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any ./rank </dev/null
        same "$(grep -o '/.*/libuc[mspt]\.so' <<<"$output" | xargs dirname | sort -u)" "$prefix/lib"
    done
}
