# shellcheck shell=bash
# The files of the UCX that --with-ucx names. Needs load_settings.
declare -g kit
. "$kit/scripts/lib/settings.sh"

# installed_paths PART...: prints where UCX may have those parts. A prefix may hold other software too.
installed_paths() {
    local part from=$ucx_from_prefix lib=$ucx_from_libdir
    for part; do
        case $part in
        programs) printf '%s\n' "$from"/bin/{ucx_*,io_demo} ;;
        libraries) printf '%s\n' "$lib"/{,ucx/}libuc[mspt]{.so*,.a,[-_]*.so*,[-_]*.a} "$lib"/ucx/libucx_*.{so*,a} ;;
        metadata) printf '%s\n' "$lib"/pkgconfig/ucx{,-*}.pc ;;
        headers) printf '%s\n' "$from"/include/uc[mspt] ;;
        data) echo "$from/share/ucx" ;;
        configuration) echo "${from%/usr}/etc/ucx" ;;
        esac
    done
}

# copy_parts FROM TO PART...: copies what exists of them, with its path below FROM.
copy_parts() {
    local file copy
    while IFS= read -r file; do
        [[ -e $file || -L $file ]] || continue
        copy=$2/${file#"$1"/}
        mkdir -p "${copy%/*}"
        cp -RP --preserve=mode "$file" "$copy"
        if [[ ! -L $copy ]]; then chmod -R u+w,go=rX "$copy"; fi
    done < <(installed_paths "${@:3}")
}

# conda_package_directory RECORD: prints where conda's cache holds that package, with its licence.
conda_package_directory() {
    sed -n 's/.*"extracted_package_dir": *"\([^"]*\)".*/\1/p' "$1"
}

# copy_installed BINDIR LIBDIR INCLUDEDIR DATADIR SYSCONFDIR
copy_installed() {
    local from=$ucx_from_prefix directory
    copy_parts "$from/bin" "$1" programs
    copy_parts "$ucx_from_libdir" "$2" libraries metadata
    copy_parts "$from/include" "$3" headers
    copy_parts "$from/share" "$4" data
    copy_parts "${from%/usr}/etc" "$5" configuration
    # What an install of ours has left in those directories is no part of UCX.
    for directory; do
        [[ -d $directory ]] || continue
        find "$directory" \( -name .ucxkit-swap -o -name '*.ucxkit-original*' -o -name '*.conf.new' \) -prune -exec rm -rf {} +
    done
}
