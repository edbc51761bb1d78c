#!/usr/bin/env bats
# 'verify' against real use: whatever fails to compile, link, load or send, it must refuse.
. "$BATS_TEST_DIRNAME/../lib/seeded.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require_namespaces
    use_release
    conda_ucx 1.18.1
    other=$conda
}

# use_tree: builds programs against ./ucx and runs them. It prints the transports, and the files that were loaded.
use_tree() {
    local flags
    flags=$(PKG_CONFIG_LIBDIR=$PWD/ucx/lib/pkgconfig pkg-config --cflags --libs ucx) || return
    read -ra flags <<<"$flags"
    cc -Werror=implicit -DMAX_SECONDS=20 -include uct/api/uct.h -include ucm/api/ucm.h "$kit/examples/ping.c" -o ping \
        "${flags[@]}" -Wl,-rpath,"$PWD/ucx/lib" || return
    # The programs are optional: distributions package them apart.
    if [[ -e ucx/bin/ucx_info ]]; then [[ $(ucx/bin/ucx_info -v) == *ersion* ]] || return; fi
    rm -f loaded.*
    isolated env UCX_HANDLE_ERRORS=none LD_DEBUG=files LD_DEBUG_OUTPUT=loaded ./ping --list || return
    sed -n 's/.*calling init: //p' loaded.* | ucx_files_in
}

# use_archives FILE: only a damaged archive can spoil this, and it takes long.
use_archives() {
    if [[ $1 == *.a ]]; then ping_statically ucx bfd; fi
}

# draw_damage DAMAGE...: sets $file and $damage. Those given are for binaries.
draw_damage() {
    file='' damage=''
    local kind headers archives any=(removed emptied cut swapped)
    draw kind library library module module link header pc other
    case $kind in
    library) draw file lib/libuc{p,t,s,m}.so.0.0.0 ;;
    module) draw file lib/ucx/libuct_{cma,ib,rdmacm}.so.0.0.0 ;;
    link) draw file lib/libuc{p,t,s,m}.so{,.0} lib/ucx/libuct_cma.so.0 ;;
    pc) draw file lib/pkgconfig/ucx{,-uct,-ucs}.pc ;;
    header)
        mapfile -t headers < <(cd ucx && cc -MM -Iinclude include/uc{p/api/ucp,t/api/uct,m/api/ucm}.h | grep -oE 'include/[^ ]*' | sort -u)
        draw file "${headers[@]}"
        ;;
    other)
        mapfile -t archives < <(cd ucx && find lib -name 'libuc?.a' -o -name libuct_cma.a | sort)
        draw file bin/ucx_info "${archives[@]}"
        ;;
    esac
    case $kind in
    library | module) draw damage "${any[@]}" debug-only no-run-path other-run-path other-need other-soname "$@" ;;
    link) draw damage removed emptied link:{libucm.so.0,gone,"$other/$file"} ;;
    pc) draw damage "${any[@]}" line-lost line-lost ;;
    header)
        # Only a manifest tells a header that states no version from another UCX's.
        if [[ $file != *version.h && ! -e ucx/lib/ucx/manifest ]]; then any=(removed emptied cut); fi
        draw damage "${any[@]}"
        ;;
    *) draw damage "${any[@]}" ;;
    esac
}

# spoil FILE DAMAGE
spoil() {
    local path=ucx/$1 place needed
    place=$(((RANDOM << 15 | RANDOM) % $(stat -c %s "$path")))
    needed=$(patchelf --print-needed "$path" 2>/dev/null | head -n 1) || true
    case $2 in
    removed) rm "$path" ;;
    emptied) cp --remove-destination /dev/null "$path" ;;
    link:*) ln -sf "${2#link:}" "$path" ;;
    cut) truncate -s "$place" "$path" ;;
    swapped) if [[ -e $other/$1 ]]; then cp "$other/$1" "$path"; fi ;;
    overwritten) head -c 4096 /dev/zero | dd of="$path" bs=1 seek="$place" conv=notrunc status=none ;;
    debug-only) objcopy --only-keep-debug "$path" ;;
    no-run-path) patchelf --remove-rpath "$path" ;;
    other-run-path) patchelf --set-rpath "$other/lib" "$path" ;;
    other-need) patchelf --replace-needed "$needed" "${needed%.*}.9" "$path" ;;
    other-soname) patchelf --set-soname libother.so.0 "$path" ;;
    line-lost) sed -i "$((place % $(wc -l <"$path") + 1))d" "$path" ;;
    esac
}

# refuses_what_fails ROUNDS DAMAGE...: for the sound tree in ./ucx.
refuses_what_fails() {
    local sound failed=0 round
    "$audit" verify ucx
    sound=$(use_tree)
    contains "$sound" 'all intact' "$PWD/ucx/lib/ucx/libuct_cma.so"
    cp -a ucx sound
    start_drawing "$1"
    for ((round = 0; round < rounds; round++)); do
        draw_damage "${@:2}"
        spoil "$file" "$damage"
        if [[ $(use_tree 2>errors && use_archives "$file" >/dev/null 2>errors || echo failed) != "$sound" ]]; then
            failed=$((failed + 1))
            run timeout 60 "$audit" verify ucx
            ((status == 1 || status == 2)) || fail "round $round: $file, $damage, gives status $status: $(head -c 600 errors)"
        fi
        cp -a --remove-destination "sound/$file" "ucx/$file"
    done
    report "$failed of $rounds damaged trees failed in use, and verify refused each"
    ((failed > rounds / 4))
}

@test "an install with its manifest" {
    cp -a "$prefix" ucx
    refuses_what_fails 6 overwritten overwritten overwritten
}

@test "an install with no manifest" {
    cp -a "$prefix" ucx
    rm ucx/lib/ucx/manifest
    refuses_what_fails 12
}

@test "conda-forge's 1.22.0 with its dependencies" {
    conda_env 1.22.0-whole ucx=1.22.0
    cp -a "$conda" ucx
    sed -i "s,$conda,$PWD/ucx,g" ucx/lib/pkgconfig/ucx*.pc
    refuses_what_fails 8
}

@test "a link into another install fails though every symbol resolves, and a prefix made only of links passes" {
    cp -a "$prefix" ucx
    rm ucx/lib/ucx/manifest
    cp -as "$PWD/ucx" view
    "$audit" verify view
    for file in lib/libuc{p,t,s,m}.so.0 lib/ucx/libuct_cma.so.0; do
        ln -sf "$prefix/$file" "ucx/$file"
        run -1 "$audit" verify ucx
        contains "$output" 'links lead into more than one install' "$prefix/lib" "$PWD/ucx/lib"
        cp -a --remove-destination "$prefix/$file" "ucx/$file"
    done
}
