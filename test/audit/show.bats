#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/seeded.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

# agrees PREFIX LIBDIR: with its own ucx_info -b, as it is and as a bare, stripped copy.
agrees() {
    local truth modules
    truth=$(LD_LIBRARY_PATH=$2 "$1/bin/ucx_info" -b)
    modules=$("$kit/scripts/configure/list-modules" <<<"$truth")
    rm -rf bare
    mkdir bare
    cp -a "$2" bare/lib
    find bare -name '*.so.*' -type f -exec strip --strip-all -R .comment {} +
    contains "$modules" ib
    for target in "$1" bare; do
        same "$(switches_of "$target")" "$(switches_in <<<"$truth")"
        "$audit" show --json "$target" >shown
        same "$(jq -r '.modules | join(" ")' shown)" "$modules"
        contains "$(LD_LIBRARY_PATH=$2 "$1/bin/ucx_info" -v)" "$(jq -r .version shown)"
        same "$(jq -c .findings shown)" '[]'
        same "$(jq -r '[.ib_transports[][:2] | select(IN("dc", "rc", "ud"))] | unique | join(" ")' shown)" \
            "$(sed -nE 's/^#define HAVE_TL_(DC|RC|UD) +1/\L\1/p' <<<"$truth" | sort | xargs)"
    done
}

@test "show agrees with ucx_info on our build and Debian's, also stripped and without bin" {
    agrees "$prefix" "$prefix/lib"
    use_debian
    agrees "$debian/usr" "$debian"/usr/lib/*-linux-gnu
    contains "$("$audit" show "$debian")" 'mixed (assertions, params_check)'
}

@test "show agrees with ucx_info on conda-forge's 1.9.0, 1.13.1, 1.14.1 and 1.22.0" {
    for version in 1.9.0 1.13.1 1.14.1 1.22.0; do
        conda_ucx "$version"
        agrees "$conda" "$conda/lib"
    done
}

@test "show reads .deb, .conda, a tarball, and one library" {
    use_debian
    conda_ucx 1.22.0
    same "$(fact "$debs"/libucx0_*.deb .profile)" mixed
    same "$(fact "$(find "$MAMBA_ROOT_PREFIX" -name 'ucx-1.22.0*.conda' | head -n 1)" '[.version, .device_api]')" '["1.22.0","real"]'
    tar -C "$prefix" -caf ucx.tar.zst lib
    same "$(fact ucx.tar.zst .profile)" release
    cp "$prefix/lib/libuct.so.0" .
    same "$(fact libuct.so.0 '[.version, .profile, .switches.params_check]')" '[null,null,false]'
}

@test "a wheel with renamed libraries and no transports is read, and flagged" {
    mkdir -p app.libs
    for name in ucm ucs uct ucp; do
        cp "$prefix/lib/lib$name.so.0" "app.libs/lib$name-2be8eb38.so.0.0.0"
        patchelf --set-soname "lib$name-2be8eb38.so.0.0.0" "app.libs/lib$name-2be8eb38.so.0.0.0"
    done
    bsdtar --format zip -cf app.whl app.libs
    same "$(fact app.whl '[.profile, .modules]')" '["release",[]]'
    run -1 "$audit" verify app.whl
    contains "$output" 'lists the module cma, which is not shipped'
}

@test "the device API is broken in 1.20.0 as shipped, and a stub with the overlay" {
    conda_ucx 1.20.0
    same "$(fact "$conda" .device_api)" broken
    use_overlay 1.20.0
    same "$(fact "$build/_ucx/stage" .device_api)" stub
}

@test "constant data is found under the name that BOLT gives it" {
    mkdir lib
    for name in ucm ucs uct ucp; do
        objcopy --rename-section .rodata=.bolt.org.rodata "$prefix/lib/lib$name.so.0" "lib/lib$name.so.0"
    done
    same "$(switches_of lib)" "$(switches_of "$prefix")"
}

@test "show tells the oldest glibc that loads the build" {
    same "$(fact "$prefix" .glibc)" \
        "$(objdump -p "$prefix"/{bin/{ucx_,io_}*,lib/{,ucx/}*.so} | sed -n 's/.* GLIBC_\(2[.0-9]*\)$/\1/p' | sort -V | tail -n 1)"
}

@test "the compiler is UCX's own, whatever was linked in before or after" {
    for version in 1.13.1 1.22.0; do
        conda_ucx "$version"
        cp "$conda/lib/libucs.so.0" .
        contains "$(fact libucs.so.0 .compiler)" conda-forge
    done
}

@test "--explain shows the evidence" {
    contains "$("$audit" show --explain "$prefix")" 'libucp holds "without multi-thread support"'
}

@test "every command's JSON fits the published schema" {
    "$audit" show --json "$prefix" >show.json
    "$audit" verify --json "$prefix" >verify.json
    "$audit" abi --json "$prefix" "$prefix" >abi.json
    "$audit" which --json "$prefix/bin/ucx_info" >which.json
    "$audit" doctor --json --run "$prefix" >doctor.json || (($? == 1))
    "$audit" nodes --json doctor.json >nodes.json || (($? == 1))
    /usr/bin/python3 -m jsonschema --instance={show,verify,abi,which,doctor,nodes}.json "$kit/docs/ucx-audit.schema.json"
}

@test "a build record of format 1 still opens" {
    cp -a "$prefix" copy
    cp "$kit/test/formats/build-1.json" copy/lib/ucx/build.json
    contains "$(fact copy '.findings[].message')" 'the build record says multi_thread is on'
}

@test "strings from a file reach neither the terminal nor the JSON raw" {
    cp -a "$prefix" copy
    patchelf --set-rpath $'x\e[2J"\xff\xc2\x9b' copy/lib/libuct.so.0.0.0
    run -1 "$audit" verify copy
    contains "$output" 'x\x1b[2J"\xff\xc2\x9b'
    run -1 "$audit" verify --json copy
    jq -e '.findings[] | select(.check == "runpath")' <<<"$output"
}

@test "colour is for a terminal, unless NO_COLOR" {
    contains "$(TERM=xterm NO_COLOR='' script -qc "$audit show $prefix" /dev/null)" $'\e[32m'
    lacks "$(TERM=xterm NO_COLOR=1 script -qc "$audit show $prefix" /dev/null)" $'\e['
}

@test "bad input gives status 2 and one line that names it" {
    mkdir empty-directory loop cut cut/lib fifo
    touch empty
    echo text >foreign
    ln -s libucp.so.0 loop/libucp.so.0
    mkfifo fifo/libucp.so.0 pipe
    head -c 50000 "$prefix/lib/libucp.so.0" >cut/lib/libucp.so.0
    tar -C "$prefix" -czf - lib/libucm.so.0.0.0 | head -c 30000 >cut.tar.gz
    for target in missing empty empty-directory foreign loop fifo pipe cut cut.tar.gz /bin/true; do
        run -2 timeout 60 "$audit" verify "$target"
        same "${#lines[@]}" 1
        contains "$output" "${target##*/}"
    done
    run -2 "$audit" verify "$prefix" --profile relaese
}

@test "an unreadable directory gives status 2" {
    mkdir -p locked/lib
    chmod 0 locked/lib
    # Root reads everything, unless it gives that right up.
    drop=()
    if ((EUID == 0)); then drop=(setpriv --bounding-set "-dac_override,-dac_read_search"); fi
    run -2 "${drop[@]}" "$audit" show locked
    chmod 755 locked/lib
    contains "$output" locked/lib 'Permission denied'
}

@test "seeded damage to a library never crashes it" {
    mkdir lib
    cp "$prefix"/lib/libuc?.so.0 lib
    strip lib/*
    cp lib/libucm.so.0 whole
    size=$(stat -c %s whole)
    start_drawing 25
    for ((round = 0; round < rounds; round++)); do
        cp whole lib/libucm.so.0
        # The headers and tables lie at both ends.
        for offset in $((RANDOM % 64)) $((RANDOM % 8000)) $((size - 1 - RANDOM % 2000)) $((size - 1 - RANDOM % 2000)); do
            printf '%b' "\\x$(printf %02x $((RANDOM % 256)))" | dd of=lib/libucm.so.0 bs=1 seek="$offset" conv=notrunc status=none
        done
        run timeout 60 "$audit" verify lib
        ((status <= 2))
    done
}

@test "the manual page and the completion know every option" {
    # shellcheck source=/dev/null
    . "$prefix/share/bash-completion/completions/ucx-audit"
    manual=$(sed 's/\\-/-/g' "$prefix/share/man/man1/ucx-audit.1")
    for command in show verify abi which doctor nodes; do
        COMP_WORDS=("$audit" "$command" --) COMP_CWORD=2
        _ucx_audit
        contains "${COMPREPLY[*]}" --json
        contains "$manual" "${COMPREPLY[@]}"
    done
}
