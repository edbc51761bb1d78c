# shellcheck shell=bash
# What the package tests share.
# shellcheck source=test/lib/helpers.bash
. "${BASH_SOURCE[0]%/*}/helpers.bash"

export SOURCE_DATE_EPOCH=1700000000

make_packages() {
    "$kit/contrib/configure-release" "${@:2}" && HOME=$PWD/home make "$1"
}

# packaged NAME FORMAT OPTION...: sets $build, and $packages to its packages.
packaged() {
    use_release
    once "builds/$1" make_packages "${@:2}"
    build=$scratch/builds/$1 packages=$scratch/builds/$1/packages
}

# hastily_packaged NAME FORMAT OPTION...
hastily_packaged() {
    use_release
    once "builds/$1" hastily "$scratch/builds/$1/home" make_packages "${@:2}"
    build=$scratch/builds/$1 packages=$scratch/builds/$1/packages
}

# Sets $packages to the RPMs of real UCX.
use_rpms() {
    use_release
    hastily_packaged hasty-rpm rpm --with-ucx-source="$source"
}

# rpm_of NAME
rpm_of() {
    find "$packages" -name "$1-[0-9]*.rpm" ! -name '*.src.rpm'
}

# unpack_rpms NAME...: into ./root.
unpack_rpms() {
    local name
    mkdir -p root
    for name; do bsdtar -C root -xf "$(rpm_of "$name")" || return; done
}

# payloads DIRECTORY: prints a hash of each binary package's payload.
payloads() {
    local file
    for file in "$1"/*; do
        case $file in
        *.src.rpm) ;;
        *.rpm) echo "${file##*/} $(rpm2cpio "$file" | sha256sum)" ;;
        *.deb) echo "${file##*/} $(dpkg-deb --fsys-tarfile "$file" | sha256sum)" ;;
        esac
    done
}

# local_repository RPM...: makes ucxkit use dnf, with only these packages.
local_repository() {
    mkdir repository repos
    cp "$@" repository
    createrepo_c --quiet repository
    printf '[local]\nname=local\nbaseurl=file://%s/repository\ngpgcheck=0\n' "$PWD" >repos/local.repo
    export UCXKIT_PACKAGE_MANAGER=dnf XDG_CACHE_HOME=$PWD/cache
    # These plug-ins would write in /var, and read what they wrote.
    export UCXKIT_DNF_OPTIONS="--disableplugin=local,generate_completion_cache --releasever=1 --setopt=reposdir=$PWD/repos --setopt=cachedir=$PWD/dnf --setopt=logdir=$PWD/dnf --setopt=persistdir=$PWD/dnf"
}
