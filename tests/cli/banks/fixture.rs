//! Writes a small bank and a learner's repository, laid out as the real ones are.

use crate::workspace::Workspace;

pub const BANK: &str = "testcase-ac";
pub const REPOSITORY: &str = "my-solutions";
pub const SUM: &str = "testcase-ac/testcase/boj/1000";
pub const PAIRS: &str = "testcase-ac/testcase/boj/2000";

pub const SUM_C: &str = crate::workspace::SUM_C;
/// Counts the pairs of equal values in a list.
pub const PAIRS_C: &str = r#"#include <stdio.h>
int seen[1001];
int main(void) {
    long long pairs = 0;
    int n, value;
    scanf("%d", &n);
    while (n-- && scanf("%d", &value)) pairs += seen[value]++;
    printf("%lld\n", pairs);
}"#;
pub const PAIRS_VALIDATOR: &str = r#"
    int n = inf.readInt(1, 200000, "N");
    inf.readEoln();
    for (int i = 0; i < n; i++) {
        inf.readInt(1, 1000, "value");
        inf.readEoln();
    }"#;

/// Returns a C program that seeds `rand` with its argument, and then runs `body`.
pub fn generator(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) {{ srand(atoi(v[1])); {body} }}"
    )
}

pub fn validator(body: &str) -> String {
    format!(
        "#include \"testlib.h\"\nint main(int argc, char* argv[]) {{\n    registerValidation(argc, argv);{body}\n    inf.readEof();\n}}\n"
    )
}

pub fn metadata(number: u32, title: &str) -> String {
    format!(
        "title: \"{title}\"\nexternalLink: \"https://www.acmicpc.net/problem/{number}\"\n\
         timeLimitMs: 1000\nmemoryLimitMb: 128\nisSpecialJudge: false\n"
    )
}

/// Writes `boj-1000`, which adds two numbers and has no validator, and `boj-3000`, which has no solution.
pub fn write_bank(workspace: &Workspace) {
    workspace.write(format!("{BANK}/third_party/testlib/testlib.h"), include_str!("testlib.h"));
    workspace.write(format!("{BANK}/tests/website/1.in"), "of no problem");
    workspace.write(format!("{BANK}/testcase/boj/3000/metadata.yaml"), metadata(3000, "Unsolved"));
    for (name, text) in [
        ("metadata.yaml", &*metadata(1000, "두 수의 합")),
        ("correct_plain.c", SUM_C),
        ("generator_small.c", &generator(r#"printf("%d %d\n", rand() % 50, rand() % 50);"#)),
        ("sample_1.in", "2 3\n"),
        ("sample_1.out", "5\n"),
        ("additional_1.in", "700 77\n"),
    ] {
        workspace.write(format!("{SUM}/{name}"), text);
    }
}

/// Adds `boj-2000`, whose generator makes only short lists.
pub fn write_pairs(workspace: &Workspace) {
    let list = r#"int n = 2 + rand() % 9; printf("%d\n", n); while (n--) printf("%d\n", 1 + rand() % 12);"#;
    for (name, text) in [
        ("metadata.yaml", &*metadata(2000, "Equal pairs")),
        ("correct_counting.c", PAIRS_C),
        ("generator_small.c", &generator(list)),
        ("validator.cpp", &validator(PAIRS_VALIDATOR)),
    ] {
        workspace.write(format!("{PAIRS}/{name}"), text);
    }
}

/// Writes the learner's folder for `boj-1000`, and returns its path.
pub fn write_solved_sum(workspace: &Workspace) -> String {
    let folder = format!("{REPOSITORY}/백준/Bronze/1000.\u{2005}두\u{2005}수의\u{2005}합");
    let readme = "# [Bronze V] 두 수의 합 - 1000 \n\n[문제 링크](https://www.acmicpc.net/problem/1000) \n\n\
        ### 성능 요약\n\n메모리: 1112 KB, 시간: 0 ms\n\n### 분류\n\n수학(math), 구현(implementation)\n\n\
        ### 문제 설명\n\n<p>Add the two numbers.</p>\n";
    workspace.write(format!("{folder}/README.md"), readme);
    workspace.write(format!("{folder}/두\u{2005}수의\u{2005}합.c"), SUM_C);
    folder
}

/// Writes a folder from Programmers whose statement ends in `examples`, and returns its path.
pub fn write_solved_function(workspace: &Workspace, number: u32, examples: &str) -> String {
    let folder = format!("{REPOSITORY}/프로그래머스/1/{number}.\u{2005}Repeat");
    let readme = format!(
        "# [level 1] Repeat - {number} \n\n\
         [문제 링크](https://school.programmers.co.kr/learn/courses/30/lessons/{number}) \n\n\
         ### 구분\n\n코딩테스트\u{2005}연습\u{2005}>\u{2005}연습문제\n\n### 문제 설명\n\n<p>Repeat it.</p>\n\n\
         <h5>입출력 예</h5>\n{examples}\n"
    );
    workspace.write(format!("{folder}/README.md"), readme);
    folder
}

pub fn bank() -> Workspace {
    let workspace = Workspace::new();
    write_bank(&workspace);
    workspace
}
