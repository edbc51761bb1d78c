# shellcheck shell=bash
# Copies or unpacks UCX's source into a folder of ours.

# tar_source FOLDER OPTION...: writes it as a tar stream. A build that was made in it does not count.
tar_source() {
    tar --no-unquote -C "$1" --exclude={.git,.pc,autom4te.cache,.libs,.deps,.dirstamp,'*.o','*.lo','*.la'} \
        --exclude={config.status,config.log,stamp-h1,_ucx} "${@:2}" -cf - .
}

# Prints the links under $1 that lead out of it.
outward_links() {
    local link
    while IFS= read -rd '' link; do
        [[ $(realpath -m "$link")/ == "$1"/* ]] || printf '%s\n' "$link"
    done < <(find "$1" -type l -print0)
}

# hash_folder FOLDER
hash_folder() {
    tar_source "$1" --sort=name --owner=0 --group=0 --numeric-owner --mtime=@0 --mode=a=rX --format=gnu | sha256
}

# copy_folder FROM TO
copy_folder() {
    local link original
    tar_source "$1" | tar -C "$2" --no-same-owner -xf - ||
        die "cannot copy $1" "Make all of it readable."
    chmod -R u+w "$2"
    # A later write through such a link would change the user's files.
    while IFS= read -r link; do
        original=$1/${link#"$2"/}
        rm "$link"
        [[ ! -f $original ]] || cp "$original" "$link"
    done < <(outward_links "$2")
}

unpack_tar() {
    local names log=$2.log
    [[ ${1,,} != *.zst ]] || need zstd zstd zstd
    names=$(tar --force-local -Ptf "$1" 2>"$log") ||
        die "$1 is cut off or is no archive: $(head -n 2 "$log")" "Download it again."
    if grep -Em1 '^/|(^|/)\.\.(/|$)' <<<"$names" >"$log"; then
        die "$1 would write outside its folder, at '$(<"$log")'" "Use an archive that you trust."
    fi
    tar --force-local -C "$2" --no-same-owner --no-same-permissions -xf "$1" 2>"$log" ||
        die "cannot unpack $1: $(head -n 2 "$log")" "Use a whole archive that you trust."
}

unpack_dsc() {
    need dpkg-source dpkg-dev dpkg-dev
    dpkg-source --no-copy -x "$1" "$2/ucx" >"$2.log" 2>&1 ||
        die "cannot unpack $1: $(grep error "$2.log")" "The files that it lists must lie whole beside it."
}

# The spec's %prep applies the distribution's patches.
unpack_source_rpm() {
    need rpmbuild rpm rpm-build
    local rpm=(--define "_topdir $2" --dbpath "$2/db" --nodeps)
    # rpm takes a file's name for a pattern.
    cp "$1" "$2/ucx.src.rpm"
    {
        rpm "${rpm[@]}" -i "$2/ucx.src.rpm" && (cd "$2" && rpmbuild "${rpm[@]}" -bp SPECS/*.spec)
    } >"$2.log" 2>&1 || die "cannot unpack $1: $(tail -n 3 "$2.log")" "Use a whole source RPM of UCX."
}

# unpack_file FILE TO
unpack_file() {
    local links
    case ${1,,} in
    *.dsc) unpack_dsc "$@" ;;
    *.src.rpm) unpack_source_rpm "$@" ;;
    *) unpack_tar "$@" ;;
    esac
    rm -f "$2.log"
    chmod -R u+rwX "$2"
    links=$(outward_links "$2")
    [[ -z $links ]] ||
        die "$1 holds a link that leads out of its folder: ${links#"$2"/}" "Use an archive that you trust."
}
