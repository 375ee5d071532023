//! A well-known mistake gets a hint about what to write in its place.

use super::{assert_advice, c_reading_two};
use crate::workspace::Workspace;

#[track_caller]
fn assert_hints(cases: &[(&str, &str, &str)]) {
    let workspace = Workspace::with_sum("");
    for (name, source, hint) in cases {
        assert_advice(&workspace.judge(name, source), "hint", hint);
    }
}

#[test]
fn c_from_windows_gets_hints() {
    assert_hints(&[
        ("a.c", &c_reading_two("scanf_s(\"%d\", &a);"), "Use scanf"),
        ("a.c", "#include <conio.h>\nint main() {}", "Remove them"),
        ("a.c", "#include <Windows.h>\nint main() {}", "Remove them"),
        ("a.c", &c_reading_two("getch();"), "Remove them"),
        ("a.c", &c_reading_two("printf(\"%I64d\", 5LL);"), "%lld"),
        ("a.c", &c_reading_two("puts(“5”);"), "straight quotes"),
        ("a.c", &c_reading_two("char s[9]; puts(gets(s));"), "fgets"),
    ]);
}

#[test]
fn a_variable_that_is_defined_in_a_header_gets_a_hint() {
    let workspace = Workspace::with_sum("");
    workspace.write("work/calc.h", "int total;\n");
    workspace.write("work/calc.c", "#include \"calc.h\"\n");
    workspace.write("work/main.c", "#include \"calc.h\"\nint main() {}\n");
    assert_advice(
        &workspace.run(&["judge", "--format=json", "sum", "work"]).row(),
        "hint",
        "extern",
    );
}

#[test]
#[ignore = "needs g++"]
fn cpp_from_windows_gets_hints() {
    assert_hints(&[
        ("a.cpp", "#include \"stdafx.h\"\nint main() {}", "Visual Studio"),
        ("a.cpp", "int main() { __int64 a; }", "long long"),
        ("a.cpp", "#include <cstdio>\nint main() { int a; scanf_s(\"%d\", &a); }", "Use scanf"),
        ("a.cpp", "#include <cstdio>\nint main() { char s[9]; gets(s); }", "getline"),
        ("a.cpp", "void main() {}", "int main()"),
    ]);
}

#[test]
#[ignore = "needs javac, python3 and node"]
fn other_languages_get_hints() {
    assert_hints(&[
        (
            "A.java",
            "class A { public static void main(String[] a) { Scanner in; } }",
            "import java.util.*;",
        ),
        (
            "A.java",
            "class A { public static void main(String[] a) { String s = “5”; } }",
            "straight quotes",
        ),
        ("a.py", "print(“5”)", "straight quotes"),
        ("a.js", "console.log(“5”)", "straight quotes"),
        ("a.js", "const prompt = require('prompt-sync')();", "readFileSync"),
    ]);
}
