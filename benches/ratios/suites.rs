//! A class on a suite of unit tests, against running the bare framework once for each student.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::fixture::{Bench, count_cases};
use crate::measure::{medians, run, succeed};
use crate::table::{Goal, Line};

const JOBS: usize = 2;
const FUNCTIONS: usize = 10;
const TESTS_PER_FUNCTION: usize = 3;
const TESTS: usize = FUNCTIONS * TESTS_PER_FUNCTION;
/// The first test of each of the first three functions is public.
const MANIFEST: &str = "[tests]\npublic = ['test_0_0', 'test_1_0', 'test_2_0']";

/// How a suite and its solutions are written for one framework.
struct Framework {
    name: &'static str,
    solution_file: &'static str,
    test_file: &'static str,
    /// A solution around its `FUNCTIONS`, and one function, which adds `AMOUNT`.
    solution: &'static str,
    function: &'static str,
    /// A file of tests around its `TESTS`, and one test.
    suite: &'static str,
    test: &'static str,
    /// A shell command that succeeds if the framework is installed.
    probe: &'static str,
    /// A shell command that runs the tests in a folder which holds both files.
    bare_command: &'static str,
}

const PYTEST: Framework = Framework {
    name: "pytest",
    solution_file: "lab.py",
    test_file: "test_lab.py",
    solution: "AUTHOR = 'WHO'\nFUNCTIONS",
    function: "def addINDEX(n):\n    return n + AMOUNT\n",
    suite: "import lab\nTESTS",
    test: "def test_INDEX_INPUT():\n    assert lab.addINDEX(INPUT) == INDEX + INPUT\n",
    probe: "python3 -c 'import pytest'",
    bare_command: "exec \"$PYTHON\" -m pytest -q",
};

const JUNIT: Framework = Framework {
    name: "JUnit 4",
    solution_file: "Lab.java",
    test_file: "LabTest.java",
    solution: "public class Lab {\nString author = \"WHO\";\nFUNCTIONS}",
    function: "static int addINDEX(int n) { return n + AMOUNT; }\n",
    suite: "import org.junit.*;\npublic class LabTest {\nTESTS}",
    test: "@Test public void test_INDEX_INPUT() { Assert.assertEquals(INDEX + INPUT, Lab.addINDEX(INPUT)); }\n",
    probe: "test -f /usr/share/java/junit4.jar",
    bare_command: "export CLASSPATH=/usr/share/java/junit4.jar:.; javac *.java && exec java org.junit.runner.JUnitCore LabTest",
};

pub fn pytest(bench: &Bench) -> Result<Vec<Line>> {
    measure(bench, &PYTEST)
}

pub fn junit(bench: &Bench) -> Result<Vec<Line>> {
    measure(bench, &JUNIT)
}

impl Framework {
    /// Returns a solution that nobody else has, in which one function may be wrong.
    fn solution(&self, author: &str, wrong_function: Option<usize>) -> String {
        let mut functions = String::new();
        for index in 0..FUNCTIONS {
            let amount = index + usize::from(wrong_function == Some(index));
            let function = self.function.replace("INDEX", &index.to_string());
            functions += &function.replace("AMOUNT", &amount.to_string());
        }
        self.solution.replace("WHO", author).replace("FUNCTIONS", &functions)
    }

    fn suite(&self) -> String {
        let mut tests = String::new();
        for index in 0..FUNCTIONS {
            for input in 0..TESTS_PER_FUNCTION {
                let test = self.test.replace("INDEX", &index.to_string());
                tests += &test.replace("INPUT", &input.to_string());
            }
        }
        self.suite.replace("TESTS", &tests)
    }
}

/// Every third student has one wrong function, and those take turns.
fn wrong_function(student: usize) -> Option<usize> {
    student.is_multiple_of(3).then_some(student / 3 % FUNCTIONS)
}

fn measure(bench: &Bench, framework: &Framework) -> Result<Vec<Line>> {
    let students = bench.size(100, 3);
    let work = format!("{students} students, {TESTS} tests for {}, -j {JOBS}", framework.name);
    if succeed(bench.command("sh").args(["-c", framework.probe])).is_err() {
        return Ok(vec![Line::skipped(&work, framework.name)]);
    }
    let reference = format!("problems/lab/solutions/accepted/{}", framework.solution_file);
    bench.write(reference, framework.solution("the teacher", None))?;
    bench.write(format!("problems/lab/tests/{}", framework.test_file), framework.suite())?;
    bench.write("problems/lab/problem.toml", MANIFEST)?;
    // This prepares the toolchain and the adapter.
    bench.accept(&["verify"], TESTS)?;

    let round = Cell::new(0);
    let write_class = |folder: &str| {
        round.set(round.get() + 1);
        let _ = fs::remove_dir_all(bench.path(folder));
        for student in 0..students {
            let author = format!("{student} in round {}", round.get());
            let path = format!("{folder}/student-{student}/{}", framework.solution_file);
            bench.write(path, framework.solution(&author, wrong_function(student)))?;
        }
        anyhow::Ok(())
    };
    let first_grade = || write_class("submissions").and_then(|()| grade(bench, students));
    let bare = || write_class("bare").and_then(|()| run_bare(bench, framework, students));
    let [ours, theirs] = medians(bench.rounds, [&first_grade, &bare])?;
    let [again] = medians(bench.size(5, 1), [&|| grade(bench, students)])?;
    Ok(vec![
        Line::timed(&work, ours, "bare framework", theirs, Goal::AtMost(1.2)),
        Line::timed("the same class, unchanged", again, "first run", ours, Goal::AtMost(0.03)),
    ])
}

/// Grades the class, checks how many tests passed, and returns the seconds that it took.
fn grade(bench: &Bench, students: usize) -> Result<f64> {
    let jobs = JOBS.to_string();
    let finished = succeed(&mut bench.tribunal(&["grade", "-j", &jobs, "--format", "json"]))?;
    let failures = (0..students).filter_map(wrong_function).count() * TESTS_PER_FUNCTION;
    let passed = count_cases(&finished.stdout, "AC")?;
    ensure!(passed == students * TESTS - failures, "{passed} tests passed");
    Ok(finished.seconds)
}

/// Runs the framework in each student's folder, and returns the seconds that all took.
fn run_bare(bench: &Bench, framework: &Framework, students: usize) -> Result<f64> {
    let folder_of = |student: usize| format!("bare/student-{student}");
    for student in 0..students {
        bench.write(Path::new(&folder_of(student)).join(framework.test_file), framework.suite())?;
    }
    // A shim such as pyenv's would add its own time to each run.
    let mut locate = bench.command("sh");
    locate.args(["-c", "python3 -c 'import sys; print(sys.executable)' || true"]);
    let python = succeed(&mut locate)?.stdout;

    let run_one = |student: usize| {
        let mut command = bench.command("sh");
        command.args(["-c", framework.bare_command]).env("PYTHON", python.trim_end());
        command.current_dir(bench.path(folder_of(student)));
        let code = i32::from(wrong_function(student).is_some());
        run(&mut command)?.with_code(code).map(drop)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(JOBS).build()?;
    let start = Instant::now();
    pool.install(|| (0..students).par_bridge().try_for_each(run_one))?;
    Ok(start.elapsed().as_secs_f64())
}
