#!/usr/bin/env bats
# A module takes one entry, and a profile one file and a wrapper.
. "$BATS_TEST_DIRNAME/../lib/packages.bash"
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

@test "a made-up module and a made-up profile reach configure, the summary, the spec, the packages and the audit" {
    use_release
    use_stand_in
    mock_dependency novelty novelty:novelty_init novel.h
    cp -a "$kit" kit
    cat >kit/config/modules/70-novelty.conf <<'ENTRY'
description = transport by a made-up device
options = with_novel
needs = cma
header = novel.h
libraries = novelty
apt = libnovelty-dev
dnf = novelty-devel
files = uct_novel
driver_libraries = libnovelty
rpm_switch = new
rpm_package = ucx-novelty
rpm_build_requires = novelty-devel
ENTRY
    printf 'extends = release\n--enable-debug-data\nswitches = debug_data=on\n' >kit/config/profiles/nosy.conf
    sed s/release/nosy/ kit/contrib/configure-release >kit/contrib/configure-nosy
    cd kit
    configure() { sh contrib/configure-nosy --with-ucx-source="$stand_in" --disable-audit "$@"; }

    run -0 configure
    contains "$output" 'profile      nosy' 'novelty  novel.h not found (apt: libnovelty-dev, dnf: novelty-devel)'
    run -0 configure --with-novelty=../novelty
    contains "$output" 'modules in   cma verbs mlx5 efa rdmacm novelty' 'also on      debug data'
    contains "$(<ucx.spec)" 'for the profile nosy' '%bcond_without new' '%{?with_new:BuildRequires: novelty-devel}' '|libnovelty)'
    lacks "$(rpmspec -P ucx.spec --without cma)" '%package novelty'

    make dist
    HOME=$PWD/home NVCC=false hastily rpmbuild -bb ucx.spec
    packages=$PWD/home/rpmbuild/RPMS/$(uname -m)
    same "$(rpm -qp --qf '%{summary}' "$(rpm_of ucx-novelty)")" 'UCX transport by a made-up device'
    contains "$(rpm -qpR "$(rpm_of ucx-novelty)")" 'ucx-cma('
    unpack_rpms ucx ucx-devel ucx-audit ucx-novelty
    contains "$(cat root/usr/lib*/pkgconfig/ucx.pc)" profile=nosy
    contains "$(<root/usr/share/bash-completion/completions/ucx-audit)" ' nosy ' ' novel'

    root/usr/bin/ucx-audit verify "$packages"/ucx-{1,novelty}*."$(uname -m)".rpm --profile nosy --modules novelty
    run -1 root/usr/bin/ucx-audit verify "$prefix" --profile nosy --modules novelty
    contains "$output" 'not a nosy build' 'the module novelty is missing'
}
