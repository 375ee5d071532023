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

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends @PACKAGES@
