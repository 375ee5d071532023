#!/bin/bash
# Usage: build.sh GO MAIN_SOURCE TEST_FILE...
# Builds the program tests.bin in each folder that has tests.
set -eu
go=$1
entry=$2
shift 2
# Go must write to its build cache, so each build gets its own, made of links into the adapter's.
export GOCACHE=$HOME/.cache GOTMPDIR=$HOME/.tmp TMPDIR=$HOME/.tmp
mkdir "$GOTMPDIR"
cp -Rs "${0%/*}/cache" "$GOCACHE"
[[ -f go.mod ]] || "$go" mod init submission 2>/dev/null

(($#)) || exec "$go" build -o /dev/null "./$(dirname "$entry")"
dirname "$@" | sort -u | while read -r folder; do
    "$go" test -c -vet=off -gcflags=-e -ldflags=-w -o "$folder/tests.bin" "$folder"
done
