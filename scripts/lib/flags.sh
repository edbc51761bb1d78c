# shellcheck shell=bash

# flags_for_autoconf WORK FLAGS: make reads the quotes in FLAGS, and Autoconf's checks do not. So a flag that
# needs its quotes, as '-DA=1 2' does, goes in a file below WORK, from which the compiler reads it.
flags_for_autoconf() {
    local rest=$2 word file
    local pattern='^([[:space:]]*)((\\.|'"'[^']*'"'|"(\\.|[^\\"])*"|[^[:space:]'"'"'"\\])+)'
    while [[ $rest =~ $pattern ]]; do
        printf %s "${BASH_REMATCH[1]}"
        word=${BASH_REMATCH[2]} rest=${rest:${#BASH_REMATCH[0]}}
        if [[ $word == ?(-[IL])[\"\']* || $word == *[[:space:]]* ]]; then
            file=$1/flag-$(sha256 <<<"$word" | cut -c-16)
            # As make would hand it on.
            printf '%s\n' "${word//\$\$/\$}" >"$file"
            word=@$file
        fi
        printf %s "$word"
    done
    printf '%s\n' "$rest"
}
