#!/usr/bin/env bats
# 'abi' on seeded edits of real headers, against the known verdict, abidiff and the compiler.
. "$BATS_TEST_DIRNAME/../lib/seeded.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require abidiff
    use_release
    "$audit" abi --save old.abi "$prefix"
    mkdir new
    ln -s "$prefix/lib" new/lib
    jq -r '.declared | keys[] | select(test("^uc[pt]_")) | "__typeof__(\(.)) *probe_\(.);"' old.abi >probes.c
    describe "$prefix" old.so
}

# describe PREFIX LIBRARY: abidiff reads only libraries. This one has a pointer to each public function.
describe() {
    cc -w -g -shared -fPIC -I"$1/include" -include ucp/api/ucp.h -include uct/api/uct.h probes.c -o "$2"
}

# edit SED-SCRIPT: new/include is then the original with that edit, which must change something.
edit() {
    rm -rf new/include
    cp -R "$prefix/include" new/include
    sed -Ei "$1" new/include/uc[pt]/api/*.h
    run -1 diff -rq new/include "$prefix/include"
}

# judged STATUS ABIDIFF SED-SCRIPT. ABIDIFF is 'agrees', or 'differs' for a rule that is ours alone.
judged() {
    local verdicts=(compatible broken) theirs=0
    edit "$3"
    run "$audit" abi old.abi new
    same "${verdicts[status]} for $3" "${verdicts[$1]} for $3"
    describe new new.so
    abidiff old.so new.so >abidiff.log || theirs=1
    if [[ $2 == differs ]]; then theirs=$((!theirs)); fi
    same "${verdicts[theirs]} to abidiff for $3" "${verdicts[$1]} to abidiff for $3"
}

@test "parameters and pointers" {
    local function pair
    start_drawing 6
    for ((round = 0; round < rounds; round++)); do
        draw function ucp_worker_progress ucp_worker_fence ucp_cleanup ucp_ep_destroy uct_iface_close
        draw pair ucp_ep_create ucp_mem_map ucp_listener_create ucp_worker_create ucp_mem_unmap
        start="^([a-z_]+ $function\()"
        case $((round % 6)) in
        0) judged 1 agrees "s/$start/\1int added, /" ;;
        1) judged 1 agrees "s/$start([a-z_]+) /\1\2 */" ;;
        2) judged 1 agrees "s/$start([a-z_]+) /\1${function:0:3}_listener_h /" ;;
        3) judged 1 agrees "/^[a-z_]+ $pair\(/ { N; s/\(([^,]+),([^,)]+)/(\2, \1/ }" ;;
        4) judged 0 agrees "s/$start/\1const /" ;;
        5) judged 0 agrees "s/$start([a-z_]+) [a-z]+/\1\2 renamed/" ;;
        esac
    done
}

@test "members, values and tags" {
    local masked plain value tag
    start_drawing 10
    for ((round = 0; round < rounds; round++)); do
        draw masked ucp_params ucp_ep_params ucp_worker_params ucp_mem_map_params
        draw plain ucp_generic_dt_ops ucp_stream_poll_ep ucp_tag_recv_info
        draw value UCP_FEATURE_RMA UCP_OP_ATTR_FIELD_DATATYPE UCP_EP_PARAM_FIELD_USER_DATA
        draw tag "$masked" "$plain"
        member="long added[$((RANDOM % 5 + 1))];" rename="s/struct $tag\b/struct ${tag}_v2/"
        case $((round % 10)) in
        0) judged 0 differs "s/^\} ${masked}_t;/$member &/" ;;
        1) judged 1 agrees "/struct $plain \{/,/^\}/ s/^\}/$member &/" ;;
        2) judged 1 agrees "s/struct $tag \{/& $member/" ;;
        3) judged 0 agrees 's/^( *size_t +)request_size;/\1renamed;/' ;;
        4) judged 1 agrees 's/^( *)size_t( +request_size;)/\1void *\2/' ;;
        5) judged 0 differs "$rename" ;;
        6) judged 1 agrees "s/struct $tag \{/& $member/; $rename" ;;
        7) judged 1 agrees 's/^( *ucp_ep_h +)ep;/\1*ep;/' ;;
        8) judged 1 differs "s/^( *$value *= )UCS_BIT\([0-9]+\)/\1UCS_BIT(29)/" ;;
        9) judged 0 agrees "s/^ *$value *= /UCP_ADDED = UCS_BIT(28), &/" ;;
        esac
    done
}

# value_of PREFIX MACRO: as a program sees it, or nothing.
value_of() {
    printf '#include <uct/api/uct.h>\nint main(void) { return printf("%%lx", (long)(%s)) < 0; }\n' "$2" >value.c
    if cc -I"$1/include" value.c -o value 2>/dev/null; then ./value; fi
}

@test "a flag is broken just when the compiler gives it another value, however it is spelt" {
    local flag bit
    start_drawing 12
    mapfile -t flags < <(sed -nE 's/^#define (UCT_IFACE_FLAG_[A-Z_]+) +UCS_BIT\(([0-9]+)\).*/\1:\2/p' "$prefix/include/uct/api/uct.h")
    broken=0
    for ((round = 0; round < rounds; round++)); do
        draw flag "${flags[@]}"
        draw bit "${flag#*:}" $((${flag#*:} + 1))
        name=${flag%:*} number=$((1 << bit))
        spellings=("" "#define $name "{"$(printf %#x "$number")",$number,"(1"{ull,u,}"<<$bit)","(UCS_BIT($bit) | 0)","(UCS_MASK($bit) + 1)"}
            "enum { $name = ${number}l };" "#define OTHER UCS_BIT($bit)\n#define $name OTHER" "#define $name ((uint"{32,64}"_t)$number)")
        edit "s/^#define $name +UCS_BIT\([0-9]+\)/${spellings[round % ${#spellings[@]}]}/"
        expected=1
        if [[ $(value_of new "$name") == "$(value_of "$prefix" "$name")" ]]; then expected=0; fi
        broken=$((broken + expected))
        run "$audit" abi old.abi new
        same "$status in round $round" "$expected in round $round"
    done
    ((broken > 0 && broken < rounds))
}
