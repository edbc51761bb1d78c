#!/usr/bin/env bats
# ucx-audit on other people's builds, and on other architectures' loaders.
. "$BATS_TEST_DIRNAME/../lib/doctor.bash"
. "$BATS_TEST_DIRNAME/../lib/debian-root.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

errors_of() {
    { "$audit" verify --json "$@" || true; } | jq -r '[.findings[] | select(.severity == "error") | .message] | "errors: " + join("; ")'
}

@test "twelve builds of conda-forge, with their dependencies, have only true errors" {
    for version in 1.9.0 1.12.1 1.13.1 1.14.1 1.15.0 1.16.0 1.17.0 1.18.1 1.19.1 1.20.0 1.20.1 1.22.0; do
        conda_env "$version-whole" "ucx=$version"
        case $version in
        1.9.0)
            contains "$(ldd "$conda/lib/ucx/libuct_ib_cm.so.0")" 'libibcm.so.1 => not found'
            true_error='libuct_ib_cm.so.0 needs libibcm.so.1, which is not found'
            ;;
        1.20.*)
            prints_nothing find "$conda/include" -name gdaki.cuh
            true_error='uct/api/device/uct_device_impl.h includes uct/ib/mlx5/gdaki/gdaki.cuh, which is missing'
            ;;
        *) true_error= ;;
        esac
        same "$version $(errors_of "$conda")" "$version errors: $true_error"
        "$audit" which "$conda/bin/ucx_info" --expect "$conda"
    done
}

@test "Debian 13's packages have no error" {
    use_debian_root trixie
    mkdir -p "$scratch/debian-13-ucx"
    cd "$scratch/debian-13-ucx"
    in_root apt-get download libucx0 libucx-dev ucx-utils
    same "$(errors_of ./*.deb)" 'errors: '
}

@test "libraries that went through llvm-objcopy --strip-sections pass" {
    cp -a "$prefix" bare
    find bare/lib -name '*.so.0.0.0' -exec llvm-objcopy-19 --strip-sections {} ';'
    contains "$(readelf -S bare/lib/libucp.so.0)" 'no sections'
    "$audit" verify bare --profile release --modules cma,ib,rc
}

@test "which follows Open MPI 5 and UCC to what a rank maps" {
    require_namespaces
    conda_env open-mpi openmpi=5 ucc ucx=1.22.0
    cc "$cases/mpi_maps.c" -o rank -I"$conda/include" -L"$conda/lib" -lmpi -Wl,-rpath,"$conda/lib"
    maps=$(isolated timeout 120 "$conda/bin/mpirun" --allow-run-as-root -n 1 \
        --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any ./rank </dev/null)
    for program in rank "$conda/bin/mpirun"; do
        run -0 "$audit" which --json "$program" --expect "$conda"
        same "$(files_named_in "$output")" "$(ucx_files_in <<<"$maps")"
    done
}

@test "which takes the hardware subdirectories that the loaders of aarch64 and ppc64le take" {
    for machine in aarch64:aarch64:cortex-a53 powerpc64le:ppc64le:power8; do
        IFS=: read -r triplet emulator cpu <<<"$machine"
        rm -rf root
        mkdir -p root/{bin,opt}
        cp -a "/usr/$triplet-linux-gnu"/lib* root
        "$triplet-linux-gnu-gcc" -shared -x c /dev/null -o libucs.so.0 -Wl,-soname,libucs.so.0
        echo 'int main(void) { return 0; }' |
            "$triplet-linux-gnu-gcc" -x c - -x none -o root/bin/program -Wl,--no-as-needed,-rpath,"\$ORIGIN/../opt" libucs.so.0
        # qemu names no platform for POWER, so power8/ cannot be tried.
        for directory in '' {,tls/}{,aarch64/,x86_64/}{,atomics/,altivec/,dfp/,altivec/dfp/} glibc-hwcaps/power9/; do
            install -D libucs.so.0 "root/opt/${directory}libucs.so.0"
        done
        # Each file that the loader takes is then removed, down to the plain one.
        taken=
        until [[ $taken == /opt/libucs.so.0 ]]; do
            taken=$("qemu-$emulator" -cpu "$cpu" -L root -E LD_TRACE_LOADED_OBJECTS=1 root/bin/program | grep -o '/opt/[^ ]*')
            same "$("$audit" which --json /bin/program --root root | jq -r '.libraries[0].path')" "/bin/..$taken"
            rm "root$taken"
        done
    done
}

@test "doctor reads the variables, values and aliases of each of conda-forge's builds as that UCX does" {
    for version in 1.12.1 1.14.1 1.15.0 1.16.0 1.17.0 1.18.1 1.19.1 1.20.1 1.22.0; do
        conda_env "$version-whole" "ucx=$version"
        mapfile -t variables < <(variables_of "$conda")
        run env "${variables[@]}" "$audit" doctor "$conda"
        lacks "$output" 'does not know'
        UCX_TLS=mm examine "$conda"
        same "$version $(verdict_on posix) $(verdict_on cma | cut -d: -f1)" "$version usable selected"
        agrees_on_values "$conda"
    done
}

@test "the seeded tests hold for many more rounds" {
    UCXKIT_ROUNDS=60 bats "$kit"/test/audit/{damage,layouts,show}.bats "$kit/test/abi/edits.bats"
}

@test "nodes refuses an endless row of whole reports" {
    examine "$prefix"
    run -2 timeout 120 "$audit" nodes < <(yes "$output")
    contains "$output" 'than fit in 256 MiB'
}
