#!/usr/bin/env bats
# Each fact stands in one place.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$kit" || return
}

# with_entries COMMAND: runs that shell text with the module entries loaded.
with_entries() {
    bash -c ". scripts/prelude.sh; . scripts/lib/modules.sh; load_modules; $1"
}

settings() {
    awk '$1 == "declare" { print $2 }' config/settings.sh
}

@test "generic code names no module" {
    # shellcheck disable=SC2016
    names=$(with_entries 'for name in "${module_names[@]}"; do echo "$name ${entry[$name.ucx_name]}"; done' | xargs | tr ' ' '|')
    contains "$names" '|verbs|ib|' '|gda|'
    # Comments, examples in help texts, a module's own finder, the steps for GPU code and the paths of the stubs may.
    allowed='^\s*(#|//|dnl)|\[gpu/|uct/(ib|cuda)/|ucx-audit (verify|doctor)|infiniband_verbs|ib_uverbs|with-cuda=DIR|A module is yes|cuda_home|-fuse-ld'
    run -1 grep -rP --exclude-dir={finders,gpu} --exclude='*.rpmlintrc' "^(?!.*($allowed)).*(?<![a-z0-9])($names)(?![a-z0-9])" \
        scripts config/m4/ucx_* config/packaging config/*.in src/audit ucx.{pc,spec}.in
}

@test "the manual's table of modules is that of the entries" {
    # shellcheck disable=SC2016
    rows=$(with_entries 'for name in "${module_names[@]}"; do
        echo "| $name | ${entry[$name.ucx_name]} | ${entry[$name.needs]} | ${entry[$name.rpm_package]} | ${entry[$name.description]} |"; done')
    same "$(sed -n '/^| Name | UCX/,/^$/p' docs/building.md | tail -n +3 | tr -d '`' | tr -s ' ')" "$(tr -s ' ' <<<"$rows")"
}

@test "each key of an entry is explained" {
    # shellcheck disable=SC2016
    same "$(sed -n 's/^| \(`[^|]*\) |.*/\1/p' config/modules/README.md | tr -d '`,' | xargs -n1 | sort)" "$(with_entries entry_keys | xargs -n1 | sort)"
}

@test "each setting has a meaning, comes from configure, and is used" {
    run -1 grep -vE '^(#|$|declare [A-Za-z_0-9]+ +# .)' config/settings.sh
    from_autoconf='PACKAGE_VERSION build_alias host_alias STRIP'
    all_among "$(settings)" "$(grep -rhoE '\w+' config/m4/ucx_* scripts/configure && xargs -n1 <<<"$from_autoconf")"
    all_among "$(settings)" "$(grep -rhoE '\$\{?\w+' scripts/{build,stage,install,package,lib,configure/summary} test/{bench,upstream-gtest} | tr -d "\${")"
}

@test "configure gives each script the inputs that it declares" {
    calls=$(cat config/m4/ucx_*.m4 | tr '\n' ' ' | grep -oE 'UCX_CALL\(\[[a-z/-]+\], \[[^]]*' | tr -d '[],' | cut -d'(' -f2)
    (($(wc -l <<<"$calls") > 15))
    while read -r script inputs; do
        same "$script $(xargs -n1 <<<"$inputs" | sort | xargs)" \
            "$script $(sed -n '/^read_inputs/q; s/ *#.*//; s/^declare //p' "scripts/configure/$script" | xargs -n1 | sort | xargs)"
    done <<<"$calls"
}

@test "sourcing a library only defines functions" {
    for library in scripts/lib/{,*/}*.sh; do
        run -0 env PS4='+ ' bash -x -c "kit=.; . $library"
        run -1 grep -vE '^\++ (kit=\.$|\. |declare -g [A-Za-z_ ]+$)' <<<"$output"
    done
}

@test "each C++ file is in a unit" {
    same "$(cut -d'"' -f2 src/units/*.cpp | grep '\.cpp$' | sort -u)" \
        "$(find src/{audit,common,probe,tune,workload} test/unit -name '*.cpp' | cut -d/ -f2- | sort)"
}

@test "no function answers in REPLY, and no condition is a double negative" {
    run -1 grep -rnE 'REPLY|^ *\[\[ (-z |! |[^|&]* != )[^|&]*\]\] \|\| ([^dre]|d[^i]|re[^tf]|e[^x])' scripts contrib
}

@test "no text that betrays a build option stands in code" {
    sed -n 's/^[a-z].* "\(..*\)"$/\1/p' config/evidence.table >"$BATS_TEST_TMPDIR/texts"
    (($(wc -l <"$BATS_TEST_TMPDIR/texts") > 20))
    run -1 grep -rFf "$BATS_TEST_TMPDIR/texts" scripts src config/m4
}
