# shellcheck shell=bash disable=SC2154 # bats' run sets $output.
# What the tests of packages with GPU modules share.
# shellcheck source=test/lib/packages.bash
. "${BASH_SOURCE[0]%/*}/packages.bash"
# shellcheck source=test/lib/stand-in.bash
. "${BASH_SOURCE[0]%/*}/stand-in.bash"

# in_directory_order DIRECTORY FIRST LAST COMMAND...: runs it while DIRECTORY lists the module FIRST before LAST, which is
# the order in which UCX 1.22 loads them. A tmpfs lists by age, though kernels differ in which end comes first.
in_directory_order() {
    # shellcheck disable=SC2016
    unshare --map-root-user --mount bash -ec '
        directory=$1 first=$2 last=$3
        cp -a "$directory" "$directory.$$"
        mount -t tmpfs none "$directory"
        for oldest in "$first" "$last"; do
            rm -f "$directory"/*
            cp -a "$directory.$$/lib$oldest".so* "$directory"
            cp -an "$directory.$$"/* "$directory"
            if [[ $(ls -U "$directory") == *"lib$first.so"*"lib$last.so"* ]]; then exec "${@:4}"; fi
        done
        echo "cannot list $first before $last" >&2
        exit 1' bash "$@"
}

# unpack_packages: puts the files of all $packages in ./root, and sets $libdir.
unpack_packages() {
    local file
    mkdir root
    for file in "$packages"/*; do
        case $file in
        *.src.rpm) ;;
        *.rpm) bsdtar -C root -xf "$file" ;;
        *.deb) dpkg-deb -x "$file" root ;;
        esac
    done
    libdir=$(find "$PWD/root" -name libucp.so.0 -printf %h)
}

# loads_gda_in_both_orders DRIVER-DIRECTORY: for what unpack_packages left. The loader tells what stayed loaded.
loads_gda_in_both_orders() {
    local order
    cc "$cases/loaded_files.c" -o loaded_files
    for order in uct_ib:uct_cuda uct_cuda:uct_ib; do
        LD_LIBRARY_PATH=$libdir:$1 run -0 in_directory_order "$libdir/ucx" "${order%:*}" "${order#*:}" "$kit/test/isolated" ./loaded_files
        contains "$output" "$libdir/ucx/libuct_ib_mlx5_gda.so"
    done
}

# stand_in_packaged FORMAT OPTION...: the stand-in as 1.23, with all that it can build.
stand_in_packaged() {
    require nvcc
    use_stand_in 1.23
    use_everything
    hastily_packaged "stand-in-$1" "$1" --with-ucx-source="$stand_in" "${everything[@]}" --with-novel --with-java --with-go \
        --with-profile=prof --with-nvcc-gencode=-gencode=arch=compute_90,code=sm_90 "${@:2}"
}

# holds_everything: checks what stand_in_packaged made.
holds_everything() {
    unpack_packages
    ls "$libdir"/{ucx/libuct_{novel,gaudi,rocm,ze}.so.0,libjucx.so,jucx-*.jar} root/usr/bin/{goperftest,ucs_stats_parser}
    ls root/usr/include/uct/ib/mlx5/gdaki/gpunetio/device/doca_gpunetio_dev_verbs_qp.cuh
    has_kernels "$libdir/ucx"
    same "$(jq -c .gpu_kernels.gpus "$libdir/ucx/build.json")" '["sm_90"]'
    same "$(readelf -d "$libdir"/ucx/*.so.0 | grep -o 'r[a-z]*path: .*' | sort -u)" "runpath: [\$ORIGIN]"
    run -1 grep -rlF -e "$toolkit" -e "$others" -e "$gpunetio" -e "$build" root
    loads_gda_in_both_orders "$toolkit/lib:$others/lib"
}

# mock_drivers LIBDIR: writes to ./drivers the libraries that its CUDA modules need, with every function that they call.
mock_drivers() {
    local library symbols
    mkdir drivers
    symbols=$(nm -Du --just-symbols "$1"/ucx/*.so.0 | grep -E '^(__)?(cu|nvml)' | sort -u)
    for library in $(readelf -d "$1"/ucx/*.so.0 | grep -oE 'lib(cuda|cudart|nvidia-ml)\.so[.0-9]*' | sort -u); do
        # 100 is CUDA's "no device".
        sed 's/@.*//; s/.*/int &(void) { return 100; }/' <<<"$symbols" |
            cc -shared -fPIC -x c - -Wl,--default-symver -Wl,-soname,"$library" -o "drivers/$library"
    done
}

# conda_packaged FORMAT: conda-forge's 1.22.0.
conda_packaged() {
    conda_ucx 1.22.0
    hastily_packaged "$1-1.22.0" "$1" --with-ucx="$conda"
}

# conda_packages_load_gda FORMAT. That UCX needs a newer libibverbs than Debian 12 has.
conda_packages_load_gda() {
    conda_packaged "$1"
    unpack_packages
    mock_drivers "$libdir"
    conda_env rdma-core rdma-core
    loads_gda_in_both_orders "$PWD/drivers:$conda/lib"
}
