//! Grading a class again, and what a large class costs to compare and to open.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::fixture::{Bench, SUM_C};
use crate::measure::{medians, run, succeed};
use crate::table::{Goal, Line};

const GRADE: [&str; 3] = ["grade", "--out", "graded"];

/// What one `grade` cost.
struct Grading {
    seconds: f64,
    /// The number of cases that were run, and not reused.
    runs: usize,
}

fn grade(bench: &Bench) -> Result<Grading> {
    let seconds = succeed(&mut bench.tribunal(&GRADE))?.seconds;
    let report = read_report(bench)?;
    let rows = report["results"].as_array().into_iter().flatten();
    let cases = rows.filter_map(|row| row["cases"].as_array()).flatten();
    Ok(Grading { seconds, runs: cases.filter(|case| case["reused"] != true).count() })
}

fn read_report(bench: &Bench) -> Result<Value> {
    Ok(serde_json::from_slice(&fs::read(bench.path("graded/results.json"))?)?)
}

/// Grades from an empty cache, and kills Tribunal after `delay`.
fn grade_and_kill(bench: &Bench, delay: Duration) -> Result<()> {
    fs::remove_dir_all(bench.path("cache"))?;
    fs::remove_dir_all(bench.path("graded"))?;
    let mut child = bench.tribunal(&GRADE).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::sleep(delay);
    ensure!(child.try_wait()?.is_none(), "grading ended before it could be killed");
    child.kill()?;
    child.wait()?;
    Ok(())
}

/// Grades a class again with no change, with one new case, and after an interruption.
pub fn regrade(bench: &Bench) -> Result<Vec<Line>> {
    let students = bench.size(300, 4);
    let cases = 20;
    bench.sum_problem("sum", cases)?;
    for student in 0..students {
        let source = SUM_C.replace("a + b", &format!("a + b + (a == {student})"));
        bench.write(format!("submissions/student-{student}/sum.c"), source)?;
    }
    let first = grade(bench)?;
    ensure!(first.runs == students * cases, "the first run ran {} cases", first.runs);

    let again = || {
        let Grading { seconds, runs } = grade(bench)?;
        ensure!(runs == 0, "{runs} cases ran again");
        Ok(seconds)
    };
    let [seconds] = medians(bench.rounds, [&again])?;
    let work = format!("{students} students in C, {cases} cases, unchanged");
    let unchanged = Line::timed(&work, seconds, "first run", first.seconds, Goal::AtMost(0.03));

    bench.sum_problem("sum", cases + 1)?;
    let runs = grade(bench)?.runs;
    let figure = format!("{runs} runs");
    let extended =
        Line::with_goal("after one new case", &figure, "one per student", runs == students);

    let grades = fs::read(bench.path("graded/grades.csv"))?;
    grade_and_kill(bench, Duration::from_secs_f64(first.seconds / 2.0))?;
    let runs = grade(bench)?.runs;
    let figure = format!("{runs} of {} runs", students * (cases + 1));
    let is_same = fs::read(bench.path("graded/grades.csv"))? == grades;
    let resumed = Line::with_goal("after kill -9 midway", &figure, "the same grades", is_same);

    Ok(vec![unchanged, extended, resumed])
}

/// Returns a Python solution of about 100 lines, whose statements and expressions are drawn at
/// random. It is the same for the same student, and is wrong for every third one.
fn random_program(student: usize) -> String {
    /// `@` stands for an expression.
    const STATEMENTS: [&str; 8] = [
        "x = @",
        "for i in range(@):\n        y.append(i)",
        "if @ > x:\n        return y",
        "while y and @:\n        x -= y.pop()",
        "y = [@ for v in y]",
        "x, y[0] = y[0], @",
        "d = {k: @ for k in y}",
        "print(@, sep=',')",
    ];
    const TERMS: [&str; 8] =
        ["x", "7", "len(y)", "y[x]", "y[-1]", "min(x, 2)", "sum(y[1:])", "y.count(x)"];
    const OPERATORS: [&str; 8] = ["+", "-", "*", "//", "%", "&", "^", "<<"];

    let mut choices = blake3::Hasher::new().update(&student.to_le_bytes()).finalize_xof();
    let mut pick = |from: [&'static str; 8]| {
        let mut byte = [0];
        choices.fill(&mut byte);
        from[usize::from(byte[0]) % from.len()]
    };

    let mut source = String::new();
    for function in 0..8 {
        source += &format!("def f{function}(x, y):\n");
        for _ in 0..8 {
            let expression = [TERMS, OPERATORS, TERMS, OPERATORS, TERMS].map(&mut pick).join(" ");
            source += &format!("    {}\n", pick(STATEMENTS).replace('@', &expression));
        }
    }
    let calls: Vec<_> = (0..8).map(|function| format!("f{function}(a, [b])")).collect();
    let calls = calls.join(", ");
    let error = student % 3 / 2;
    format!("{source}a, b = map(int, input().split())\nif a < 0: {calls}\nprint(a + b + {error})\n")
}

/// Writes a problem and a class in which the last student copies the first.
pub fn write_random_class(bench: &Bench, students: usize) -> Result<()> {
    bench.sum_problem("sum", 1)?;
    for student in 0..students {
        let source = random_program(student % (students - 1));
        bench.write(format!("submissions/student-{student}/sum.py"), source)?;
    }
    Ok(())
}

/// Times the search for copies in a large class and a larger archive, which has one student's program.
pub fn against_archive(bench: &Bench) -> Result<Vec<Line>> {
    let students = bench.size(1000, 6);
    let archived = bench.size(5000, 6);
    write_random_class(bench, students)?;
    for number in 0..archived {
        let source =
            if number == 0 { random_program(1) } else { random_program(students + number) };
        bench.write(format!("earlier/student-{number}/sum.py"), source)?;
    }
    let search = || {
        let arguments = ["similarity", "submissions", "--archive", "earlier", "--format", "json"];
        let finished = succeed(&mut bench.tribunal(&arguments))?;
        let report: Value = serde_json::from_str(&finished.stdout)?;
        let found = &report["similar"][1]["students"];
        ensure!(found[1] == "earlier/student-0/sum.py", "the archived copy is not found: {found}");
        Ok(finished.seconds)
    };
    let [seconds] = medians(bench.rounds, [&search])?;
    Ok(vec![within(
        &format!("{students} students against an archive of {archived}"),
        seconds,
        10.0,
    )])
}

/// Times a regrade of a large class, which includes the search for copies, and its page.
pub fn large_class(bench: &Bench) -> Result<Vec<Line>> {
    let students = bench.size(1000, 6);
    write_random_class(bench, students)?;
    grade(bench)?;

    let [seconds] = medians(bench.rounds, [&|| Ok(grade(bench)?.seconds)])?;
    let report = read_report(bench)?;
    ensure!(report["similar"][0]["students"][0] == "student-0", "the copy does not rank first");
    let work = format!("a whole regrade of {students} submissions, with similarity");
    let regrade = within(&work, seconds, 5.0);

    let work = format!("opening index.html for {students} students, beyond an empty page");
    if run(bench.command("chromium").arg("--version")).is_err() {
        return Ok(vec![regrade, Line::skipped(&work, "chromium")]);
    }
    bench.write("empty.html", "<p>student-0")?;
    let open = |page| time_screenshot(bench, page);
    let [page, empty] =
        medians(bench.rounds, [&|| open("graded/index.html"), &|| open("empty.html")])?;
    Ok(vec![regrade, within(&work, page - empty, 2.0)])
}

fn within(work: &str, seconds: f64, max: f64) -> Line {
    Line::with_goal(work, &format!("{seconds:.2} s"), &format!("< {max} s"), seconds < max)
}

/// Returns the seconds that Chromium takes to start, open a page and save a picture of it.
fn time_screenshot(bench: &Bench, page: &str) -> Result<f64> {
    let picture = bench.path("page.png");
    let mut browser = bench.command("chromium");
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    browser.args(["--disable-sync", "--disable-background-networking"]);
    browser.arg("--disable-component-update");
    if rustix::process::geteuid().is_root() {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", bench.path("profile").display()));
    browser.arg(format!("--screenshot={}", picture.display()));
    browser.arg(format!("file://{}", bench.path(page).display()));

    let seconds = succeed(&mut browser)?.seconds;
    // This fails if Chromium drew nothing.
    fs::remove_file(picture)?;
    Ok(seconds)
}
