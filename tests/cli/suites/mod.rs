//! Problems that are judged by unit tests, and checks on how a submission is written.

mod checks;
mod commands;
mod every_framework;
mod exports;
mod features;
mod frameworks;
mod layouts;
mod settings;

use serde_json::Value;

use crate::workspace::Workspace;

const RIGHT_PY: &str = "def twice(n):\n    return 2 * n\n";
const WRONG_PY: &str = "def twice(n):\n    return 2 * n if n < 5 else 0\n";
/// [`WRONG_PY`] passes the first two.
const TESTS_PY: &str = "import unittest
from lab import twice
class T(unittest.TestCase):
    def test_a_example(self): self.assertEqual(twice(2), 4)
    def test_b_small(self): self.assertEqual(twice(1), 2)
    def test_c_large(self): self.assertEqual(twice(7), 14)
    def test_d_huge(self): self.assertEqual(twice(70), 140, 'MARKER')
";

/// Makes a workspace with these files in the problem `sum`, which [`Workspace::judge`] uses.
pub fn problem(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    for (name, text) in files {
        workspace.write(format!("problems/sum/{name}"), text);
    }
    workspace
}

/// Makes a problem with a suite for unittest. `settings` follow the heading `[tests]`.
pub fn python_problem(settings: &str) -> Workspace {
    problem(&[
        ("problem.toml", &format!("[tests]\n{settings}")),
        ("solutions/accepted/lab.py", RIGHT_PY),
        ("tests/test_lab.py", TESTS_PY),
    ])
}

/// Returns one field of each of a row's cases, with spaces between.
fn of_cases(row: &Value, field: &str) -> String {
    let values = row["cases"].as_array().unwrap().iter().map(|case| &case[field]);
    let texts: Vec<_> =
        values.map(|value| value.as_str().map_or(value.to_string(), str::to_owned)).collect();
    texts.join(" ")
}

#[track_caller]
fn assert_cases(row: &Value, verdicts: &str) {
    assert_eq!(of_cases(row, "verdict"), verdicts, "{row:#}");
}
