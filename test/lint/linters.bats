#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$kit" || return
}

@test "clang-format" {
    find src stubs examples test -path test/cases -prune -o -type f -regex '.*\.\(c\|cc\|cpp\|h\|cu\|cuh\)' -print0 |
        xargs -0 clang-format --dry-run --Werror
}

@test "shellcheck" {
    grep -rlE '^#!.*(sh|bats)$|^# shellcheck shell=' .ci autogen.sh contrib scripts test config/*.{sh,in} |
        xargs shellcheck
}

@test "flake8 and mypy" {
    flake8 --max-line-length=110 config/packaging/wheel test/cases
    mypy --strict --cache-dir="$BATS_TEST_TMPDIR" config/packaging/wheel/libucx
}

@test "no test has a check whose failure would go unnoticed" {
    prints_nothing test/find-hollow-checks test/lib/*.bash test/*/*.bats
    printf '%s\n' '@test "t" {' 'a && b' '! c' "same \"\$(d)\" ''" 'for e in f; do g && h; done' 'if i && j; then k; fi' 'l && m' '}' >"$BATS_TEST_TMPDIR/t.bats"
    same "$(test/find-hollow-checks "$BATS_TEST_TMPDIR/t.bats" | cut -d: -f2 | sort | xargs)" '2 3 4 5'
}

@test "shellcheck knows which settings exist" {
    sed 's/ucx_static/ucx_statik/' scripts/configure/summary >"$BATS_TEST_TMPDIR/summary"
    # The project's own settings must leave that check on.
    cp .shellcheckrc "$BATS_TEST_TMPDIR"
    run -1 shellcheck --source-path=.:scripts/configure "$BATS_TEST_TMPDIR/summary"
    contains "$output" 'ucx_statik is referenced but not assigned'
    same "$(grep -c '^In ' <<<"$output")" 1
}

@test "autoreconf -Wall -Werror" {
    cp -R "$kit" "$BATS_TEST_TMPDIR/kit"
    autoreconf --force --install -Wall -Werror "$BATS_TEST_TMPDIR/kit"
}
