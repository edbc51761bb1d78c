# shellcheck shell=bash
# Cuts a profile's text into settings, as a shell user means them: a backslash
# continues a line, quotes protect a # or a space, and one line may hold several.
# A value needs no quotes, though: it runs up to the next setting.
declare -g kit
. "$kit/scripts/lib/shell-words.sh"

# profile_words TEXT: a backslash protects no space here, since one may follow it unseen at the end of a line.
profile_words() {
    split_words "$1" '[^[:space:]]'
}

# strip_comment LINE
strip_comment() {
    local word
    while IFS= read -rd '' word; do
        if [[ $word =~ ^[[:space:]]*\# ]]; then break; fi
        printf %s "$word"
    done < <(profile_words "$1")
}

# Prints its input as "NUMBER TEXT" lines, with continued lines joined and no comments.
join_lines() {
    local line number=0 first=0 text=
    while IFS= read -r line || [[ -n $line ]]; do
        ((++number))
        if [[ -z $text ]]; then first=$number; fi
        if [[ $text == *' ' ]]; then line=${line#"${line%%[![:space:]]*}"}; fi
        text+=$line
        text=${text%"${text##*[![:space:]]}"}
        if [[ $text == *\#* ]]; then text=$(strip_comment "$text"); fi
        # Two backslashes are an escaped one.
        if [[ $text =~ (^|[^\\])(\\\\)*\\$ ]]; then
            text=${text%\\}
        else
            if [[ -n $text ]]; then printf '%s %s\n' "$first" "$text"; fi
            text=
        fi
    done
    if [[ -n ${text// /} ]]; then printf '%s %s\n' "$first" "$text"; fi
}

# split_settings TEXT: prints them, one a line.
split_settings() {
    local word next setting='' rest=$1
    while IFS= read -rd '' word; do
        next=${rest#"${rest%%[![:space:]]*}"}
        if may_end "$setting" && { starts_with_option "$next" || starts_with_assignment "$next"; }; then
            printf '%s\n' "$setting"
            setting=
        fi
        if [[ -z $setting ]]; then setting=${word#"${word%%[![:space:]]*}"}; else setting+=$word; fi
        rest=${rest:${#word}}
    done < <(profile_words "$1")
    printf '%s\n' "$setting"
}

# may_end SETTING: whether the next word may begin another.
may_end() {
    [[ -n $1 ]] && ! awaits_word "$1" && ! is_unquoted_command "$1"
}

# The word after the sign in "CC = NAME=x gcc", or after an option that takes one, belongs to it whatever it looks like.
awaits_word() {
    [[ $1 =~ ^[^=]*[[:space:]]=$ || $1 =~ (^|[[:space:]])(-X[a-z]*|-D|-U|--param|-mllvm|env)$ ]]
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
    local command
    read -r command <<<"${1#*=}"
    [[ ${1,,} == --with-pgo-training*([[:space:]])=* ]] && ! is_quoted "$command"
}

is_quoted() {
    [[ $1 =~ ^\"[^\"]*\"$ || $1 =~ ^\'[^\']*\'$ ]] || is_quoted_list "$1"
}

# As in "-O2 -DA=\"b\"". With one flag inside, the quotes are meant for the compiler's shell.
is_quoted_list() {
    [[ $1 =~ ^\"(\\.|[^\\\"])*\"$ && $1 == *\\\"* && $1 == *' -'* ]]
}

# unquote TEXT
unquote() {
    local text=$1
    if is_quoted "$1"; then text=${1:1:-1}; fi
    if is_quoted_list "$1"; then text=${text//\\\"/\"}; fi
    printf '%s\n' "$text"
}
