#!/usr/bin/env bats
# What a build must be, and what it is called.
. "$BATS_TEST_DIRNAME/../lib/script.bash"

# resolve PROFILE [USER-OPTIONS]
resolve() {
    local user
    read -ra user <<<"${2-}"
    call merge-profile ucx_profile_source="$1" ucx_options="$(options user "${user[@]}")" ucx_mode=build \
        CC= CXX= CFLAGS= CXXFLAGS= CPPFLAGS= LDFLAGS= &&
        call resolve-switches ucx_profile_source="$1" ucx_profile_text="${out[ucx_profile_text]}" ucx_options="${out[ucx_options]}"
}

@test "each built-in profile keeps its name, states the costly switches, and has a wrapper and a line in the manual" {
    for file in "$kit"/config/profiles/*.conf; do
        name=$(basename "$file" .conf)
        resolve "$name"
        same "${out[ucx_profile]}" "$name"
        contains "${out[ucx_demanded_switches]}" assertions= params_check= max_log_level=
        contains "$(<"$kit/contrib/configure-$name")" "/configure-profile\" $name "
        contains "$(<"$kit/docs/building.md")" "| \`$name\` |"
    done
}

@test "the name follows the result, and the user's switches are demanded" {
    while IFS='|' read -r profile user name demand; do
        resolve "$profile" "$user"
        same "${out[ucx_profile]}" "$name"
        contains " ${out[ucx_demanded_switches]} " " $demand "
    done <<'TABLE'
release|enable_stats|release-modified|stats=on
release|enable_logging=info|release-modified|max_log_level=info
release|enable_logging=debug enable_stats=no|release|max_log_level=debug
release|enable_mt enable_lto|release|multi_thread=on
release|enable_debug|release-modified|debug=on
release-mt|enable_mt=no|release-mt-modified|multi_thread=off
devel|enable_assertions=no|devel-modified|assertions=off
debug|enable_profiling|debug-modified|profiling=on
tuned|enable_pgo=no|tuned-modified|pgo=off
TABLE
}

@test "a site's file has a built-in name only with that profile's switches" {
    while IFS='|' read -r file text user expected; do
        printf '%b\n' "$text" >"$file"
        resolve "./$file" "$user"
        same "${out[ucx_profile]}" "$expected"
    done <<'TABLE'
release.conf|--enable-mt||custom
Release-MT.conf|--enable-mt||custom
site.conf|name = release\n--enable-mt||custom
release.conf|extends = release\n--enable-assertions||release-modified
release.conf|extends = release\n--enable-mt||release
devel.conf|--enable-mt||devel-modified
profile.conf|name = tuned\n--disable-logging --disable-assertions --disable-params-check --enable-lto --enable-pgo||tuned
site.conf|extends = release\n--enable-stats||site
site.conf|--enable-mt|enable_assertions=no|site-modified
site.conf|name = release-modified\n--enable-mt|enable_stats|release-modified
debug.conf|extends = release-mt\nextends = debug||debug
TABLE
}

@test "a file that is called custom for its defaults is told how to be a release" {
    echo --enable-mt >release.conf
    resolve ./release.conf
    contains "${out[ucx_warnings]}" 'is called custom' "start it with 'extends = release'"
}

@test "a profile whose options contradict its statement is refused" {
    printf 'extends = release-mt\nswitches = multi_thread=off\n' >site.conf
    run -1 resolve site.conf
    contains "$output" 'states multi_thread=off, but its options give multi_thread=on'
}

# read_switches MACROS LOG-LEVEL DEMANDS
read_switches() {
    local macro
    for macro in $1; do echo "#define ${macro/=/ }"; done >config.h
    echo "#define UCS_MAX_LOG_LEVEL UCS_LOG_LEVEL_$2" >>config.h
    call read-switches ucx_config_h=config.h ucx_demanded_switches="$3" ucx_version=1.22.0
}

@test "config.h tells the kind of build" {
    while IFS='|' read -r macros level expected; do
        read_switches "$macros" "$level" lto=on
        same "${out[ucx_profile_kind]} ${out[ucx_multi_thread]}" "$expected"
    done <<'TABLE'
ENABLE_MT=1 ENABLE_PARAMS_CHECK=0|INFO|release yes
ENABLE_MT=0|TRACE|mixed no
ENABLE_STATS=1|DEBUG|mixed no
ENABLE_ASSERT=1 ENABLE_PARAMS_CHECK=1|DEBUG|mixed no
ENABLE_ASSERT=1 ENABLE_PARAMS_CHECK=1 ENABLE_STATS=1|TRACE_POLL|debug no
TABLE
}

@test "a config.h that ignores any demand is refused" {
    for demand in assertions=off params_check=on multi_thread=on debug_data=on stats=on profiling=on max_log_level=info; do
        run -1 read_switches ENABLE_ASSERT=1 DEBUG "$demand"
        contains "$output" "$demand was asked for"
    done
}
