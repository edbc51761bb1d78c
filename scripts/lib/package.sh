# shellcheck shell=bash
# What the scripts in scripts/package share. Each builds in a directory of its own, from
# the two archives that 'make dist' wrote, and hands over only what passes the audit.
declare -g kit
. "$kit/scripts/lib/demands.sh"

# begin_package FORMAT: empties its directory, $place. Also sets format, log, kit_name, kit_archive,
# bundle, no_prefix, and configure's options for the recipe: source_options and threading (which may be empty).
begin_package() {
    load_settings
    format=$1 place=$work/packaging/$1 log=$work/$1.log
    kit_name=ucxkit-$PACKAGE_VERSION
    kit_archive=$ucx_builddir/$kit_name.tar.gz
    bundle=$ucx_builddir/ucx-$ucx_version-source.tar.gz
    # UCX reads settings and modules from the prefix that it was built for, so for a package that can lie anywhere that must not exist.
    no_prefix=/nonexistent
    refuse_unfit_build

    # The package's own make must not inherit ours.
    unset MAKEFLAGS MFLAGS MAKELEVEL DESTDIR
    rm -rf "$place"
    mkdir -p "$place" packages
    : >"$log"

    if [[ $ucx_mode == installed ]]; then
        source_options=(--with-ucx=ucx --enable-ucx-copy) threading=
    elif [[ $ucx_package_mt == yes ]]; then
        source_options=(--with-ucx-source=ucx) threading=--enable-mt
    else
        source_options=(--with-ucx-source=ucx) threading=--disable-mt
    fi
    # The conda recipe brings the tools' libraries along.
    if [[ $ucx_audit == no && $format != conda ]]; then source_options+=(--enable-audit=external); fi
}

refuse_unfit_build() {
    if [[ $ucx_portable == no ]]; then
        die "this build is tuned to this machine's CPU, and a package must run elsewhere" "Configure with a baseline, such as --with-cpu=x86-64-v3."
    fi
    [[ -n $ucx_auditor ]] ||
        die "a package is always audited, and there is no ucx-audit" \
            "Run contrib/install-deps, or put the ucx-audit of 'make tools' on PATH; then configure again, without --disable-audit."
    if [[ $format == conda && -n $ucx_soname_suffix ]]; then
        die "a conda package with private sonames would replace conda-forge's ucx, and break what needs that" \
            "Use 'make wheel' or 'make tarball', or drop --with-soname-suffix."
    fi
    if [[ $format != tarball ]]; then
        [[ $ucx_cross == no ]] || die "a cross build has no $format package" "Use 'make tarball'."
        [[ $ucx_shared == yes ]] || die "a $format package needs shared libraries" "Use 'make tarball', or drop --disable-shared."
        [[ -z $ucx_pgo_data || $ucx_package_mt == "$(configured_threading)" ]] ||
            die "the training data is for one thread, and a $format package is multi-threaded" \
                "Train and configure with --enable-mt, or configure with --disable-mt for a single-threaded package."
    fi
    tar -tzf "$bundle" ./UCX-LICENSE >/dev/null 2>&1 || die "a package must carry UCX's licence" "Add UCX_LICENSE=FILE to the make command."
}

# Prints the CPU level that the package states. Only its code tells that of a UCX that was built elsewhere.
stated_cpu() {
    if [[ $ucx_mode == build ]]; then
        echo "$ucx_package_cpu"
    else
        "$ucx_auditor" show "$ucx_from_prefix" | sed -nE '/^cpu baseline +(x86-64|armv8-a|power8|unknown)$/d; s/^cpu baseline +//p'
    fi
}

# logged COMMAND...
logged() {
    echo "  PACKAGE  $format (log: _ucx/$format.log)"
    "$@" >>"$log" 2>&1 || {
        grep -v -e '^+ ' -e ' -Wall ' "$log" | grep -E -m3 -A4 '[Ee]rrors?:|^E: ' | head -n 30 >&2 || tail -n 20 "$log" >&2
        die "cannot build the $format package" "Correct the error above; the whole log is $log."
    }
}

# Unpacks both archives, and prints their directory.
unpack_sources() {
    local tree=$place/$kit_name
    tar -C "$place" -xzf "$kit_archive" && tar -C "$tree" -xzf "$bundle" && cat "$work/local.conf" >>"$tree/profile.conf" && echo "$tree"
}

# install_for_anywhere TARGET OPTION...: builds in the unpacked sources, which it enters, and installs below $place/root.
install_for_anywhere() {
    local tree
    tree=$(unpack_sources) && cd "$tree" &&
        ./configure --prefix="$no_prefix" --enable-packaging --with-profile=./profile.conf "${source_options[@]}" "${@:2}" &&
        make "$1" DESTDIR="$place/root"
}

# As Debian's own tools do, this takes DEBEMAIL with or without a name.
deb_maintainer() {
    local name=ucxkit address=${DEBEMAIL:-ucxkit@example.org} with_name='^ *(.*[^ ])? *<(.*)> *$'
    local plain_address='^[^[:space:]<>@]+@[^[:space:]<>@]+$'
    if [[ $address =~ $with_name ]]; then name=${BASH_REMATCH[1]:-$name} address=${BASH_REMATCH[2]}; fi
    name=${DEBFULLNAME:-$name}
    [[ $address =~ $plain_address && $name != *[[:cntrl:]\<\>]* ]] ||
        die "DEBFULLNAME and DEBEMAIL give '$name <$address>', which is not a name and an address" "Set DEBEMAIL='A Name <name@example.org>'."
    echo "$name <$address>"
}

# audit_packages THREADED FILE...
audit_packages() {
    local options output
    mapfile -t options < <(print_demands "$1")
    # Unless the user states a baseline, the distribution's flags do.
    if [[ -n $with_cpu && -n $ucx_cpu_demand ]]; then options+=(--cpu "$ucx_cpu_demand"); fi
    output=$("$ucx_auditor" verify "${@:2}" "${options[@]}" 2>&1) ||
        die "the $format package fails its audit:"$'\n'"$output" "See $log. The unfinished package is in $place."
}

hand_over() {
    local file
    for file; do
        # rattler-build leaves its package to the owner alone.
        chmod '=rw' "$file"
        mv "$file" packages/
        echo "  PACKAGE  packages/${file##*/}"
    done
    rm -rf "$place"
}
