//! What a problem's `[build]` table changes.

use super::*;
use crate::workspace::{assert_explained, assert_verdict};

/// Prints the macro `SUM`, which each test defines in its own way. The right answer is 5.
const PRINTS_SUM: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", SUM); }\n";

fn judge_folder(workspace: &Workspace, files: &[(&str, &str)]) -> Value {
    for (name, contents) in files {
        workspace.write(format!("work/{name}"), contents);
    }
    workspace.run(&["judge", "--format", "json", "sum", "./work"]).row()
}

#[test]
fn flags_reach_the_compiler_of_their_language() {
    for (flags, verdict) in
        [("['-DSUM=5']", "AC"), ("{ c = ['-DSUM=6'] }", "WA"), ("{ cpp = ['-DSUM=5'] }", "CE")]
    {
        let workspace = Workspace::with_sum(&format!("[build]\nflags = {flags}"));
        assert_verdict(&workspace.judge("sum.c", PRINTS_SUM), verdict);
    }
}

#[test]
fn a_supplied_header_replaces_the_submissions_and_a_change_to_it_counts() {
    let workspace = Workspace::with_sum("[build]\nfiles = ['sum.h']");
    let source = format!("#include \"sum.h\"\n{PRINTS_SUM}");
    for (sum, verdict) in [(5, "AC"), (6, "WA")] {
        workspace.write("problems/sum/sum.h", format!("#define SUM {sum}\n"));
        let row = judge_folder(&workspace, &[("sum.c", &source), ("sum.h", "#define SUM 7\n")]);
        assert_verdict(&row, verdict);
    }
}

#[test]
fn a_grader_calls_the_submissions_function() {
    let workspace = Workspace::with_sum("[build]\nfiles = ['grader.c']");
    let grader = r#"#include <stdio.h>
int add(int, int);
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d", add(a, b)); }"#;
    workspace.write("problems/sum/grader.c", grader);
    assert_verdict(&workspace.judge("a.c", "int add(int a, int b) { return a + b; }"), "AC");
    assert_explained(&workspace.judge("b.c", "int plus(int a, int b) { return 5; }"), "CE", "add");

    // The problem's grader replaces the submission's own, which would print the right answer.
    let files = [
        ("add.c", "int add(int a, int b) { return a * b; }"),
        ("grader.c", &PRINTS_SUM.replace("SUM", "5")),
    ];
    assert_verdict(&judge_folder(&workspace, &files), "WA");
}

#[test]
fn the_entry_chooses_among_several_programs() {
    let five = PRINTS_SUM.replace("SUM", "5");
    let six = PRINTS_SUM.replace("SUM", "6");
    let judge = |entry: &str| {
        let workspace = Workspace::with_sum(&format!("[build]\nentry = '{entry}'"));
        judge_folder(&workspace, &[("main.c", &six), ("start.c", &five)])
    };
    let row = judge("start.c");
    assert_eq!([&row["verdict"], &row["entry"]], ["AC", "start.c"]);
    assert_explained(&judge("absent.c"), "CE", "absent.c");
}

#[test]
fn a_command_replaces_the_build_and_must_make_the_executable() {
    let judge = |command: &str| {
        let manifest = format!("[build]\ncommand = '{command}'\nexecutable = 'sum'");
        Workspace::with_sum(&manifest).judge("sum.c", PRINTS_SUM)
    };
    assert_verdict(&judge("cc -DSUM=5 -c sum.c && cc -o sum sum.o"), "AC");
    assert_explained(&judge("cc -DSUM=5 -o other sum.c"), "CE", "sum");
}

#[test]
#[ignore = "needs make"]
fn make_builds_a_project_in_the_sandbox() {
    let judge = |first_step: &str| {
        let workspace = Workspace::with_sum("[build]\ncommand = 'make'\nexecutable = 'sum'");
        let step = first_step
            .replace("ANSWER", workspace.path("problems/sum/cases/1.out").to_str().unwrap());
        let makefile = format!("sum: sum.c\n\t{step}\n\tcc -DSUM=5 -o sum sum.c\n");
        judge_folder(&workspace, &[("sum.c", PRINTS_SUM), ("Makefile", &makefile)])
    };
    assert_verdict(&judge("cat sum.c"), "AC");
    assert_explained(&judge("cat ANSWER"), "CE", "1.out");
}

#[test]
fn a_wrapped_project_with_a_foreign_executable_is_built_afresh() {
    let manifest = "[build]\ncommand = 'test -e sum || cc -DSUM=5 -o sum sum.c'";
    let workspace = Workspace::with_sum(manifest);
    workspace.write("work/hw/sum.c", PRINTS_SUM);
    // These bytes start an executable for macOS.
    workspace.write("work/hw/sum", b"\xCF\xFA\xED\xFE");
    assert_verdict(&workspace.run(&["judge", "--format", "json", "sum", "work"]).row(), "AC");
}

#[test]
fn a_command_is_found_even_behind_a_folder_that_the_sandbox_hides() {
    let workspace = Workspace::with_sum("[build]\ncommand = 'env cc -DSUM=5 -o sum sum.c'");
    workspace.write("sum.c", PRINTS_SUM);
    std::fs::create_dir(workspace.path("own")).unwrap();
    std::os::unix::fs::symlink("/usr/bin/env", workspace.path("own/env")).unwrap();
    let path = format!("{}:{}", workspace.path("own").display(), std::env::var("PATH").unwrap());
    let mut command = workspace.command(&["judge", "--format", "json", "sum", "sum.c"]);
    assert_verdict(&Ran::of(command.env("PATH", path)).row(), "AC");
}
