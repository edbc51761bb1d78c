#!/usr/bin/env bats
# No example of the manual goes untried and unlisted.
. "$BATS_TEST_DIRNAME/../lib/manual.bash"

# Prints each command that no test runs and the table does not list, and each row of the table that lists nothing.
find_strays() {
    local name words command commands tests
    for name in $(manual_lines | cut -d' ' -f1 | uniq); do
        read_commands "$name" || return
        for command in "${commands[@]}"; do
            case $(when_run "$name" "$command") in
            never) continue ;;
            matrix) tests=("$kit"/test/matrix/manual.bats) ;;
            *) tests=("$kit"/test/manual/*.bats) ;;
            esac
            grep -qE "example (.* )?$name( |\$)" "${tests[@]}" || printf 'not run: %s: %s' "$name" "$command"
        done
    done
    while IFS='|' read -r name words _; do
        read_commands "$name" && [[ ${commands[*]} == *"$words"* ]] || echo "not in the manual: $name: $words"
    done < <(listed_commands)
}

own_manual() {
    mkdir -p kit/test
    cp -R "$kit"/{*.md,docs} kit
    cp -R "$kit"/test/{manual,matrix} kit/test
    kit=$PWD/kit
}

@test "each shell example is run by a test, or listed with its reason" {
    (($(manual_lines | wc -l) > 50))
    prints_nothing find_strays
}

@test "a new example, and a listed one that is gone, are found" {
    own_manual
    printf '%s\n' '## New' '```sh' 'make novelty' '```' '```' 'make other' '```' >>kit/docs/wheel.md
    sed -i '/run-tests/d' kit/README.md
    run -0 find_strays
    contains "$output" 'docs/wheel.md#new: make novelty' 'docs/wheel.md#new/2: make other' 'not in the manual: README.md#ucxkit: run-tests'
}

@test "an example fails if any of its commands does" {
    own_manual
    # shellcheck disable=SC2016
    for command in 'false && true' 'false | cat' 'for i in 1 2; do\n(test $i = 2 && true)\ndone' 'true && \\\nfalse'; do
        printf '# New\n```sh\n%b\necho went on\n```\n' "$command" >kit/docs/new.md
        run ! bash -c "$(print_script docs/new.md#new)"
        lacks "$output" 'went on'
    done
}
