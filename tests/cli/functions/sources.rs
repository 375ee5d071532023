//! Tests that a right function is accepted in each of the many ways in which people write one.

use super::{judge_folder, pair};
use crate::workspace::assert_verdict;

#[track_caller]
fn assert_accepted(name: &str, sources: &[&str]) {
    for source in sources {
        let row = pair().judge(name, source);
        assert_eq!(row["verdict"], "AC", "{source}\n{row:#}");
    }
}

#[test]
#[ignore = "needs python3"]
fn python_functions_are_found_among_prints_mains_and_classes() {
    assert_accepted(
        "json.py",
        &[
            "def solution(a, b):\n print('debug')\n return a, b\nprint(solution(1, 1))\nif __name__ == '__main__':\n 1 / 0",
            "class Solution:\n def solution(self, a, b, c=0):\n  return (x for x in (a, b))",
            "class Mine:\n @staticmethod\n def solution(a, b):\n  return range(a, b + 1)",
            "import array\nsolution = lambda *both: array.array('i', both)\nexit()",
            "def solution(a, b):\n return [a, b]\nx, y = map(int, input().split())",
            "def solution():\n print([int(input()), int(input())])\nsolution()",
            "solution = list(map(int, open(0)))\nprint(solution)",
        ],
    );
    let files = [
        ("src/answer.py", "from parts import both\ndef solution(a, b):\n return both(a, b)"),
        ("src/parts.py", "def both(a, b):\n return [a, b]"),
        ("src/main.py", "from answer import solution\nprint(solution(1, 1))"),
    ];
    assert_verdict(&judge_folder(&files), "AC");
}

#[test]
#[ignore = "needs node"]
fn javascript_functions_are_found_in_scripts_and_modules() {
    assert_accepted(
        "pair.js",
        &[
            "function solution(a, b) { console.log('debug'); return [a, b]; }\nconsole.log(solution(1, 1));\nprocess.exit(0) // end",
            "#!/usr/bin/env node\n'use strict';\nconst solution = (a, b, c = 0) => Int32Array.of(a, b);\nif (require.main === module) throw 1;",
            "module.exports = { solution(a, b) { return [BigInt(a), BigInt(b)]; } };",
            "exports.solution = async function (a, b) { return new Set([a, b]); };",
            "import fs from 'fs';\nconst solution = (a, b) => [a, b]; // end",
            "process.stdin.on('data', (data) => {\nconst solution = (a, b) => `[${a},${b}]`;\nconsole.log(solution(...String(data).split('\\n'))); });",
            "export default function solution(a, b) { return [a, b]; }",
            "function solution(a, b) { return [a, b]; }\nrequire('fs').readFileSync(0, 'utf8').split(' ')[1].trim();",
            "console.log(`[${require('fs').readFileSync(0, 'utf8').trim().split('\\n')}]`);",
        ],
    );
    let files = [
        (
            "src/answer.js",
            "const both = require('./parts');\nconst solution = (a, b) => both(a, b);",
        ),
        ("src/parts.js", "module.exports = (a, b) => [a, b];"),
    ];
    assert_verdict(&judge_folder(&files), "AC");
}

#[test]
#[ignore = "needs a JDK"]
fn java_methods_are_found_in_any_class_and_package() {
    assert_accepted("upload.java", &[
        "package week3.lab;\nclass List {}\npublic class Pair { private Pair() {}
         private int[] solution(int a, int b) { System.out.println(\"debug\"); return new int[] {a, b}; }
         int solution(int a) { return a; }
         public static void main(String[] args) { throw new Error(); } }",
        "import java.util.*;\nclass Main { class Solution {
         List<Long> solution(long a, Long b) { return Arrays.asList(a, b); } } }",
        "class Main { public static void main(String[] args) { var in = new java.util.Scanner(System.in);
         System.out.println(\"[\" + in.nextInt() + \",\" + in.nextInt() + \"]\"); } }",
    ]);
    let files = [
        (
            "Solution.java",
            "class Solution { static int[] solution(int a, int b) { return Parts.both(a, b); } }",
        ),
        ("Parts.java", "class Parts { static int[] both(int... both) { return both; } }"),
    ];
    assert_verdict(&judge_folder(&files), "AC");
}

#[test]
#[ignore = "needs g++"]
fn cpp_functions_are_found_among_macros_mains_and_classes() {
    assert_accepted("pair.cpp", &[
        "#include <bits/stdc++.h>\nusing namespace std;\n#define int long long\n#define first 1\n#define put(x)
         int in, out, T, run;\nint solution(int a) { return a; }
         vector<int> solution(int a, const int &b) { cout << \"debug\"; return {a, b}; }
         signed main() { abort(); } // end",
        "#include <vector>\nclass Solution { std::vector<int> solution(int a, int b, int c = 0) const { return {a, b}; } };",
        "#include <cstdio>\nvoid solution() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"[%d,%d]\", a, b); }
         int main() { solution(); }",
    ]);
    let files = [
        (
            "answer.cpp",
            "#include <vector>\nint same(int);\nstd::vector<int> solution(int a, int b) { return {a, same(b)}; }",
        ),
        ("parts.cpp", "int same(int a) { return a; }"),
        ("main.cpp", "#include \"answer.cpp\"\nint main() { solution(1, 1); }"),
    ];
    assert_verdict(&judge_folder(&files), "AC");
}

#[test]
fn a_language_without_a_driver_reads_and_writes_the_json_itself() {
    assert_accepted(
        "pair.c",
        &[
            "#include <stdio.h>\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"[%d,%d]\", a, b); }",
        ],
    );
}
