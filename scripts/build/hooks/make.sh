# shellcheck shell=bash
# Runs UCX's makefiles, with the hooks or as they are.
declare -g kit
. "$kit/scripts/lib/settings.sh"
. "$kit/scripts/lib/jobs.sh"
. "$kit/scripts/build/lto-pgo.sh"
. "$kit/scripts/build/hooks/ask.sh"

# ucx_make ARGUMENT...
ucx_make() {
    local flags=" ${MAKEFLAGS-}" variables jobs
    if [[ $ucx_fast_build == yes ]]; then choose_hook_variables; else choose_plain_variables; fi
    jobs=$(default_jobs)
    rm -f "$work/obj/first-error"
    # Variables on the user's command line, DESTDIR for one, are meant for our makefile.
    # ccache does not see a new header that hides another, unless it is told which ones exist.
    # A base directory would make ccache write relative paths in the dependency files.
    UCXKIT_WORK=$work MAKEFLAGS=${flags%% -- *} DESTDIR='' NVCC_APPEND_FLAGS=$(print_nvcc_flags) \
        CCACHE_BASEDIR='' CCACHE_EXTRAFILES=$work/headers${CCACHE_EXTRAFILES:+:$CCACHE_EXTRAFILES} \
        "${MAKE:-make}" --no-print-directory -C "$work/obj" ${jobs:+"$jobs"} "${variables[@]}" "$@"
}

# The rule for .cu files goes past the hooks, and its wrapper drops flags that it does not know.
print_nvcc_flags() {
    local map
    find_prefix_maps
    printf %s "${NVCC_APPEND_FLAGS-} $ucx_nvcc_flags"
    for map in "${prefix_map[@]}"; do printf ' -Xcompiler %s' "$map"; done
}

choose_hook_variables() {
    local hooks=$kit/scripts/build/hooks step
    variables=(V=0)
    for step in CC CXX CPPAS; do
        variables+=("AM_V_$step=@$hooks/compile \$@ ")
    done
    for step in CCLD CXXLD; do
        variables+=("AM_V_$step=@$hooks/link \$@ ")
    done
    # Programs that are never installed are built only when asked for.
    grep -qE -e '^--(enable-(gtest|examples|test-apps)|with-mpi)' <<<"$ucx_arguments" || variables+=(noinst_PROGRAMS=)
}

# Sets only what Automake leaves to the user, so one RUNPATH must serve libraries, modules and programs.
choose_plain_variables() {
    local runpath dir libdir
    variables=(V=1)
    # Up to 1.17, UCX's configure overwrites CXXFLAGS with CFLAGS. Its makefiles add to CXXFLAGS, but not to this.
    [[ $ucx_CXXFLAGS == "$ucx_CFLAGS" ]] || variables+=("CXX=$(configured_value CXX) $ucx_CXXFLAGS")
    if [[ $ucx_system_prefix == yes ]]; then
        # Only a module's makefile sets this variable.
        variables+=("LDFLAGS=$(configured_value LDFLAGS) -Wl,--enable-new-dtags \$(module_LTLIBRARIES:%='-Wl,-rpath,\$\$ORIGIN')")
        return
    fi
    runpath="\$\$ORIGIN:\$\$ORIGIN/..:\$\$ORIGIN/$(relative_path "$ucx_bindir" "$ucx_libdir")"
    for dir in $(directories_for_runpath); do
        for libdir in "$dir"/lib{,64}; do
            [[ ! -d $libdir ]] || runpath+=:$libdir
        done
    done
    variables+=("LDFLAGS=$(configured_value LDFLAGS) -Wl,--enable-new-dtags '-Wl,-rpath,$runpath'")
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
