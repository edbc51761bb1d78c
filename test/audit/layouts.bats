#!/usr/bin/env bats
# 'which' against the real loader and real UCX, on both sides of 1.22.
. "$BATS_TEST_DIRNAME/../lib/seeded.bash"
. "$BATS_TEST_DIRNAME/../lib/gpu-packages.bash"

# take_libraries VERSION: stripped, since each round copies them.
take_libraries() {
    conda_ucx "$1"
    mkdir -p "$1/lib"
    cp -a "$conda"/lib/{libuc?.so.0*,ucx} "$1/lib"
    find "$1" -name '*.a' -delete
    find "$1" -name '*.so.*' -type f -exec strip {} +
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require_namespaces
    use_release
    conda_env rdma-core rdma-core
    new_verbs=$conda/lib
    take_libraries 1.22.0
    take_libraries 1.18.1
    cc "$cases/maps_after_init.c" -o linked -I"$conda/include" -L"$conda/lib" -lucp -Wl,-rpath-link,"$conda/lib"
    cc -shared -x c /dev/null -o plain.so
    mock_drivers 1.22.0/lib
}

# set_search_path FILE
set_search_path() {
    local path kind
    # shellcheck disable=SC2016
    draw path "$PWD/a/lib" "$PWD/b/lib" "$PWD/extra:$PWD/a/lib" '$ORIGIN/../../b/lib:$ORIGIN' '${ORIGIN}/../lib' '$ORIGIN/..'
    draw kind runpath runpath rpath rpath none
    patchelf --remove-rpath "$1"
    case $kind in
    runpath) patchelf --set-rpath "$path" "$1" ;;
    rpath) patchelf --force-rpath --set-rpath "$path" "$1" ;;
    esac
}

change_layout() {
    local lib library module file subdirectory setting place
    draw lib a/lib a/lib b/lib
    draw library "$lib"/libuc?.so.0
    draw module "$lib"/ucx/libuct_{cma,ib,ib_mlx5,rdmacm,cuda}.so.0
    draw file "$library" "$module"
    if [[ ! -s $library || ! -s $module ]]; then return; fi
    case $((RANDOM % 12)) in
    0) rm "$file" ;;
    1) rm -r "$lib/ucx" ;;
    2 | 3) set_search_path "$(realpath "$file")" ;;
    4) patchelf --no-default-lib "$(realpath "$file")" ;;
    5)
        draw subdirectory x86_64 tls tls/x86_64 haswell glibc-hwcaps/x86-64-v2 glibc-hwcaps/x86-64-v4 unknown
        install -D "$library" "$lib/$subdirectory/${library##*/}"
        ;;
    6) cp plain.so "$lib/ucx/libuct_knem.so.0" ;;
    7) : >"extra/${file##*/}" ;;
    8 | 9) cp "$file" extra ;;
    10)
        # Its header then says RISC-V.
        cp "$file" extra
        printf '\xf3\x00' | dd of="extra/${file##*/}" bs=1 seek=18 conv=notrunc status=none
        ;;
    11)
        draw setting UCX_MODULES=^cma "UCX_MODULE_DIR=$PWD/extra" "UCX_PLUGIN_PATH=$PWD/extra"
        draw place . extra "$lib/../etc/ucx" "$lib/../etc"
        install -D <(echo "$setting") "$place/ucx.conf"
        ;;
    esac
}

# Makes the prefixes a and b, the directory extra and a/bin/program, and sets $settings.
draw_layout() {
    local first second changes search verbs drivers setting
    rm -rf a b extra ucx.conf
    draw first 1.18.1 1.22.0
    draw second "$first" "$first" 1.18.1 1.22.0
    cp -a "$first" a
    cp -a "$second" b
    mkdir extra a/bin
    cp linked a/bin/program
    set_search_path a/bin/program
    for ((changes = RANDOM % 5; changes > 0; changes--)); do change_layout; done
    draw search "$PWD/none" "$PWD/a/lib" "$PWD/b/lib" "$PWD/extra:$PWD/b/lib" "$PWD/extra;$PWD/a/lib"
    draw verbs '' ":$new_verbs"
    draw drivers '' ":$PWD/drivers"
    settings=("LD_LIBRARY_PATH=$search$verbs$drivers")
    for _ in 1 2; do
        draw setting UCX_UNUSED_{1,2}=1 "UCX_MODULE_DIR=$PWD/"{extra,b/lib/ucx} "UCX_PLUGIN_PATH=$PWD/"{extra,b/lib/ucx} \
            UCX_MODULES={^ib,'ib,cma',all} "UCX_CONFIG_DIR=$PWD/extra" LD_BIND_NOW=1 "LD_PRELOAD=$PWD/$first/lib/libucs.so.0"
        settings+=("$setting")
    done
}

@test "on seeded layouts, which names the files that the process maps, and refuses what does not run" {
    start_drawing 25
    compared=0
    for ((round = 0; round < rounds; round++)); do
        draw_layout
        echo "round $round: ${settings[*]}"
        run --separate-stderr env "${settings[@]}" "$audit" which --json a/bin/program
        if maps=$(isolated timeout 60 env UCX_HANDLE_ERRORS=none "${settings[@]}" a/bin/program 2>&1); then
            same "$(files_named_in "$output")" "$(ucx_files_in <<<"$maps")"
            compared=$((compared + 1))
        else
            same "$status after ${maps:0:500}" "1 after ${maps:0:500}"
        fi
    done
    report "$compared of $rounds layouts ran and were compared; which refused the rest"
    ((compared > rounds / 2))
}
