# shellcheck shell=bash
# For tests that draw their inputs. UCXKIT_SEED varies them, and UCXKIT_ROUNDS sets how many there are.
# shellcheck source=test/lib/helpers.bash
. "${BASH_SOURCE[0]%/*}/helpers.bash"

# start_drawing ROUNDS: sets $rounds. A subshell draws other numbers each time, so all is drawn outside one.
start_drawing() {
    RANDOM=${UCXKIT_SEED:-1} rounds=${UCXKIT_ROUNDS:-$1}
}

# draw VARIABLE CHOICE...
draw() {
    local choices=("${@:2}")
    printf -v "$1" %s "${choices[RANDOM % ${#choices[@]}]}"
}

# report TEXT: shows a figure beside the test's result.
report() {
    echo "# $1" >&3
}

# ucx_files_in: reads a process's maps or a list of paths, and prints the real paths of UCX's files among them.
ucx_files_in() {
    sed -nE 's,^[^/]*(\.?/(.*/)?libuc[ptsmx][a-z0-9_]*\.so[.0-9]*)$,\1,p' | xargs -r realpath | sort -u
}

# files_named_in JSON: those that 'which' says are in the process.
files_named_in() {
    jq -r '.libraries[].path // empty' <<<"$1" | ucx_files_in
}
