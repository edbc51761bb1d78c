#!/usr/bin/env bats
# The debs and the RPMs.
. "$BATS_TEST_DIRNAME/../lib/reproducible.bash"

@test "with Debian's flags, lintian finds no error in the debs" {
    packaged deb deb
    lintian --fail-on error "$packages"/*.deb
}

@test "the debs' payloads are reproducible" {
    packaged deb deb
    first=$(payloads "$packages")
    packaged_again deb-again deb
    same "$(payloads "$packages")" "$first"
}

@test "the source RPM rebuilds alone and offline, to the same payloads" {
    require_namespaces
    packaged rpm rpm
    home=$scratch/builds/rpm-again
    once builds/rpm-again isolated env CCACHE_DISABLE=1 HOME="$home" rpmbuild --rebuild "$packages"/*.src.rpm
    same "$(payloads "$home"/rpmbuild/RPMS/"$(uname -m)")" "$(payloads "$packages")"
}

@test "the prof profile can be packaged as RPMs, and devel as debs" {
    packaged prof-rpm rpm --with-profile=prof "$hasty"
    contains "$(rpm -qpl "$(rpm_of ucx)")" /bin/ucs_stats_parser
    "$audit" verify "$(rpm_of ucx)" --profile prof
    # UCX's own test suite takes an hour to compile, and is not installed.
    packaged devel-deb deb --with-profile=devel --disable-gtest "$hasty"
    "$audit" verify "$packages"/libucx0_*.deb --profile devel
}
