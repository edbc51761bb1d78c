#!/usr/bin/env bats
# The main job, on real UCX.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

@test "configure-release and make install give a release UCX with cma, ib and rdmacm" {
    use_release
    same "$("$prefix/bin/ucx_info" -b | switches_in)" '[false,false,false,false,false,false,"debug"]'
    contains "$("$prefix/bin/ucx_info" -b | grep 'define uct_MODULES')" :cma :ib :rdmacm
    contains "$(<"$build.log")" 'messages each way, all intact' 'files done'
    prints_nothing find "$prefix" -name '*.la'
}

@test "the summary names the source, the modules left out with their packages, and the threading trap" {
    use_release
    contains "$(<"$build.log")" "the distribution's ucx" --with-ucx-source 'assertions off' \
        'modules in   cma verbs' 'apt: ' 'dnf: ' MPI_THREAD_MULTIPLE
}

@test "the build record and ucx.pc hold the summary's facts" {
    use_release
    same "$(jq -c '[.format, .profile, .switches.multi_thread, (.source.sha256 | length)]' "$prefix/lib/ucx/build.json")" '[1,"release",false,64]'
    same "$(pkg "$prefix" --variable=modules ucx)" "$(fact "$prefix" '.modules | join(" ")')"
    same "$(pkg "$prefix" --variable=profile ucx) $(pkg "$prefix" --variable=multi_thread ucx)" 'release no'
}

@test "all that UCX's own makefiles install is installed, less the .la files" {
    use_debian
    use_release
    all_among "$(cd "$debian/usr" && find . ! -type d | sed 's,/lib/[^/]*-linux-gnu/,/lib/,' | grep -v -e share/doc -e ucp/core)" \
        "$(cd "$prefix" && find . ! -type d)"
}

@test "a second make does nothing" {
    use_release
    touch before
    run -0 make -C "$build"
    prints_nothing find "$build" -newer before -type f ! -path '*/prefix/*'
}

@test "DESTDIR holds the whole install, and uninstall leaves nothing" {
    use_release
    make -C "$build" install DESTDIR="$PWD/root"
    diff -r "$PWD/root$prefix" "$prefix"
    make -C "$build" uninstall DESTDIR="$PWD/root"
    prints_nothing find root ! -type d
}

@test "Open MPI refuses MPI_THREAD_MULTIPLE over release, as the summary warns" {
    require_namespaces
    use_release
    OMPI_MCA_pml_ucx_verbose=1 run -1 run_open_mpi "$prefix/lib"
    contains "$output" 'UCP worker does not support MPI_THREAD_MULTIPLE'
}

@test "the default build runs on a Nehalem" {
    [[ $(uname -m) == x86_64 ]] || skip 'this is not an x86-64 machine'
    use_release
    run -0 env LD_LIBRARY_PATH="$prefix/lib" qemu-x86_64 -cpu Nehalem "$build/_ucx/ping"
    contains "$output" 'all intact'
}

@test "the archives link with GNU ld, gold and lld, and bring cma in" {
    use_release
    for linker in bfd gold lld; do
        run -0 ping_statically "$prefix" "$linker"
        contains "$output" 'cma/memory' 'all intact'
    done
}

@test "ucx-ib brings its transport into a static program" {
    use_release
    read -ra flags <<<"$(pkg "$prefix" --static --cflags --libs ucx ucx-ib | sed -E 's/-l(uc[a-z_]*)/-l:lib\1.a/g')"
    cc "$kit/examples/ping.c" -o ping "${flags[@]}"
    contains "$(nm ping)" uct_ib_component
    ./ping
}

@test "a staged tree that fails the audit is refused" {
    use_release
    cp -a "$build/_ucx/stage" damaged
    rm damaged/"$prefix"/lib/libuct.so.0
    run -1 env -C "$build" "$kit/scripts/stage/check-before-install" "$PWD/damaged"
    contains "$output" 'libuct.so.0, which does not exist' 'Nothing was installed'
    rm damaged/"$prefix"/lib/ucx/libuct_cma*
    run -1 env -C "$build" "$kit/scripts/stage/check-before-install" "$PWD/damaged"
    contains "$output" 'promised the module cma'
}

@test "the check before installing takes only a call into libnuma for proof of numa, and not UCX's own ucs_numa_ functions" {
    use_release
    cp -a "$build/_ucx/stage" damaged
    rm damaged/"$prefix"/lib/libucs.a
    sed -i --follow-symlinks 's/\x00numa_/\x00none_/g' damaged/"$prefix"/lib/libucs.so
    contains "$(exports_of damaged/"$prefix"/lib/libucs.so)" ucs_numa_
    run -1 env -C "$build" "$kit/scripts/stage/check-before-install" "$PWD/damaged"
    contains "$output" 'promised the module numa'
}

@test "make check runs the unit tests and the staged tree" {
    use_release
    run -0 make -C "$build" check
    contains "$output" 'PASS: unit-tests' 'all intact'
    lacks "$output" '[-W'
}

@test "a kit at another path, configured in its own directory, gets all of ucx-audit from ccache" {
    require ccache
    use_release
    cp -a "$kit" other-kit
    cd other-kit
    ./configure --with-ucx="$prefix" --prefix="$PWD/prefix"
    CCACHE_STATSLOG=$PWD/statistics make -C src ucx-audit
    same "$(grep -c _cache_hit statistics)" "$(grep -c '^# .*\.cpp$' statistics)"
}
