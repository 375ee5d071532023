//! Tests of PyPy, which runs Python sources when a user or a problem asks for it.

use serde_json::Value;
use tribunal::language::looks_like_python_2;

use crate::workspace::{Workspace, assert_explained, assert_verdict};

/// A source that prints the right answer only under PyPy.
const ON_PYPY: &str = "import sys\nprint(5 * (sys.implementation.name == 'pypy'))";

fn judge_with_pypy(workspace: &Workspace, source: &str) -> Value {
    workspace.write("a.py", source);
    workspace.run(&["judge", "--format", "json", "--language", "pypy", "sum", "a.py"]).row()
}

#[test]
#[ignore = "needs python3 and pypy3"]
fn a_py_file_means_cpython_unless_pypy_is_named_or_alone_allowed() {
    let sum = Workspace::with_sum("");
    assert_verdict(&sum.judge("a.py", ON_PYPY), "WA");
    assert_verdict(&judge_with_pypy(&sum, ON_PYPY), "AC");
    let row = Workspace::with_sum("languages = ['pypy']").judge("a.py", ON_PYPY);
    assert_verdict(&row, "AC");
    assert_eq!(row["language"], "pypy");
}

#[test]
#[ignore = "needs pypy3"]
fn what_a_problem_says_of_python_holds_for_pypy_unless_it_has_its_own() {
    let python = "languages = ['python']\ntime_limit = 2\n[allowances.python]\ntime_factor = 3\n";
    for (own, limit) in [("", 6000), ("[allowances.pypy]\ntime_factor = 2", 4000)] {
        let row = judge_with_pypy(&Workspace::with_sum(&format!("{python}{own}")), ON_PYPY);
        assert_verdict(&row, "AC");
        assert_eq!(row["time_limit_ms"], limit, "{row}");
    }
}

#[test]
#[ignore = "needs pypy3"]
fn pypy_recurses_deeply_and_runs_out_of_memory_as_mle() {
    let sum = Workspace::with_sum("time_limit = 10");
    let deep = "import sys\nsys.setrecursionlimit(10**6)
def f(n): return n and 1 + f(n - 1)\nprint(f(100000) // 20000)";
    assert_verdict(&judge_with_pypy(&sum, deep), "AC");
    assert_verdict(&judge_with_pypy(&sum, "a = [0] * 10**12"), "MLE");
    assert_verdict(&judge_with_pypy(&sum, "a = []\nwhile True: a.append([1] * 1000)"), "MLE");
}

#[test]
#[ignore = "needs python3 and pypy3"]
fn python_2_is_told_from_other_syntax_errors() {
    let sum = Workspace::with_sum("");
    let python_2 =
        ["print 5", "x = 10L", "1 <> 2", "x = `1`", "raise E, 'a'", "def f((a, b)): pass"];
    let other_errors = ["print(1 +)", "x = '10L <>' +", "This looks like Python 2."];
    for source in python_2.into_iter().chain(other_errors) {
        for row in [judge_with_pypy(&sum, source), sum.judge("a.py", source)] {
            assert_explained(&row, "CE", "SyntaxError");
            let log = row["advice"][0]["text"].as_str().unwrap_or_default();
            assert_eq!(looks_like_python_2(log), python_2.contains(&source), "{log}");
        }
    }
}
