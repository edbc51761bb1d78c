# shellcheck shell=bash
# The programs and libraries of RHEL 8, in conda-forge's builds.
# shellcheck source=test/lib/lean.bash
. "${BASH_SOURCE[0]%/*}/lean.bash"

# use_rhel_8 NAME PACKAGE...: sets $rhel to an environment with them, and with these packages.
use_rhel_8() {
    local conda
    [[ $(uname -m) == x86_64 ]] || skip 'conda-forge has these versions only for x86-64'
    conda_env "$1" bash=4.4 make=4.2.1 autoconf=2.69 automake=1.16.1 libtool=2.4.6 gxx_linux-64=8 sysroot_linux-64=2.28 \
        fmt=6.2.1 nlohmann_json=3.6.1 cli11 zlib "${@:2}"
    rhel=$conda
}

# on_rhel_8 COMMAND...: its compilers see no header or library of this machine.
on_rhel_8() {
    local tools=$rhel/bin/x86_64-conda-linux-gnu
    PATH=$rhel/bin:/usr/bin:/bin:/usr/sbin:/sbin CONFIG_SHELL=$rhel/bin/bash PKG_CONFIG_LIBDIR=$rhel/lib/pkgconfig:$rhel/share/pkgconfig \
        CC=$tools-gcc CXX=$tools-g++ NVCC=false "$@"
}

# Copies the kit to ./kit, and generates its configure with those Autotools.
bootstrap_on_rhel_8() {
    cp -R "$kit" kit &&
        rm -rf kit/{configure,aclocal.m4,autom4te.cache,Makefile.in,src/Makefile.in,config/build-aux,config/m4/l*.m4} &&
        on_rhel_8 kit/autogen.sh
}

# The tools come first, which shows that they need no compiled UCX.
build_on_rhel_8() {
    bootstrap_on_rhel_8 &&
        on_rhel_8 kit/configure --with-ucx-source="$stand_in" --prefix="$PWD/prefix" --without-cuda --enable-werror CXXFLAGS=-O0 &&
        on_rhel_8 make tools && [[ ! -e _ucx/obj/built ]] && tar -xzf packages/ucxkit-tools-*-x86_64.tar.gz && on_rhel_8 make install
}

# Sets $rhel, $stand_in, $build to a build of that, and $tools to the unpacked tarball of 'make tools'.
built_on_rhel_8() {
    use_stand_in
    use_rhel_8 rhel-8 libarchive elfutils liblzma-static zstd-static libopenssl-static
    once builds/rhel-8 build_on_rhel_8
    build=$scratch/builds/rhel-8
    tools=$(echo "$build"/ucxkit-tools-*-x86_64)
}
