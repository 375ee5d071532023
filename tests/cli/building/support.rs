//! Tests that what a language's support command prepares is really used, and changes no result.
//!
//! Flags are set in the problem, since flags in `tribunal.toml` would make another toolchain, whose
//! support command would take seconds to run again.

use crate::workspace::{Workspace, assert_explained, assert_verdict};

const INCLUDE: &str = "#include <bits/stdc++.h>\n";
const SUM: &str = "int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";

const SUM_JAVA: &str = r#"public class Sum {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        java.util.function.IntBinaryOperator add = (a, b) -> a + b;
        System.out.printf("%s%n", "" + add.applyAsInt(in.nextInt(), in.nextInt()));
    }
}"#;

/// Makes the problem `sum` in a course where the support command of `language` fails.
fn without_support(language: &str, manifest: &str) -> Workspace {
    let sum = Workspace::with_sum(manifest);
    let table = format!("[languages.{language}.support]\ncommand = ['/bin/sh', '-c', 'exit 1']");
    sum.write("tribunal.toml", table);
    sum
}

#[track_caller]
fn assert_cpp_verdict(verdict: &str, source: &str) {
    assert_verdict(&Workspace::with_sum("").judge("sum.cpp", source), verdict);
}

#[test]
#[ignore = "needs g++"]
fn cpp_builds_without_the_precompiled_header() {
    assert_verdict(&without_support("cpp", "").judge("sum.cpp", format!("{INCLUDE}{SUM}")), "AC");
}

#[test]
#[ignore = "needs g++"]
fn the_precompiled_header_is_used() {
    // -H lists headers, with `!` before a precompiled one in use. Only a failed build shows its
    // log.
    let workspace = Workspace::with_sum("[build]\nflags = ['-H']");
    let row = workspace.judge("sum.cpp", format!("{INCLUDE}#error stop\n"));
    assert_verdict(&row, "CE");
    let log = row["message"].as_str().unwrap();
    assert!(log.lines().any(|line| line.starts_with("! ") && line.ends_with(".gch")), "{log}");
}

#[test]
#[ignore = "needs g++"]
fn the_header_may_come_first_twice_or_late() {
    for before in ["", INCLUDE, "#include <cstdio>\nint early;\n"] {
        assert_cpp_verdict("AC", &format!("{before}{INCLUDE}{SUM}"));
    }
}

#[test]
#[ignore = "needs g++"]
fn a_macro_before_the_header_takes_effect() {
    let past_the_end = "int main() { std::vector<int> v(1); v.reserve(9); v[1] = 5; puts(\"5\"); }";
    assert_cpp_verdict("AC", &format!("{INCLUDE}{past_the_end}"));
    assert_cpp_verdict("RE", &format!("#define _GLIBCXX_DEBUG\n{INCLUDE}{past_the_end}"));
}

#[test]
#[ignore = "needs g++"]
fn a_pragma_before_the_header_takes_effect() {
    assert_cpp_verdict("AC", &format!("#pragma GCC optimize(\"O3,unroll-loops\")\n{INCLUDE}{SUM}"));
    let packed = "static_assert(sizeof(std::pair<char, int>) == 5);\nint main() { puts(\"5\"); }";
    assert_cpp_verdict("AC", &format!("#pragma pack(1)\n{INCLUDE}{packed}"));
}

#[test]
#[ignore = "needs javac"]
fn java_builds_and_runs_without_its_archives() {
    assert_verdict(&without_support("java", "").judge("Sum.java", SUM_JAVA), "AC");
}

#[test]
#[ignore = "needs javac"]
fn javac_prints_the_same_with_and_without_its_archive() {
    let source = "class Sum { int x = y; }";
    let with = Workspace::with_sum("").judge("Sum.java", source);
    let without = without_support("java", "").judge("Sum.java", source);
    assert_explained(&with, "CE", "cannot find symbol");
    assert_eq!(with["message"], without["message"]);
}

#[test]
#[ignore = "needs javac"]
fn a_java_program_starts_from_the_archive() {
    let source = r#"import java.nio.file.*;
    class Maps {
        public static void main(String[] args) throws Exception {
            String maps = new String(Files.readAllBytes(Paths.get("/proc/self/maps")));
            System.out.println(maps.contains("/java.jsa") ? 5 : 0);
        }
    }"#;
    assert_verdict(&Workspace::with_sum("").judge("Maps.java", source), "AC");
    assert_verdict(&without_support("java", "").judge("Maps.java", source), "WA");
}

#[test]
#[ignore = "needs javac"]
fn javac_starts_from_the_archive() {
    // With -Xshare:on a JVM refuses to start without its archive.
    let manifest = "[build]\nflags = ['-J-Xshare:on']";
    assert_verdict(&Workspace::with_sum(manifest).judge("Sum.java", SUM_JAVA), "AC");
    let row = without_support("java", manifest).judge("Sum.java", SUM_JAVA);
    assert_explained(&row, "CE", "shared archive");
}
