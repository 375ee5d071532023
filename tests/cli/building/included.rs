//! Files that a problem adds to every submission.

use crate::workspace::{Workspace, assert_verdict};

fn including(files: &[(&str, &str)]) -> Workspace {
    let names: Vec<_> = files.iter().map(|file| file.0).collect();
    let sum = Workspace::with_sum(&format!("[build]\nfiles = {names:?}"));
    for (name, text) in files {
        sum.write(format!("problems/sum/{name}"), text);
    }
    sum
}

#[test]
fn included_data_lies_in_the_working_folder() {
    let source = r#"#include <stdio.h>
        int main(void) { putchar(fgetc(fopen("table.txt", "r"))); }"#;
    assert_verdict(&including(&[("table.txt", "5")]).judge("a.c", source), "AC");
}

#[test]
#[ignore = "needs python3"]
fn an_included_library_never_starts_the_program() {
    assert_verdict(&including(&[("lib.py", "n = 5")]).judge("a.py", "print(5)"), "AC");
    let sum = including(&[("lib.py", "n = 5\nif __name__ == '__main__': print(0)")]);
    assert_verdict(&sum.judge("a.py", "import lib\nprint(lib.n)"), "AC");
}

#[test]
#[ignore = "needs python3"]
fn an_included_dunder_main_is_the_driver() {
    let driver = ("__main__.py", "import a\nprint(a.n)");
    let sum = including(&[("Lib.py", "if __name__ == '__main__': print(0)"), driver]);
    assert_verdict(&sum.judge("a.py", "n = 5"), "AC");
}
