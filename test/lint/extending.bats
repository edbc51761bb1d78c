#!/usr/bin/env bats
# CONTRIBUTING.md's examples of a module, a check and a finding, and a profile of one file and a wrapper.
. "$BATS_TEST_DIRNAME/../lib/packages.bash"
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

# add_example FILE: copies the block that starts with that name.
add_example() {
    awk -v file="$1" '/^```/ { inside = 0 } inside; $2 == file { inside = 1 }' CONTRIBUTING.md >"$1"
    [[ -s $1 ]]
}

@test "a new module, profile, check and finding reach configure, the summary, the spec, the packages and ucx-audit" {
    use_release
    use_stand_in
    mock_dependency novelty novelty:novelty_init novel.h
    cp -a "$kit" kit
    cd kit
    add_example config/modules/70-novelty.conf
    add_example src/audit/checks/licence.cpp
    echo '#include "audit/checks/licence.cpp"' >>src/units/checks.cpp
    add_example src/audit/doctor/findings/debug_log.cpp
    echo '#include "audit/doctor/findings/debug_log.cpp"' >>src/units/doctor.cpp
    printf 'extends = release\n--enable-debug-data\nswitches = debug_data=on\n' >config/profiles/nosy.conf
    sed s/release/nosy/ contrib/configure-release >contrib/configure-nosy
    configure() { sh contrib/configure-nosy --with-ucx-source="$stand_in" --disable-audit NVCC=false "$@"; }

    run -0 configure
    contains "$output" 'profile      nosy' 'novelty  novel.h not found (apt: libnovelty-dev, dnf: novelty-devel)'
    run -0 configure --with-novelty=../novelty
    contains "$output" 'modules in   cma verbs mlx5 efa rdmacm novelty' 'also on      debug data'
    contains "$(<ucx.spec)" 'for the profile nosy' '%bcond_without new' '%{?with_new:BuildRequires: novelty-devel}' '|libnovelty)'
    lacks "$(rpmspec -P ucx.spec --without cma)" '%package novelty'

    make dist
    NVCC=false hastily "$PWD/home" rpmbuild -bb ucx.spec
    packages=$PWD/home/rpmbuild/RPMS/$(uname -m)
    same "$(rpm -qp --qf '%{summary}' "$(rpm_of ucx-novelty)")" 'UCX transport by a made-up device'
    contains "$(rpm -qpR "$(rpm_of ucx-novelty)")" 'ucx-cma('
    unpack_rpms ucx ucx-devel ucx-audit ucx-novelty
    contains "$(cat root/usr/lib*/pkgconfig/ucx.pc)" profile=nosy
    contains "$(<root/usr/share/bash-completion/completions/ucx-audit)" ' nosy ' ' novel'

    root/usr/bin/ucx-audit verify "$packages"/ucx-{1,novelty}*."$(uname -m)".rpm --profile nosy --modules novelty
    run -1 root/usr/bin/ucx-audit verify "$prefix" --profile nosy --modules novelty
    contains "$output" 'not a nosy build' 'the module novelty is missing' 'there is no share/doc/ucx/COPYING'
    contains "$(UCX_LOG_LEVEL=debug root/usr/bin/ucx-audit doctor "$prefix")" 'UCX logs at the level debug'
}
