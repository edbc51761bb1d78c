#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

# install_in FOLDER: tiny libraries with UCX's names, where libucp needs libuct, which needs libucs.
install_in() {
    mkdir "$1"
    cc -shared -x c /dev/null -o "$1/libucs.so.0" -Wl,-soname,libucs.so.0
    cc -shared -o "$1/libuct.so.0" -Wl,-soname,libuct.so.0,--no-as-needed "$1/libucs.so.0"
    cc -shared -o "$1/libucp.so.0" -Wl,-soname,libucp.so.0,--no-as-needed "$1/libuct.so.0"
}

@test "which agrees with the real loader on seeded layouts" {
    install_in clean
    echo 'int main(void) { return 0; }' | cc -x c - -x none -o clean/program -Wl,--no-as-needed,-rpath-link,clean clean/libucp.so.0
    RANDOM=3
    for ((round = 0; round < 50; round++)); do
        rm -rf a b c
        for folder in a b c; do
            cp -R clean "$folder"
            ((RANDOM % 2)) || rm "$folder/libuc$(cut -c$((RANDOM % 3 + 1)) <<<pts).so.0"
        done
        paths=("$PWD/a" "$PWD/b:$PWD/c" "\$ORIGIN/../c" "\${ORIGIN}" "$PWD/none:$PWD/b")
        for file in {a,b,c}/libuc[pt].so.0 a/program; do
            case $((RANDOM % 3)) in
            0) patchelf --set-rpath "${paths[RANDOM % 5]}" "$file" ;;
            1) patchelf --force-rpath --set-rpath "${paths[RANDOM % 5]}" "$file" ;;
            esac
        done
        # The variables also reach ucx-audit itself, so the preloaded library must load.
        search=("" "$PWD/b" "$PWD/c:$PWD/a") preload=("" "" "$PWD/clean/libucs.so.0")
        settings=("LD_LIBRARY_PATH=${search[RANDOM % 3]}" "LD_PRELOAD=${preload[RANDOM % 3]}")
        truth=$(env "${settings[@]}" LD_TRACE_LOADED_OBJECTS=1 a/program | grep -o '/[^ ]*libuc[a-z]*\.so\.0' | xargs -r realpath | sort)
        run env "${settings[@]}" "$audit" which --json a/program
        same "$(jq -r '.libraries[] | select(.path and (.reason | startswith("module") | not)) | .path' <<<"$output" | xargs -r realpath | sort)" "$truth"
    done
}

@test "which names the reason, and the modules" {
    run -0 "$audit" which "$prefix/bin/ucx_info"
    contains "$output" 'RUNPATH of ucx_info' libuct_cma.so.0
    cp -a "$prefix/lib" other
    LD_LIBRARY_PATH=$PWD/other run -0 "$audit" which "$prefix/bin/ucx_info"
    contains "$output" "$PWD/other/ucx/libuct_cma.so.0" LD_LIBRARY_PATH
}

@test "two installs in one process are a finding, before it starts and while it runs" {
    mkdir stray
    cp "$prefix/lib/libucs.so.0" stray
    LD_LIBRARY_PATH=$PWD/stray run -1 "$audit" which "$prefix/bin/ucx_info"
    contains "$output" 'more than one install'

    echo '#include <stdio.h>
        int main(void) { puts("ready"); fflush(stdout); return getchar() < -1; }' |
        cc -x c - -o waiter -Wl,--no-as-needed -L"$prefix/lib" -lucp
    coproc WAITER { LD_LIBRARY_PATH=$PWD/stray:$prefix/lib exec ./waiter 3>&-; }
    read -r <&"${WAITER[0]}"
    run "$audit" which --pid "$WAITER_PID"
    kill "$WAITER_PID"
    same "$status" 1
    contains "$output" "$prefix/lib/libucp" "$PWD/stray/libucs"
}
