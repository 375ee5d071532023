//! What is prepared once per toolchain is really used, and changes no result.

use serde_json::Value;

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

fn with_settings(settings: &str) -> Workspace {
    let workspace = Workspace::with_sum("");
    workspace.write("tribunal.toml", settings);
    workspace
}

/// A source's rows as usual, and with a support command that fails.
fn with_and_without(language: &str, name: &str, source: &str) -> [Value; 2] {
    let failing = format!("[languages.{language}.support]\ncommand = ['/bin/sh', '-c', 'exit 1']");
    ["", &failing].map(|settings| with_settings(settings).judge(name, source))
}

fn assert_both(verdict: &str, source: &str) {
    for row in with_and_without("cpp", "sum.cpp", source) {
        assert_verdict(&row, verdict);
    }
}

#[test]
#[ignore = "needs g++"]
fn the_precompiled_header_is_used() {
    // -H lists headers, with `!` before a precompiled one in use. Only a failed build shows its log.
    let workspace = with_settings("[languages.cpp]\nflags = ['-H']");
    let row = workspace.judge("sum.cpp", format!("{INCLUDE}#error stop\n"));
    assert_verdict(&row, "CE");
    let log = row["message"].as_str().unwrap();
    assert!(log.lines().any(|line| line.starts_with("! ") && line.ends_with(".gch")), "{log}");
}

#[test]
#[ignore = "needs g++"]
fn the_header_may_come_first_twice_or_late() {
    for before in ["", INCLUDE, "#include <cstdio>\nint early;\n"] {
        assert_both("AC", &format!("{before}{INCLUDE}{SUM}"));
    }
}

#[test]
#[ignore = "needs g++"]
fn a_macro_before_the_header_takes_effect() {
    let past_the_end = "int main() { std::vector<int> v(1); v.reserve(9); v[1] = 5; puts(\"5\"); }";
    assert_both("AC", &format!("{INCLUDE}{past_the_end}"));
    assert_both("RE", &format!("#define _GLIBCXX_DEBUG\n{INCLUDE}{past_the_end}"));
}

#[test]
#[ignore = "needs g++"]
fn a_pragma_before_the_header_takes_effect() {
    assert_both("AC", &format!("#pragma GCC optimize(\"O3,unroll-loops\")\n{INCLUDE}{SUM}"));
    let packed = "static_assert(sizeof(std::pair<char, int>) == 5);\nint main() { puts(\"5\"); }";
    assert_both("AC", &format!("#pragma pack(1)\n{INCLUDE}{packed}"));
}

#[test]
#[ignore = "needs javac"]
fn java_prints_the_same_with_and_without_its_archives() {
    for row in with_and_without("java", "Sum.java", SUM_JAVA) {
        assert_verdict(&row, "AC");
    }
    let [with, without] = with_and_without("java", "Sum.java", "class Sum { int x = y; }");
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
    let [with, without] = with_and_without("java", "Maps.java", source);
    assert_verdict(&with, "AC");
    assert_verdict(&without, "WA");
}

#[test]
#[ignore = "needs javac"]
fn javac_starts_from_the_archive() {
    // With -Xshare:on a JVM refuses to start without its archive.
    let insist = "[languages.java]\nflags = ['-J-Xshare:on']\n";
    assert_verdict(&with_settings(insist).judge("Sum.java", SUM_JAVA), "AC");
    let without = format!("{insist}support = {{ command = ['/bin/sh', '-c', 'exit 1'] }}");
    assert_verdict(&with_settings(&without).judge("Sum.java", SUM_JAVA), "JE");
}
