# shellcheck shell=bash
# For tests of reproducibility. The second build runs without ccache, which would hand it the first one's objects.
# shellcheck source=test/lib/packages.bash
. "${BASH_SOURCE[0]%/*}/packages.bash"

# The ucx-audit in src only judges the packages, so it may come from ccache.
make_packages_afresh() {
    "$kit/contrib/configure-release" "${@:2}" && make -C src && HOME=$PWD/home CCACHE_DISABLE=1 make "$1"
}

# packaged_again NAME FORMAT OPTION...: sets $packages.
packaged_again() {
    once "builds/$1" make_packages_afresh "${@:2}"
    packages=$scratch/builds/$1/packages
}
