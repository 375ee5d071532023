//! Tests of a problem's tools that are folders, with `build` and `run` scripts or with
//! `__main__.py`.

use serde_json::Value;

use crate::workspace::{SUM_C, Workspace, assert_explained, assert_verdict};

const ACCEPT_C: (&str, &str) = ("accept.c", "int main(void) { return 42; }");

/// Judges a right solution with a checker made of these files, none of which is executable. The
/// checker accepts by exiting with 42, and rejects with 43.
fn checked_by(files: &[(&str, &str)]) -> Value {
    let sum = Workspace::with_sum("[checker]\nprogram = 'check'\nprotocol = 'icpc'");
    for (name, text) in files {
        sum.write(format!("problems/sum/check/{name}"), text);
    }
    sum.judge("sum.c", SUM_C)
}

#[test]
fn a_build_script_makes_run_as_a_file_or_a_link() {
    for build in
        ["\u{feff}#!/bin/sh\r\ncc -o run accept.c\r\n", "cc -o made accept.c && ln -s made run"]
    {
        assert_verdict(&checked_by(&[ACCEPT_C, ("build", build)]), "AC");
    }
}

#[test]
fn a_run_script_gets_its_arguments_and_finds_its_siblings() {
    let run = r#"[ "$(cat "$2")" = "$(cat)" ] && exit "$(cat "$(dirname "$0")/code")""#;
    assert_verdict(&checked_by(&[("run", run), ("code", "43")]), "WA");
}

#[test]
fn a_build_that_fails_or_leaves_no_run_is_je() {
    assert_explained(&checked_by(&[("build", "echo sorry; exit 1")]), "JE", "sorry");
    assert_explained(&checked_by(&[("build", "true")]), "JE", "no file named run");
}

#[test]
#[ignore = "needs python3, g++ and make"]
fn scripts_may_call_python_and_make() {
    let row = checked_by(&[
        ("build", "#!/bin/sh\npython3 -c 'print(\"int main() { return 42; }\")' >a.cpp\nmake a"),
        ("run", "#!/bin/sh\nexec python3 \"$(dirname \"$0\")/start.py\""),
        ("start.py", "import os, sys\nos.execl(sys.path[0] + '/a', 'a')"),
    ]);
    assert_verdict(&row, "AC");
}

#[test]
#[ignore = "needs python3"]
fn a_python_folder_starts_in_dunder_main() {
    let row = checked_by(&[
        ("__main__.py", "from codes import RIGHT\nexit(RIGHT)"),
        ("__init__.py", ""),
        ("main.py", "exit(43)"),
        ("codes.py", "RIGHT = 42"),
    ]);
    assert_verdict(&row, "AC");
}
