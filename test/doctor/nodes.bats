#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/doctor.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

# reports_of HOST...: what doctor says here, as if each of those had said it.
reports_of() {
    local host
    examine "$prefix"
    for host; do echo "{\"host\":\"$host\",${output#*,}"; done
}

# Prints the groups in $output that have a fault which the largest has not.
odd_ones() {
    jq -r '.groups[0].findings as $usual | .groups[] | select(.findings != $usual) | "\(.nodes): \(.findings - $usual | map(.message) | join("; "))"' <<<"$output"
}

@test "under Open MPI's and MPICH's mpirun, it picks out the rank with a wrong setting" {
    require_namespaces
    doctor=("$audit" doctor --json "$prefix")
    # A launcher may end the other ranks when one fails, so the status stays in the rank.
    rank=(sh -c '"$@"; true' sh)
    for launcher in 'mpirun.openmpi --allow-run-as-root --oversubscribe --tag-output' 'mpirun.mpich -prepend-rank'; do
        # shellcheck disable=SC2086
        isolated timeout 120 $launcher -n 2 "${rank[@]}" "${doctor[@]}" : -n 1 "${rank[@]}" env UCX_TLS=self,shmm "${doctor[@]}" : \
            -n 2 "${rank[@]}" "${doctor[@]}" >reports </dev/null
        run -1 "$audit" nodes --json --strict <reports
        same "$(jq -r '.groups | map(.nodes) | join(" and ")' <<<"$output")" "$(uname -n) rank [0-1,3-4] and $(uname -n) rank 2"
        contains "$(odd_ones)" "rank 2: UCX_TLS=self,shmm (the environment) names 'shmm', which is no transport"
    done
}

@test "nodes that agree are one line, and each odd one is named with its difference" {
    {
        reports_of n{01..61}
        UCX_SEG_SIZE=3k reports_of n62
        UCX_TLS=self reports_of n63 n63
    } >first
    conda_ucx 1.18.1
    prefix=$conda reports_of n64 >second
    run "$audit" nodes --json first second
    same "$(jq -c '.groups[0] | [.nodes, .count]' <<<"$output")" '["n[01-61]",61]'
    contains "$(odd_ones)" "n62: UCX_SEG_SIZE is '3k', and on most nodes unset" "; UCX_TLS is 'self', and on most nodes 'self,sm'" \
        'n63: no transport reaches a peer on this node' 'n64: ' "UCX is 1.18.1 in $conda/lib, and on most nodes"
    run -1 "$audit" nodes --strict first
}

@test "the labels of srun and clush, and a file as an editor saves it, read as plain lines do" {
    reports_of n{8..11} >plain
    awk '{ for (at = 1; at <= length; at += 1024) piece[at, NR] = sprintf("%2d: %s", NR + 7, substr($0, at, 1024)) }
        END { for (at = 1; (at, 1) in piece; at += 1024) for (i = 1; i <= NR; i++) if ((at, i) in piece) print piece[at, i] }' plain >srun
    sed -E 's/^\{"host":"([^"]*)"/\1: &/' plain >clush
    sed 's/.*/  & \r\n\r/; 1s/^/\xef\xbb\xbf/' plain >saved
    run "$audit" nodes plain
    contains "$output" 'n[8-11]'
    for file in srun clush saved; do
        same "$("$audit" nodes "$file")" "$output"
    done
}

@test "a line that is cut off and a node's error text are reported" {
    {
        reports_of n1 n2
        reports_of n3 | cut -c-900
        printf 'n%s: bash: ucx-audit: command not found\n' 4 5
        printf 'n6: \e[2J\n'
    } >reports
    run -1 "$audit" nodes reports
    contains "$output" 'n[1-2]' 'n3: the report is cut off' "n[4-5]: said 'bash: ucx-audit: command not found' in place of a report" 'n6: said'
    lacks "$output" $'\e'
    run -2 "$audit" nodes <<<'srun: error: Unable to allocate resources'
    contains "$output" 'no whole report' 'Unable to allocate resources'
    run -2 "$audit" nodes </dev/null
    run -2 "$audit" nodes absent
    run -2 "$audit" nodes .
}

@test "reports that jq has indented, sorted or put in an array read as plain lines do, also with labels" {
    {
        reports_of n{1..3}
        UCX_SEG_SIZE=3k reports_of n4
    } >plain
    jq . plain >indented
    jq --sort-keys --tab . plain >sorted
    jq --sort-keys --compact-output . plain >compact
    jq --slurp . plain >array
    for rank in 1 2 3 4; do sed -n "${rank}p" plain | jq . | sed "s/^/$rank: /" >"rank$rank"; done
    paste -d '\n' rank? >labelled
    run "$audit" nodes plain
    contains "$output" 'n[1-3]' "n4: UCX_SEG_SIZE is '3k'"
    for file in indented sorted compact array labelled; do
        same "$("$audit" nodes "$file")" "$output"
    done

    run -1 "$audit" nodes <(head -n 20 indented; cat indented)
    contains "$output" 'n[1-3]' 'n4: ' 'not one whole report'
    run -2 "$audit" nodes <(jq '{host, findings}' plain)
    contains "$output" 'it is filtered' 'doctor --json as it is'
}

@test "an input that is endless, or long and strange, gets an error in bounded time and memory" {
    while IFS='@' read -r source words; do
        run -2 bash -c "ulimit -v 2000000; $source | timeout 60 \"\$0\" nodes" "$audit"
        contains "$output" "$words" '; '
    done <<'TABLE'
cat /dev/zero@a line of more than 16 MiB
yes@than fit in 256 MiB
yes ''@10 million lines
{ echo '{'; yes '  "a": 1,'; }@a report of more than 16 MiB
seq -f '%.0f: {"host":' inf@unfinished reports
yes 'x]<std' | head -n 2000000 | tr -d '\n'@no whole report
yes 'x]<stdout>:' | head -n 1000000 | tr -d '\n'@no whole report
{ yes '{"host":' | head -n 200000 | tr -d '\n'; echo '1}'; }@no whole report
{ echo '0: {"host":'; yes '0:     ' | head -n 2000000; }@no whole report
TABLE
}

@test "of thousands of settings that differ, a hundred are listed and the rest counted" {
    reports_of n1 n2 >reports
    reports_of n3 | jq -c '.settings += [range(100000) | {name: "UCX_A\(.)", value: "1"}]' >>reports
    run -1 timeout 60 "$audit" nodes --strict reports
    contains "$output" "n3: UCX_A0 is '1'" 'and 99897 more also differ'
}
