# shellcheck shell=bash
# The headers outside UCX that its objects were compiled from, as the compiler's dependency files name them.
# Times would not do: a package manager gives a header the date of its package.
declare -g kit
. "$kit/scripts/lib/source-copy.sh"

# record_outside_headers WORK START: START is a file that was written just before the build.
record_outside_headers() {
    local headers edited
    # -MP gives each header a line of its own.
    mapfile -t headers < <(find "$1/obj" \( -name '*.d' -o -name '*.Plo' -o -name '*.Po' \) -type f -exec grep -h '^/.*:$' {} + |
        sort -u | sed 's/:$//; s/\\\([ #]\)/\1/g; s/\$\$/$/g' | awk -v ours="$1/" 'index($0, ours) != 1')
    ((${#headers[@]})) || return 0
    sha256sum -- "${headers[@]}" >"$1/obj/outside-headers" 2>/dev/null || true
    # Some objects may be of a header as it was before an edit during the build.
    edited=$(find -H "${headers[@]}" -newer "$2" ! -newer "$1/obj/outside-headers" 2>&1) || true
    if [[ -n $edited ]]; then echo "changed during the build: $edited" >>"$1/obj/outside-headers"; fi
}

# outside_headers_changed WORK
outside_headers_changed() {
    [[ -f $1/obj/outside-headers ]] && ! sha256sum --check --strict --status "$1/obj/outside-headers" 2>/dev/null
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
