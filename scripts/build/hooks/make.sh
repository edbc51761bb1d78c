# shellcheck shell=bash
# Runs UCX's makefiles, with the hooks or as they are.
declare -g kit
. "$kit/scripts/build/lto-pgo.sh"
. "$kit/scripts/build/hooks/ask.sh"
. "$kit/scripts/lib/gpu/nvcc.sh"

# ucx_make ARGUMENT...
ucx_make() {
    local flags=" ${MAKEFLAGS-}" variables jobs maps
    mapfile -t variables < <(if [[ $ucx_fast_build == yes ]]; then print_hook_variables; else print_plain_variables; fi)
    jobs=$("$kit/scripts/build/default-jobs") maps=$(print_prefix_maps)
    rm -f "$work/obj/first-error"
    # Variables on the user's command line, DESTDIR for one, are meant for our makefile.
    # ccache does not see a new header that hides another, unless it is told which ones exist.
    # A base directory would make ccache write relative paths in the dependency files.
    # The rule for .cu files goes past the hooks, and its wrapper drops flags that it does not know.
    UCXKIT_WORK=$work UCXKIT_PREFIX_MAPS=$maps MAKEFLAGS=${flags%% -- *} DESTDIR='' \
        NVCC_PREPEND_FLAGS="$(wrapper_flag "$work") ${NVCC_PREPEND_FLAGS-}" \
        NVCC_APPEND_FLAGS="${NVCC_APPEND_FLAGS-} $ucx_nvcc_flags${maps// / -Xcompiler }" \
        CCACHE_BASEDIR='' CCACHE_EXTRAFILES=$work/headers${CCACHE_EXTRAFILES:+:$CCACHE_EXTRAFILES} \
        "${MAKE:-make}" --no-print-directory -C "$work/obj" ${jobs:+"$jobs"} "${variables[@]}" "$@"
}

print_hook_variables() {
    local hooks=$kit/scripts/build/hooks
    printf '%s\n' V=0 AM_V_{CC,CXX,CPPAS}"=@$hooks/compile \$@ " AM_V_{CCLD,CXXLD}"=@$hooks/link \$@ "
    # Programs that are never installed are built only when asked for.
    if ! grep -qE -e '^--(enable-(gtest|examples|test-apps)|with-mpi)' <<<"$ucx_arguments"; then echo noinst_PROGRAMS=; fi
}

# Sets only what Automake leaves to the user, so one RUNPATH must serve libraries, modules and programs.
print_plain_variables() {
    local ldflags runpath dir libdir
    echo V=1
    # Up to 1.17, UCX's configure overwrites CXXFLAGS with CFLAGS. Its makefiles add to CXXFLAGS, but not to this.
    if [[ $ucx_CXXFLAGS != "$ucx_CFLAGS" ]]; then echo "CXX=$(configured_value "$work" CXX) $ucx_CXXFLAGS"; fi
    # With -t the linker names each file that it reads, for record_outside_files.
    ldflags="$(configured_value "$work" LDFLAGS) -Wl,-t,--enable-new-dtags"
    if [[ $ucx_system_prefix == yes ]]; then
        # Only a module's makefile sets this variable.
        echo "LDFLAGS=\$(module_LTLIBRARIES:%='-Wl,-rpath,\$\$ORIGIN') $ldflags"
        return
    fi
    runpath="\$\$ORIGIN:\$\$ORIGIN/..:\$\$ORIGIN/$(relative_path "$ucx_bindir" "$ucx_libdir")"
    for dir in $(directories_for_runpath); do
        for libdir in "$dir"/lib{,64}; do
            if [[ -d $libdir ]]; then ldflags+=" -Wl,-rpath,$libdir"; fi
        done
    done
    echo "LDFLAGS='-Wl,-rpath,$runpath' $ldflags"
}

# One object serves both kinds of library, unless its source can tell them apart. This lists the files that can.
list_files_that_tell_kinds_apart() {
    { grep -rlE --include='*.'{c,cc,h,inl} 'UCX_SHARED_LIB|if(n?def| defined *\(?) *PIC\b' "$work/src/src" || true; } |
        sed 's,.*/,,' | paste -sd' ' >"$work/obj/kinds-apart"
}

# The link hook adds the modules to a static program, so make does not know that it needs them.
forget_static_programs() {
    find "$work/obj/src" -type f -perm -u=x -delete
}

# Makes the next make compile the tuned libraries again.
forget_tuned_objects() {
    local object
    while IFS= read -r object; do
        if is_tuned "$object"; then rm "$object"; fi
    done < <(find "$work/obj/src" -name '*.lo')
}

# UCX's 'make clean' does not know of these.
remove_hook_files() {
    find "$work/obj" \( -name '*.o' -o -name '*.o.done' -o -name '*.gcda' -o -name '*.d' \) -type f -delete
}

# Compiles every directory at once, ahead of UCX's own order.
make_objects_ahead() {
    ucx_make -f Makefile -f "$kit/scripts/build/hooks/objects.mk" ucxkit-objects
}

# only_came_too_early COMPLAINTS: whether make_objects_ahead failed for want of a file that UCX's own order would have made.
only_came_too_early() {
    local error=$work/obj/first-error header
    if [[ ! -f $error ]]; then
        [[ $1 == *'*** No rule to make target'* ]]
        return
    fi
    header=$(sed -nE "s/.*fatal error: '?([^ ':]+)(: No such file|' file not found).*/\1/p" "$error" | head -n 1)
    [[ -n $header ]] && grep -rqF --include=Makefile -e "${header##*/}:" "$work/obj"
}
