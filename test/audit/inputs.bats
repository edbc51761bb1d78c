#!/usr/bin/env bats
# Damaged archives are refused, unusual ones are read, and TMPDIR is left as it was.
. "$BATS_TEST_DIRNAME/../lib/seeded.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
    mkdir -p ucx/lib tmp
    cp -a "$prefix"/lib/libuc?.so* ucx/lib
    strip ucx/lib/*.0.0.0
    export TMPDIR=$PWD/tmp
}

# flip_bit FILE OFFSET
flip_bit() {
    printf '%b' "\\x$(printf %02x $(($(od -An -tu1 -j "$2" -N1 "$1") ^ 16)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# cut_off FILE OFFSET
cut_off() {
    truncate -s "$2" "$1"
}

@test "an archive that its own tool finds corrupt or cut off is refused, with the remedy" {
    start_drawing 1
    for tool in gzip xz zstd bzip2; do
        tar -C ucx -c lib | "$tool" -1 >whole
        "$audit" verify whole --modules none
        size=$(stat -c %s whole)
        # Damage to the signature or the first block leaves no archive to recognise. The checksums lie at the end.
        places=(1 $((size - 6)))
        for ((round = 0; round < rounds; round++)); do
            places+=($((RANDOM % 1000)) $(((RANDOM << 15 | RANDOM) % size)))
        done
        for place in "${places[@]}"; do
            for harm in flip_bit cut_off; do
                cp whole damaged
                "$harm" damaged "$place"
                if "$tool" -t <damaged 2>/dev/null; then continue; fi
                run -2 "$audit" verify damaged --modules none
                contains "$output" 'damaged: ' 'get it again'
            done
        done
    done
    prints_nothing ls -A tmp
}

@test "a wheel with a wrong checksum is refused, and one with a name outside ASCII is read" {
    touch ucx/lib/$'caf\xc3\xa9.txt'
    (cd ucx && LC_ALL=C.UTF-8 bsdtar --format zip --options compression=store,hdrcharset=UTF-8 -cf ../ucx.whl lib)
    LC_ALL=C "$audit" verify ucx.whl --modules none
    flip_bit ucx.whl 900000
    run -2 "$audit" verify ucx.whl --modules none
    contains "$output" 'ucx.whl: is not a whole'
}

@test "libraries with no section headers are read as those with them" {
    cp -a "$prefix" bare
    rm bare/lib/ucx/manifest
    # The header then says that there are no sections, as after llvm-objcopy --strip-sections.
    for file in bare/lib/{,ucx/}*.so.0.0.0; do
        head -c 8 /dev/zero | dd of="$file" bs=1 seek=40 conv=notrunc status=none
        head -c 4 /dev/zero | dd of="$file" bs=1 seek=60 conv=notrunc status=none
    done
    bare/bin/ucx_info -v
    "$audit" verify bare --strict --profile release --threads single --modules cma,ib,rc
    facts='[.version, .switches, .modules, .ib_transports, .glibc]'
    same "$(fact bare "$facts")" "$(fact "$prefix" "$facts")"
    same "$("$audit" abi --json "$prefix" bare | jq -c '[.verdicts[]] | unique')" '["compatible"]'
}

@test "a full TMPDIR is named as the cause" {
    require_namespaces
    tar -C ucx -cf ucx.tar lib
    for size in 4k 200k 900k; do
        for command in 'verify ucx.tar' "abi $prefix $prefix"; do
            # shellcheck disable=SC2016
            run -2 unshare --map-root-user --mount sh -c 'mount -t tmpfs -o "size=$1" none tmp && exec $2 $3' sh "$size" "$audit" "$command"
            contains "$output" "$TMPDIR: " 'set TMPDIR'
        done
    done
}

@test "a signal at any step leaves nothing in TMPDIR" {
    tar -C ucx -cf ucx.tar lib
    for signal in INT TERM HUP; do
        for call in mkdir:when=1 write:when=3 unlinkat:when=1; do
            for command in 'verify ucx.tar' 'abi ucx.tar ucx.tar'; do
                # shellcheck disable=SC2086
                run env --default-signal strace -o /dev/null -e "inject=$call:signal=$signal" "$audit" $command
                same "$status for $call" "$((128 + $(kill -l "$signal"))) for $call"
                prints_nothing ls -A tmp
            done
        done
    done
}
