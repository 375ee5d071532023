//! Gradescope: its results, and the autograder zip with its scripts run as Gradescope runs them.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use zip::ZipArchive;

use super::expect::Expect;
use crate::workspace::{Ran, SUM_C, Workspace};

const COURSE: &str = r#"[assignments.hw]
weights = { sum = 40 }
deadline = 2020-01-01T00:00:00Z
extensions = { student-b = 2020-01-03T00:00:00Z }
adjustments = [{ student = "student-b", points = 5, reason = "extra work" }]

[contests.next]
title = "A secret"
"#;

const ECHO_C: &str = r#"#include <stdio.h>
int main(void) { int c; while ((c = getchar()) != EOF) { putchar(c); fputc(c, stderr); } }
"#;

fn course() -> Workspace {
    let workspace = Workspace::with_sum("languages = [\"c\"]\n");
    workspace.write("tribunal.toml", COURSE);
    workspace.write("problems/sum/solutions/accepted/model.c", SUM_C);
    workspace
}

fn export(workspace: &Workspace, flags: &[&str]) -> ZipArchive<File> {
    workspace.run(&[&["export", "gradescope"], flags].concat()).exits(0);
    ZipArchive::new(File::open(workspace.path("autograder.zip")).unwrap()).unwrap()
}

/// Exports, and unpacks where Gradescope does.
fn install(workspace: &Workspace, flags: &[&str]) {
    export(workspace, flags).extract(workspace.path("autograder/source")).unwrap();
}

/// Exports, and returns the name and the text of each script.
fn exported_scripts(workspace: &Workspace) -> [(&'static str, String); 2] {
    let mut zip = export(workspace, &[]);
    ["setup.sh", "run_autograder"]
        .map(|name| (name, io::read_to_string(zip.by_name(name).unwrap()).unwrap()))
}

/// The scripts of [`course`]. An export holds the whole binary and so is slow, and tests that
/// replace the binary can share one.
static COURSE_SCRIPTS: LazyLock<[(&str, String); 2]> =
    LazyLock::new(|| exported_scripts(&course()));

/// Returns a workspace with only these scripts, which lie where Gradescope unpacks them.
fn with_scripts(scripts: &[(&str, String)]) -> Workspace {
    let workspace = Workspace::new();
    for (name, text) in scripts {
        workspace.write(format!("autograder/source/{name}"), text);
    }
    workspace
}

fn script(workspace: &Workspace, name: &str) -> Command {
    let mut command = Command::new("bash");
    command.arg(workspace.path("autograder/source").join(name));
    command.env("AUTOGRADER_ROOT", workspace.path("autograder"));
    command
}

fn autograde(workspace: &Workspace) -> (Ran, Value) {
    let ran = Ran::of(&mut script(workspace, "run_autograder"));
    (ran, serde_json::from_str(&workspace.read("autograder/results/results.json")).unwrap())
}

fn write_script(workspace: &Workspace, name: &str, body: &str) {
    let path = workspace.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn the_autograder_gives_the_weighted_score_and_holds_no_solution_or_student() {
    let workspace = course();
    install(&workspace, &[]);
    for name in ["setup.sh", "run_autograder", "tribunal"] {
        let found = fs::metadata(workspace.path("autograder/source").join(name)).unwrap();
        assert_eq!(found.permissions().mode() & 0o777, 0o755, "{name}");
    }
    assert!(workspace.path("autograder/source/problems/sum/cases/1.in").exists());
    assert!(!workspace.path("autograder/source/problems/sum/solutions").exists());
    let settings = workspace.read("autograder/source/tribunal.toml");
    assert!(!settings.contains("student-b") && !settings.contains("secret"), "{settings}");
    fs::remove_dir_all(workspace.path("problems")).unwrap();

    workspace.write("autograder/submission/sum.c", SUM_C);
    workspace.write("autograder/submission/notes.pdf", "%PDF");
    let (ran, results) = autograde(&workspace);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert_eq!((&results["score"], &results["tests"][0]["max_score"]), (&40.into(), &40.into()));

    fs::remove_dir_all(workspace.path("autograder/submission")).unwrap();
    workspace.write("autograder/submission/a/sum.c", "int main(void) { return 0; }");
    assert_eq!(autograde(&workspace).1["score"], 0);
}

#[test]
fn an_autograder_that_cannot_judge_explains_and_gives_no_score() {
    let workspace = with_scripts(&*COURSE_SCRIPTS);
    workspace.write("autograder/submission/sum.c", SUM_C);
    for (failure, explanation) in
        [("pass --no-sandbox", "export gradescope --no-sandbox"), ("", "did not finish")]
    {
        write_script(
            &workspace,
            "autograder/source/tribunal",
            &format!("echo '{failure}' >&2; exit 2"),
        );
        let (ran, results) = autograde(&workspace);
        assert_eq!((ran.code, results.get("score")), (Some(2), None));
        assert!(results["output"].as_str().unwrap().contains(explanation), "{results}");
    }
}

/// Runs setup.sh with stand-ins for Tribunal and for an `apt-get` that lacks one package.
fn set_up(workspace: &Workspace, tribunal: &str, absent_package: &str) -> Ran {
    write_script(workspace, "autograder/source/tribunal", tribunal);
    write_script(
        workspace,
        "bin/apt-get",
        &format!("echo \"apt-get $*\"; [ \"$4\" != {absent_package} ]"),
    );
    let path = format!("{}:{}", workspace.path("bin").display(), std::env::var("PATH").unwrap());
    Ran::of(script(workspace, "setup.sh").env("PATH", path))
}

#[test]
fn setup_installs_the_listed_languages_once_the_binary_runs_or_else_stops() {
    let workspace = with_scripts(&*COURSE_SCRIPTS);
    let ran = set_up(&workspace, "echo $1", "kotlin");
    let steps = "--version\napt-get update\napt-get install -y --no-install-recommends gcc libc6-dev\ndoctor\n";
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(0), steps));
    let ran = set_up(&workspace, "echo $1", "gcc");
    assert!(ran.code == Some(1) && ran.stderr.contains("problems need C,"), "{ran:?}");
    let ran = set_up(&workspace, "exit 1", "kotlin");
    assert!(ran.code == Some(1) && ran.stderr.contains("C library"), "{ran:?}");
}

#[test]
fn setup_passes_over_a_language_that_is_merely_allowed_and_cannot_be_installed() {
    let workspace = with_scripts(&exported_scripts(&Workspace::with_sum("")));
    let ran = set_up(&workspace, "echo $1", "kotlin");
    assert!(ran.code == Some(0) && ran.stderr.starts_with("Kotlin cannot be installed"), "{ran:?}");
    assert!(ran.stdout.contains(" pypy3\n") && ran.stdout.ends_with("doctor\n"), "{ran:?}");
}

#[test]
fn the_reference_comes_along_and_other_solutions_do_not() {
    let workspace = Workspace::with_sum("reference = \"solutions/accepted/model.c\"\n");
    workspace.write("problems/sum/solutions/accepted/model.c", SUM_C);
    workspace.write("problems/sum/solutions/accepted/other.c", SUM_C);
    // The second export also shows that an earlier one is replaced.
    export(&workspace, &[]);
    install(&workspace, &["--no-sandbox"]);
    assert!(workspace.read("autograder/source/run_autograder").contains("--no-sandbox --problems"));
    let packed = fs::read_dir(workspace.path("autograder/source/problems/sum/solutions/accepted"));
    assert_eq!(
        packed.unwrap().map(|file| file.unwrap().file_name()).collect::<Vec<_>>(),
        ["model.c"]
    );
    workspace.write("autograder/submission/sum.c", SUM_C);
    let (ran, results) = autograde(&workspace);
    assert_eq!(results["score"], 100, "{ran:?}");
}

#[test]
fn an_export_does_not_replace_a_file_of_the_users() {
    let workspace = course();
    workspace.write("mine.zip", "mine");
    let ran = workspace.run(&["export", "gradescope", "--out", "mine.zip"]);
    assert_eq!((ran.code, workspace.read("mine.zip").as_str()), (Some(2), "mine"));
}

#[test]
fn results_show_nothing_of_a_hidden_case_that_a_program_echoes() {
    let workspace = Workspace::with_sum("");
    workspace.write("problems/sum/cases/1.in", "MARKER\n");
    workspace.write("problems/sum/cases/1.out", "MARKER too\n");
    workspace.write("echo.c", ECHO_C);
    let ran = workspace.run(&["judge", "sum", "echo.c", "--format", "gradescope"]);
    assert_eq!(
        (&ran.json()["score"], &ran.json()["tests"][0]["status"]),
        (&0.into(), &"failed".into())
    );
    assert!(!ran.stdout.contains("MARKER"), "{ran:?}");
}

#[test]
fn limits_that_gradescopes_defaults_do_not_allow_are_pointed_out() {
    let export = |limits| Workspace::with_sum(limits).run(&["export", "gradescope"]);
    assert!(!export("").exits(0).stderr.contains("Autograder Settings"));
    export("memory_limit = '1 GiB'").exits(0).prints_stderr("Gradescope gives 768");
    export("time_limit = '300s'").exits(0).prints_stderr("may take 13 minutes");
}
