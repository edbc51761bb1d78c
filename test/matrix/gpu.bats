#!/usr/bin/env bats
# Real UCX's GPU modules, and the others that need more than a plain machine has.
. "$BATS_TEST_DIRNAME/../lib/gpu-packages.bash"
. "$BATS_TEST_DIRNAME/../lib/debian-root.bash"

@test "CUDA, and ROCm, fuse and bfd by the summary's own advice, are built and packaged" {
    use_release
    use_debian_root bookworm
    conda_cuda
    mkdir -p "$scratch/advice"
    cd "$scratch/advice"
    once advice/before in_root "$kit/configure" --with-ucx-source="$source" --disable-audit
    mapfile -t advised < <(sed -nE 's/^.{15}(rocm|fuse|bfd) .*\(apt: ([^,]*),.*/\2/p' before.log | xargs -n1)
    contains "${advised[*]}" libhsa-runtime-dev libfuse3-dev binutils-dev libiberty-dev
    apt_in_root install "${advised[@]}"

    options=(--with-ucx-source="$source" --with-cuda="$conda" --with-bfd "$hasty")
    for format in rpm deb; do
        packaged_in_root "advised-$format" "$format" "${options[@]}"
        contains "$(<"$build.log")" $'cuda rocm fuse bfd\n' 'WARNING      bfd ties libucs'
        rm -rf root
        unpack_packages
        "$audit" verify root --packaged --modules cuda,ucm-cuda,perftest-cuda,rocm,ucm-rocm,fuse,bfd
        RPM_BUILD_ROOT=$PWD/root /usr/lib/rpm/check-rpaths
        same "$(readelf -d "$libdir"/ucx/*.so.0 | grep -o 'r[a-z]*path: .*' | sort -u)" "runpath: [\$ORIGIN]"
        run -1 grep -rlF "$conda" root
    done

    # shellcheck disable=SC2016
    once builds/advised in_root sh -c '"$@" --prefix="$PWD/prefix" && make install' sh "$kit/configure" "${options[@]}"
    apt_in_root install cmake
    contains "$(in_root "$kit/test/link-each-target" "$scratch/builds/advised/prefix")" ucx-fuse.pc ucx::fuse_static
}

@test "each package that the summary may advise exists in Debian 12 and 13" {
    mapfile -t advised < <(sed -n 's/^apt *= *//p' "$kit"/config/modules/*.conf | xargs -n1 | sort -u)
    contains "${advised[*]}" libze-dev
    cd "$scratch"
    for suite in bookworm trixie; do
        use_debian_root "$suite"
        apt_in_root --simulate install "${advised[@]}" valgrind
    done
}

@test "from the debs of conda-forge's 1.22.0, gda loads in both orders" {
    require_namespaces
    conda_packages_load_gda deb
}

@test "conda-forge's nvcc is found in its layout, and builds the kernels" {
    conda_env nvcc-12 cuda-version=12.9 cuda-cudart-dev cuda-driver-dev cuda-nvml-dev cuda-nvcc cuda-cccl
    use_stand_in
    CUDA_HOME=$conda run -0 install_stand_in --disable-audit --with-cuda --enable-gpu-kernels
    contains "$output" "with $conda/bin/nvcc"
    has_kernels prefix/lib/ucx
}

@test "the stand-in's debs hold all that was configured and no directory of this machine, and gda loads in both orders" {
    require_namespaces
    # No Debian package holds the mock of libfuse3, so the audit would refuse a deb that links it.
    stand_in_packaged deb --without-fuse
    contains "$(dpkg-deb -c "$packages"/ucx-novel_*)" libuct_novel.so.0
    lacks "$(dpkg-deb -c "$packages"/libucx0_*)" /etc/
    holds_everything
}
