//! Checks on memory, warnings, names and style, each with its own points.

use super::{RIGHT_PY, assert_cases, python_problem};
use crate::commands::expect::Expect;
use crate::workspace::{SUM_C, Workspace};

fn with(statements: &str) -> String {
    format!("#include <stdlib.h>\n{}", SUM_C.replace("printf", &format!("\n{statements}\nprintf")))
}

#[test]
#[ignore = "needs the sanitizers' libraries"]
fn a_memory_error_or_a_leak_costs_the_checks_points_and_names_its_line() {
    let workspace = Workspace::with_sum("[checks.memory]\npoints = 10");
    assert_eq!(workspace.judge("a.c", SUM_C)["score"], 100);
    for (statements, message) in [
        (
            "char *volatile p = malloc(b); p = 0;",
            "a memory leak of what was allocated in line 4 of a.c",
        ),
        (
            "char *volatile p = malloc(b); p[b] = 0; free(p);",
            "an access beyond an array or a block in line 4 of a.c",
        ),
    ] {
        let row = workspace.judge("a.c", with(statements));
        assert_eq!(
            (&row["score"], &row["cases"][1]["message"]),
            (&90.into(), &message.into()),
            "{row:#}"
        );
        // The case is hidden, and a report holds values from its input.
        assert!(row["cases"][1]["evidence"]["details"].is_null());
    }
}

#[test]
fn a_warning_costs_the_checks_points() {
    let workspace = Workspace::with_sum("[checks.warnings]\npoints = 5");
    assert_eq!(workspace.judge("a.c", SUM_C)["score"], 100);
    let row = workspace.judge("a.c", with("int unused;"));
    assert_eq!((&row["score"], &row["cases"][1]["name"]), (&95.into(), &"checks/warnings".into()));
}

#[test]
fn names_count_only_in_code() {
    let workspace = Workspace::with_sum(
        "[checks.forbid]\nnames = ['abs']\nimports = ['math.h']\n[checks.require]\nnames = ['scanf']",
    );
    assert_cases(
        &workspace
            .judge("a.c", with("/* abs(a) */ const char *labs_ = \"abs\"; // #include <math.h>")),
        "AC AC AC",
    );
    let row = workspace.judge("a.c", with("a = abs(a);"));
    assert_eq!(
        row["cases"][1]["message"],
        "it uses `abs` in line 4 of a.c, which this problem forbids"
    );
    assert_cases(&workspace.judge("a.c", format!("#include <math.h>\n{SUM_C}")), "AC WA AC");
    assert_cases(
        &workspace
            .judge("a.c", "int puts(const char *); int main(void) { puts(\"5\"); /* scanf */ }"),
        "AC AC WA",
    );
}

#[test]
fn a_required_check_that_fails_leaves_no_points() {
    let workspace = Workspace::with_sum(
        "[checks.warnings]\npoints = 5\n[checks.forbid]\nnames = ['abs']\nrequired = true",
    );
    assert_eq!(workspace.judge("a.c", SUM_C)["score"], 100);
    let row = workspace.judge("a.c", with("a = abs(a);"));
    assert_eq!((&row["score"], &row["verdict"]), (&0.into(), &"WA".into()));
}

#[test]
#[ignore = "needs python3"]
fn pythons_imports_and_f_strings_are_seen_through() {
    let workspace =
        python_problem("[checks.forbid]\nnames = ['sorted', 'os.system']\nimports = ['heapq']");
    for (line, verdict) in [
        ("heapq = 'sorted'  # import heapq", "AC"),
        ("from os import (path,\n  system)", "AC"),
        ("import os; x = os . system", "WA"),
        ("import sys, heapq as h", "WA"),
        ("from heapq import heappush", "WA"),
        ("x = f'{sorted([])}'", "WA"),
    ] {
        assert_eq!(
            workspace.judge("lab.py", format!("{line}\n{RIGHT_PY}"))["cases"][4]["verdict"],
            verdict,
            "{line}"
        );
    }
}

#[test]
fn a_linter_decides_by_its_exit_code_and_a_missing_one_leaves_no_score() {
    let check = "[checks.style]\ncommand = ['sh', '-c', '! grep -Hnf banned.txt \"$@\"', 'sh', '{sources}']\nfiles = ['banned.txt']\npoints = 5";
    let workspace = Workspace::with_sum(check);
    workspace.write("problems/sum/banned.txt", "goto\n");
    assert_eq!(workspace.judge("a.c", SUM_C)["score"], 100);
    let row = workspace.judge("my work.c", with("goto end; end:;"));
    assert_eq!(
        (&row["score"], &row["cases"][1]["evidence"]["details"]),
        (&95.into(), &"./my work.c:4:goto end; end:;".into())
    );

    let wrapped = Workspace::with_sum("[checks.style]\ncommand = ['sh', '-c', 'absent || exit 1']");
    assert_cases(&wrapped.judge("a.c", SUM_C), "AC JE");

    let row = Workspace::with_sum("[checks.style]\ncommand = 'absent-linter {sources}'")
        .judge("a.c", SUM_C);
    assert!(
        row["score"].is_null()
            && row["cases"][1]["message"].as_str().unwrap().contains("not on the PATH"),
        "{row:#}"
    );
}

#[test]
#[ignore = "needs ruff"]
fn ruff_is_found_like_a_compiler() {
    let workspace = python_problem("[checks.style]\ncommand = 'ruff check {sources}'\npoints = 5");
    assert_eq!(workspace.judge("lab.py", RIGHT_PY)["score"], 100);
    assert_eq!(workspace.judge("lab.py", format!("import os\n{RIGHT_PY}"))["score"], 95);
}

#[test]
fn a_check_that_cannot_work_is_refused() {
    for (table, error) in [
        ("[checks.speed]", "unknown check `speed`"),
        ("[checks.forbid]", "looks for nothing"),
        ("[checks.memory]\nnames = ['a']", "only a check named"),
        ("[checks.memory]\npoints = 100", "leave none of the 100"),
    ] {
        Workspace::with_sum(table).run(&["list"]).exits(2).prints_stderr(error);
    }
}

#[test]
fn checks_do_not_disturb_the_commands_for_inputs() {
    let workspace =
        Workspace::with_sum("reference = 'sum.c'\nshape = 'a, b: 2..3'\n[checks.warnings]");
    workspace.write("problems/sum/sum.c", SUM_C);
    workspace.run(&["verify"]).exits(0);
    workspace.run(&["generate", "sum", "--update"]).exits(0);
    workspace.run(&["stress", "sum", "problems/sum/sum.c", "--for", "200ms"]).exits(0);
}
