//! What counts against an ICPC package's output limit, under each kind of sandbox.

use std::process::Stdio;

use crate::isolation::host::CONFINED;
use crate::workspace::{Ran, Workspace};

const CURRENT: &str = "problem_format_version: 2025-09\n";
const WRITES_FILES: &str = "problem_format_version: 2025-09\nallow_file_writing: true\n";
/// Writes as many KiB of spaces as its input says to each of standard output, standard error and
/// the file `data`. The interactor gives it the same input.
const WRITER: &str = r#"#include <stdio.h>
int main(void) {
    int out, error, file;
    scanf("%d %d %d", &out, &error, &file);
    printf("%*s", out * 1024, "");
    fprintf(stderr, "%*s", error * 1024, "");
    if (file) fprintf(fopen("data", "w"), "%*s", file * 1024, "");
}"#;

/// Makes a package with an output limit of 1 MiB, and a case with an empty answer for each input.
fn package(yaml: &str, inputs: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("p/problem.yaml", format!("{yaml}limits: {{time_limit: 5, output: 1}}\n"));
    for (number, input) in inputs.iter().enumerate() {
        workspace.write(format!("p/data/secret/{number}.in"), format!("{input}\n"));
        workspace.write(format!("p/data/secret/{number}.ans"), "");
    }
    workspace.write("writer.c", WRITER);
    workspace
}

#[track_caller]
fn assert_verdicts(workspace: &Workspace, expected: &str) {
    for host in CONFINED {
        let mut command = workspace.command(&["judge", "--format", "json", "./p", "./writer.c"]);
        let child = host.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
        let row = Ran::from_output(child.wait_with_output().unwrap()).row();
        let cases = row["cases"].as_array().unwrap();
        let verdicts: Vec<_> = cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect();
        assert_eq!(verdicts.join(" "), expected, "{row:#}");
    }
}

#[test]
fn both_streams_count_together() {
    assert_verdicts(&package(CURRENT, &["512 512 0", "512 513 0"]), "AC OLE");
}

#[test]
fn written_files_count_where_the_package_allows_them() {
    assert_verdicts(&package(WRITES_FILES, &["300 300 300", "400 400 400"]), "AC OLE");
    assert_verdicts(&package(CURRENT, &["400 400 400"]), "AC");
}

#[test]
fn a_supplied_file_counts_only_once_it_is_changed() {
    let workspace = package(WRITES_FILES, &["0 0 0", "0 0 2048"]);
    for case in ["0", "1"] {
        workspace.write(format!("p/data/secret/{case}.files/data"), "x".repeat(2 << 20));
    }
    assert_verdicts(&workspace, "AC OLE");
}

#[test]
fn standard_error_counts_in_an_interactive_problem() {
    let workspace = package(&format!("{CURRENT}type: interactive\n"), &["0 1 0", "0 2048 0"]);
    let interactor = r#"#include <stdio.h>
int main(int count, char **words) {
    char line[99];
    fputs(fgets(line, sizeof line, fopen(words[1], "r")), stdout), fflush(stdout);
    while (getchar() != EOF) {}
    return 42;
}"#;
    workspace.write("p/output_validator/talk.c", interactor);
    assert_verdicts(&workspace, "AC OLE");
}

#[test]
fn a_legacy_package_counts_only_standard_output() {
    assert_verdicts(&package("", &["0 2048 2048"]), "AC");
}
