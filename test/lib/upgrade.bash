# shellcheck shell=bash
# Real dnf and apt in ./root, with made-up packages that have the names and the dependencies of others' UCX.
# shellcheck source=test/lib/gpu-packages.bash
. "${BASH_SOURCE[0]%/*}/gpu-packages.bash"

in_dnf_root() {
    # Some plug-ins write outside that root.
    HOME=$PWD unshare -r dnf --assumeyes --noplugins --nogpgcheck --releasever=1 --installroot="$PWD/root" \
        --setopt=reposdir="$PWD/repos" --setopt=metadata_expire=0 "$@"
}

# rpm_stanza NAME TAG...
rpm_stanza() {
    printf '%s\n' "%package -n $1" 'Summary: x' "${@:2}" "%description -n $1" "%files -n $1"
}

# print_old_spec VERSION RELEASE PART...: UCX with those subpackages, a program, and the rest of a system for $packages.
print_old_spec() {
    local part needs
    printf '%s\n' 'Name: ucx' "Version: $1" "Release: $2" 'Summary: x' 'License: x' 'Provides: libucp.so.0()(64bit)' %description \
        %install 'install -D /dev/null %{buildroot}/usr/bin/ucx_info' %files /usr/bin/ucx_info
    for part in "${@:3}"; do rpm_stanza "ucx-$part" "Requires: ucx%{?_isa} = $1-$2"; done
    rpm_stanza openmpi "Requires: ucx >= $1, libucp.so.0()(64bit)"
    rpm_stanza nvidia-driver-libs 'Provides: libcuda.so.1()(64bit), libnvidia-ml.so.1()(64bit)'
    rpm_stanza rdma-core-devel
    needs=$(rpm -qpR "$packages"/*."$(uname -m)".rpm | grep -vE '^(rpmlib|config\(|(lib)?uc|libcuda\.|libnvidia|rdma-core-devel)')
    rpm_stanza base "Provides: $(sort -u <<<"$needs" | paste -sd,)"
}

# install_old_rpms VERSION RELEASE PART...: the repository then has those, and $packages.
install_old_rpms() {
    print_old_spec "$@" >old.spec
    rpmbuild --quiet --define "_topdir $PWD/old" --define 'debug_package %{nil}' -bb old.spec
    in_dnf_root install old/RPMS/*/{ucx,openmpi,base}-*.rpm
    local_repository old/RPMS/*/*.rpm "$packages"/*."$(uname -m)".rpm
}

# Prints each package in the root that is UCX's as NAME=VERSION, and the others by name.
installed_rpms() {
    in_dnf_root --quiet repoquery --installed --queryformat '%{name}=%{version}' | sed '/^ucx/!s/=.*//' | LC_ALL=C sort | xargs
}

in_apt_root() {
    APT_CONFIG=$PWD/apt.conf PATH=$PATH:/usr/sbin:/sbin unshare -r apt-get --yes "$@"
}

# made_up_deb NAME VERSION FIELD...: writes it to ./repository, with any files that ./debs/NAME has.
made_up_deb() {
    mkdir -p "debs/$1/DEBIAN" repository
    chmod 755 "debs/$1/DEBIAN"
    printf '%s\n' "Package: $1" "Version: $2" "Architecture: $(dpkg --print-architecture)" 'Maintainer: A <a@example.org>' \
        'Description: x' "${@:3}" >"debs/$1/DEBIAN/control"
    dpkg-deb --root-owner-group -Znone --build "debs/$1" repository >/dev/null
}

make_apt_root() {
    mkdir -p root/etc/apt/{apt.conf.d,preferences.d} root/var/{lib/dpkg,lib/apt/lists/partial,cache/apt/archives/partial,log/apt}
    touch root/var/lib/dpkg/status
    printf '%s\n' "Dir \"$PWD/root\";" "Dir::State::status \"$PWD/root/var/lib/dpkg/status\";" 'APT::Sandbox::User "root";' \
        "DPkg::Options { \"--root=$PWD/root\"; \"--log=$PWD/dpkg.log\"; \"--force-confold\"; };" 'DPkg::Use-Pty "false";' >apt.conf
    echo "deb [trusted=yes] file:$PWD/repository ./" >root/etc/apt/sources.list
    env -C repository dpkg-scanpackages . >repository/Packages
    in_apt_root update
}

# install_vendors_debs VERSION: its one deb, those of its modules, a program for each name of UCX, and a system for $packages.
install_vendors_debs() {
    local file needs
    for file in usr/bin/ucx_info usr/include/ucp/api/ucp.h usr/lib/libucp.so.0; do install -D /dev/null "debs/ucx/$file"; done
    install -D <(echo 'UCX_TLS=all') debs/ucx/etc/ucx/ucx.conf
    install -D -m 644 <(echo /etc/ucx/ucx.conf) debs/ucx/DEBIAN/conffiles
    made_up_deb ucx "$1" "Conflicts: libucx0 (<< $1), libucx-dev (<< $1), ucx-utils (<< $1)" \
        "Provides: libucx0 (= $1), libucx-dev (= $1), ucx-utils (= $1)"
    made_up_deb ucx-cuda "$1" 'Depends: ucx'
    made_up_deb ucx-gdrcopy "$1" 'Depends: ucx, ucx-cuda'
    made_up_deb ucx-xpmem "$1" 'Depends: ucx'
    made_up_deb ucx-ib-mlx5-gda "$1" 'Depends: ucx, ucx-cuda'
    made_up_deb hcoll 1 'Depends: ucx (>= 1.12)'
    made_up_deb libopenmpi3 1 'Depends: libucx0 (>= 1.12)'
    made_up_deb nvshmem 1 'Depends: ucx-ib-mlx5-gda'
    made_up_deb libibverbs-dev 1
    needs=$(for file in "$packages"/*.deb; do dpkg-deb --field "$file" Depends; done | tr ',|' '\n' | awk '{ print $1 }' | sort -u)
    made_up_deb base 1 "Provides: $(grep -vE '^$|ucx|cuda|nvidia|libibverbs-dev' <<<"$needs" | sed 's/$/ (= 9:9)/' | paste -sd,)"
    make_apt_root
    in_apt_root install base hcoll libopenmpi3 nvshmem ucx-{gdrcopy,xpmem}
}

installed_debs() {
    # shellcheck disable=SC2016
    dpkg-query --admindir="$PWD/root/var/lib/dpkg" --show --showformat '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | xargs
}
