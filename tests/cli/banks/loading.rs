//! What is listed of a bank, and what is refused.

use super::*;

fn list(workspace: &Workspace, path: &str) -> Value {
    workspace.run(&["list", path, "--format", "json"]).json()
}

#[test]
fn every_folder_is_listed_or_refused_with_a_reason() {
    let workspace = bank();
    let special = metadata(4000, "Any answer").replace("false", "true");
    for (name, text) in [
        ("boj/4000/metadata.yaml", &*special),
        ("boj/4000/correct.c", SUM_C),
        ("boj/4000/sample_1.in", "1 2\n"),
        ("boj/5000/metadata.yaml", "title: No input\n"),
        ("boj/5000/correct.c", SUM_C),
        ("boj/6000/metadata.yaml", "timeLimitMs: soon\n"),
        ("koi/2019/high/3/metadata.yaml", "timeLimitMs: 0\n"),
        ("koi/2019/high/3/correct.c", SUM_C),
        ("koi/2019/high/3/testcase_1.txt", "1 2\n"),
    ] {
        workspace.write(format!("{BANK}/testcase/{name}"), text);
    }

    let listed = list(&workspace, BANK);
    assert_eq!(fields(&listed["problems"], "id"), ["boj-1000", "koi-2019-high-3"]);
    assert_eq!(listed["problems"][0]["title"], "두 수의 합");
    assert_eq!(listed["problems"][0]["time_limit_ms"], 1000);
    assert_eq!(
        fields(&listed["errors"], "problem"),
        ["boj-3000", "boj-4000", "boj-5000", "boj-6000"]
    );
    let causes = ["no right solution", "no checker", "no input and no generator", "metadata.yaml"];
    for (message, cause) in fields(&listed["errors"], "message").into_iter().zip(causes) {
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_problem_has_one_id_from_whatever_path_it_is_reached() {
    let workspace = bank();
    for path in [SUM, "testcase-ac/testcase", "testcase-ac/testcase/boj/../boj/1000"] {
        assert_eq!(fields(&list(&workspace, path)["problems"], "id"), ["boj-1000"], "{path}");
    }
}

#[test]
fn a_copy_of_one_folder_is_still_a_problem() {
    let workspace = bank();
    std::fs::rename(workspace.path(SUM), workspace.path("adding")).unwrap();
    let listed = list(&workspace, "adding");
    assert_eq!(fields(&listed["problems"], "format"), ["testcase-ac"]);
}

#[test]
fn a_bank_is_never_written_to() {
    let refused = bank().run(&["generate", SUM]);
    refused.exits(2);
    assert!(refused.stderr.contains("never written to"), "{refused:?}");
}

#[test]
fn a_whole_large_bank_is_no_assignment() {
    let workspace = bank();
    for number in 1..=100 {
        for name in ["metadata.yaml", "correct.c", "sample_1.in"] {
            workspace.write(format!("{BANK}/testcase/boj/{number}/{name}"), "");
        }
    }
    workspace.write("class/student-a/boj-1000.c", SUM_C);
    let refused = workspace.run(&["grade", "class", "--problems", BANK]);
    refused.exits(2);
    assert!(refused.stderr.contains("101 problems of a bank"), "{refused:?}");

    let graded = workspace.run(&["grade", "class", "--problems", SUM, "--format", "json"]);
    assert_verdict(&graded.exits(0).row(), "AC");
}

#[test]
fn an_ordinary_problem_under_a_folder_named_like_the_banks_keeps_its_id() {
    let workspace = Workspace::new();
    for name in ["cases/1.in", "cases/1.out", "validator.cpp"] {
        workspace.write(format!("testcase/course/sum/{name}"), "");
    }
    workspace.write("testcase/course/sum/problem.toml", "");
    assert_eq!(fields(&list(&workspace, "testcase")["problems"], "id"), ["sum"]);
}
