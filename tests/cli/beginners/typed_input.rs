//! With `[run] typed`, an answer may be a terminal's transcript or the output alone.

use super::{assert_accepted_without_advice, assert_advice, with_case};
use crate::workspace::{Workspace, assert_explained, assert_verdict};

const TYPED: &str = "run.typed = true";
const TRANSCRIPT: &str = "First: 2\nSecond: 3\n5\n";
const PROMPTING_C: &str = r#"#include <stdio.h>
int main(void) { int a, b; printf("First: "); scanf("%d", &a); printf("Second: "); scanf("%d", &b); printf("%d\n", a + b); }
"#;

#[test]
fn the_answer_may_be_a_transcript_or_the_output_alone() {
    for answer in [TRANSCRIPT, "First: Second: 5\n"] {
        assert_accepted_without_advice(
            &with_case(TYPED, "2\n3\n", answer).judge("a.c", PROMPTING_C),
        );
    }
}

#[test]
fn a_difference_from_a_transcript_is_shown_in_the_transcript() {
    let row = with_case(TYPED, "2\n3\n", TRANSCRIPT).judge("a.c", PROMPTING_C.replace('+', "*"));
    assert_explained(&row, "WA", "line 3: expected 5, got 6");
}

#[test]
fn a_near_miss_of_a_transcript_gets_its_advice() {
    let row = with_case(TYPED, "2\n3\n", TRANSCRIPT)
        .judge("a.c", PROMPTING_C.replace("Second", "second"));
    assert_advice(&row, "letter-case", "right");
}

#[test]
fn the_echo_alone_is_no_answer() {
    let silent = "#include <stdio.h>\nint main(void) { getchar(); }\n";
    assert_verdict(&with_case(TYPED, "2\n", "2\n").judge("a.c", silent), "WA");
}

#[test]
fn without_the_setting_a_transcript_fails_with_advice() {
    let row = with_case("", "2\n3\n", TRANSCRIPT).judge("a.c", PROMPTING_C);
    assert_verdict(&row, "WA");
    assert_advice(&row, "echoed-input", "as a terminal shows it");
}

#[test]
#[ignore = "needs g++, python3, javac, node and go"]
fn prompts_appear_before_the_input_in_every_language() {
    let workspace = with_case(TYPED, "2\n3\n", TRANSCRIPT);
    for (name, source) in [
        (
            "a.cpp",
            "#include <iostream>\nint ask(const char *s) { int n; std::cout << s; std::cin >> n; return n; }\n\
            int main() { int a = ask(\"First: \"), b = ask(\"Second: \"); std::cout << a + b; }",
        ),
        (
            "a.py",
            "import sys, time\ntime.sleep(0.05)\na = int(input('First: '))\nprint('Second: ', end='')\n\
            print(a + int(sys.stdin.readline()))",
        ),
        (
            "A.java",
            "class A { static int ask(String s) { System.out.print(s); return new java.util.Scanner(System.in).nextInt(); }\n\
            public static void main(String[] a) { System.out.println(ask(\"First: \") + ask(\"Second: \")); } }",
        ),
        (
            "a.js",
            "const rl = require('readline/promises').createInterface({ input: process.stdin, output: process.stdout });\n\
            (async () => { console.log(+await rl.question('First: ') + +await rl.question('Second: ')); rl.close(); })();",
        ),
        (
            "a.go",
            "package main\nimport \"fmt\"\nfunc ask(s string) (n int) { fmt.Print(s); fmt.Scanln(&n); return }\n\
            func main() { fmt.Println(ask(\"First: \") + ask(\"Second: \")) }",
        ),
    ] {
        assert_accepted_without_advice(&workspace.judge(name, source));
    }
}

#[test]
fn a_function_cannot_have_typed_input() {
    let ran = Workspace::with_sum("run.typed = true\nfunction.returns = 'int'").run(&["list"]);
    assert!(ran.stderr.contains("nothing is typed"), "{ran:?}");
}
