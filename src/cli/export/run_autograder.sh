#!/usr/bin/env bash
# Grades one submission. Only staff see what this prints; the student sees results.json.
set -u
root=$(cd "${AUTOGRADER_ROOT:-/autograder}" && pwd) || exit 2
results="$root/results/results.json"

# Leaves a message and no score, since a failure to judge is not a zero.
explain() {
    printf '{"output": "%s", "output_format": "text", "stdout_visibility": "hidden"}\n' "$1" >"$results"
}

mkdir -p "$root/results"
explain "Judging did not finish, so there is no score yet. Tell your teacher, who has the details."

work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
# Named as Moodle names it, this is one student whatever folders it holds.
student="$work/class/student_1_assignsubmission_file_"
mkdir "$work/class" && cp -RP "$root/submission/." "$student" || exit 2
cd "$root/source" || exit 2

export TRIBUNAL_CACHE="${TRIBUNAL_CACHE:-$work/cache}"
./tribunal grade "$work/class" --config tribunal.toml --assignment gradescope --format gradescope \
    @FLAGS@ >"$work/results.json" 2>"$work/log" --report "$work/staff.md"
status=$?
cat "$work/log"
[ -f "$work/staff.md" ] && cat "$work/staff.md"

if [ -s "$work/results.json" ] && [ "$status" -le 2 ]; then
    cp "$work/results.json" "$results"
    exit
fi
if grep -q -e --no-sandbox "$work/log"; then
    remedy="Programs cannot be isolated on this machine, so nothing was run and there is no score yet. To run them unconfined, the teacher can use: tribunal export gradescope --no-sandbox"
    echo "$remedy"
    explain "$remedy"
fi
exit 2
