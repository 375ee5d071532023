//! Runs on the samples and on the learner's own input.

use super::scene::*;
use super::server::Server;
use crate::workspace::{SUM_C, Workspace};

const REFERENCE: &str = "reference = 'reference.c'\n";
/// Accepts the first number of its input, as a checker or as an interactor.
const FIRST_C: &str = "#include <stdio.h>\nint main(int n, char **v) { int a = 0, b = 1; \
    fscanf(fopen(v[1], \"r\"), \"%d\", &a); scanf(\"%d\", &b); return a == b ? 42 : 43; }\n";
const SEVEN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"7\"); }\n";

/// Performs each run as a student. A run is a source, an input, and texts that its panel must hold.
#[track_caller]
fn assert_runs(workspace: &Workspace, runs: &[(&str, &str, &[&str])]) {
    let server = Server::start(workspace, CLASS);
    let student = server.student("student-a");
    for (source, input, texts) in runs {
        let (_, panel) = student.run("sum", source, input);
        assert!(texts.iter().all(|text| panel.contains(text)), "{texts:?}: {panel}");
    }
    assert_eq!(number(workspace, "SELECT count(*) FROM submissions"), 0);
}

#[test]
fn without_a_reference_samples_are_checked_and_own_input_is_only_run() {
    assert_runs(
        &sampled(""),
        &[
            (SUM_C, "", &["pill good"]),
            (&product(), "", &["pill bad", "200"]),
            (SUM_C, "4000 321", &["not checked", "no reference", "4321"]),
            ("#error oops\n", "1 2", &["oops"]),
        ],
    );
}

#[test]
fn own_input_ends_in_a_newline_as_if_it_were_typed() {
    let last_byte = "#include <stdio.h>\nint main(void) { int c, last = 0; \
        while ((c = getchar()) != EOF) last = c; printf(\"ends in %d\", last); }\n";
    assert_runs(&sampled(""), &[(last_byte, "ab", &["ends in 10"])]);
}

#[test]
fn a_source_reference_answers_own_input_except_in_a_contest() {
    let workspace = sampled(REFERENCE);
    workspace.write("problems/sum/reference.c", SUM_C);
    assert_runs(&workspace, &[(&product(), "4000 321", &["pill bad", "4321", "1284000"])]);
    std::fs::remove_dir_all(workspace.path("tribunal-data")).unwrap();
    workspace.write("tribunal.toml", contest("cup", "sum", -10));
    let server = Server::start(&workspace, CLASS);
    let (_, panel) = server.student("student-a").run("sum", &product(), "4000 321");
    assert!(panel.contains("during a contest") && !panel.contains("4321"), "{panel}");
}

#[test]
fn own_input_outside_the_shape_or_a_validator_is_not_checked_and_only_staff_read_why() {
    let strict = r#"#include <stdio.h>
        #include <string.h>
        int main(void) { char s[99] = {0}, t[99]; int a = 0, b = 0; fread(s, 1, 98, stdin);
            sscanf(s, "%d%d", &a, &b); sprintf(t, "%d %d\n", a, b);
            fputs("at most 7654", stderr); return strcmp(s, t) || a > 7654; }"#;
    for key in ["shape = 'a, b: 0..7654'", "validator = 'validate.c'"] {
        let workspace = sampled(&format!("{REFERENCE}{key}"));
        workspace.write("problems/sum/reference.c", SUM_C);
        workspace.write("problems/sum/validate.c", strict);
        let server = Server::start(&workspace, CLASS);
        let student = server.student("student-a");
        for typed in ["4000 321", "4000 321 \r\n", "4000 321\t\r\n \r\n\r\n"] {
            let (_, panel) = student.run("sum", &product(), typed);
            assert!(panel.contains("pill bad") && panel.contains("4321"), "{key}: {panel}");
        }
        for (who, is_told_why) in [(student, false), (server.teacher(), true)] {
            let (_, panel) = who.run("sum", &product(), "9000 2");
            let texts = ["not valid for this problem", "not checked", "18000"];
            assert!(texts.iter().all(|text| panel.contains(text)), "{key}: {panel}");
            let note = panel.split_once("not valid").unwrap().1;
            assert_eq!([note.contains("9002"), note.contains("7654")], [false, is_told_why]);
        }
    }
}

#[test]
fn a_built_in_reference_answers_or_says_what_is_wrong_with_the_input() {
    let robot = include_str!("../../../problems/robot/cases/sample/1.in");
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", "reference = 'builtin:robot'");
    add_case(&workspace, "sum", "1", robot, "9\n");
    assert_runs(
        &workspace,
        &[
            (&SEVEN_C.replace('7', "9"), robot, &["pill good"]),
            (SEVEN_C, robot, &["pill bad"]),
            (SEVEN_C, "x", &["The reference refused this input", "not checked"]),
        ],
    );
}

#[test]
fn a_checker_or_an_interactor_decides_on_own_input() {
    for kind in ["", "interactive = true"] {
        let checker = "[checker]\nprogram = 'check.c'\nprotocol = 'icpc'";
        let workspace = sampled(&format!("{REFERENCE}{checker}\n{kind}"));
        workspace.write("problems/sum/check.c", FIRST_C);
        workspace.write("problems/sum/reference.c", if kind.is_empty() { ECHO_C } else { SEVEN_C });
        assert_runs(
            &workspace,
            &[
                (SEVEN_C, "", &["pill bad"]),
                (SEVEN_C, "7 1", &["pill good"]),
                (&SEVEN_C.replace('7', "8"), "7 1", &["pill bad"]),
            ],
        );
    }
}

#[test]
fn a_function_style_problem_takes_own_arguments() {
    let signature = "[function]\nparams = ['a: int', 'b: int']\nreturns = 'int'";
    let workspace = Workspace::with_sum(&format!("{REFERENCE}{signature}"));
    add_case(&workspace, "sum", "1", "2\n3\n", "5\n");
    // C has no driver, so a program reads the arguments itself.
    let right = SUM_C;
    workspace.write("problems/sum/reference.c", right);
    assert_runs(
        &workspace,
        &[
            (&right.replace('+', "-"), "4000\n321", &["pill bad", "4321", "3679"]),
            (right, "4000 \r\n321\r\n\r\n", &["pill good"]),
        ],
    );
    let server = Server::start(&workspace, CLASS);
    let fields = [("language", "c"), ("source", right), ("input", "hello\n1")];
    let refused = server.student("student-b").form("/problems/sum/run", &fields);
    refused.assert(400, "not valid for this problem: line 1, for `a: int`");
}

#[test]
#[ignore = "needs python3"]
fn a_function_is_called_with_own_arguments() {
    let signature = "[function]\nparams = ['a: int', 'b: int']\nreturns = 'int'";
    let workspace = Workspace::with_sum(&format!("reference = 'reference.py'\n{signature}"));
    add_case(&workspace, "sum", "1", "2\n3\n", "5\n");
    workspace.write("problems/sum/reference.py", "def solution(a, b):\n    return a + b\n");
    assert_runs(&workspace, &[(SEVEN_C, "4000\n321", &["pill bad", "4321"])]);
}

#[test]
fn without_script_a_run_leaves_the_editor_open_and_names_its_problem() {
    let workspace = sampled("title = 'Adding'");
    let server = Server::start(&workspace, &[]);
    let client = server.client();
    let editor = client.get("/problems/sum");
    assert!(editor.between("<button id=\"run\"", ">").contains("formtarget=\"_blank\""));
    let (address, _) = client.run("sum", SUM_C, "");
    client.get(&address).assert(200, "<h1><a href=\"/problems/sum\">Adding</a></h1>");
}

#[test]
#[ignore = "needs g++"]
fn a_function_problem_opens_in_a_language_whose_starter_is_the_function() {
    let workspace = Workspace::new();
    let manifest = "[function]\nname = 'twice'\nparams = ['n: int']\nreturns = 'int'\n";
    workspace.write("problems/twice/problem.toml", manifest);
    add_case(&workspace, "twice", "1", "2\n", "4\n");
    let server = Server::start(&workspace, &[]);
    let page = server.client().get("/problems/twice").text;
    let selected = page.split("<option").find(|option| option.contains(" selected>")).unwrap();
    assert!(selected.contains("twice(int n)"), "{selected}");
}
