# shellcheck shell=bash
# Keeps _ucx/src equal to the user's source directory, which is only read. _ucx/src.list tells what was copied.
# Contents decide and times do not, so a file that is put back from a backup counts as edited.

is_ucx_source() {
    [[ -f $1/src/ucp/api/ucp.h && (-f $1/configure.ac || -f $1/configure) ]]
}

# enclosing_ucx_source DIRECTORY: prints the UCX tree that it is, or lies in, or nothing.
enclosing_ucx_source() {
    local directory=$1
    while [[ -n $directory ]] && ! is_ucx_source "$directory"; do directory=${directory%/*}; done
    echo "$directory"
}

# Prints the directories below this one that hold a build or an install, such as ./build and ./install, each with a NUL.
find_products() {
    find . -name .git -prune -o \( -name _ucx -o -name config.status \) -prune -printf '%h\0' \
        -o -path '*/include/uct/api/version.h' -print0 | sed -z 's,/include/uct/api/version\.h$,,; /^\.$/d'
}

# find_configured_files DIRECTORY: prints what an earlier configure made of templates, each with a NUL.
# Such a file would hide the one that we generate.
find_configured_files() {
    local template
    while IFS= read -rd '' template; do
        if [[ -f ${template%.in} ]]; then printf '%s\0' "${template%.in}"; fi
    done < <(find "$1" -name .git -prune -o -name _ucx -prune -o -name '*.in' -xtype f -print0)
}

# list_source DIRECTORY: prints "PATH<tab>FACT" lines, for each file's hash, each link's target, and each executable.
list_source() (
    cd "$1" || exit
    local name path ignored=(-name '*[[:cntrl:]]*')
    for name in .git .pc autom4te.cache .libs .deps .dirstamp '*.o' '*.lo' '*.la' config.status stamp-h1 _ucx \
        '*~' '.#*' '.*.sw?' '*.log' .cache compile_commands.json; do
        ignored+=(-o -name "$name")
    done
    while IFS= read -rd '' path; do ignored+=(-o -samefile "$path"); done < <(find_products)
    # By path, since a hard link elsewhere may be source. The backslashes keep a name from being a pattern.
    while IFS= read -rd '' path; do ignored+=(-o -path "$path"); done < <(find_configured_files . | sed -z 's/[][*?\\]/\\&/g')
    {
        find . \( "${ignored[@]}" \) -prune -o -type l -printf '%p\tlink to %l\n' -o -type f -perm -u=x -printf '%p\texecutable\n' &&
            find . \( "${ignored[@]}" \) -prune -o -xtype f -exec sha256sum --zero {} + |
            sed -zE 's/^(\w+)  (.*)/\2\t\1/' | tr '\0' '\n'
    } | sort
)

# copy_source DIRECTORY LISTING TO
copy_source() {
    local link
    cut -f1 "$2" | uniq | tar --no-unquote -C "$1" -cf - -T - | tar -C "$3" --no-same-owner -xf - ||
        die "cannot copy $1" "Make all of it readable."
    chmod -R u+w "$3"
    # A later write through such a link would change the user's files.
    while IFS= read -r link; do
        rm "$3/$link"
        if [[ -f $1/$link ]]; then cp --preserve=timestamps "$1/$link" "$3/$link"; fi
    done < <(outward_links "$3")
}

# outward_links DIRECTORY: prints the links that lead out of it, by their paths below it.
outward_links() {
    local link
    while IFS= read -rd '' link; do
        if [[ $(realpath -m "$1/$link")/ != "$1"/* ]]; then printf '%s\n' "$link"; fi
    done < <(find "$1" -type l -printf '%P\0')
}

# The headers that exist decide what an #include finds. No dependency file tells of one that was not found.
header_names() {
    cut -f1 | sed -nE '/\.(h|hh|hpp|cuh|inl|inc|def)$/p'
}

# Prints the part of a listing that UCX's make cannot follow: what its bootstrap and configure read, the links, and which headers exist.
frame_of() {
    sed -nE '/^\.\/(config\/|configure\t)|\.(ac|am|in|m4|mk)\t|\tlink to /p' <<<"$1"
    header_names <<<"$1"
}

# update_copy DIRECTORY WORK: copies what was edited, for UCX's make to rebuild. Fails if UCX must be configured anew.
update_copy() {
    local old new paths path
    [[ -f $2/src.list && -f $2/src/configure ]] || return
    old=$(<"$2/src.list")
    new=$(list_source "$1") || die "cannot read all of UCX's source in $1" "Make it readable, or configure with another --with-ucx-source."
    if [[ $new == "$old" ]]; then return 0; fi
    [[ $(frame_of "$new") == "$(frame_of "$old")" ]] || return

    paths=$(comm -3 <(echo "$old") <(echo "$new") | sed 's/^\t//' | cut -f1 | sort -u)
    # With no list, a copy that is cut short is made anew.
    rm -f "$2/src.list" "$2/obj/built"
    while IFS= read -r path; do
        update_file "$1/$path" "$2/src/$path" || return
    done <<<"$paths"
    # UCX's own rule for these files may write no dependency file.
    if [[ -n $(header_names <<<"$paths") ]]; then find "$2/src" -name '*.cu' -exec touch {} +; fi
    printf '%s\n' "$new" >"$2/src.list.new" && mv "$2"/src.list{.new,}
}

# update_file ORIGINAL COPY
update_file() {
    if [[ -L $2 ]]; then
        return 0
    elif [[ ! -e $1 ]]; then
        rm -f "$2"
    elif [[ ! -e $2 && -n $(header_names <<<"$2") ]]; then
        # configure has hidden this header, and must do so again.
        return 1
    else
        mkdir -p "${2%/*}" && cp --remove-destination "$1" "$2" && chmod u+w "$2"
    fi
}
