#!/bin/sh
# Generates ./configure in a fresh clone.
set -eu
cd "$(dirname "$0")"
for tool in autoreconf automake libtoolize; do
    if ! command -v "$tool" >/dev/null; then
        echo "autogen.sh: error: $tool is missing; run contrib/install-deps" >&2
        exit 1
    fi
done
exec autoreconf --install "$@"
