#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -eu
tribunal="${AUTOGRADER_ROOT:-/autograder}/source/tribunal"

chmod +x "$tribunal"
if ! "$tribunal" --version; then
    echo "Tribunal does not run on this base image. Choose one for the same processor, with a" >&2
    echo "C library at least as new as that of the machine that exported this zip." >&2
    exit 1
fi

# Each takes a language's name, then its packages.
try() {
    apt-get install -y --no-install-recommends "${@:2}" ||
        echo "$1 cannot be installed on this base image, so a submission in it gets no score." >&2
}
need() {
    apt-get install -y --no-install-recommends "${@:2}" && return
    echo "The problems need $1, which cannot be installed on this base image. Choose another." >&2
    exit 1
}
need_from_pip() {
    need pip python3-pip
    PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install "$@"
}

export DEBIAN_FRONTEND=noninteractive
apt-get update
@INSTALLS@

# For the build log only: an image is often built with less isolation than it runs with.
"$tribunal" doctor --no-sandbox --no-cache --config "${tribunal%/*}/tribunal.toml" || true
