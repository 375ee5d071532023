//! Problems and programs that several groups of tests share.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::workspace::{SUM_C, Workspace};

pub const BUNDLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/problems");

/// Right only when the second number is 0.
pub const SUBTRACT_C: &str = r#"#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a - b); }
"#;

pub const FAILING_C: &str = r#"#include <stdio.h>
int main(void) { fputs("gave up\n", stderr); return 3; }
"#;

pub const ECHO_C: &str = r#"#include <stdio.h>
int main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }
"#;

/// A language whose compiler no machine has.
pub const ABSENT_LANGUAGE: &str = r#"[languages.absent]
name = "Absent"
extensions = ["absent"]
install = "install the Absent compiler"
tool = ["tribunal-absent-compiler"]
run = ["{tool}", "{entry}"]
"#;

/// The problem `sum` with the sources sum.c, subtract.c and failing.c. Of its cases,
/// subtract.c passes sample/1, t1 and t11, and fails t2 and t10.
pub fn five_sums() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", "");
    for (name, a, b) in
        [("sample/1", 1, 0), ("t1", 2, 0), ("t2", 2, 3), ("t10", 4, 4), ("t11", 9, 0)]
    {
        workspace.write(format!("problems/sum/cases/{name}.in"), format!("{a} {b}\n"));
        workspace.write(format!("problems/sum/cases/{name}.out"), format!("{}\n", a + b));
    }
    workspace.write("sum.c", SUM_C);
    workspace.write("subtract.c", SUBTRACT_C);
    workspace.write("failing.c", FAILING_C);
    workspace
}

/// A copy of a bundled problem, without its labelled solutions.
pub fn bundled_copy(id: &str) -> Workspace {
    let workspace = Workspace::new();
    let walk = WalkDir::new(Path::new(BUNDLED).join(id)).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != "solutions").map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = Path::new("problems").join(entry.path().strip_prefix(BUNDLED).unwrap());
            workspace.write(name, fs::read(entry.path()).unwrap());
        }
    }
    workspace
}

/// A text as a PowerShell redirect saves it.
pub fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
