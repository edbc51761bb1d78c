# shellcheck shell=bash
# What the make-* scripts share. Each builds in a folder of its own, from the
# two archives that 'make dist' wrote, and hands over only what passes the audit.

. "$kit/scripts/lib/demands.sh"
load_settings
format=${0##*/make-}
place=$work/packaging/$format
log=$work/$format.log
kit_name=ucxkit-$PACKAGE_VERSION
kit_archive=$ucx_builddir/$kit_name.tar.gz
bundle=$ucx_builddir/ucx-$ucx_version-source.tar.gz

[[ $ucx_portable != no ]] ||
    die "this build is tuned to this machine's CPU, and a package must run elsewhere" "Configure with a baseline, such as --with-cpu=x86-64-v3."
[[ $ucx_audit == yes ]] || die "a package is always audited, and ucx-audit is not being built" "Run contrib/install-deps, and configure with --enable-audit."
[[ $ucx_cross == no || $format == tarball ]] || die "a cross build has no $format package" "Use 'make tarball'."
[[ $ucx_shared == yes || $format == tarball ]] || die "a $format package needs shared libraries" "Use 'make tarball', or drop --disable-shared."
tar -tzf "$bundle" ./UCX-LICENSE >/dev/null 2>&1 || die "a package must carry UCX's licence" "Add UCX_LICENSE=FILE to the make command."

# The package's own make must not inherit ours.
unset MAKEFLAGS MFLAGS MAKELEVEL DESTDIR
rm -rf "$place"
mkdir -p "$place" packages
: >"$log"

source_options=(--with-ucx-source=ucx)
[[ $ucx_mode == build ]] || source_options=(--with-ucx=ucx --enable-ucx-copy)
threading=
if [[ $ucx_mode == build ]]; then
    [[ $ucx_package_mt == yes ]] && threading=--enable-mt || threading=--disable-mt
fi

# logged COMMAND...
logged() {
    echo "  PACKAGE  $format (log: _ucx/$format.log)"
    "$@" >>"$log" 2>&1 || {
        grep -v -e '^+ ' -e ' -Wall ' "$log" | grep -E -m3 -A4 '[Ee]rrors?:|^E: ' | head -n 30 >&2 || tail -n 20 "$log" >&2
        die "cannot build the $format package" "The whole log is $log."
    }
}

# Unpacks both archives, and prints their folder.
unpack_sources() {
    tar -C "$place" -xzf "$kit_archive"
    tar -C "$place/$kit_name" -xzf "$bundle"
    echo "$place/$kit_name"
}

# audit_packages THREADED FILE...
audit_packages() {
    local options output
    mapfile -t options < <(print_demands "$1")
    # Unless the user states a baseline, the distribution's flags do.
    [[ -z $with_cpu || -z $ucx_cpu_demand ]] || options+=(--cpu "$ucx_cpu_demand")
    output=$(src/ucx-audit verify "${@:2}" "${options[@]}" 2>&1) ||
        die "the $format package fails its audit:"$'\n'"$output" "It was left in $place."
}

hand_over() {
    local file
    for file; do
        mv "$file" packages/
        echo "  PACKAGE  packages/${file##*/}"
    done
    rm -rf "$place"
}
