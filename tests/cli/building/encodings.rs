//! Tests that each language builds sources in any editor's encoding, and that its programs read and
//! write text beyond ASCII even when Tribunal runs in the C locale.

use super::judge_in_c_locale;
use crate::workspace::{Workspace, assert_explained, assert_verdict};

/// Checks that `echo_source`, which copies a line and adds ` ✓`, is accepted when it is saved as
/// Notepad saves UTF-8: with a byte-order mark and CRLF.
#[track_caller]
fn assert_unicode_survives(file_name: &str, echo_source: &str) {
    let workspace = Workspace::with_sum("time_limit = 10");
    workspace.write("problems/sum/cases/1.in", "Łódź\n");
    workspace.write("problems/sum/cases/1.out", "Łódź ✓\n");
    let from_notepad = format!("\u{feff}{echo_source}\n").replace('\n', "\r\n");
    assert_verdict(&judge_in_c_locale(&workspace, file_name, from_notepad), "AC");
}

/// Checks that `source`, which prints 5, is accepted after a line comment in a legacy encoding.
#[track_caller]
fn assert_legacy_comment_builds(file_name: &str, comment_mark: &str, source: &str) {
    let cp949 = b" \xb5\xce \xbc\xf6\xc0\xc7 \xc7\xd5\r\n";
    let bytes = [comment_mark.as_bytes(), cp949, source.as_bytes()].concat();
    let workspace = Workspace::with_sum("time_limit = 10");
    assert_verdict(&judge_in_c_locale(&workspace, file_name, bytes), "AC");
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

const ECHO_C: &str = r#"#include <stdio.h>
int main() { char word[99]; scanf("%98s", word); printf("%s ✓\n", word); }"#;
const PLAIN_C: &str = "#include <stdio.h>\nint main() { puts(\"5\"); }";

#[test]
fn c_takes_any_encoding_and_keeps_unicode() {
    assert_unicode_survives("a.c", ECHO_C);
    assert_legacy_comment_builds("a.c", "//", PLAIN_C);
}

#[test]
#[ignore = "needs g++"]
fn cpp_takes_any_encoding_and_keeps_unicode() {
    assert_unicode_survives("a.cpp", ECHO_C);
    assert_legacy_comment_builds("a.cpp", "//", PLAIN_C);
}

#[test]
fn rust_takes_any_encoding_and_keeps_unicode() {
    let source = r#"fn main() {
        println!("{} ✓", std::io::stdin().lines().next().unwrap().unwrap()); }"#;
    assert_unicode_survives("a.rs", source);
    assert_legacy_comment_builds("a.rs", "//", r#"fn main() { println!("5"); }"#);
}

#[test]
#[ignore = "needs a JDK"]
fn java_takes_any_encoding_and_keeps_unicode() {
    let source = r#"public class Main { public static void main(String[] a) {
        System.out.println(new java.util.Scanner(System.in).nextLine() + " ✓"); } }"#;
    let plain = "class Main { public static void main(String[] a) { System.out.println(5); } }";
    assert_unicode_survives("Main.java", source);
    assert_legacy_comment_builds("Main.java", "//", plain);
}

#[test]
#[ignore = "needs python3"]
fn python_takes_any_encoding_and_keeps_unicode() {
    assert_unicode_survives("a.py", "word = input()\nprint(word[:4], '✓')");
    assert_legacy_comment_builds("a.py", "#", "print(5)");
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
    assert_unicode_survives("a.js", source);
    assert_legacy_comment_builds("a.js", "//", "console.log(5);");
}

#[test]
#[ignore = "needs go"]
fn go_takes_any_encoding_and_keeps_unicode() {
    let go = |body| format!("package main\nimport \"fmt\"\nfunc main() {{ {body} }}");
    let source = go(r#"var word string; fmt.Scan(&word); fmt.Println(word, "✓")"#);
    assert_unicode_survives("a.go", &source);
    assert_legacy_comment_builds("a.go", "//", &go("fmt.Println(5)"));
}

/// Rust's compiler refuses any source that is not UTF-8, so this one must have been converted.
#[test]
fn a_source_may_be_in_windows_1252() {
    let source = b"// r\xe9sum\xe9 \x96 caf\xe9\r\nfn main() { println!(\"5\"); }";
    assert_verdict(&judge_in_c_locale(&Workspace::with_sum(""), "a.rs", source), "AC");
}

#[test]
fn a_rejected_source_with_zero_bytes_is_told_to_be_saved_as_utf_8() {
    let row = Workspace::with_sum("").judge("a.c", utf16(PLAIN_C));
    let advice = "the source a.c contains zero bytes, as UTF-16 does; save the file as UTF-8\n";
    assert_explained(&row, "CE", advice);
    assert_explained(&row, "CE", "a.c:1");
}

#[test]
fn an_error_in_utf_16_with_a_byte_order_mark_is_not_blamed_on_zero_bytes() {
    let row = Workspace::with_sum("").judge("a.c", utf16("\u{feff}int main() { return missing; }"));
    assert_explained(&row, "CE", "missing");
    assert!(!row.to_string().contains("zero bytes"), "{row:#}");
}
