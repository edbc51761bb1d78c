# shellcheck shell=bash
declare -g kit
. "$kit/scripts/lib/shell-words.sh"

# flags_for_autoconf WORK FLAGS: make reads the quotes in FLAGS, and Autoconf's checks do not. So a flag that
# needs its quotes, as '-DA=1 2' does, goes in a file below WORK, from which the compiler reads it.
flags_for_autoconf() {
    local word gap file
    while IFS= read -rd '' word; do
        gap=${word%%[![:space:]]*}
        word=${word:${#gap}}
        if [[ $word == ?(-[IL])[\"\']* || $word == *[[:space:]]* ]]; then
            file=$1/flag-$(sha256 <<<"$word" | cut -c-16)
            # As make would hand it on.
            printf '%s\n' "${word//\$\$/\$}" >"$file"
            word=@$file
        fi
        printf %s "$gap$word"
    done < <(split_words "$2" .)
}
