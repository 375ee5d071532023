//! What particular frameworks have: parameters, fixtures, several files, and tracebacks.

use super::frameworks::{GOOGLETEST, JUNIT_5};
use super::{RIGHT_PY, TESTS_PY, WRONG_PY, assert_cases, of_cases, problem, python_problem};
use crate::commands::expect::Expect;

#[test]
#[ignore = "needs python3"]
fn a_traceback_has_only_the_students_own_lines_under_their_own_name() {
    let source = "def inner(n):\n    print('so far')\n    return n // 0\ndef twice(n):\n    return inner(n)\n";
    let row = python_problem("public = ['*example']").judge("mine.py", source);
    let case = &row["cases"][0];
    assert_eq!(case["message"], "ZeroDivisionError: integer division or modulo by zero");
    let details = case["evidence"]["details"].as_str().unwrap();
    assert!(
        details.contains("\"mine.py\", line 3, in inner")
            && details.ends_with("It printed:\nso far"),
        "{details}"
    );
    assert!(!details.contains("test_lab") && !details.contains("unittest"), "{details}");
}

#[test]
#[ignore = "needs python3"]
fn a_syntax_error_is_a_compile_error_and_a_lone_source_may_have_any_name() {
    let workspace = python_problem("");
    assert_eq!(workspace.judge("a.py", "def twice(n) return")["verdict"], "CE");
    assert_eq!(workspace.judge("homework 3.py", RIGHT_PY)["score"], 100);
    assert_eq!(workspace.judge("a.c", "int twice;")["verdict"], "CE");
}

#[test]
#[ignore = "needs python3"]
fn a_file_that_hangs_on_import_costs_only_its_own_tests() {
    let workspace = problem(&[
        ("problem.toml", "time_limit = '200ms'\nreference = 'right'\n[tests]"),
        ("right/lab.py", RIGHT_PY),
        ("right/other.py", ""),
        (
            "tests/test_a.py",
            "import unittest, other\nclass A(unittest.TestCase):\n    def test(self): pass",
        ),
        ("tests/test_lab.py", TESTS_PY),
    ]);
    workspace.write("work/lab.py", RIGHT_PY);
    workspace.write("work/other.py", "while True: pass");
    assert_cases(
        &workspace.run(&["judge", "sum", "work", "--format", "json"]).row(),
        "TLE AC AC AC AC",
    );
}

#[test]
#[ignore = "needs python3"]
fn each_test_has_the_whole_time_limit() {
    let workspace = python_problem("");
    workspace.write("problems/sum/problem.toml", "time_limit = '500ms'\n[tests]");
    let source = "import time\ndef twice(n):\n    end = time.process_time() + (0.56 if n == 7 else 0.3)\n    \
                  while time.process_time() < end: pass\n    return 2 * n\n";
    assert_cases(&workspace.judge("lab.py", source), "AC AC TLE AC");
}

#[test]
#[ignore = "needs python3"]
fn a_module_that_the_tests_need_and_the_machine_lacks_is_no_students_fault() {
    let workspace = python_problem("");
    assert_cases(&workspace.judge("lab.py", "import absent_module"), "RE RE RE RE");
    workspace.write("problems/sum/tests/test_lab.py", format!("import absent_module\n{TESTS_PY}"));
    workspace.run(&["verify"]).exits(2).prints_stderr("not installed");
}

#[test]
#[ignore = "needs pytest"]
fn pytests_parameters_fixtures_and_marks_work_and_hidden_parameters_stay_hidden() {
    let tests = "import pytest
from lab import twice
@pytest.mark.parametrize('n, word', [(1, 'x'), (77, 'MARKER')])
def test_many(n, word): assert twice(n) == n + n
def test_fixture(two): assert 4 == twice(two)
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_known(): assert False
";
    let workspace = python_problem("");
    workspace.write("problems/sum/tests/test_lab.py", tests);
    workspace.write(
        "problems/sum/tests/conftest.py",
        "import pytest\n@pytest.fixture\ndef two(): return 2",
    );
    let row = workspace.judge("lab.py", WRONG_PY);
    assert_eq!(of_cases(&row, "name"), "test_many[1] test_many[2] test_fixture");
    assert_cases(&row, "AC WA AC");
    assert_eq!(
        workspace.judge("lab.py", "def twice(n): return 5")["cases"][2]["evidence"]["answer"],
        "4"
    );
}

#[test]
#[ignore = "needs python3"]
fn a_text_file_of_doctests_is_one_test() {
    let workspace = problem(&[
        ("problem.toml", "reference = 'lab.py'\n[tests]\nfiles = ['small.txt', 'large.txt']"),
        ("lab.py", RIGHT_PY),
        ("small.txt", "\u{FEFF}>>> n = twice(1)\r\n>>> twice(n)\r\n4\r\n"),
        ("large.txt", ">>> from lab import twice\n>>> twice(9)\n18\n"),
    ]);
    assert_cases(&workspace.judge("lab.py", WRONG_PY), "AC WA");
}

#[test]
#[ignore = "needs junit5"]
fn one_invocation_of_a_parameterized_junit_test_can_hang_alone() {
    let tests = "import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
class LabTest {
    @Nested class Twice {
        @ParameterizedTest @ValueSource(ints = {1, 7, 9})
        void doubles(int n) { Assertions.assertEquals(n + n, Lab.twice(n)); }
    }
}";
    let workspace = problem(&[
        ("problem.toml", "time_limit = '1s'\n[tests]"),
        ("solutions/accepted/Lab.java", &JUNIT_5.right()),
        ("tests/LabTest.java", tests),
    ]);
    let row = workspace.judge("Lab.java", JUNIT_5.source("", 7, JUNIT_5.hang));
    assert_eq!(row["cases"][1]["name"], "LabTest::Twice::doubles[2]");
    assert_cases(&row, "AC TLE AC");
}

#[test]
#[ignore = "needs libgtest-dev"]
fn a_googletest_file_that_does_not_compile_costs_only_its_tests() {
    let workspace = problem(&[
        ("problem.toml", "reference = 'lab.h'\n[tests]\npublic = ['Box']"),
        ("lab.h", "inline int twice(int n) { return 2 * n; }\nstruct Box { int n = 1; };"),
        (
            "tests/box_test.cpp",
            "#include <gtest/gtest.h>\n#include \"lab.h\"\nBox box;\nTEST(Box, Holds) { EXPECT_EQ(box.n, 1); }",
        ),
        (
            "tests/twice_test.cpp",
            "#include <gtest/gtest.h>\n#include \"lab.h\"\nstruct Twice : testing::TestWithParam<int> {};\n\
             TEST_P(Twice, Doubles) { EXPECT_EQ(twice(GetParam()), 2 * GetParam()); }\n\
             INSTANTIATE_TEST_SUITE_P(Small, Twice, testing::Values(1, 2));",
        ),
    ]);
    let row = workspace.judge("lab.h", "inline int twice(int n) { return 2 * n; }");
    assert_cases(&row, "CE AC AC");
    assert!(
        row["cases"][0]["evidence"]["details"].as_str().unwrap().contains("does not name a type"),
        "{row:#}"
    );
}

#[test]
#[ignore = "needs libgtest-dev"]
fn a_leak_under_unit_tests_has_the_students_line() {
    let manifest = "[tests]\n[checks.memory]\npoints = 10";
    let right = GOOGLETEST.right();
    let workspace = problem(&[
        ("problem.toml", manifest),
        ("solutions/accepted/lab.c", &right),
        GOOGLETEST.tests[0],
    ]);
    let row = workspace
        .judge("lab.c", GOOGLETEST.source("", 7, "char *volatile lost = malloc(9); lost = 0;"));
    assert_eq!(
        row["cases"][4]["message"], "a memory leak of what was allocated in line 4 of lab.c",
        "{row:#}"
    );
    assert_eq!(row["score"], 90);
}

#[test]
fn a_course_can_add_a_framework() {
    let workspace = problem(&[
        ("problem.toml", "[tests]"),
        ("solutions/accepted/lab.sh", "twice() { echo $(($1 * 2)); }"),
        ("tests/lab.sh", "check 1 2\ncheck 7 14\n"),
    ]);
    let settings = r#"[languages.shell]
extensions = ["sh"]
tool = ["sh"]
run = ["{tool}", "{program}/{entry}"]
[languages.shell.frameworks.lines]
detect = '^check '
run = ["{tool}", "{adapter}/run"]
files.run = """
read -r token
check() {
    echo "$token start tests/lab.sh::$1" >&3
    [ "$(. ./lab.sh; twice "$1")" = "$2" ] && echo "$token pass" >&3 || echo "$token fail" >&3
}
. tests/lab.sh
"""
"#;
    workspace.write("tribunal.toml", settings);
    assert_cases(&workspace.judge("mine.sh", "twice() { echo 2; }"), "AC WA");
}

#[test]
#[ignore = "needs python3"]
fn a_class_whose_set_up_fails_costs_only_its_own_tests() {
    let first = "import unittest, lab\nclass A(unittest.TestCase):\n    @classmethod\n    \
                 def setUpClass(cls): lab.twice(0)\n    def test(self): pass\n";
    let workspace = python_problem("");
    workspace.write("problems/sum/problem.toml", "time_limit = '200ms'\n[tests]");
    workspace.write("problems/sum/tests/test_lab.py", format!("{first}{TESTS_PY}"));
    let hanging = "def twice(n):\n    while n == 0: pass\n    return 2 * n";
    assert_cases(&workspace.judge("lab.py", hanging), "TLE AC AC AC AC");
    let crashing = "import os\ndef twice(n): return os.abort() if n == 1 else 2 * n * n // n";
    assert_cases(&workspace.judge("lab.py", crashing), "RE AC RE AC AC");
}

#[test]
#[ignore = "needs node"]
fn nodes_tests_of_one_name_in_two_suites_run_apart() {
    let tests = "import { describe, it } from 'node:test';\nimport { twice } from '../lab.mjs';
for (const n of [7, 8]) describe(`of ${n}`, () => it('works (a.b)', () => { twice(n); }));";
    let workspace = problem(&[
        ("problem.toml", "time_limit = '1s'\n[tests]"),
        ("solutions/accepted/lab.mjs", "export const twice = (n) => 2 * n;"),
        ("tests/lab.test.mjs", tests),
    ]);
    let source = "export function twice(n) { if (n === 7) process.abort(); }";
    let row = workspace.judge("lab.mjs", source);
    assert_cases(&row, "RE AC");
    assert_eq!(of_cases(&row, "name"), "tests/lab.test.mjs[1] tests/lab.test.mjs[2]");
}

#[test]
#[ignore = "needs pytest"]
fn parameters_may_be_the_submissions_own_values() {
    let workspace = problem(&[
        ("problem.toml", "[tests]\npublic = 'test_lab.py'"),
        ("solutions/accepted/lab.py", "ROCK, PAPER = 0, 1"),
        ("tests/conftest.py", "import lab"),
        (
            "tests/test_lab.py",
            "import pytest, lab\n@pytest.mark.parametrize('it', [lab.ROCK, lab.PAPER])\ndef test(it): pass",
        ),
    ]);
    assert_cases(&workspace.judge("lab.py", "ROCK, PAPER = 'rock', 'paper'"), "AC AC");
    for top_level_code in ["input()", "exit()"] {
        let case = &workspace.judge("lab.py", top_level_code)["cases"][0];
        assert!(case["message"].as_str().unwrap().contains("top-level code"), "{case:#}");
    }
}

#[test]
#[ignore = "needs junit4"]
fn junit_4s_parameters_may_be_the_submissions_own_values() {
    let tests = r#"import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class)
public class LabTest {
    @Parameterized.Parameters(name = "{0}") public static Object[] all() { return Lab.ALL; }
    @Parameterized.Parameter public Object it;
    @org.junit.Test public void exists() { org.junit.Assert.assertNotNull(it); }
}"#;
    let source = |values| format!("public class Lab {{ static Object[] ALL = {{ {values} }}; }}");
    let workspace = problem(&[
        ("problem.toml", "[tests]"),
        ("solutions/accepted/Lab.java", &source("1, 2")),
        ("tests/LabTest.java", tests),
    ]);
    assert_cases(&workspace.judge("Lab.java", source("7, null")), "AC WA");
}
