#!/usr/bin/env bats
# The name of the modulefile, and the tag of a wheel.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

name_modulefile() {
    "$kit/scripts/configure/name-modulefile" with_modulefiles= ucx_system_prefix=no \
        ucx_work="$PWD/_ucx" ucx_version=1.22.0 ucx_profile=release ucx_multi_thread=no "$@"
}

@test "the modulefile is named for the version, the profile and the threading" {
    while IFS='|' read -r inputs name; do
        read -ra inputs <<<"$inputs"
        contains "$(name_modulefile "${inputs[@]}")" "ucx_modulefile='$name'"
    done <<'ROWS'
|ucx/1.22.0
ucx_multi_thread=yes|ucx/1.22.0-mt
ucx_profile=release-mt ucx_multi_thread=yes|ucx/1.22.0-mt
ucx_profile=debug|ucx/1.22.0-debug
ucx_profile=tuned ucx_multi_thread=yes|ucx/1.22.0-tuned-mt
ucx_system_prefix=yes|
with_modulefiles=no|
ROWS
}

@test "a site's tree is refused where there is no modulefile to put in it" {
    while IFS='|' read -r inputs cause; do
        read -ra inputs <<<"$inputs"
        run -1 name_modulefile with_modulefiles=/site "${inputs[@]}"
        contains "$output" "$cause"
    done <<'ROWS'
ucx_system_prefix=yes|Give another --prefix
with_modulefiles=yes|needs a directory
with_modulefiles=/a{b|cannot handle --with-modulefiles
ROWS
}

@test "a wheel's tag is the oldest that allows each family of symbol versions" {
    while IFS='|' read -r needs glibc; do
        same "$needs $(tr , '\n' <<<"$needs" | bash -c ". $kit/scripts/prelude.sh; . $kit/scripts/lib/wheel/tag.sh; oldest_manylinux")" "$needs $glibc"
    done <<'ROWS'
GLIBC 2.2.5|2.17
GLIBC 2.17,GLIBCXX 3.4.21|2.24
GLIBC 2.29|2.31
GLIBC 2.34,GCC 12.0.0|2.35
GLIBC 2.17,CXXABI 1.3.15|2.39
GLIBC 2.43|2.43
GLIBC 2.34,GLIBCXX 3.4.40|
ROWS
}

@test "a wheel for a newer CPU gets no manylinux tag" {
    for pair in x86-64-v2:manylinux_ x86-64-v3:linux_ armv8.2-a:linux_ power9:linux_ haswell:linux_ unknown:linux_; do
        run -0 --separate-stderr bash -c ". $kit/scripts/prelude.sh; . $kit/scripts/lib/wheel/tag.sh; READELF=readelf host_cpu=cpu; platform_tag ${pair%:*} /bin/sh"
        [[ $output == "${pair#*:}"*cpu ]]
    done
}

@test "where the libraries do not show their CPU, the wheel's baseline is what was compiled for" {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\ncase $1 in *power9) echo _ARCH_PWR9 ;; *armv8.2-a) echo __ARM_FEATURE_ATOMICS ;; esac\n' >cc
    while read -r mode measured cpu flags expected; do
        same "$(bash -c ". $kit/scripts/prelude.sh; . $kit/scripts/lib/wheel/tag.sh
            ucx_mode=$mode ucx_cc='sh cc' ucx_CFLAGS=$flags ucx_cpu_flags= ucx_package_cpu=${cpu%default}; wheel_baseline $measured")" "$expected"
    done <<'TABLE'
build      unknown    x86-64-v3  -g                x86-64-v3
build      unknown    power9     -mcpu=power9      power9
build      unknown    default    -mcpu=power9      power9
build      armv8-a    default    -march=armv8.2-a  armv8.1-a
build      unknown    default    -g                default
build      x86-64-v3  x86-64     -g                x86-64-v3
installed  unknown    default    -g                unknown
TABLE
}

@test "a package is as readable as the umask allows, whatever its tool made it" {
    mkdir packages
    for pair in 022:644 002:664 077:600; do
        install -D -m 600 /dev/null place/made.conda
        bash -c ". $kit/scripts/prelude.sh; . $kit/scripts/lib/package.sh; umask ${pair%:*}; place=place; hand_over place/*"
        same "$(stat -c %a packages/made.conda)" "${pair#*:}"
    done
}

@test "DEBEMAIL names the maintainer with or without a name, and anything else is refused" {
    maintainer() { bash -c ". $kit/scripts/prelude.sh; . $kit/scripts/lib/package.sh; deb_maintainer"; }
    unset DEBFULLNAME
    same "$(DEBEMAIL='A Name <a@example.org>' maintainer)" 'A Name <a@example.org>'
    same "$(DEBEMAIL=' <a@example.org> ' maintainer)" 'ucxkit <a@example.org>'
    same "$(DEBEMAIL=a@example.org DEBFULLNAME='R & D' maintainer)" 'R & D <a@example.org>'
    same "$(DEBEMAIL='A Name <a@example.org>' DEBFULLNAME=Other maintainer)" 'Other <a@example.org>'
    DEBEMAIL='A Name' run -1 maintainer
    contains "$output" "Set DEBEMAIL="
    DEBFULLNAME=$'A\nDepends: b' run -1 maintainer
}
