# shellcheck shell=bash
# Makes an installed tree fit a wheel, which has no links and can lie anywhere. Needs load_settings.
declare -g kit
. "$kit/scripts/lib/elf.sh"

# keep_one_file_each TREE: a library takes its soname, under which UCX also opens a module.
keep_one_file_each() {
    local link file soname
    for link in "$1"/lib/*.so; do
        soname=$(dynamic_entries SONAME "$link")
        rm "$link"
        # A linker script, so that -lucp works and the loader still sees one file.
        echo "INPUT($soname)" >"$link"
    done
    find "$1/lib" -type l -delete
    for file in "$1"/lib/{,ucx/}*.so.*; do
        soname=$(dynamic_entries SONAME "$file")
        if [[ ${file##*/} != "$soname" ]]; then mv "$file" "${file%/*}/$soname"; fi
    done
}

# bind_to_own_files TREE PATH: for the binaries in PATH. Unlike a RUNPATH, an RPATH wins over LD_LIBRARY_PATH, which may hold another UCX.
bind_to_own_files() {
    local binary path
    while IFS= read -r binary; do
        path=\$ORIGIN/$(relative_path "${binary%/*}" "$1/lib")
        if [[ $binary == "$1"/lib/ucx/* ]]; then path+=:\$ORIGIN; fi
        patchelf --remove-rpath "$binary"
        patchelf --force-rpath --set-rpath "${path%/.}" "$binary"
    done < <(list_binaries "$2")
}
