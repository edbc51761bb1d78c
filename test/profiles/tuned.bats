#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
    release=$prefix release_build=$build
    # With the flags of the release build, ccache has all that is not tuned. So -O1 would save only a tenth.
    built tuned tuned --with-pgo-training='ucx_info -v >site-training-ran'
}

# code_of OBJECT
code_of() {
    objdump -fdr "$1" | tail -n +3
}

@test "a tuned build is a portable release build, trained, with the site's command too" {
    contains "$(<"$build.log")" 'UCX 1/3' training 'UCX 3/3'
    lacks "$(<"$build.log")" 'does not fit'
    [[ -s $build/site-training-ran ]]
    same "$("$prefix/bin/ucx_info" -b | switches_in)" "$(switches_of "$release")"
    same "$(fact "$prefix" '[.profile, .cpu]')" "$(fact "$release" '[.profile, .cpu]')"
    same "$(jq -c .tuning "$prefix/lib/ucx/build.json")" '{"lto":true,"pgo":true}'
}

@test "it exports what release does, and is compatible both ways" {
    for name in ucm ucs uct ucp; do
        same_output exports_of "$release/lib/lib$name.so" "$prefix/lib/lib$name.so"
    done
    "$audit" abi --strict "$release" "$prefix"
    "$audit" abi --strict "$prefix" "$release"
}

@test "the modules, libucm and the archives have the very code of a release build" {
    objects=$(cd "$build/_ucx/obj" && find src/ucm src/uct/ib -path '*/.libs/*.o' && find src/ucp/tag -maxdepth 1 -name '*.o')
    (($(wc -l <<<"$objects") > 30))
    for object in $objects; do
        same_output code_of "$build/_ucx/obj/$object" "$release_build/_ucx/obj/$object"
    done
    contains "$(ping_statically "$prefix" lld)" 'all intact'
}

@test "the counts were used, and untrained code in libucp is not treated as cold" {
    symbols=$(nm -nS --radix=d --defined-only "$prefix/lib/libucp.so")
    size_of() { awk -v name="$1" '$4 == name || $4 == name ".cold" { sum += $2 } END { print sum + 0 }' <<<"$2"; }
    # Only InfiniBand's tag offload reaches these. Optimised for size, they would shrink.
    plain=$(nm -nS --radix=d --defined-only "$release/lib/libucp.so")
    for name in ucp_tag_offload_completed ucp_tag_offload_unexp_eager ucp_tag_offload_rndv_cb; do
        (($(size_of "$name" "$plain") > 0 && $(size_of "$name" "$symbols") * 10 >= $(size_of "$name" "$plain") * 8))
    done
    # With counts, GCC moves what is hot before all else.
    same "$(grep -om1 -E 'ucp_worker_progress$|ucp_tag_offload_completed$' <<<"$symbols")" ucp_worker_progress
    same "$(grep -om1 -E 'ucp_put_nbx$|ucp_config_read$' <<<"$symbols")" ucp_put_nbx
}

@test "the counts do not make GCC copy messages inline, which is slow for short ones" {
    if [[ $(uname -m) != x86_64 ]]; then return; fi
    # UCX's own assembly has rep movsb.
    inline_copies() {
        objdump --disassemble="$1" "$2/lib/libuct.so" "$2/lib/libucp.so" | awk '/rep movsq/ { n++ } /^ / { lines++ } END { print lines ? n + 0 : "absent" }'
    }
    for name in uct_mm_ep_am_short ucp_tag_recv_nbx ucp_eager_only_handler; do
        same "$name $(inline_copies "$name" "$prefix")" "$name 0"
    done
}

@test "the memory hooks work" {
    cat >hooks.c <<'SOURCE'
#include <stdlib.h>
#include <sys/mman.h>
#include <ucm/api/ucm.h>
#include <unistd.h>
static int events;
static void count(ucm_event_type_t type, ucm_event_t *event, void *data) { events++; }
int main(void)
{
    if (ucm_set_event_handler(UCM_EVENT_VM_UNMAPPED, 0, count, NULL) != UCS_OK) return 1;
    munmap(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096);
    sbrk(8192);
    sbrk(-8192);
    return events < 2;
}
SOURCE
    cc hooks.c -o hooks -I"$prefix/include" -L"$prefix/lib" -Wl,--no-as-needed -lucs -lucm
    LD_LIBRARY_PATH=$prefix/lib ./hooks
}

@test "Open MPI and MPICH run over it" {
    require_namespaces
    sed 's/MPI_THREAD_MULTIPLE/MPI_THREAD_SINGLE/' "$cases/mpi_threads.c" >mpi_threads.c
    contains "$(cases=$PWD run_open_mpi "$prefix/lib")" 'sum 3'
    contains "$(cases=$PWD run_mpich "$prefix/lib")" 'sum 3'
}

@test "saved training data is refused for another source, compiler or switch" {
    make -C "$build" pgo-data
    data=$build/ucx-pgo-data.tar.gz
    use_stand_in
    run -1 "$kit/contrib/configure-tuned" --disable-lto --with-pgo-data="$data" --with-ucx-source="$stand_in" CC=clang --enable-mt
    contains "$output" 'is for another build' 'ours   source:' 'ours   compiler:' 'ours   switches:'
}

@test "the benchmark compares two prefixes" {
    make -C "$build" bench BENCH="release=$release tuned=$prefix" ROUNDS=1 SUITES=loop DISTANCE=near
    same "$(jq -c '[.results[] | select(.install == "tuned" and .baseline == "release" and .ratio > 0)] | length' "$build/bench/bench.json")" 7
    contains "$(<"$build/bench/bench.svg")" '>tuned<' '</svg>'
    run -2 make -C "$build" bench BENCH="release=$release tuned=$prefix" DISTANCE=close
    contains "$output" 'near or far'
}
