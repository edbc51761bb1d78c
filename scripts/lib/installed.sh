# shellcheck shell=bash
# Copies the UCX that --with-ucx names. Needs load_settings.
declare -g kit
. "$kit/scripts/lib/settings.sh"

# take FROM TO FILE...: copies those that exist, with their paths below FROM.
take() {
    local file
    for file in "${@:3}"; do
        [[ -e $file || -L $file ]] || continue
        file=$2/${file#"$1"/}
        mkdir -p "${file%/*}"
        cp -RP --preserve=mode "$1/${file#"$2"/}" "$file"
        [[ -L $file ]] || chmod -R u+w,go=rX "$file"
    done
}

# conda_package_directory RECORD: prints where conda's cache holds that package, with its licence.
conda_package_directory() {
    sed -n 's/.*"extracted_package_dir": *"\([^"]*\)".*/\1/p' "$1"
}

# copy_installed BINDIR LIBDIR INCLUDEDIR DATADIR SYSCONFDIR
# A prefix may hold other software; these names are UCX's.
copy_installed() {
    local from=$ucx_from_prefix lib=$ucx_from_libdir directory
    take "$from/bin" "$1" "$from"/bin/{ucx_*,io_demo}
    take "$lib" "$2" "$lib"/{,ucx/}libuc[mspt]{.so*,.a,[-_]*.so*,[-_]*.a} "$lib"/ucx/libucx_*.{so*,a} "$lib"/pkgconfig/ucx{,-*}.pc
    take "$from/include" "$3" "$from"/include/uc[mspt]
    take "$from/share" "$4" "$from/share/ucx"
    take "${from%/usr}/etc" "$5" "${from%/usr}/etc/ucx"
    # What an install of ours has left in those directories is no part of UCX.
    for directory; do
        [[ ! -d $directory ]] || find "$directory" \( -name .ucxkit-swap -o -name '*.ucxkit-original*' -o -name '*.conf.new' \) \
            -prune -exec rm -rf {} +
    done
}
