//! The verdict stands, and the advice says why.

use serde_json::{Value, json};

use super::{assert_advice, c_reading_two, with_case};
use crate::workspace::{Workspace, assert_verdict};

/// Judges a C program that prints `output`, on a case with this answer.
fn printing(output: &str, answer: &str) -> Value {
    let source = format!("#include <stdio.h>\nint main(void) {{ fputs({output:?}, stdout); }}\n");
    let row = with_case("", "2\n3\n", answer).judge("a.c", source);
    assert_verdict(&row, "WA");
    row
}

#[test]
fn an_output_that_is_nearly_right_is_told_what_differs() {
    for (output, answer, kind) in [
        ("1 2", "1\n2\n", "whitespace"),
        ("yes", "YES\n", "letter-case"),
        ("-0.00", "0.00\n", "number-format"),
        ("0:1:0", "00:01:00\n", "leading-zeros"),
        ("2,5", "2.5\n", "decimal-comma"),
        ("b\na\n", "a\nb\n", "line-order"),
        ("First: Second: 5", "5\n", "prompts"),
        ("Summ:5", "Sum: 5\n", "wording"),
        ("5", "First: 2\nSecond: 3\n5\n", "other-prompts"),
    ] {
        assert_advice(&printing(output, answer), kind, "right");
    }
}

#[test]
fn an_output_that_is_simply_wrong_gets_no_advice() {
    for (output, answer) in [("6", "5\n"), ("4 5 6", "5\n"), ("NO", "YES\n"), ("", "5\n")] {
        assert_eq!(printing(output, answer)["advice"], json!([]), "{output}");
    }
}

#[test]
fn a_comparison_that_picks_or_reorders_lines_shows_the_real_texts() {
    let workspace = with_case(
        "checker = { extract = 'sum (\\d+)', ignore_order = true }",
        "2 3",
        "sum 1\nsum 5\n",
    );
    let row = workspace.judge("a.c", c_reading_two("puts(\"Sum 5\\nSum 1\");"));
    let evidence = &row["cases"][0]["evidence"];
    assert_eq!([&evidence["answer"], &evidence["output"]], ["sum 1\nsum 5", "Sum 5\nSum 1"]);
    assert_advice(&row, "letter-case", "right");
}

#[test]
fn printing_eof_is_named() {
    let source = c_reading_two("printf(\"%d\", a + b); putchar(EOF);");
    assert_advice(&Workspace::with_sum("").judge("a.c", source), "printed-eof", "end of input");
}

#[test]
fn an_overflow_in_a_run_that_never_ends_points_to_its_loop() {
    let source = c_reading_two("while (getchar() != '+') a = a * 10;");
    let row = Workspace::with_sum("time_limit = '100ms'").judge("a.c", source);
    assert_advice(&row, "endless-loop", "line 4");
}

#[test]
fn rewinding_passes_when_the_input_is_typed() {
    let source = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d\", &a); rewind(stdin);\n\
        scanf(\"%d\", &b); printf(\"%d\\n\", a + b); }\n";
    let row = with_case("", "2\n3\n", "5\n").judge("a.c", source);
    assert_verdict(&row, "WA");
    assert_advice(&row, "typed-input", "typed line by line");
}

#[test]
#[ignore = "needs javac and node"]
fn a_second_reader_passes_when_the_input_is_typed() {
    let workspace = with_case("", "2\n3\n", "5\n");
    let java = "import java.util.Scanner;\nclass A { public static void main(String[] args) {\n\
        System.out.println(new Scanner(System.in).nextInt() + new Scanner(System.in).nextInt()); } }";
    assert_advice(&workspace.judge("A.java", java), "typed-input", "one reader");
    let node = "const rl = require('readline/promises').createInterface({ input: process.stdin });\n\
        (async () => { console.log(+await rl.question('') + +await rl.question('')); rl.close(); })();";
    assert_advice(&workspace.judge("a.js", node), "typed-input", "one reader");
}

#[test]
fn a_loop_that_waits_for_a_newline_is_told_that_there_is_none() {
    let source = "#include <stdio.h>\nint main(void) { unsigned n = 0; while (getchar() != '\\n') n++; printf(\"%u\", n); }";
    let row = with_case("time_limit = '100ms'", "ab", "2\n").judge("a.c", source);
    assert_verdict(&row, "TLE");
    assert_advice(&row, "final-newline", "newline");
}

#[test]
fn a_right_output_with_a_wrong_exit_code_is_told_so() {
    let row =
        Workspace::with_sum("").judge("a.c", c_reading_two("printf(\"%d\", a + b); return 1;"));
    assert_verdict(&row, "RE");
    assert_advice(&row, "exit-code", "The output was right");
}

#[test]
#[ignore = "needs python3"]
fn a_failure_after_the_right_output_gets_its_line() {
    let workspace = Workspace::with_sum("");
    let start = "input()\nprint(5)\n";
    assert_advice(
        &workspace.judge("a.py", format!("{start}input()")),
        "exit-code",
        "line 3 of a.py",
    );
    assert_advice(
        &workspace.judge("b.py", format!("{start}input('Press Enter')")),
        "late-failure",
        "line 3 of b.py",
    );
    assert_advice(
        &workspace.judge("c.py", format!("{start}exit('Bye')")),
        "exit-code",
        "was right",
    );
}

#[test]
#[ignore = "needs python3, javac, node and go"]
fn a_crash_gets_the_innermost_line_of_the_programs_own() {
    let workspace = Workspace::with_sum("");
    for (name, source) in [
        ("a.py", "import json\ndef f(): json.loads('')\nf()\n"),
        (
            "A.java",
            "class A { public static void main(String[] a) { f(); }\nstatic void f() { Integer.parseInt(\"\"); } }",
        ),
        ("a.js", "f();\nfunction f() { null.x; }\n"),
        ("a.go", "package main\nfunc f(a []int) int { return a[3] }\nfunc main() { f(nil) }\n"),
        ("a.rs", "fn main() { f(&[]); }\nfn f(a: &[u8]) -> u8 { a[3] }\n"),
    ] {
        assert_advice(&workspace.judge(name, source), "crash", &format!("line 2 of {name}"));
    }
}

#[test]
fn undefined_behaviour_gets_its_line() {
    let workspace = Workspace::with_sum("");
    for (rest, kind) in [
        ("int v[2] = {0}; printf(\"%d\", v[a + b] - 99);", "sanitizer"),
        ("int *volatile p = 0; printf(\"%d\", *p);", "sanitizer"),
        ("printf(\"%d\", a / (b - 3));", "sanitizer"),
        ("int sum; sum += a; printf(\"%d\", sum - 99);", "warning"),
    ] {
        assert_advice(&workspace.judge("a.c", c_reading_two(rest)), kind, "line 4 of a.c");
    }
}

#[test]
#[ignore = "needs g++"]
fn a_missing_return_gets_its_line() {
    let source = "#include <cstdio>\nint show(int x) { std::printf(\"%d\\n\", x); }\nint main() { show(5); }\n";
    let row = Workspace::with_sum("time_limit = '200ms'").judge("a.cpp", source);
    assert_advice(&row, "sanitizer", "line 2 of a.cpp");
}

#[test]
fn an_output_file_that_fills_the_memory_is_named_as_the_cause() {
    let workspace = Workspace::with_sum("memory_limit = '16MiB'\nrun.output = 'sum.out'");
    let write = "FILE *f = fopen(\"sum.out\", \"w\"); for (a = 0; a < 20000; a++) fprintf(f, \"%1000d\", 5);";
    let row = workspace.judge("a.c", c_reading_two(write));
    assert_verdict(&row, "MLE");
    assert_advice(&row, "output-file", "counts as memory");
}

#[test]
fn an_output_that_a_checker_rejects_is_shown() {
    let workspace = Workspace::with_sum("[checker]\nprogram = 'check.c'\nprotocol = 'testlib'");
    workspace.write("problems/sum/check.c", "int main(void) { return 1; }");
    let row = workspace.judge("a.c", c_reading_two("puts(\"seven\");"));
    assert_eq!(row["cases"][0]["evidence"]["output"], "seven");
}

#[test]
fn a_group_that_scores_nothing_by_a_rule_names_the_rule() {
    let groups = "groups.small = { points = 40, scoring = 'all' }\ngroups.large = { points = 60, requires = 'small' }";
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", groups);
    for (name, answer) in [("small/1", "5"), ("small/2", "6"), ("large/1", "5")] {
        workspace.write(format!("problems/sum/cases/{name}.in"), "2 3\n");
        workspace.write(format!("problems/sum/cases/{name}.out"), answer);
    }
    workspace.write("a.c", c_reading_two("puts(\"5\");"));
    let text = workspace.run(&["judge", "sum", "a.c"]).stdout;
    assert!(text.contains("0/40  it scores only if every case passes"), "{text}");
    assert!(text.contains("0/60  it is not run unless small passes"), "{text}");
}

#[test]
fn advice_can_be_turned_off() {
    let workspace = Workspace::with_sum("");
    workspace.write("a.c", c_reading_two("puts(\"Sum: 5\");"));
    let row = workspace.run(&["judge", "--format=json", "--no-advice", "sum", "a.c"]).row();
    assert!(row["verdict"] == "WA" && row["advice"] == json!([]), "{row:#}");
}
