# shellcheck shell=bash
# Unpacks an archive of UCX's source into a directory of ours.
declare -g kit
. "$kit/scripts/lib/source-copy.sh"

unpack_tar() {
    local names log=$2.log
    if [[ ${1,,} == *.zst ]]; then need zstd zstd zstd; fi
    names=$(tar --force-local -Ptf "$1" 2>"$log") ||
        die "$1 is cut off or is no archive: $(head -n 2 "$log")" "Download it again."
    if grep -Em1 '^/|(^|/)\.\.(/|$)' <<<"$names" >"$log"; then
        die "$1 would write outside its directory, at '$(<"$log")'" "Use an archive that you trust."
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
    if [[ -n $links ]]; then die "$1 holds a link that leads out of its directory: $links" "Use an archive that you trust."; fi
}
