# shellcheck shell=bash
# The files outside UCX that it was built from: the headers that the compiler's dependency files name, and the
# libraries that the linker names. Times would not do: a package manager gives a file the date of its package.
declare -g kit
. "$kit/scripts/lib/source-copy.sh"

# print_included_headers WORK: -MP gives each header a line of its own.
print_included_headers() {
    find "$1/obj" \( -name '*.d' -o -name '*.Plo' -o -name '*.Po' \) -type f -exec grep -h '^/.*:$' {} + |
        sort -u | sed 's/:$//; s/\\\([ #]\)/\1/g; s/\$\$/$/g'
}

# print_linked_libraries LOG: a linker writes PATH, -lNAME (PATH), (PATH)MEMBER or PATH(MEMBER).
# Parallel links can tear a line.
print_linked_libraries() {
    local file
    sed -nE '/\/\.libs\//d; s,^(-l[^ ]+ )?\(?(/[^() ]*\.(a|so[.0-9]*))([()][^ ]*)?$,\2,p' "$1" | sort -u |
        while IFS= read -r file; do
            if [[ -f $file ]]; then printf '%s\n' "$file"; fi
        done
}

# record_outside_files WORK START LOG: START is a file that was written just before the build.
record_outside_files() {
    local files edited
    # This build may have linked only a part.
    print_linked_libraries "$3" >>"$1/obj/linked-libraries"
    mapfile -t files < <(print_included_headers "$1" | sort -u - "$1/obj/linked-libraries" | awk -v ours="$1/" 'index($0, ours) != 1')
    ((${#files[@]})) || return 0
    sha256sum -- "${files[@]}" >"$1/obj/outside-files" 2>/dev/null || true
    # Some objects may be of a file as it was before an edit during the build.
    edited=$(find -H "${files[@]}" -newer "$2" ! -newer "$1/obj/outside-files" 2>&1) || true
    if [[ -n $edited ]]; then echo "changed during the build: $edited" >>"$1/obj/outside-files"; fi
}

# outside_files_changed WORK
outside_files_changed() {
    [[ -f $1/obj/outside-files ]] && ! sha256sum --check --strict --status "$1/obj/outside-files" 2>/dev/null
}

# print_include_directories FLAGS: those that the user has put on the search path.
print_include_directories() {
    xargs printf '%s\n' <<<"$1" | sed -nE 's,^(-I|-isystem|-iquote|-idirafter)?/,/,p'
    tr : '\n' <<<"${CPATH-}:${C_INCLUDE_PATH-}:${CPLUS_INCLUDE_PATH-}" | sed -n '/^\//p'
}

# list_headers WORK: prints which headers exist, in UCX and in those directories. An installed UCX there is hidden by the source.
list_headers() {
    local directory
    find "$1/src/src" ! -type d -printf '%P\n' | header_names | sort
    while IFS= read -r directory; do
        echo "in the next directory:"
        { find -H "$directory" ! -type d -printf '%P\n' 2>/dev/null || true; } | header_names | sed -E '/^(uc[mpst]|stubs)\//d' | sort
    done <"$1/include-directories"
}
