# shellcheck shell=bash
# Cuts a profile's text into settings, as a shell user means them: a backslash
# continues a line, quotes protect a # or a space, and one line may hold several.
# A value needs no quotes, though: it runs up to the next setting.

# trim TEXT: sets REPLY.
trim() {
    REPLY=${1#"${1%%[![:space:]]*}"}
    REPLY=${REPLY%"${REPLY##*[![:space:]]}"}
}

# take_word: moves the first shell word of $rest to $word as it is written, and the
# white space before it to $gap. A quote that is never closed is a plain character.
take_word() {
    local pattern='^([[:space:]]*)((\\[^[:space:]]|'"'[^']*'"'|"(\\.|[^\\"])*"|[^[:space:]'"'"'"\\])*)'
    [[ $rest =~ $pattern ]]
    gap=${BASH_REMATCH[1]} word=${BASH_REMATCH[2]} rest=${rest:${#BASH_REMATCH[0]}}
    while [[ $rest == [\'\"\\]* ]]; do
        [[ $rest == \\* ]] || has_open_quote=yes
        word+=${rest:0:1} rest=${rest:1}
        [[ $rest != [[:space:]]* ]] || break
        [[ $rest =~ $pattern ]]
        word+=${BASH_REMATCH[2]} rest=${rest:${#BASH_REMATCH[0]}}
    done
}

# strip_comment LINE: sets REPLY.
strip_comment() {
    local rest=$1 gap word has_open_quote
    REPLY=
    while take_word && [[ -n $word && $word != \#* ]]; do
        REPLY+=$gap$word
    done
}

# Prints its input as "NUMBER TEXT" lines, with continued lines joined and no comments.
join_lines() {
    local line number=0 first=0 text=
    while IFS= read -r line || [[ -n $line ]]; do
        ((++number))
        [[ -n $text ]] || first=$number
        [[ $text != *' ' ]] || line=${line#"${line%%[![:space:]]*}"}
        strip_comment "$text$line"
        text=$REPLY
        # Two backslashes are an escaped one.
        if [[ $text =~ (^|[^\\])(\\\\)*\\$ ]]; then
            text=${text%\\}
        else
            [[ -z $text ]] || printf '%s %s\n' "$first" "$text"
            text=
        fi
    done
    [[ -z ${text// /} ]] || printf '%s %s\n' "$first" "$text"
}

# split_settings TEXT: sets settings.
split_settings() {
    local rest=$1 gap word has_open_quote previous='' setting=
    settings=()
    while take_word && [[ -n $word ]]; do
        if [[ -n $setting ]] && starts_a_setting; then
            settings+=("$setting")
            setting=$word
        else
            setting+=${setting:+$gap}$word
        fi
        previous=$word
    done
    settings+=("$setting")
}

# Whether $word ends $setting and begins another. Takes its variables from split_settings.
starts_a_setting() {
    # "CC = NAME=x gcc": the first word after the sign is always the value.
    if [[ $setting =~ ^[^=]*[[:space:]]=$ ]] || takes_argument "$previous" || is_unquoted_command "$setting"; then
        return 1
    fi
    starts_with_option "$word$rest" || starts_with_assignment "$word$rest"
}

# After such a word, the next is its argument, whatever it looks like.
takes_argument() {
    [[ $1 =~ ^(-X[a-z]*|-D|-U|--param|-mllvm|env)$ ]]
}

starts_with_option() {
    [[ ${1,,} =~ ^--(enable|disable|with|without)-[a-z0-9_.+-]+([[:space:]=]|$) ]]
}

starts_with_assignment() {
    local taken='format|name|extends|switches|cc|cxx|cflags|cxxflags|cppflags|ldflags|nvcc|nvccflags'
    # A profile refuses these, so they must not vanish into a value.
    local refused='libs|ld|ar|cpp|mpicc|pkg_config_path|cuda_home|--prefix|--libdir|--host'
    [[ ${1,,} =~ ^($taken|$refused)[[:space:]]*= ]]
}

# A command has options of its own, so it takes the whole line unless it is quoted.
is_unquoted_command() {
    [[ ${1,,} == --with-pgo-training*([[:space:]])=* ]] || return 1
    trim "${1#*=}"
    ! is_quoted "$REPLY"
}

is_quoted() {
    [[ $1 =~ ^\"[^\"]*\"$ || $1 =~ ^\'[^\']*\'$ ]] || is_quoted_list "$1"
}

# As in "-O2 -DA=\"b\"". With one flag inside, the quotes are meant for the compiler's shell.
is_quoted_list() {
    [[ $1 =~ ^\"(\\.|[^\\\"])*\"$ && $1 == *\\\"* && $1 == *' -'* ]]
}

# unquote TEXT: sets REPLY.
unquote() {
    REPLY=$1
    if is_quoted "$1"; then REPLY=${1:1:-1}; fi
    if is_quoted_list "$1"; then REPLY=${REPLY//\\\"/\"}; fi
}

# has_unclosed_quote TEXT
has_unclosed_quote() {
    local rest=$1 gap word has_open_quote=no
    while take_word && [[ -n $word ]]; do :; done
    [[ $has_open_quote == yes ]]
}
