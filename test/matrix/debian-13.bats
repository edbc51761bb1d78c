#!/usr/bin/env bats
# Packages on Debian 13, which has GCC 14, rpm's debuginfo packages, and ROCm modules in its libucx0.
. "$BATS_TEST_DIRNAME/../lib/debian-root.bash"

setup() {
    use_release
    use_debian_root trixie
    mkdir -p "$scratch/debian-13"
    cd "$scratch/debian-13" || return
}

# Builds a program against the UCX that is installed there, and sends messages.
pings_in_root() {
    # shellcheck disable=SC2016
    in_root sh -c 'export PKG_CONFIG_PATH=$1/pkgconfig LD_LIBRARY_PATH=$1
        cc "$2" -o ping $(pkg-config --cflags --libs ucx) && ./ping --list' sh "$1" "$kit/examples/ping.c"
}

@test "make rpm passes, and its packages install, run and go again" {
    packaged_in_root rpm-13 rpm --with-ucx-source="$source"
    files=("$packages"/*."$(uname -m)".rpm)
    contains "$(rpm -qpl "$packages"/ucx-debuginfo-1*)" /libucp.so.0.0.0 /libuct_ib.so.0.0.0
    # Debian's RPM database is empty, so nothing there provides the C library.
    in_root rpm --nodeps -i "${files[@]}"
    libdir=$(in_root rpm --eval '%{_libdir}')
    contains "$(pings_in_root "$libdir")" cma/memory 'all intact'
    in_root ucx-audit verify /usr --profile release --threads multi --modules cma,ib,rdmacm,rc --library-path "$libdir"
    # shellcheck disable=SC2046
    in_root rpm --nodeps -e $(rpm -qp --qf '%{name} ' "${files[@]}")
    [[ ! -e $debian_root$libdir/ucx ]]
}

@test "without elfutils there is a warning, and no empty debuginfo package" {
    use_stand_in 1.22
    apt_in_root remove elfutils
    packaged_in_root stand-in-rpm-13 rpm --with-ucx-source="$stand_in"
    apt_in_root install elfutils
    contains "$(<"$build.log")" 'warning: no debuginfo package is made' 'install elfutils'
    lacks "$(ls "$packages")" debuginfo
}

@test "make deb passes, and its packages install, run and go again" {
    packaged_in_root deb-13 deb --with-ucx-source="$source"
    apt_in_root install "$packages"/{libucx0,libucx-dev,ucx-utils,ucx-audit}_*.deb
    contains "$(pings_in_root /usr/lib)" cma/memory 'all intact'
    in_root ucx-audit verify /usr --profile release --threads multi --modules cma,ib,rdmacm,rc
    apt_in_root purge libucx0 ucx-audit
    prints_nothing find "$debian_root"/usr/lib -name 'libuc[mpst]*'
}

@test "Debian's own UCX passes the audit where it is installed" {
    apt_in_root install libucx0 libucx-dev ucx-utils
    "$audit" verify /usr --root "$debian_root" --modules cma,ib,rdmacm,rocm
    "$audit" which /usr/bin/ucx_info --root "$debian_root" --expect /usr
    apt_in_root purge libucx0
}

@test "newer debs take over Debian's ROCm modules, in whichever order they are unpacked" {
    use_stand_in 1.22
    once rocm mock_dependency . hsa-runtime64:hsa_init hsa/hsa.h
    packaged_in_root stand-in-deb-13 deb --with-ucx-source="$stand_in" --with-rocm="$scratch/rocm"
    apt_in_root install libucx0 libucx-dev ucx-utils
    contains "$(in_root dpkg -S libuct_rocm.so.0.0.0)" libucx0:
    in_root dpkg --auto-deconfigure --unpack "$packages"/{ucx-rocm,ucx-utils,libucx-dev,libucx0}_*.deb
    in_root dpkg --configure --pending
    contains "$(in_root dpkg -S libuct_rocm.so.0.0.0)" ucx-rocm:
    contains "$(in_root ucx_info -d)" uct_rocm
    prints_nothing in_root dpkg --audit
    apt_in_root purge libucx0
}
