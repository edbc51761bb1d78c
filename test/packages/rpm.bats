#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/packages.bash"

@test "make rpm gives UCX's own packages, multi-threaded, and leaves ~/rpmbuild alone" {
    use_rpms
    same "$(rpm -qp --qf '%{name}\n' "$packages"/*.rpm | grep -v debug | sort -u | xargs)" \
        'ucx ucx-audit ucx-cma ucx-devel ucx-ib ucx-rdmacm ucx-static'
    [[ ! -e $build/home/rpmbuild ]]
    "$audit" verify "$(rpm_of ucx)" --profile release --threads multi
    contains "$(rpm -qpl "$(rpm_of ucx)")" /ucx/build.json
    lacks "$(rpm -qpl "$packages"/*.rpm)" manifest
    contains "$(rpm -qpl "$(rpm_of ucx-devel)")" /usr/include/stubs/
    contains "$(rpm -qpd "$(rpm_of ucx)")" /NEWS
    for file in "$packages"/*."$(uname -m)".rpm; do
        contains "$(rpm -qpL "$file")" UCX-LICENSE
    done
}

@test "they state the whole licence, name the bundled code, and carry its texts and the SBOM" {
    use_rpms
    same "$(rpm -qp --qf '%{license}' "$(rpm_of ucx)")" "$whole_licence"
    contains "$(rpm -qp --provides "$(rpm_of ucx)")" 'bundled(khash) = 0.2.8' 'bundled(dlmalloc) = 2.8.6' 'bundled(inih)' 'bundled(sglib)'
    unpack_rpms ucx
    has_every_licence_text "$(find root -name UCX-LICENSE)"
    validate_sbom root/usr/share/ucx/sbom.spdx.json
    lacks "$(rpm -qpl "$packages"/*.rpm)" modulefiles
}

@test "the RPMs need of each other only what they provide, work in an empty root, and leave nothing" {
    require_namespaces
    use_rpms
    files=("$packages"/*."$(uname -m)".rpm)
    all_among "$(rpm -qpR "${files[@]}" | grep -E '^(lib)?uc')" "$(rpm -qp --provides "${files[@]}")"
    as_root=()
    ((EUID == 0)) || as_root=(unshare -r)
    # The empty root has no C library to satisfy the rest.
    "${as_root[@]}" rpm --root "$PWD/root" --dbpath /db --nodeps -i "${files[@]}"
    libdir=$(echo "$PWD"/root/usr/lib*/ucx/..)
    read -ra flags <<<"$(PKG_CONFIG_SYSROOT_DIR=$PWD/root PKG_CONFIG_LIBDIR=$libdir/pkgconfig pkg-config --cflags --libs ucx)"
    cc "$kit/examples/ping.c" -o ping "${flags[@]}"
    contains "$(LD_LIBRARY_PATH=$libdir ./ping --list)" cma/memory 'all intact'
    run -0 readelf -d "$libdir/libucp.so" root/usr/bin/ucx_info
    contains "$output" 'Library soname: [libucp.so.0]' 'Shared library: [libucp.so.0]'
    lacks "$output" PATH
    # shellcheck disable=SC2046
    "${as_root[@]}" rpm --root "$PWD/root" --dbpath /db --nodeps -e $(rpm -qp --qf '%{name} ' "${files[@]}")
    prints_nothing find root -path root/db -prune -o \( ! -type d -o -name '*uc[mpstx]*' \) -print
}

@test "the spec's build options reach configure, and take dependent modules along" {
    use_rpms
    run -0 rpmspec -P "$build/ucx.spec" --with debug --without mt --without ib
    contains "$output" --with-profile=./debug.conf --disable-mt --without-verbs --without-rdmacm '%package cma'
    lacks "$output" '%package rdmacm'
    same "$(rpmspec -q --srpm --qf '%{release}' "$build/ucx.spec" --define 'ucx_release 7')" 7
}

@test "rpmlint finds no error, bar those with a reason" {
    use_rpms
    run -0 rpmlint --rpmlintrc "$kit/config/packaging/rpm/ucx.rpmlintrc" "$packages"/*.rpm
    contains "$output" ' 0 errors'
}

@test "the source RPM serves as a source, also through dnf" {
    use_rpms
    mkdir work
    local_repository "$packages"/*.src.rpm
    for given in "$(echo "$packages"/*.src.rpm)" ''; do
        rm -rf work/*
        get_source "$PWD/work" "$given" >outputs
        diff -r work/src/src "$source/src"
    done
    contains "$(<outputs)" distribution .src.rpm
}

@test "install-deps installs through dnf" {
    require_namespaces
    printf '%s\n' 'Name: everything' 'Version: 1' 'Release: 1' 'Summary: x' 'License: x' 'BuildArch: noarch' \
        "Provides: $(awk '/^[a-z]/ { gsub(/[,?]/, " ", $3); printf "%s ", $3 }' "$kit/config/deps.table")" %description %files >everything.spec
    rpmbuild --define "_topdir $PWD/top" -bb everything.spec
    local_repository top/RPMS/noarch/*.rpm
    UCXKIT_DNF_OPTIONS+=" --installroot=$PWD/root --nogpgcheck" HOME=$PWD run -0 unshare -r "$kit/contrib/install-deps"
    contains "$output" 'to install with dnf: ' rdma-core-devel everything-1-1.noarch Complete
}

@test "conda-forge's 1.22.0 splits with no file left over, and GDAKI becomes real with its package" {
    require nvcc
    conda_ucx 1.22.0
    hastily_packaged rpm-1.22.0 rpm --with-ucx="$conda"
    contains "$(ls "$packages")" ucx-ib-mlx5-1 ucx-ib-efa-1 ucx-ib-mlx5-gda-1 ucx-cuda-1
    run -0 rpm -qp --requires --recommends "$packages"/*.rpm
    lacks "$output" libcuda
    lacks "$output" nvidia
    contains "$(rpm -qp --qf '[%{filenames} %{fileflags:fflags}\n]' "$(rpm_of ucx)")" '/etc/ucx/ucx.conf cn'
    unpack_rpms ucx ucx-devel
    nvcc -arch=sm_80 -c -Iroot/usr/include "$kit/test/device/every_call.cu"
    nvcc -arch=sm_80 -Iroot/usr/include "$kit/examples/cuda/device.cu" -o device
    contains "$(./device)" unsupported
    unpack_rpms ucx-ib-mlx5-gda
    nvcc -arch=sm_80 -Iroot/usr/include "$kit/examples/cuda/device.cu" -o device
    contains "$(./device)" real
}

@test "from 1.20.1's tree, with make dist and plain rpmbuild offline, the device API compiles through the stubs" {
    require_namespaces
    require nvcc
    use_release
    conda_ucx 1.20.1
    "$kit/configure" --with-ucx="$conda"
    make dist
    NVCC=false hastily "$PWD/home" isolated rpmbuild -ba ucx.spec
    packages=home/rpmbuild/RPMS unpack_rpms ucx ucx-devel
    read -ra flags <<<"$(PKG_CONFIG_SYSROOT_DIR=$PWD/root PKG_CONFIG_LIBDIR=$(echo root/usr/lib*/pkgconfig) pkg-config --cflags ucx)"
    nvcc -c "${flags[@]}" "$kit/test/device/every_call.cu"
}

@test "a module that is asked for and not built, or a file that no rule claims, stops the package build" {
    use_rpms
    cd "$build"
    run -1 hastily "$BATS_TEST_TMPDIR" rpmbuild -bb ucx.spec --with knem
    contains "$output" 'module knem was asked for'

    root=$BATS_TEST_TMPDIR/root
    install -D /dev/null "$root/usr/local/lib/libucp.so.0"
    run -1 "$kit/scripts/split-packages" rpm "$root" "$BATS_TEST_TMPDIR/lists" ucx ucx-cma
    contains "$output" 'ucx-cma would be empty'
    install -D /dev/null "$root/usr/local/lib/ucx/libuct_novel.so.0"
    run -1 "$kit/scripts/split-packages" rpm "$root" "$BATS_TEST_TMPDIR/lists" ucx
    contains "$output" 'no package claims /usr/local/lib/ucx/libuct_novel.so.0'
}
