#!/usr/bin/env bats
load ../helpers

options_of() {
    "$kit/scripts/read-profile" "$1" | grep -v '^file '
}

@test "a site's profile of format 1 reads as it always has" {
    same "$(options_of "$kit/test/formats/site-1.conf" | tail -n 5 | paste -sd,)" \
        'name site,enable_stats yes,with_cuda /opt/CUDA,with_knem no,CFLAGS -DSITE=1 -g1'
    contains "$(options_of "$kit/test/formats/site-1.conf")" 'enable_mt yes' 'enable_assertions no'
}

@test "a profile reads the same however it was saved" {
    clean=$kit/test/formats/site-1.conf
    sed 's/$/\r/' "$clean" >crlf
    tr '\n' '\r' <"$clean" >cr
    { printf '\xef\xbb\xbf' && cat "$clean"; } >bom
    iconv -t UTF-16 "$clean" >utf16
    sed 's/^/ \t/; s/$/  \n/; s/ *= */ = /' "$clean" >spaces
    sed 's/^--[a-z-]*/\U&/; s/^extends.*/\U&/; s/^CFLAGS/cflags/' "$clean" >cases
    printf '%s' "$(<"$clean")" >unfinished
    for variant in crlf cr bom utf16 spaces cases unfinished; do
        same "$(options_of "./$variant")" "$(options_of "$clean")"
    done
}

@test "a profile may extend a file beside it" {
    mkdir site
    printf 'extends = release\n--enable-mt\n' >site/base.conf
    printf -- '--disable-mt\nextends = base\n' >site/node.conf
    same "$(options_of site/node.conf | grep enable_mt | tail -n 1)" 'enable_mt no'
}

@test "a bad profile is refused, with its line" {
    printf 'extends = release\nenable mt\n' >words.conf
    printf 'format = 2\n' >future.conf
    printf 'extends = loop.conf\n' >loop.conf
    printf '# nothing\n' >empty.conf
    for pair in words.conf:words.conf:2 'future.conf:reads format 1' 'loop.conf:extends itself' 'empty.conf:is empty' relaese:release-mt; do
        run -1 "$kit/scripts/read-profile" "${pair%%:*}"
        contains "$output" "${pair#*:}"
    done
}
