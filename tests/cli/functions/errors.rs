//! Tests of what a student is told about a function that is missing, does not build, or fails.

use super::{pair, problem};
use crate::workspace::{assert_explained, assert_verdict};

/// Asserts that each source is CE, with a message that shows the expected signature.
#[track_caller]
fn assert_refused(name: &str, signature: &str, sources: &[&str]) {
    for source in sources {
        assert_explained(&pair().judge(name, source), "CE", signature);
    }
}

/// Asserts that the output names a location in the source, and shows nothing of the driver.
#[track_caller]
fn assert_points_at(name: &str, source: &str, verdict: &str, location: &str) {
    let pair = pair();
    pair.write(name, source);
    let output = pair.run(&["judge", "sum", name]).stdout;
    assert!(output.contains(verdict) && output.contains(location), "{output}");
    for word in ["tribunal", "reflect", "expects"] {
        assert!(!output.to_lowercase().contains(word), "{output}");
    }
}

#[test]
#[ignore = "needs python3"]
fn python_errors_show_the_signature_or_the_students_own_line() {
    assert_refused(
        "pair.py",
        "def solution(a: int, b: int) -> list[int]:",
        &[
            "def solve(a, b):\n return [a, b]",
            "def solution(a):\n return [a]",
            "# def solution(a, b):\npass",
        ],
    );
    assert_points_at("pair.py", "def solution(a, b):\n return [a", "CE", "pair.py\", line 2");
    assert_points_at("pair.py", "def solution(a, b):\n return a / 0", "RE", "pair.py\", line 2");
}

#[test]
#[ignore = "needs node"]
fn javascript_errors_show_the_signature_or_the_students_own_line() {
    assert_refused(
        "pair.js",
        "function solution(a, b)",
        &[
            "function solve(a, b) { return [a, b]; }",
            "const solution = a => [a];",
            "// function solution(a, b) {}",
        ],
    );
    assert_points_at("pair.js", "function solution(a, b) {\n return [a; }", "CE", "pair.js:2");
    assert_points_at("pair.js", "function solution(a, b) {\n return a.b.c; }", "RE", "pair.js:2");
}

#[test]
#[ignore = "needs a JDK"]
fn java_errors_show_the_signature_or_the_students_own_line() {
    assert_refused(
        "pair.java",
        "public int[] solution(int a, int b)",
        &[
            "class Solution { int[] solve(int a, int b) { return null; } }",
            "class Solution { int[] solution(int a, String b) { return null; } }",
            "class Solution { int solution(int a, int b) { return 0; } }",
        ],
    );
    let source =
        |body| format!("public class Solution {{ int[] solution(int a, int b) {{\n{body} }} }}");
    assert_points_at("pair.java", &source("return c;"), "CE", "pair.java:2");
    assert_points_at("pair.java", &source("return new int[-a];"), "RE", "pair.java:2");
}

#[test]
#[ignore = "needs g++"]
fn cpp_errors_show_the_signature_or_the_students_own_line() {
    assert_refused(
        "pair.cpp",
        "vector<int> solution(int a, int b)",
        &[
            "int solve(int a, int b) { return 0; }",
            "int solution(int a, int b) { return 0; }",
            "#include <vector>\nstd::vector<int> solution(int a) { return {}; }",
            "#include <vector>\nstd::vector<int> solution(int a, double b) { return {}; }",
        ],
    );
    assert_points_at("pair.cpp", "int solution(int a, int b) {\nreturn 0;", "CE", "pair.cpp:2");
}

#[test]
#[ignore = "needs python3, node, a JDK and g++"]
fn a_result_that_is_no_value_of_the_type_is_wa() {
    let numbers = problem(&[], "float[]", "", "[0.0]");
    for (name, source) in [
        ("a.py", "def solution(): pass"),
        ("a.py", "def solution(): return [float('nan')]"),
        ("a.py", "def solution(): return [object()]"),
        ("a.py", "def solution():\n a = []\n a.append(a)\n return a"),
        ("a.js", "function solution() {}"),
        ("a.js", "function solution() { return [NaN]; }"),
        ("a.js", "function solution() { const a = []; a.push(a); return a; }"),
        ("a.java", "class A { double[] solution() { return null; } }"),
        ("a.cpp", "#include <vector>\nstd::vector<double> solution() { return {0.0 / 0.0}; }"),
    ] {
        assert_verdict(&numbers.judge(name, source), "WA");
    }
}

#[test]
#[ignore = "needs python3"]
fn printing_the_answer_is_not_returning_it() {
    assert_verdict(&pair().judge("pair.py", "def solution(a, b):\n print([a, b])"), "WA");
}

#[test]
fn a_bare_function_in_a_language_without_a_driver_is_told_what_to_add() {
    let bare = "// int main()\nint solution(int a, int b) { return a + b; }";
    let row = pair().judge("pair.c", bare);
    assert_explained(&row, "CE", "there is no `main`, and in C Tribunal cannot call `solution`");
    assert_explained(&row, "CE", "enough in: C++, Java, JavaScript, Python.");

    let row = pair().judge("pair.c", "int main(void) { return missing; }");
    assert_explained(&row, "CE", "missing");
    assert!(!row["message"].as_str().unwrap().contains("no `main`"), "{row:#}");
}
