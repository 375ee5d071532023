//! One project gets one grade: as a folder or a zip in `judge`, and as loose files, a folder or a zip
//! in `grade`.

use serde_json::Value;

use super::c_reading_two;
use crate::class::zip_of;
use crate::workspace::{SUM_C, Workspace, assert_explained};

const SUM_JAVA: &str =
    "public class Sum { public static void main(String[] args) { System.out.println(5); } }";
const C_USING_ADD: &str =
    "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\\n\", add(2, 3)); }\n";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";

/// Returns the project's row in each form.
fn rows_in_every_form(files: &[(&str, &str)]) -> Vec<Value> {
    let workspace = Workspace::with_sum("");
    for (name, text) in files {
        workspace.write(format!("submissions/loose/{name}"), text);
        workspace.write(format!("submissions/folder/sum/{name}"), text);
    }
    let wrapped: Vec<_> = files.iter().map(|(name, text)| (format!("Work/{name}"), text)).collect();
    workspace.write("submissions/zipped/Sum.zip", zip_of(&wrapped));

    let mut rows =
        workspace.run(&["grade", "--format=json"]).json()["results"].as_array().unwrap().clone();
    for path in ["submissions/loose", "submissions/zipped", "submissions/zipped/Sum.zip"] {
        rows.push(workspace.run(&["judge", "--format=json", "sum", path]).row());
    }
    assert_eq!(rows.len(), 6);
    rows
}

#[track_caller]
fn assert_full_marks(files: &[(&str, &str)]) {
    for row in rows_in_every_form(files) {
        assert_eq!(row["score"], 100, "{files:?}: {row:#}");
    }
}

#[test]
fn stray_c_sources_are_left_out() {
    assert_full_marks(&[("sum.c", SUM_C), ("tempCodeRunnerFile.c", "printf(\"%d\", a);")]);
    assert_full_marks(&[("main.c", C_USING_ADD), ("calc.c", ADD_C), ("notes.c", "todo")]);
    let wrong = "int add(int a, int b) { return 0; }\n";
    assert_full_marks(&[
        ("main.c", C_USING_ADD),
        ("calc.c", ADD_C),
        ("calc_old.c", wrong),
        ("v1/calc.c", wrong),
    ]);
}

#[test]
fn a_library_that_is_named_like_a_test_is_used_if_it_is_needed() {
    assert_full_marks(&[("main.c", C_USING_ADD), ("test_tools.c", ADD_C)]);
}

#[test]
fn a_backup_does_not_stand_in_for_a_library_with_an_error() {
    let files =
        [("main.c", C_USING_ADD), ("calc.c", "int add(int a) { todo }"), ("calc_old.c", ADD_C)];
    for row in rows_in_every_form(&files) {
        assert_explained(&row, "CE", "calc.c:1");
    }
}

#[test]
fn a_backup_does_not_stand_in_for_a_program_without_a_main() {
    for row in
        rows_in_every_form(&[("sum.c", &SUM_C.replace("main", "mian")), ("sum_old.c", SUM_C)])
    {
        assert_explained(&row, "CE", "main");
    }
}

#[test]
fn a_broken_draft_does_not_cost_a_library_that_is_named_like_a_backup() {
    assert_full_marks(&[("main.c", C_USING_ADD), ("copy.c", ADD_C), ("sum_notes.c", "todo")]);
}

#[test]
fn a_library_may_be_there_twice_or_have_a_main_that_is_switched_off() {
    assert_full_marks(&[("main.c", C_USING_ADD), ("calc.c", ADD_C), ("calc (1).c", ADD_C)]);
    let library = format!("{ADD_C}#ifdef TRIAL\nint main(void) {{ return 1; }}\n#endif\n");
    assert_full_marks(&[("main.c", C_USING_ADD), ("calc.c", &library)]);
}

#[test]
fn a_source_with_the_problems_name_is_not_left_out_in_favour_of_another() {
    let hidden_main = format!("#define START main\n{}", SUM_C.replace("main", "START"));
    for row in rows_in_every_form(&[("sum.c", &hidden_main), ("hello.c", "int main(void) {}")]) {
        assert!(row["status"] == "ambiguous" && row["score"].is_null(), "{row:#}");
    }
}

#[test]
fn a_top_folders_name_does_not_make_backups_of_all() {
    assert_full_marks(&[("hw copy/sum.c", SUM_C), ("hw copy/sum_old.c", "int main(void) {}")]);
}

#[test]
fn a_document_may_be_a_programs_data() {
    let read = "char name[9]; sprintf(name, \"%d.md\", a); fscanf(fopen(name, \"r\"), \"%d\", &a); printf(\"%d\\n\", a);";
    assert_full_marks(&[("sum.c", &c_reading_two(read)), ("2.md", "5")]);
}

#[test]
fn an_include_of_a_system_header_is_not_taken_for_a_misspelling() {
    let main = format!("#include \"time.h\"\ntime_t unused;\n{SUM_C}");
    assert_full_marks(&[("sum.c", &main), ("Time.h", "struct Time { int hour; };")]);
}

#[test]
fn a_broken_library_that_the_program_names_is_a_compile_error() {
    let main = c_reading_two("printf(\"%d\\n\", abs(a + b));");
    let main = format!("#include \"mine.h\"\n{main}");
    let files =
        [("main.c", &*main), ("mine.h", "int abs(int);"), ("mine.c", "int abs(int a) { todo }")];
    for row in rows_in_every_form(&files) {
        assert_explained(&row, "CE", "mine.c:1");
    }
}

#[test]
fn two_versions_of_a_program_get_no_score() {
    for row in rows_in_every_form(&[("sum.c", SUM_C), ("sum_v2.c", C_USING_ADD)]) {
        assert!(row["status"] == "ambiguous" && row["score"].is_null(), "{row:#}");
    }
}

#[test]
fn an_include_may_be_spelt_as_windows_allows() {
    let main = C_USING_ADD.replace("int add(int, int);", "#include \"lib\\calc.h\"");
    assert_full_marks(&[("main.c", &main), ("Lib/Calc.h", ADD_C)]);
}

#[test]
fn a_data_file_may_be_spelt_as_windows_allows_and_lie_beside_the_source() {
    for path in ["Data/Five.txt", r"data\\five.txt"] {
        let read = format!("fscanf(fopen(\"{path}\", \"r\"), \"%d\", &a); printf(\"%d\\n\", a);");
        assert_full_marks(&[
            ("notes.txt", ""),
            ("hw1/sum.c", &c_reading_two(&read)),
            ("hw1/data/five.txt", "5"),
        ]);
    }
}

#[test]
fn a_virtual_environment_is_ignored_under_any_name() {
    assert_full_marks(&[
        ("mine.c", SUM_C),
        ("py311/pyvenv.cfg", ""),
        ("py311/lib/pip/main.py", "print(1)"),
    ]);
}

#[test]
#[ignore = "needs javac"]
fn a_maven_projects_own_tests_are_left_out() {
    let sum = format!("package org.example;\n{SUM_JAVA}");
    let test = "package org.example;\nimport org.junit.jupiter.api.Test;\nclass SumTest { @Test void adds() {} }";
    assert_full_marks(&[
        ("pom.xml", "<project/>"),
        ("src/main/java/org/example/Sum.java", &sum),
        ("src/test/java/org/example/SumTest.java", test),
    ]);
}

#[test]
#[ignore = "needs javac"]
fn stray_java_sources_are_left_out() {
    assert_full_marks(&[
        ("Sum.java", SUM_JAVA),
        ("backup/Sum.java", &SUM_JAVA.replace('5', "6")),
        ("Lab2.java", "public class Lab2 { void f() { int x = } }"),
        ("module-info.java", "module hw1 { requires org.junit.jupiter.api; }"),
    ]);
}

#[test]
#[ignore = "needs javac"]
fn a_class_is_found_in_the_source_of_another_problem() {
    let workspace = Workspace::with_sum("");
    workspace.write("problems/max/cases/1.in", "");
    workspace.write("problems/max/cases/1.out", "3\n");
    workspace.write("submissions/a/Sum.java", SUM_JAVA.replace('5', "Five.VALUE"));
    let max =
        SUM_JAVA.replace("Sum", "Max").replace('5', "3") + "\nclass Five { static int VALUE = 5; }";
    workspace.write("submissions/a/Max.java", max);
    workspace.write("submissions/b/Sum.java", SUM_JAVA);
    workspace.write("submissions/b/Max.java", "todo");
    let report = workspace.run(&["grade", "--format=json"]).json();
    let verdicts: Vec<_> =
        report["results"].as_array().unwrap().iter().map(|row| &row["verdict"]).collect();
    assert_eq!(verdicts, ["AC", "AC", "CE", "AC"]);
}

#[test]
fn another_problems_function_does_not_replace_the_librarys() {
    let workspace = Workspace::with_sum("");
    workspace.write("problems/atoi/cases/1.in", "");
    workspace.write("problems/atoi/cases/1.out", "");
    let sum = c_reading_two("char s[2] = {'0' + a}; printf(\"%d\\n\", atoi(s) + b);");
    workspace.write("submissions/a/sum.c", format!("int atoi(const char *);\n{sum}"));
    workspace.write("submissions/a/atoi.c", "int atoi(const char *s) { return 0; }");
    workspace.write("submissions/b/sum.c", SUM_C);
    assert_eq!(workspace.run(&["grade", "--format=json"]).json()["results"][1]["verdict"], "AC");
}

#[test]
#[ignore = "needs python3 and node"]
fn a_script_finds_its_modules_however_it_loads_them() {
    let dynamic = "import importlib\nprint(importlib.import_module('fi' + 've').VALUE)\n";
    assert_full_marks(&[("sum.py", dynamic), ("five.py", "VALUE = 5")]);
    assert_full_marks(&[
        ("app.py", "from sum import add\nprint(add())"),
        ("sum.py", "def add():\n    return 5"),
    ]);
    assert_full_marks(&[
        ("sum.js", "console.log(require('./Five'))"),
        ("five.js", "module.exports = 5"),
    ]);
}

#[test]
#[ignore = "needs go"]
fn another_go_program_in_the_folder_is_left_out() {
    assert_full_marks(&[
        ("sum.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(five()) }\n"),
        ("five.go", "package main\nfunc five() int { return 5 }\n"),
        ("lab1.go", "package main\nfunc main() {}\n"),
    ]);
}
