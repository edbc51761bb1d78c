# shellcheck shell=bash
# Another Debian, in the scratch directory. Packages that would change the other tests are installed there.
# shellcheck source=test/lib/stand-in.bash
. "${BASH_SOURCE[0]%/*}/stand-in.bash"

# in_root COMMAND...: runs it in $debian_root, which sees the scratch directory and starts in the current one.
in_root() {
    # shellcheck disable=SC2016
    unshare --mount sh -ec 'root=$1 scratch=$2
        shift 2
        mkdir -p "$root$scratch"
        mount --bind "$scratch" "$root$scratch"
        for directory in /dev /proc /sys; do mount --rbind $directory "$root$directory"; done
        exec chroot "$root" env -u TMPDIR -C "$PWD" DEBIAN_FRONTEND=noninteractive LC_ALL=C PATH=/usr/sbin:/usr/bin "$@"' \
        sh "$debian_root" "$scratch" "$@"
}

# apt_in_root ARGUMENT...
apt_in_root() {
    in_root apt-get -qq --yes --no-install-recommends "$@"
}

make_debian_root() {
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    debootstrap --variant=minbase --include=ca-certificates "$1" "$debian_root" "$mirror" || return
    # The way to the mirror, and no daemon.
    cp -R /etc/apt/apt.conf.d "$debian_root/etc/apt" &&
        cp /etc/hosts "$debian_root/etc" &&
        install <(printf '#!/bin/sh\nexit 101\n') "$debian_root/usr/sbin/policy-rc.d" &&
        in_root "$kit/contrib/install-deps" &&
        apt_in_root install rpm debhelper
}

# use_debian_root SUITE: sets $debian_root to one with what a build and its packages need.
use_debian_root() {
    ((EUID == 0)) || lacking 'only root can make another system'
    require_namespaces
    require debootstrap
    debian_root=$scratch/roots/$1/root
    once "roots/$1" make_debian_root "$1"
}

configure_and_package_in_root() {
    in_root "$kit/contrib/configure-release" "${@:2}" && in_root make "$1"
}

# packaged_in_root NAME FORMAT OPTION...: sets $build, and $packages to its packages.
packaged_in_root() {
    once "builds/$1" configure_and_package_in_root "${@:2}"
    build=$scratch/builds/$1 packages=$scratch/builds/$1/packages
}
