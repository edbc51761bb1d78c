# shellcheck shell=bash
# What the user sees of UCX's make. The hooks start a command's line with "+ ",
# and the name of a finished object with "= ".

# Without the hooks, there is only the line that runs Libtool.
tells_of_object() {
    [[ $1 == '= '* || ($1 != '+ '* && $1 == *' --mode=compile '*) ]]
}

# Prints the regular expression for a line in which the linker names a file that it reads.
trace_pattern() {
    echo '^(-l[^ ]+ )?[^ ]+\.(o|a|so[.0-9]*)\)?$'
}

# show_progress LABEL LOG: adds its input to LOG, and counts the objects in it.
show_progress() {
    local line count=0 trace
    trace=$(trace_pattern)
    while IFS= read -r line; do
        printf '%s\n' "$line" >&3
        if [[ $line != '= '* && ${UCXKIT_VERBOSE-} == yes && ! $line =~ $trace ]]; then
            printf '%s\n' "${line#+ }"
        fi
        tells_of_object "$line" || continue
        ((++count))
        if [[ -t 1 && ${UCXKIT_VERBOSE-} != yes ]]; then
            # The lines of the compiles beside UCX's are longer, and take this one's place.
            printf '  %-8s %d done\r' "$1" "$count"
        elif ((count % 50 == 0)); then
            printf '  %-8s %d files done\n' "$1" "$count"
        fi
    done 3>>"$2"
    if ((count > 0)); then printf '  %-8s %d files done\n' "$1" "$count"; fi
}

# fail_with_log WHAT LOG: shows the step that failed, or else the first errors in LOG, which lies in _ucx.
fail_with_log() {
    local first=$2
    if [[ -f ${2%/*}/obj/first-error ]]; then first=${2%/*}/obj/first-error; fi
    # Warnings quote source lines, where "error" is a common word.
    grep -vE -e '^[+=] ' -e '^libtool: [cil]' -e ' --mode=' -e "$(trace_pattern)" "$first" >"$2.words" || true
    grep -E -m3 -B2 -A6 '(^|: )(fatal )?[Ee]rror:|undefined reference|\*\*\*' "$2.words" >&2 || tail -n 20 "$2.words" >&2
    rm "$2.words"
    die "$1 failed" "Correct the error above; the whole log is $2."
}
