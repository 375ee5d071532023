//! Where a folder's program starts, and which of its sources are linked.

use serde_json::Value;

use crate::workspace::{Workspace, assert_verdict};

fn judge_folder(files: &[(&str, &str)]) -> Value {
    let workspace = Workspace::with_sum("");
    for (name, text) in files {
        workspace.write(format!("work/{name}"), text);
    }
    workspace.run(&["judge", "--format", "json", "sum", "work"]).row()
}

const MAIN_C: &str =
    "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\", add(2, 3)); }";
const ADD_C: &str = "/*\nint main() {}\n*/\nint add(int a, int b) { return a + b; }";

#[test]
fn a_test_program_and_a_commented_main_keep_nothing_from_the_link() {
    let test = "#include \"add.c\"\nint main(void) { return add(0, 1); }";
    assert_verdict(&judge_folder(&[("main.c", MAIN_C), ("add.c", ADD_C), ("test.c", test)]), "AC");
}

#[test]
#[ignore = "needs g++"]
fn c_sources_are_linked_into_a_cpp_program() {
    assert_verdict(&judge_folder(&[("main.cpp", MAIN_C), ("add.c", ADD_C)]), "AC");
}

#[test]
#[ignore = "needs python3"]
fn an_imported_module_is_not_the_entry_point_whatever_its_name() {
    let library = "def add(a, b): return a + b\nif __name__ == '__main__': print('self-test')";
    let program = "from sum import add\nprint(add(2, 3))";
    let files = [("sum.py", library), ("app.py", program), ("test_app.py", "import app, sum")];
    assert_verdict(&judge_folder(&files), "AC");
}

#[test]
fn a_compiler_that_the_machine_kills_is_je_and_a_teachers_warnings_count() {
    let workspace = Workspace::with_sum("");
    let unused = "int main(void) { int unused; return 0; }";
    workspace.write("tribunal.toml", "[languages.c]\nflags = ['-Wall', '-Werror']");
    assert_verdict(&workspace.judge("sum.c", unused), "CE");
    let build = r#"['/bin/sh', '-c', 'test -e sum.c && kill -9 $$; exec "$0" "$@"', '{tool}', '{sources}']"#;
    workspace.write("tribunal.toml", format!("[languages.c]\nbuild = {build}"));
    assert_verdict(&workspace.judge("sum.c", unused), "JE");
}
