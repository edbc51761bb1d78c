#!/usr/bin/env bats
# The check 'depends' goes by the names of packages. dpkg knows which package really has a library.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    require dpkg-deb
    use_release
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p deb/DEBIAN deb/usr/lib
    chmod 755 deb/DEBIAN
}

# link_with LIBRARY: makes the directory deb need it, and sets soname and provider.
link_with() {
    local file
    file=$(realpath "$(cc -print-file-name="lib$1.so")")
    soname=$(patchelf --print-soname "$file")
    provider=$(dpkg -S "$file" | cut -d: -f1)
    cp "$prefix/lib/libucm.so.0" deb/usr/lib
    patchelf --add-needed "$soname" deb/usr/lib/libucm.so.0
}

# said_of_deb DEPENDS: packs the directory deb with that field, and prints what the check finds.
said_of_deb() {
    printf 'Package: ucx\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\nDepends: %s\n' "$1" >deb/DEBIAN/control
    dpkg-deb -Znone --build deb ucx.deb >/dev/null
    { "$audit" verify --json ucx.deb || true; } |
        jq -r '[.findings[] | select(.check == "depends") | .severity + " " + .message] | "found: " + join("; ")'
}

@test "a deb that links an MPI or a compiler's runtime passes just when it depends on the package that has it" {
    for library in mpi oshmem mpich mpichcxx gomp stdc++ atomic; do
        link_with "$library"
        same "$(said_of_deb libc6)" "found: error the package ucx links $soname, which it does not depend on"
        same "$(said_of_deb "libc6, $provider")" 'found: '
    done
}

@test "a library whose package has another name fails a deb only if no dependency can hold it" {
    for library in mpichfort mca_common_ucx mlx4; do
        link_with "$library"
        same "$(said_of_deb "libc6, $provider")" "found: warning the package ucx links $soname, but depends on no package of such a name"
        same "$(said_of_deb 'libc6, libgcc-s1')" "found: error the package ucx links $soname, which it does not depend on"
    done
}
