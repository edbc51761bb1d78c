# shellcheck shell=bash
# Cuts text into words as a shell does, but leaves their quotes in.

# word_pattern ESCAPABLE: prints the regular expression for a word. ESCAPABLE matches what a backslash protects.
word_pattern() {
    local single="'[^']*'" double='"(\\.|[^\\"])*"' plain="[^[:space:]'\"\\]"
    printf '(\\\\%s|%s|%s|%s)+' "$1" "$single" "$double" "$plain"
}

# split_words TEXT ESCAPABLE: prints each word with the white space before it, and a NUL after it.
# A quote that is never closed is a plain character.
split_words() {
    local rest=$1 pattern word part
    pattern=^$(word_pattern "$2")
    while [[ $rest == *[![:space:]]* ]]; do
        word=${rest%%[![:space:]]*}
        rest=${rest:${#word}}
        while [[ $rest == [![:space:]]* ]]; do
            if [[ $rest =~ $pattern ]]; then part=${BASH_REMATCH[0]}; else part=${rest:0:1}; fi
            word+=$part rest=${rest:${#part}}
        done
        printf '%s\0' "$word"
    done
}

# has_unclosed_quote TEXT
has_unclosed_quote() {
    local pattern
    pattern="^($(word_pattern .)|[[:space:]])*\$"
    [[ ! "$1 " =~ $pattern ]]
}
