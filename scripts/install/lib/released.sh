# shellcheck shell=bash
# Makes a record for a prefix that the first release installed or mended. That release
# wrote no manifest, so a file needs other proof of being ours, and has none in doubt.
#
# The proof is in the files' times. The release staged UCX, then its own files, then
# build.json, then ucx-audit, within seconds, and installed them with those times.
# A file that has one of UCX's names and a time in that span came from that stage,
# and has not been edited since.
declare -g destdir bindir includedir datadir mandir time_of ucx_files

# The record's tables, which manifest.sh fills for any later install.
declare -gA directory_is_ours original_of original_content_of

one_second=1000000000
one_minute=$((60 * one_second))
longest_stage=$((10 * one_minute))

# adopt_released_install LIBDIR: fills the record, if there is proof.
adopt_released_install() {
    local lib=$1 build_record=$1/ucx/build.json originals=$1/ucx/ucxkit-originals record_text=
    if [[ -f $build_record && -r $build_record ]]; then
        record_text=$(<"$build_record")
        [[ $record_text == *'"ucxkit":'* && $record_text != *'"manifest_format":'* ]] || return 0
        if belongs_to_a_package "$build_record" && [[ ! -d $originals ]]; then return 0; fi
    fi

    if [[ -d $originals && (-z $record_text || $record_text == *'"kind": "installed"'*) ]]; then
        record_kind=mend
    elif [[ -z $record_text ]]; then
        return 0
    elif ! has_ucx_library "$lib"; then
        record_kind=metadata
    elif adopt_ucx_files; then
        record_kind=ucx
    else
        return 0
    fi
    [[ ! -d $originals ]] || adopt_originals
    [[ -z $record_text ]] || adopt_kit_files
    adopt_directories
    adopt_drafts
}

belongs_to_a_package() {
    local conda_records=("$prefix"/conda-meta/*.json) query=(rpm --query --file)
    [[ $(package_manager) != apt ]] || query=(dpkg-query --search)
    grep -qF "\"${1#"$prefix"/}\"" /dev/null "${conda_records[@]}" || "${query[@]}" "$1" &>/dev/null
}

adopt() {
    [[ ${content_of[$1]-directory} == @(directory|special|unreadable) ]] || installed[$1]=${content_of[$1]}
}

# was_written PATH FROM UNTIL: false if it is missing.
was_written() {
    [[ -n ${content_of[$1]-} ]] || return 1
    local time=${time_of[$1]}
    (($2 <= time && time <= $3))
}

# came_after PATH OTHER: whether PATH got its place after OTHER was last written.
came_after() {
    [[ -n $(find "$1" -maxdepth 0 -cnewer "$2") ]]
}

## UCX's own files

# Fails unless the times are still those of a stage that held a whole UCX.
adopt_ucx_files() {
    local cmake=$lib/cmake/ucx/ucx-targets.cmake macro=$datadir/aclocal/ucx.m4 header=$includedir/ucm/api/ucm.h
    local path start end settings=("$sysconfdir"/ucx/*.conf "$sysconfdir"/ucx/*.conf.new)
    find_ucx_files "$lib"
    survey "${ucx_files[@]}" "${settings[@]}" "$macro" "$build_record"
    end=${time_of[$build_record]}

    # A copy that drops the times takes one directory after another, and cannot give this order.
    was_written "$macro" 0 "$end" && was_written "$cmake" 0 "${time_of[$macro]}" || return 1
    # Packages give every file one time. And a UCX that was only mended was there before.
    was_written "$header" $((end - longest_stage)) $((end - 1)) && came_after "$header" "$build_record" || return 1

    # A stage begins with libucm, or with the programs if it is a copy.
    start=${time_of[$header]}
    for path in "$lib"/libucm*.so "$bindir/ucx_info"; do
        if was_written "$path" $((end - longest_stage)) "$start"; then start=${time_of[$path]}; fi
    done
    for path in "${ucx_files[@]}" "${settings[@]}"; do
        if was_written "$path" $((start - one_second)) "$end"; then adopt "$path"; fi
    done
    adopt_stripped_binaries
}

# install-strip gave them the time of the install. The links to the libraries kept theirs.
adopt_stripped_binaries() {
    local path content
    for path in "$lib"/libuc[mspt]*.so.*.*; do
        [[ -z ${installed[$path]-} ]] || return 0
    done
    for path in "${!installed[@]}"; do
        content=${installed[$path]}
        if [[ $content == link:lib* && $content != */* ]]; then adopt "${path%/*}/${content#link:}"; fi
    done
    for path in "$bindir"/{ucx_{info,perftest,perftest_daemon,read_profile,vfs},ucs_stats_parser,io_demo}; do
        adopt "$path"
    done
}

## The kit's own files

adopt_kit_files() {
    local path stub from to marked unedited=() module_pcs=() stubs_pattern='"stubs": \[([^]]+)\]'
    local manual=$mandir/man1/ucx-audit.1
    local audit=("$bindir/ucx-audit" "$manual" "$datadir/bash-completion/completions/ucx-audit" "$datadir/ucx-audit/ucx-audit.schema.json")
    local texts=("$lib/pkgconfig/ucx.pc" "$lib"/cmake/ucx/ucx-{config,config-version,targets,static}.cmake "$datadir/aclocal/ucx.m4")
    if [[ $record_text =~ $stubs_pattern ]]; then
        for stub in ucxkit_stub.h ${BASH_REMATCH[1]//[\",]/}; do texts+=("$includedir/stubs/$stub"); done
    fi
    # Beside a UCX, its other .pc files are all our copies.
    [[ $record_kind != metadata ]] || module_pcs=("$lib"/pkgconfig/ucx-*.pc)
    survey "$build_record" "${texts[@]}" "${audit[@]}" "${module_pcs[@]}" "${!original_of[@]}"
    adopt "$build_record"

    from=${time_of[$build_record]} to=${time_of[$build_record]}
    # A copy that dropped the times has mixed their order.
    came_after "$build_record" "$build_record" || from=$((from - one_minute)) to=$((to + one_minute))

    # A file that a cut-short uninstall has put back may be as old as ours, so look inside too.
    for path in "${texts[@]}"; do
        if was_written "$path" 0 "$to"; then unedited+=("$path"); fi
    done
    mapfile -t marked < <(grep -lsE 'ucxkit|UCXKIT|_ucx_|a scope of its own|^multi_thread=' /dev/null "${unedited[@]}")
    for path in "${marked[@]}"; do adopt "$path"; done
    for path in "${module_pcs[@]}" "${!original_of[@]}"; do
        if was_written "$path" $((from - longest_stage)) "$to"; then adopt "$path"; fi
    done
    # The manual vouches for ucx-audit, which may have been stripped.
    if was_written "$manual" "$from" $((to + one_minute)); then
        for path in "${audit[@]}"; do adopt "$path"; done
    fi
}

# The release removed every directory of its files that an uninstall left empty.
# The last three are for one that was cut short, and has directories with no file in them.
adopt_directories() {
    local path stub_directories=()
    [[ ! -d $includedir/stubs ]] || mapfile -d '' stub_directories < <(find "$includedir/stubs" -type d -printf '%p/\0')
    for path in "${!installed[@]}" "${!directory_is_ours[@]}" "${stub_directories[@]}" "$lib/cmake/ucx/" "$datadir/aclocal/"; do
        while path=${path%/*} && [[ $path == "$prefix"/* && -w ${path%/*}/ ]]; do
            directory_is_ours[$path]=yes
        done
    done
}

# A release that was killed left its copies as NAME.ucxkit-new.
adopt_drafts() {
    local path drafts=()
    for path in "$bindir" "$lib/pkgconfig" "${!directory_is_ours[@]}"; do
        drafts+=("$path"/*.ucxkit-new)
    done
    survey "${drafts[@]}"
    for path in "${drafts[@]}"; do adopt "$path"; done
}

## The saved originals

# They lie in ucxkit-originals under their absolute paths, beside a file "done"
# once the mend was complete.
adopt_originals() {
    local all saved path old_prefix directories
    mapfile -d '' all < <(find "$originals" -mindepth 2 ! -type d -print0)
    mapfile -d '' directories < <(find "$originals" -type d -print0)
    for path in "${directories[@]}"; do directory_is_ours[$path]=yes; done
    survey "${all[@]}" "$originals/done"
    adopt "$originals/done"

    find_old_prefix
    for saved in "${all[@]}"; do
        path=${saved#"$originals"}
        if [[ $path == "$old_prefix"/* ]]; then path=$prefix${path#"$old_prefix"}; else path=$destdir$path; fi
        is_in_install_directories "$path" || continue
        if [[ ! -f $originals/done ]] && is_copy_of_untouched "$saved" "$path"; then
            adopt "$saved"
        else
            original_of[$path]=$saved original_content_of[$path]=${content_of[$saved]}
            # The release took a copy that a full disk had left empty for a whole one.
            [[ -s $saved || -L $saved ]] || original_content_of[$path]=lost
        fi
    done

    # A mend that was cut short may have replaced some files, and not yet written build.json.
    if [[ ! -f $originals/done ]]; then
        survey "${!original_of[@]}" "$originals"
        for path in "${!original_of[@]}"; do
            if was_written "$path" "${time_of[${original_of[$path]}]}" "${time_of[$originals]}"; then adopt "$path"; fi
        done
    fi
}

# The prefix may have moved since, or have been named through a link.
find_old_prefix() {
    local saved below=${lib#"$prefix"}
    old_prefix=${prefix#"$destdir"}
    for saved in "${all[@]}"; do
        saved=${saved#"$originals"}
        if [[ $saved =~ ^(.+)"$below"/(pkgconfig|cmake/ucx|ucx)/[^/]+$ ]]; then
            old_prefix=${BASH_REMATCH[1]}
        fi
    done
}

# Later releases save originals under other names, which must not be taken for absolute paths.
is_in_install_directories() {
    local directory
    for directory in "$prefix" "$bindir" "$lib" "$includedir" "$datadir" "$sysconfdir" "$mandir"; do
        [[ $1 != "$directory"/* ]] || return 0
    done
    return 1
}

# A full disk may have cut the copy off. The file itself is then still in its place.
is_copy_of_untouched() {
    [[ -f $2 ]] && cmp -s -n "$(wc -c <"$1")" "$1" "$2"
}
