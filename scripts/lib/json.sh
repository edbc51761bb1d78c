# shellcheck shell=bash

# string TEXT: prints it as JSON.
string() {
    local text=${1//\\/\\\\}
    text=${text//\"/\\\"}
    text=${text//$'\t'/\\t}
    text=${text//$'\n'/\\n}
    # JSON is UTF-8; a path or a flag need not be.
    printf '"%s"' "${text//[[:cntrl:]]/ }" | { iconv -c -f UTF-8 -t UTF-8 || true; }
}
