#!/bin/bash
# Usage: build.sh COMPILER MAIN_SOURCE FLAG... --own SOURCE... --tests SOURCE...
set -u
adapter=${0%/*}
compiler=$1
entry=$2
shift 2
flags=(-pthread -I.)
own=()
tests=()
list=flags
for word; do
    case $word:$list in
        --own:* | --tests:*) list=${word#--} ;;
        *:flags) flags+=("$word") ;;
        *:own) own+=("$word") ;;
        *) tests+=("$word") ;;
    esac
done
while read -r folder; do
    flags+=(-iquote "$folder")
done < <(find . -name '*.h*' -printf '%h\n' | sort -u)

objects=()
status=0
compile() {
    local source=$1 flag language=(-x c++) fitting=()
    shift
    [[ $source != *.c ]] || language=(-x c)
    for flag in "${flags[@]}"; do
        [[ $source == *.c && $flag == -std=*++* ]] || fitting+=("$flag")
    done
    objects+=(".${#objects[@]}.o")
    "$compiler" "${fitting[@]}" "$@" "${language[@]}" -c "$source" -o "${objects[-1]}" || status=1
}

for source in "${own[@]}"; do
    compile "$source"
    # A test may include a source, to reach what is static in it.
    if ((${#tests[@]})) && grep -qF -e "${source##*/}\"" "${tests[@]}"; then
        unset 'objects[-1]'
    fi
done
# A solution that is only a header is checked by itself, since the tests' warnings are off.
if ((${#own[@]} == 0)); then
    log=$("$compiler" "${flags[@]}" -fsyntax-only -include "$entry" -x c++ /dev/null 2>&1) || ((${#tests[@]})) || status=1
    [[ $status == 0 && $log == *error:* ]] || echo "$log"
fi
((status == 0)) || exit 1
for source in "${tests[@]}"; do
    compile "$source" -O0 -g1 -w -I"$adapter/include"
done
((status == 0)) || exit 1

libraries=(-lgtest)
[[ $("$compiler" -print-file-name=libgmock.a) != /* ]] || libraries=(-lgmock -lgtest)
# With --wrap, the program starts in the adapter even if the submission or a test has a `main`.
"$compiler" "${flags[@]}" -w -Wl,--wrap=main -o tests.bin "$adapter/adapter.o" "${objects[@]}" "${libraries[@]}"
