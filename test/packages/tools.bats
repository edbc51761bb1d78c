#!/usr/bin/env bats
# The kit and 'make tools' with the tool set of RHEL 8. test/matrix/rhel-8.bats has real UCX, and the oldest libraries.
. "$BATS_TEST_DIRNAME/../lib/rhel-8.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    built_on_rhel_8
}

# in_root COMMAND...: runs it in ./root, which sees the kernel's files too.
in_root() {
    mkdir -p root/{proc,sys,dev,tmp}
    # shellcheck disable=SC2016
    isolated unshare --mount sh -ec 'for place in proc sys dev; do mount --rbind "/$place" "root/$place"; done
        exec env -u TMPDIR PATH="$PATH:/usr/sbin" chroot root "$@"' sh "$@"
}

@test "RHEL 8's tool set builds, checks and installs the whole kit" {
    contains "$(<"$build/kit/configure")" 'Autoconf 2.69'
    contains "$(<"$build/kit/Makefile.in")" 'automake 1.16.1'
    contains "$(<"$build.log")" 'audit        yes' "all of 'ucx-audit verify', except the CPU baseline" '0 failed, 2 skipped ('
    # The stand-in gets no ucx-tune of its own.
    for program in "$build/prefix/bin/ucx-audit" "$tools"/bin/ucx-{audit,tune}; do
        contains "$(readelf -p .comment "$program")" ') 8.'
        contains "$("$program" --version)" "${program##*/} "
    done
}

@test "each of the tools, copied alone, works in a root that holds only glibc 2.28 and a UCX" {
    require_namespaces
    conda_ucx 1.22.0
    mkdir -p root/{lib64,opt/ucx/lib}
    cp -L "$rhel"/x86_64-conda-linux-gnu/sysroot/lib64/{ld-linux-x86-64.so.2,lib{c,m}.so.6,libdl.so.2,libpthread.so.0,librt.so.1} root/lib64
    cp -a "$conda"/lib/{libuc*,ucx} root/opt/ucx/lib
    cp "$tools"/bin/* root

    run -0 in_root /ucx-audit show /opt/ucx
    contains "$output" 'version        1.22.0' 'profile        release'
    run -0 in_root /ucx-audit doctor --run --json /opt/ucx
    contains "$(jq -r '.version, .confirmed[]' <<<"$output")" 1.22.0 self posix
    # A second is too short for an answer, so the status may be either.
    LD_LIBRARY_PATH=/opt/ucx/lib run in_root /ucx-tune --seconds 1 --json
    ((status <= 1))
    contains "$output" 1.22.0 /opt/ucx/lib
}

@test "the tools offer UCX no library, symbol or search path of their own, and carry the licences" {
    for program in "$tools"/bin/ucx-{audit,tune}; do
        run -1 grep -vE '\[(lib(c|m|dl|pthread|rt)\.so|ld-linux)' <<<"$(readelf --dynamic "$program" | grep -E 'NEEDED|PATH')"
        run -1 grep -v @GLIBC_ < <(exports_of "$program")
    done
    for package in libarchive elfutils libopenssl zlib bzip2 liblzma zstd fmt cli11 nlohmann_json ucxkit; do
        grep -qiE 'copyright|licen[sc]e' "$tools/share/licenses/$package"*
    done
    contains "$(<"$tools/README")" fmt-6.2.1
}

@test "the tarball's ucx-audit reads packages, with each compression" {
    for compression in gzip bzip2 xz zstd; do
        tar -C "$build" --"$compression" -cf prefix.tar prefix/lib
        contains "$("$tools/bin/ucx-audit" show prefix.tar)" 1.22.0
    done
}

@test "a machine without the libraries checks its build with the tarball's ucx-audit, and says what that leaves out" {
    export PATH=$tools/bin:/usr/bin:/bin PKG_CONFIG_LIBDIR=/nonexistent
    run -0 configure_lean --enable-audit=check
    contains "$output" "audit        external: $tools/bin/ucx-audit" 'except the CPU baseline' 'built without Zydis' 'neither built nor installed'
    run -0 make install
    contains "$output" 'checks passed, 0 failed, 2 skipped (' cpu
    [[ -x prefix/bin/ucx_info && ! -e prefix/bin/ucx-audit ]]
    run -2 make tools
    contains "$output" 'compiles no tools'
}

@test "make tools names the static libraries that are missing, before it compiles" {
    mkdir pkgconfig
    sed 's/^Libs.private:/& -lebl/' "$rhel/lib/pkgconfig/libdw.pc" >pkgconfig/libdw.pc
    PKG_CONFIG_PATH=$PWD/pkgconfig run -0 on_rhel_8 "$build/kit/configure" --without-ucx
    run -2 on_rhel_8 make
    contains "$output" 'lacks libebl.a' 'apt: libdw-dev, conda-forge: elfutils'
    prints_nothing find . -name '*.o'
    run -2 on_rhel_8 make install
    contains "$output" "configured --without-ucx; run 'make tools'"
}
