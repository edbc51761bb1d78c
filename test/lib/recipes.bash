# shellcheck shell=bash disable=SC2154 # bats' run sets $output.
# The option lines with which others build UCX, from configure to their packages.
# shellcheck source=test/lib/wheel.bash
. "${BASH_SOURCE[0]%/*}/wheel.bash"
# shellcheck source=test/lib/upgrade.bash
. "${BASH_SOURCE[0]%/*}/upgrade.bash"

# The first is what UCX 1.13 knows of NIXL's line.
old_nixl_line=(--enable-{shared,optimizations,cma,devel-headers,mt,experimental-api} --disable-{static,doxygen-doc} --with-{verbs,dm}
    --without-{gdrcopy,dc,rdmacm})
private_sonames=(--with-soname-suffix=nixl --enable-module-deepbind)
nixl_line=("${old_nixl_line[@]}" --with-efa --without-gga "${private_sonames[@]}")
rapids_line=(--enable-{mt,cma,numa} --with-{gnu-ld,sysroot} --without-{verbs,rdmacm})
fedora_line=(--disable-{optimizations,logging,debug,assertions,params-check} --enable-cma --with-{verbs,mlx5,rdmacm}
    --without-{java,cuda,gdrcopy,efa,knem,xpmem,fuse3,ugni,mad})

# stand_in_wheel NAME VERSION OPTION...: makes it with the mock toolkit, and installs it.
stand_in_wheel() {
    use_stand_in "$2"
    use_toolkit
    hastily_packaged "$1-$2" wheel --with-ucx-source="$stand_in" --with-cuda="$toolkit" "${@:3}"
    wheel=$(echo "$packages"/*.whl)
    install_wheel "$wheel"
    "$python" -c 'import libucx; libucx.load_library()'
}

# Prints the modules that the installed wheel's stand-in loads on a node that has only the GPU's driver.
loaded_with_driver() {
    mkdir driver
    cp "$toolkit"/lib/lib{cuda,nvidia-ml}.so driver
    LD_LIBRARY_PATH=$PWD/driver venv/bin/ucx_info -d | sort | xargs
}

# states_avx WHEEL: the level is in the metadata, the tag and the build record, and is true.
states_avx() {
    contains "$(bsdtar -xOf "$1" '*/METADATA')" 'It needs a CPU of the level x86-64-v3.'
    contains "$1" -linux_x86_64.whl
    same "$(bsdtar -xOf "$1" '*/build.json' | jq -r .cpu)" x86-64-v3
    contains "$(bsdtar -xOf "$1" '*/build.json')" --enable-optimizations
    "$audit" verify "$1" --cpu x86-64-v3 --threads multi
}

# nixl_line_works VERSION OPTION...
nixl_line_works() {
    stand_in_wheel nixl "$1" "${nixl_line[@]}" "${@:2}"
    states_avx "$wheel"
    ls "$site"/lib/{libucp-nixl.so.0,ucx/libuct_ib_efa-nixl.so.0}
    contains "$(loaded_with_driver)" uct_cuda uct_ib_efa uct_ib_mlx5
}

# rapids_line_works VERSION OPTION...
rapids_line_works() {
    stand_in_wheel rapids "$1" "${rapids_line[@]}" "${@:2}"
    contains "$wheel" -manylinux_
    run -0 loaded_with_driver
    contains "$output" uct_cma uct_cuda
    lacks "$output" uct_ib
}

# fedora_line_works NAME SOURCE PART...: dnf installs the RPMs over Fedora's 1.12, and then has those parts.
fedora_line_works() {
    hastily_packaged "fedora-$1" rpm --with-ucx-source="$2" "${fedora_line[@]}"
    install_old_rpms 1.12.0 3.fc37 cma ib rdmacm
    in_dnf_root upgrade --best
    same "$(installed_rpms | sed 's/=[^ ]*//g')" "base openmpi ${*:3} ucx"
    "$audit" verify root --profile release --modules cma,ib,mlx5,rdmacm
}
