#!/usr/bin/env bats
# The hooks must change how fast UCX is built, and nothing else.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

files_in() {
    (cd "$1" && find . -printf '%p %y %m %l\n' | sort)
}

links_of() {
    readelf -d "$1" | grep -oE '\((NEEDED|SONAME)\).*'
}

# Without operands: the builds spell __FILE__ of a header differently, which moves the constants.
instructions_of() {
    objdump --disassemble --no-show-raw-insn "$1" | awk '$1 ~ /:$/ && /^ / { print $2 }'
}

@test "with --disable-fast-build, real UCX has the same files, instructions, exports, switches and metadata" {
    use_release
    fast=$prefix
    built plain release --disable-fast-build
    lacks "$(<"$build/_ucx/build.log")" hooks/
    same_output files_in "$fast" "$prefix"
    same_output switches_of "$fast" "$prefix"
    for directory in include share lib/pkgconfig lib/cmake; do
        # The SBOM tells when it was made.
        diff -r -I '"creationInfo":' -I '"documentNamespace":' "$fast/$directory" "$prefix/$directory"
    done
    for file in "$fast"/lib/{,ucx/}*.so; do
        for fact in links_of exports_of instructions_of; do
            same_output "$fact" "$file" "$prefix${file#"$fast"}"
        done
    done
    "$audit" abi --strict "$fast" "$prefix"
    contains "$(ping_statically "$prefix" bfd)" cma/memory 'all intact'

    cp -a "$prefix" moved
    lacks "$(ldd moved/bin/ucx_info moved/lib/ucx/*.so)" "$prefix"
    "$audit" verify --strict moved
}
