# shellcheck shell=bash
# Runs UCX's makefiles. Needs load_settings.
. "$kit/scripts/lib/jobs.sh"

# ucx_make ARGUMENT...
ucx_make() {
    local flags=" ${MAKEFLAGS-}" step variables=() jobs
    for step in CC CXX CPPAS; do
        variables+=("AM_V_$step=@$kit/scripts/compile-step \$@ ")
    done
    for step in CCLD CXXLD; do
        variables+=("AM_V_$step=@$kit/scripts/link-step \$@ ")
    done
    # Programs that are never installed are built only when asked for.
    grep -qE -e '^--(enable-(gtest|examples|test-apps)|with-mpi)' <<<"$ucx_arguments" || variables+=(noinst_PROGRAMS=)
    jobs=$(default_jobs)
    # Variables on the user's command line, DESTDIR for one, are meant for our makefile.
    UCXKIT_WORK=$work MAKEFLAGS=${flags%% -- *} DESTDIR='' \
        "${MAKE:-make}" --no-print-directory -C "$work/obj" ${jobs:+"$jobs"} V=0 "${variables[@]}" "$@"
}

# show_progress LABEL: logs its input, and counts the "= FILE" lines in it.
show_progress() {
    local line count=0
    while IFS= read -r line; do
        printf '%s\n' "$line" >&3
        if [[ $line != '= '* ]]; then
            [[ ${UCXKIT_VERBOSE-} != yes ]] || printf '%s\n' "${line#+ }"
        elif ((++count)) && [[ -t 1 && ${UCXKIT_VERBOSE-} != yes ]]; then
            printf '\r  %-8s %d files done' "$1" "$count"
        elif ((count % 50 == 0)); then
            printf '  %-8s %d files done\n' "$1" "$count"
        fi
    done 3>>"$log"
    [[ ! -t 1 ]] || printf '\r'
    ((count == 0)) || printf '  %-8s %d files done\n' "$1" "$count"
}

# fail_with_log WHAT: shows the first errors in $log.
fail_with_log() {
    grep -v '^[+=] ' "$log" | grep -E -m3 -B2 -A6 'error[: ]|undefined reference|\*\*\*' | head -n 40 >&2 ||
        true
    die "$1 failed" "The whole log is $log."
}
