//! Tests of the files that a problem adds to every submission.

use crate::workspace::{Workspace, assert_verdict};

/// Makes the problem `sum`, which supplies these files, given by name and text.
fn supplying(files: &[(&str, &str)]) -> Workspace {
    let names: Vec<_> = files.iter().map(|(name, _)| name).collect();
    let sum = Workspace::with_sum(&format!("[build]\nfiles = {names:?}"));
    for (name, text) in files {
        sum.write(format!("problems/sum/{name}"), text);
    }
    sum
}

#[test]
fn supplied_data_lies_in_the_working_folder() {
    let source = r#"#include <stdio.h>
        int main(void) { putchar(fgetc(fopen("table.txt", "r"))); }"#;
    assert_verdict(&supplying(&[("table.txt", "5")]).judge("a.c", source), "AC");
}

#[test]
#[ignore = "needs python3"]
fn a_supplied_library_never_starts_the_program() {
    assert_verdict(&supplying(&[("lib.py", "n = 5")]).judge("a.py", "print(5)"), "AC");
    let sum = supplying(&[("lib.py", "n = 5\nif __name__ == '__main__': print(0)")]);
    assert_verdict(&sum.judge("a.py", "import lib\nprint(lib.n)"), "AC");
}

#[test]
#[ignore = "needs python3"]
fn a_supplied_dunder_main_starts_the_program() {
    let grader = ("__main__.py", "import a\nprint(a.n)");
    let sum = supplying(&[("Lib.py", "if __name__ == '__main__': print(0)"), grader]);
    assert_verdict(&sum.judge("a.py", "n = 5"), "AC");
}
