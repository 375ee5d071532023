//! Suites that are laid out for Exercism or Gradescope work as they are.

use super::frameworks::CARGO;
use super::{RIGHT_PY, TESTS_PY, WRONG_PY, assert_cases, of_cases, problem};
use crate::commands::expect::Expect;

#[test]
#[ignore = "needs python3"]
fn an_exercism_exercise_is_judged_by_its_own_list_of_files() {
    let config = r#"{"files": {"solution": ["lab.py"], "test": ["lab_test.py"], "example": [".meta/example.py"]}}"#;
    let workspace = problem(&[
        (".meta/config.json", config),
        (".meta/example.py", RIGHT_PY),
        ("lab.py", "def twice(n): pass"),
        ("lab_test.py", TESTS_PY),
    ]);
    workspace.run(&["verify", "--strict"]).exits(0);
    assert_eq!(
        workspace.run(&["judge", "sum", "problems/sum/lab.py", "--format", "json"]).row()["score"],
        0
    );
    assert_eq!(workspace.judge("mine.py", WRONG_PY)["score"], 50);
}

#[test]
#[ignore = "needs cargo on the PATH"]
fn the_tests_that_exercism_marks_as_ignored_count() {
    let config =
        r#"{"files": {"solution": ["src/lib.rs", "Cargo.toml"], "example": [".meta/example.rs"]}}"#;
    let workspace = problem(&[
        (".meta/config.json", config),
        (".meta/example.rs", &CARGO.right()),
        ("Cargo.toml", "[package]\nname = 'lab'\nversion = '0.1.0'\nedition = '2021'"),
        ("src/lib.rs", ""),
        ("tests/a-lab.rs", &CARGO.tests[0].1.replace("#[test]", "#[test] #[ignore]")),
    ]);
    assert_cases(&workspace.judge("mine.rs", CARGO.source("", 7, CARGO.wrong)), "AC WA AC AC");
}

#[test]
#[ignore = "needs gradescope-utils"]
fn gradescopes_weights_visibility_and_partial_credit_hold() {
    let tests = "import unittest
from gradescope_utils.autograder_utils.decorators import weight, visibility, partial_credit
from gradescope_utils.autograder_utils.files import check_submitted_files
from lab import twice
class T(unittest.TestCase):
    def test_a_files(self): self.assertEqual(check_submitted_files(['lab.py']), [])
    @weight(2)
    def test_b_shown(self): self.assertEqual(twice(8), 16)
    @weight(3)
    @visibility('after_due_date')
    def test_c_hidden(self): self.assertEqual(twice(9), 18, 'MARKER')
    @partial_credit(10)
    def test_d_partial(self, set_score=None): set_score(sum(twice(n) == 2 * n for n in range(10)))
";
    let workspace = problem(&[
        ("run_autograder", "python3 run_tests.py"),
        ("run_tests.py", "JSONTestRunner(visibility='visible')"),
        ("solution/lab.py", RIGHT_PY),
        ("tests/__init__.py", ""),
        ("tests/test_lab.py", tests),
    ]);
    let row = workspace.judge("lab.py", WRONG_PY);
    assert_eq!((of_cases(&row, "score"), &row["max_score"]), ("0 0 0 5".to_owned(), &15.into()));
    assert_cases(&row, "AC WA WA WA");

    let feedback = || workspace.run(&["judge", "sum", "lab.py", "--format", "gradescope"]).stdout;
    assert!(feedback().contains("0 != 16") && !feedback().contains("MARKER"));
    workspace.write("problems/sum/run_tests.py", "JSONTestRunner(visibility='hidden')");
    assert!(!feedback().contains("0 != 16"));
}
