# shellcheck shell=bash
# Runs the manual's shell examples as they are written. An example is named PAGE#HEADING, and a later
# one under the same heading PAGE#HEADING/2. test/manual/skipped.table lists the commands that CI does not run.
# shellcheck source=test/lib/stand-in.bash
. "${BASH_SOURCE[0]%/*}/stand-in.bash"

## Reading the manual

# Prints "EXAMPLE LINE" for each line of shell. A block with no language counts as shell, so that none hides.
manual_lines() {
    (cd "$kit" && awk '
        /^ *```/ {
            inside = !inside; language = $1; sub(/```/, "", language)
            if (inside && language ~ /^(|sh|bash|shell|console)$/) {
                name = FILENAME "#" heading
                if (++count[name] > 1) name = name "/" count[name]
            } else name = ""
            next
        }
        !inside && /^#+ / { heading = tolower($0); gsub(/^#+ |[^a-z0-9 -]/, "", heading); gsub(/ /, "-", heading) }
        name && NF && (language != "console" || sub(/^\$ /, "")) { print name, $0 }' ./*.md docs/*.md | sed 's,^\./,,')
}

# read_commands EXAMPLE: sets commands. One may span several lines.
read_commands() {
    local line command=
    commands=()
    while IFS= read -r line; do
        command+=$line$'\n'
        if [[ $line != *\\ ]] && bash -n <<<"$command" 2>/dev/null; then
            commands+=("$command") command=
        fi
    done < <(manual_lines | awk -v name="$1" '$1 == name { print substr($0, length(name) + 2) }')
    [[ ${#commands[@]} != 0 && -z $command ]] || fail "the manual has no example $1, or it is not whole shell"
}

# Prints the rows of the table as "EXAMPLE|WORDS|WHEN".
listed_commands() {
    awk -F' *[|] *' '/^[^#]/ && $4 != "" { print $1 "|" $2 "|" $3 }' "$kit/test/manual/skipped.table"
}

# when_run EXAMPLE COMMAND: prints ci, fails, matrix or never.
when_run() {
    local name words when
    while IFS='|' read -r name words when; do
        if [[ $name == "$1" && $2 == *"$words"* ]]; then
            echo "$when"
            return
        fi
    done < <(listed_commands)
    echo ci
}

# print_script EXAMPLE...: set -e alone would miss a failure to the left of &&.
print_script() {
    local name command commands when status
    echo 'set -e -o pipefail'
    for name; do
        read_commands "$name" >&2 || return
        for command in "${commands[@]}"; do
            when=$(when_run "$name" "$command") status=0
            [[ $when != never && ($when != matrix || $BATS_TEST_DIRNAME == */matrix) ]] || continue
            printf 'printf "$ %%s" %q\n' "$command"
            if [[ $when == fails ]]; then command="set +e; ($command)"$'\n' status=1; fi
            printf '%s[[ $? == %d ]] || exit 99\nset -e\n' "$command" "$status"
        done
    done
}

## Running it

# Sets $site, whose directories the examples see as /opt, /srv, /usr/local and their home, and what use_release sets.
enter_site() {
    cd "$BATS_TEST_TMPDIR" || return
    require_namespaces
    use_release
    site=$PWD/site
    mkdir -p "$site"/{opt,srv,local,home,bin,local-bin}
}

# on_site COMMAND...: runs it with those directories and no network. Its processes end with it.
# This machine's programs and CUDA toolkits in /usr/local stay in reach, since nvcc may be among them.
on_site() {
    # shellcheck disable=SC2016
    HOME=$site/home PATH=$site/bin:$PATH:$site/local-bin isolated unshare --mount --pid --fork --mount-proc sh -ec '
        for toolkit in /usr/local/cuda*/; do
            if [ -d "$toolkit" ]; then mount --bind -o X-mount.mkdir "$toolkit" "$0${toolkit#/usr}"; fi
        done
        mount --bind /usr/local/bin "$0/local-bin"
        mount --rbind "$0/local" /usr/local
        mount --bind "$0/opt" /opt
        mount --bind "$0/srv" /srv
        exec "$@"' "$site" "$@" </dev/null 3>&-
}

# example EXAMPLE...: runs them in one shell, in the current directory, after the shell code in $first.
example() {
    local script
    script=$(print_script "$@") && on_site bash -c "${first-}"$'\n'"$script"
}

commit_kit() {
    cp -R "$kit/." . && git init --quiet && git add --all && git -c user.name=test -c user.email=test@example.org commit --quiet --message kit
}

# Enters a fresh clone, which has no configure yet.
enter_clone() {
    local origin
    origin=origin-$(cd "$kit" && find . -type f -printf '%p %T@\n' | sort | cksum | cut -d' ' -f1)
    once "$origin" commit_kit && git clone --quiet "$scratch/$origin" clone && cd clone || return
}

make_source_package() {
    cp -a "$stand_in" ucx && mkdir -p ucx/debian/source && echo '3.0 (native)' >ucx/debian/source/format &&
        printf '%s\n' 'Source: ucx' 'Maintainer: test <test@example.org>' '' 'Package: ucx' 'Architecture: any' >ucx/debian/control &&
        printf '%s\n' 'ucx (1.22.0) unstable; urgency=low' '' '  * The stand-in.' '' \
            ' -- test <test@example.org>  Fri, 01 Jan 2027 00:00:00 +0000' >ucx/debian/changelog &&
        dpkg-source --build ucx
}

# Makes the stand-in the distribution's UCX, for an example that names no source.
distribute_stand_in() {
    local real=("$scratch"/cache/ucxkit/ucx-*)
    require dpkg-source
    use_stand_in 1.22
    once stand-in-dsc make_source_package
    # Trying the device headers is slow, and the subject of other tests.
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache NVCC=false
    install -D -m 644 -t "$XDG_CACHE_HOME/ucxkit/${real[0]##*/}" "$scratch"/stand-in-dsc/ucx_*
}

pack_stand_in() {
    tar -C "$stand_in" --transform='s,^\.,ucx-1.22.0,S' -czf ucx-1.22.0.tar.gz .
}

# supply_program NAME SCRIPT: puts it on the examples' PATH.
supply_program() {
    printf '#!/bin/sh\n%s\n' "$2" >"$site/bin/$1"
    chmod +x "$site/bin/$1"
}
