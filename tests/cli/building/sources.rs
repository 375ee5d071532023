//! Tests that sources build whatever they are named, alone or in a folder, and with their standard
//! libraries.

use super::{judge_folder, judge_in_c_locale};
use crate::workspace::{SUM_C, Workspace, assert_verdict};

#[track_caller]
fn assert_accepted(name: &str, source: &str) {
    assert_verdict(&Workspace::with_sum("time_limit = 10").judge(name, source), "AC");
}

#[test]
fn a_c_file_may_be_named_like_an_option() {
    assert_accepted("-x.c", SUM_C);
    assert_accepted("@x.c", SUM_C);
}

#[test]
fn a_rust_file_may_have_spaces_brackets_and_dots_in_its_path() {
    assert_accepted("Lab 2 (final)/sum v1.2.rs", r#"fn main() { println!("5"); }"#);
}

#[test]
#[ignore = "needs g++"]
fn a_cpp_file_may_have_a_quote_or_capitals_in_its_name() {
    let source = "#include <cstdio>\nint main() { std::puts(\"5\"); }";
    assert_accepted("it's mine.cpp", source);
    assert_accepted("SUM.CPP", source);
}

#[test]
#[ignore = "needs go"]
fn a_go_file_may_be_named_like_a_test() {
    assert_accepted("sum_test.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(5) }");
}

#[test]
#[ignore = "needs go"]
fn a_go_file_with_notes_beside_it_may_be_named_like_a_test() {
    let source = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(5) }";
    assert_verdict(&judge_folder(&[("sum_test.go", source), ("notes.txt", "")]), "AC");
}

#[test]
#[ignore = "needs python3"]
fn a_python_file_may_be_named_like_a_module_that_it_imports() {
    let source = "import random\nprint(random.randint(5, 5))";
    assert_accepted("random.py", source);
    assert_verdict(&judge_folder(&[("random.py", source), ("notes.txt", "")]), "AC");
}

#[test]
#[ignore = "needs a JDK"]
fn java_starts_in_the_class_that_has_main_whatever_the_file_is_called() {
    let source = "package week3.lab;
        class Helper { static int five() { return 5; } }
        // This was public class Main last week.
        public final class Adder {
            static public void main(String... a) { System.out.println(Helper.five()); } }";
    assert_accepted("upload.java", source);
}

#[test]
#[ignore = "needs a JDK"]
fn java_files_and_classes_may_be_named_in_hangul() {
    let sum = Workspace::with_sum("time_limit = 10");
    for class in ["Main", "덧셈"] {
        let main = "public static void main(String[] a) { System.out.println(5); }";
        let source = format!("public class {class} {{ {main} }}");
        assert_verdict(&judge_in_c_locale(&sum, "로봇.java", source), "AC");
    }
}

#[test]
#[ignore = "needs node"]
fn javascript_may_be_an_es_module_under_either_extension() {
    let source = "import fs from 'node:fs';
        const [a, b] = (await fs.promises.readFile('/dev/stdin', 'utf8')).split(' ');
        console.log(+a + +b);";
    assert_accepted("sum.mjs", source);
    assert_accepted("sum.js", source);
}

#[test]
fn c_is_linked_with_the_maths_library() {
    let source = r#"#include <math.h>
        #include <stdio.h>
        int main() { double a, b; scanf("%lf %lf", &a, &b); printf("%.0f\n", hypot(a * 2, b)); }"#;
    assert_accepted("sum.c", source);
}

#[test]
#[ignore = "needs g++"]
fn cpp_has_the_catch_all_header_and_threads() {
    let source =
        "#include <bits/stdc++.h>\nint main() { std::thread([] { std::cout << 5; }).join(); }";
    assert_accepted("sum.cpp", source);
}

#[test]
fn a_folder_of_c_sources_is_linked_together() {
    let row = judge_folder(&[
        ("start.c", "#include \"lib/five.h\"\nint main() { printf(\"%d\", five()); }"),
        ("lib/five.h", "#include <stdio.h>\nint five(void);"),
        ("lib/five.c", "int five(void) { return 5; }"),
        ("__MACOSX/._start.c", "\0"),
    ]);
    assert_verdict(&row, "AC");
}

#[test]
fn a_folder_with_two_programs_is_ambiguous_not_guessed() {
    let row = judge_folder(&[("first.c", SUM_C), ("second.c", &SUM_C.replace('+', "-"))]);
    assert!(row["status"] == "ambiguous" && row["verdict"].is_null(), "{row:#}");
}

#[test]
#[ignore = "needs python3"]
fn a_folder_of_python_modules_starts_in_main() {
    let files = [("main.py", "import five\nprint(five.N)"), ("five.py", "N = 5")];
    assert_verdict(&judge_folder(&files), "AC");
}

#[test]
#[ignore = "needs node"]
fn a_folder_of_javascript_keeps_its_own_manifest() {
    let main = ("main.js", "console.log(require('./package.json').five);");
    assert_verdict(&judge_folder(&[main, ("package.json", r#"{"five": 5}"#)]), "AC");
}
