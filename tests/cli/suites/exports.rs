//! What `export` packs of a problem judges as the problem does.

use std::fs::File;

use super::commands::COMMANDS;
use super::{RIGHT_PY, WRONG_PY, assert_cases, problem, python_problem};
use crate::commands::expect::Expect;
use crate::workspace::{SUM_C, Workspace};

/// Exports a starter, and returns a student's folder in which it is unpacked, with the list of its files.
fn unpacked_starter(teacher: &Workspace) -> (Workspace, String) {
    let listed = teacher.run(&["export", "starter"]).exits(0).stdout.clone();
    let student = Workspace::new();
    let mut zip = zip::ZipArchive::new(File::open(teacher.path("starter.zip")).unwrap()).unwrap();
    zip.extract(student.path("")).unwrap();
    (student, listed)
}

#[test]
#[ignore = "needs python3"]
fn a_starter_runs_the_public_tests_and_the_checks() {
    let teacher = python_problem(
        "public = ['*example', '*large']\n[checks.forbid]\nnames = ['if']\npoints = 10",
    );
    let hidden = "import unittest\nclass U(unittest.TestCase):\n    def test(self): open('tests/answers.txt')";
    teacher.write("problems/sum/tests/test_more.py", hidden);
    teacher.write("problems/sum/tests/answers.txt", "42");
    let (student, listed) = unpacked_starter(&teacher);
    assert_eq!(listed, "README.md\nproblems/sum/problem.toml\nproblems/sum/tests/test_lab.py\n");
    assert_cases(&student.judge("lab.py", WRONG_PY), "AC WA WA");
}

#[test]
fn a_starter_has_the_samples_and_the_settings_that_judge_them() {
    let teacher = Workspace::with_sum("reference = 'sum.c'\n[checker]\nabs_tolerance = 1");
    teacher.write("problems/sum/sum.c", SUM_C);
    teacher.write("problems/sum/statement.md", "Add.");
    teacher.write("problems/sum/cases/sample/a.in", "1 1");
    teacher.write("problems/sum/cases/sample/a.out", "2.5");
    let (student, listed) = unpacked_starter(&teacher);
    assert_eq!(listed.lines().count(), 5, "{listed}");
    assert_cases(&student.judge("sum.c", SUM_C), "AC");
}

#[test]
fn a_starter_has_only_the_public_commands() {
    let (student, _) = unpacked_starter(&problem(&[("problem.toml", COMMANDS)]));
    assert!(!student.read("problems/sum/problem.toml").contains("MARKER"));
    assert_cases(&student.judge("mine.c", SUM_C), "AC");
}

#[test]
#[ignore = "needs pytest"]
fn an_autograder_installs_the_framework_and_scores_by_the_tests() {
    let workspace = python_problem("framework = 'pytest'");
    workspace.write("problems/sum/requirements.txt", "gradescope-utils>=0.3  # decorators\n");
    workspace.run(&["export", "gradescope"]).exits(0).prints_stderr("to 100");
    let mut zip =
        zip::ZipArchive::new(File::open(workspace.path("autograder.zip")).unwrap()).unwrap();
    zip.extract(workspace.path("root/source")).unwrap();
    let setup = workspace.read("root/source/setup.sh");
    assert!(
        setup.contains("need pytest python3-pytest\nneed_from_pip 'gradescope-utils>=0.3'"),
        "{setup}"
    );

    workspace.write("root/submission/lab.py", WRONG_PY);
    let mut command = std::process::Command::new("bash");
    command
        .arg(workspace.path("root/source/run_autograder"))
        .env("AUTOGRADER_ROOT", workspace.path("root"));
    assert!(
        command.env("TRIBUNAL_CACHE", workspace.path("cache")).output().unwrap().status.success()
    );
    let results = workspace.read("root/results/results.json");
    assert!(results.contains("\"score\": 50") && !results.contains("MARKER"), "{results}");
}

#[test]
#[ignore = "needs python3"]
fn a_starter_has_only_the_files_that_are_public_for_a_reason() {
    let teacher = python_problem("public = ['test_open']");
    let public = "import glob, unittest, helper\nclass P(unittest.TestCase):\n    \
                  def test_open(self): expected = glob.glob('tests/open/*')[0]";
    for (name, text) in [
        ("test_public.py", public),
        ("helper.py", "DATA = 'named.txt'"),
        ("named.txt", ""),
        ("open/a.txt", ""),
        ("secret/expected.txt", ""),
        ("lab.py", RIGHT_PY),
    ] {
        teacher.write(format!("problems/sum/tests/{name}"), text);
    }
    teacher.run(&["verify"]).prints_stderr("list it as `public_files`");

    let settings = "[tests]\npublic = ['test_open']\npublic_files = 'tests/open'";
    teacher.write("problems/sum/problem.toml", settings);
    teacher.run(&["verify", "--strict"]).exits(0);
    let (_, listed) = unpacked_starter(&teacher);
    assert_eq!(
        listed.replace("problems/sum/", ""),
        "README.md\nproblem.toml\ntests/helper.py\ntests/named.txt\ntests/open/a.txt\ntests/test_public.py\n"
    );
}

#[test]
fn the_starter_of_a_problem_with_a_checker_has_its_samples_and_not_the_checker() {
    let workspace = Workspace::new();
    workspace.run(&["new", "pair", "--kind", "checker"]).exits(0);
    let exported = workspace.run(&["export", "starter"]);
    let listed = &exported.exits(0).stdout;
    assert!(listed.contains("attachments/samples/1.in") && !listed.contains("check.c"), "{listed}");
}
