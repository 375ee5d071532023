//! Cases and settings are taken as people really save them.

use std::fs::File;

use super::expect::{Expect, column};
use super::fixtures::{ABSENT_LANGUAGE, ECHO_C, five_sums, utf16};
use crate::workspace::{SUM_C, Workspace, assert_verdict};

/// Returns one text as several editors and shells save it.
fn saved_forms(text: &str) -> [Vec<u8>; 4] {
    let crlf = text.replace('\n', "\r\n");
    [format!("\u{FEFF}{text}").into(), crlf.into(), text.trim_end().into(), utf16(text)]
}

#[test]
fn unpaired_files_are_named_with_the_command_that_makes_answers() {
    let workspace = Workspace::new();
    workspace.write("sum.c", SUM_C);
    for (name, text) in [("a.in", "2 3"), ("a.out", "5"), ("b.in", "1 1"), ("c.out", "2")] {
        workspace.write(format!("lab/{name}"), text);
    }
    for command in [&["judge", "lab", "sum.c"][..], &["verify", "lab"]] {
        workspace
            .run(command)
            .exits(2)
            .prints_stderr("b.in")
            .prints_stderr("c.out")
            .prints_stderr("tribunal generate lab");
    }
}

#[test]
fn a_problem_without_cases_never_passes() {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", "reference = 'sum.c'");
    workspace.write("problems/sum/sum.c", SUM_C);
    workspace.run(&["verify"]).exits(2).prints_stderr("no cases");
    workspace.run(&["judge", "sum", "problems/sum/sum.c"]).exits(2).prints_stderr("no cases");
}

#[test]
fn cases_run_in_natural_order_with_the_same_first_failure() {
    let workspace = five_sums();
    for jobs in ["1", "16"] {
        let ran = workspace.run(&["judge", "sum", "subtract.c", "-j", jobs]);
        ran.prints("t2: wrong answer at line 1: expected 5, got -1");
    }
    let row = workspace.run(&["judge", "sum", "sum.c", "--format", "json"]).row();
    assert_eq!(column(&row["cases"], "name"), "sample/1 t1 t2 t10 t11");
}

#[test]
fn no_edit_leaves_a_stale_result() {
    let workspace = Workspace::with_sum("");
    let source =
        "#include <stdio.h>\n#ifndef N\n#define N 5\n#endif\nint main(void) { printf(\"%d\", N); }";
    workspace.write("submissions/student-a/sum.c", source);
    let grade = || workspace.run(&["grade", "--format", "json"]).row();
    assert_verdict(&grade(), "AC");

    let answer = workspace.path("problems/sum/cases/1.out");
    let modified = answer.metadata().unwrap().modified().unwrap();
    workspace.write(&answer, "6\n");
    File::options().write(true).open(&answer).unwrap().set_modified(modified).unwrap();
    assert_verdict(&grade(), "WA");

    workspace.write("tribunal.toml", "[languages.c]\nflags = ['-DN=6']");
    assert_verdict(&grade(), "AC");
    workspace.write("problems/sum/problem.toml", "[checker]\nmode = 'exact'");
    assert_verdict(&grade(), "WA");
    workspace.write("problems/sum/problem.toml", "time_limit = '3s'");
    assert_verdict(&grade(), "AC");
    workspace.write("tribunal.toml", "[languages.c]\ntool = ['tribunal-absent-compiler']");
    assert_verdict(&grade(), "JE");
}

#[test]
fn a_program_that_reads_whole_lines_sees_a_clean_input() {
    let workspace = Workspace::new();
    for (i, input) in saved_forms("Łódź\nab\n").iter().enumerate() {
        let lengths = if input.ends_with(b"ab") { "8\n2\n" } else { "8\n3\n" };
        for (a, answer) in saved_forms(lengths).iter().enumerate() {
            workspace.write(format!("problems/sum/cases/{i}-{a}.in"), input);
            workspace.write(format!("problems/sum/cases/{i}-{a}.out"), answer);
        }
    }
    let lengths = r#"#include <stdio.h>
#include <string.h>
int main(void) { char line[99]; while (fgets(line, 99, stdin)) printf("%zu\n", strlen(line)); }"#;
    let row = workspace.judge("lengths.c", lengths);
    assert_eq!(column(&row["cases"], "verdict"), ["AC"; 16].join(" "));
}

#[test]
fn exact_mode_leaves_the_bytes_of_a_case_alone() {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", "[checker]\nmode = 'exact'");
    for (number, bytes) in saved_forms("a\n").iter().enumerate() {
        for (name, answer) in [("same", bytes.as_slice()), ("tidy", b"a\n")] {
            workspace.write(format!("problems/sum/cases/{name}{number}.in"), bytes);
            workspace.write(format!("problems/sum/cases/{name}{number}.out"), answer);
        }
    }
    let row = workspace.judge("echo.c", ECHO_C);
    assert_eq!(column(&row["cases"], "verdict"), "AC AC AC AC WA WA WA WA");
}

#[test]
fn settings_mean_the_same_however_they_were_saved() {
    let workspace = Workspace::with_sum("");
    workspace.write("sum.absent", "sum");
    let manifests = saved_forms("title = 'Łódź'\ntime_limit = '500ms'\n");
    for (manifest, config) in manifests.iter().zip(saved_forms(ABSENT_LANGUAGE)) {
        workspace.write("problems/sum/problem.toml", manifest);
        workspace.write("tribunal.toml", config);
        workspace.run(&["list"]).exits(0).prints("Łódź").prints("500 ms");
        workspace.run(&["judge", "sum", "sum.absent"]).prints("install the Absent compiler");
    }
}

#[test]
fn a_title_is_tidied_and_an_empty_one_gives_way_to_the_id() {
    for (written, title) in [("Two\u{A0}Numbers ", "Two Numbers"), ("", "sum")] {
        let workspace = Workspace::with_sum(&format!("title = '{written}'"));
        assert_eq!(
            workspace.run(&["list", "--format", "json"]).json()["problems"][0]["title"],
            title
        );
    }
}

#[test]
fn a_mistyped_setting_is_refused_with_its_cause() {
    for (manifest, cause) in [
        ("```toml\ntitle = 'Sum'\n```\n", "remove the lines that start with ```"),
        ("title\u{A0}= 'Sum'", "special space"),
        ("[checker]\nmode = 'Tokens'", "did you mean `tokens`"),
        ("[checker]\nabs_tolerance = '0.001'", "without quotes"),
    ] {
        Workspace::with_sum(manifest).run(&["list"]).exits(2).prints_stderr(cause);
    }
}
