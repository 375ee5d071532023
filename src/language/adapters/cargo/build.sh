#!/bin/bash
# Usage: build.sh RUSTC MAIN_SOURCE TEST_FILE...
# Builds the library, and the program TEST_FILE.bin of each file of tests.
set -eu
export RUSTC=$1 CARGO_HOME=$PWD/.cargo CARGO_TARGET_DIR=$PWD/.target CARGO_INCREMENTAL=0
export CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_STRIP=debuginfo
entry=$2
shift 2

name_of() {
    local name=${1##*/}
    echo "${name%.rs}"
}

# Without a manifest, the library is named after its source.
if [[ ! -f Cargo.toml ]]; then
    printf '[package]\nname = "%s"\nversion = "0.0.0"\nedition = "2021"\nautotests = false\n' "$(name_of "$entry")"
    printf '[lib]\npath = "%s"\n' "$entry"
    for file; do
        printf '[[test]]\nname = "%s"\npath = "%s"\n' "$(name_of "$file")" "${file#./}"
    done
fi >.manifest
[[ -f Cargo.toml ]] || mv .manifest Cargo.toml

targets=()
for file; do
    targets+=(--test "$(name_of "$file")")
done
options=(--offline --quiet --message-format short)
(($#)) || exec cargo build "${options[@]}" --lib
cargo test "${options[@]}" --no-run "${targets[@]}"
for file; do
    name=$(name_of "$file")
    cp .target/debug/deps/"${name//-/_}"-???????????????? "$file.bin"
done
