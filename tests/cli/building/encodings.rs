//! Sources in any editor's encoding, and text beyond ASCII in any locale.

use super::judge_in_c_locale;
use crate::workspace::{Workspace, assert_verdict};

/// `source` copies a line and adds ` ✓`. `plain` prints 5, and `comment` starts a line comment.
#[track_caller]
fn assert_text_survives(name: &str, comment: &str, source: &str, plain: &str) {
    let echo = Workspace::with_sum("time_limit = 10");
    echo.write("problems/sum/cases/1.in", "Łódź\n");
    echo.write("problems/sum/cases/1.out", "Łódź ✓\n");
    let from_notepad = format!("\u{feff}{source}\n").replace('\n', "\r\n");
    assert_verdict(&judge_in_c_locale(&echo, name, from_notepad), "AC");

    let cp949: &[u8] = b"\xb5\xce \xbc\xf6\xc0\xc7 \xc7\xd5";
    let windows_1252: &[u8] = b"r\xe9sum\xe9 \x96 caf\xe9";
    for words in [cp949, windows_1252] {
        let source = [comment.as_bytes(), b" ", words, b"\r\n", plain.as_bytes()].concat();
        assert_verdict(
            &judge_in_c_locale(&Workspace::with_sum("time_limit = 10"), name, source),
            "AC",
        );
    }
}

const ECHO_C: &str = r#"#include <stdio.h>
int main() { char word[99]; scanf("%98s", word); printf("%s ✓\n", word); }"#;
const PLAIN_C: &str = "#include <stdio.h>\nint main() { puts(\"5\"); }";

#[test]
fn c_takes_any_encoding_and_keeps_unicode() {
    assert_text_survives("a.c", "//", ECHO_C, PLAIN_C);
}

#[test]
#[ignore = "needs g++"]
fn cpp_takes_any_encoding_and_keeps_unicode() {
    assert_text_survives("a.cpp", "//", ECHO_C, PLAIN_C);
}

#[test]
fn rust_takes_any_encoding_and_keeps_unicode() {
    let source = r#"fn main() {
        println!("{} ✓", std::io::stdin().lines().next().unwrap().unwrap()); }"#;
    assert_text_survives("a.rs", "//", source, r#"fn main() { println!("5"); }"#);
}

#[test]
#[ignore = "needs a JDK"]
fn java_takes_any_encoding_and_keeps_unicode() {
    let source = r#"public class Main { public static void main(String[] a) {
        System.out.println(new java.util.Scanner(System.in).nextLine() + " ✓"); } }"#;
    let plain = "class Main { public static void main(String[] a) { System.out.println(5); } }";
    assert_text_survives("Main.java", "//", source, plain);
}

#[test]
#[ignore = "needs python3"]
fn python_takes_any_encoding_and_keeps_unicode() {
    assert_text_survives("a.py", "#", "word = input()\nprint(word[:4], '✓')", "print(5)");
}

#[test]
#[ignore = "needs python3"]
fn python_takes_a_source_in_its_declared_encoding() {
    let sum = Workspace::with_sum("");
    assert_verdict(&sum.judge("a.py", b"# coding: cp949\nprint(len('\xc7\xd5') + 4)"), "AC");
}

#[test]
#[ignore = "needs node"]
fn javascript_takes_any_encoding_and_keeps_unicode() {
    let source =
        "const word = require('fs').readFileSync(0, 'utf8');\nconsole.log(word.trim(), '✓');";
    assert_text_survives("a.js", "//", source, "console.log(5);");
}

#[test]
#[ignore = "needs go"]
fn go_takes_any_encoding_and_keeps_unicode() {
    let go = |body| format!("package main\nimport \"fmt\"\nfunc main() {{ {body} }}");
    let source = go(r#"var word string; fmt.Scan(&word); fmt.Println(word, "✓")"#);
    assert_text_survives("a.go", "//", &source, &go("fmt.Println(5)"));
}
