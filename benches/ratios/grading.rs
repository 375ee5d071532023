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

/// The seconds that grading takes, and how many cases it ran.
fn grade(bench: &Bench) -> Result<(f64, usize)> {
    let seconds = succeed(&mut bench.tribunal(&GRADE))?.seconds;
    let report: Value = serde_json::from_slice(&fs::read(bench.path("graded/results.json"))?)?;
    let rows = report["results"].as_array().into_iter().flatten();
    let cases = rows.filter_map(|row| row["cases"].as_array()).flatten();
    Ok((seconds, cases.filter(|case| case["reused"] != true).count()))
}

pub fn regrade(bench: &Bench) -> Result<Vec<Line>> {
    let (students, cases) = (bench.size(300, 4), 20);
    bench.sum_problem("sum", cases)?;
    for student in 0..students {
        let source = SUM_C.replace("a + b", &format!("a + b + (a == {student})"));
        bench.write(format!("submissions/student-{student}/sum.c"), source)?;
    }
    let (first, ran) = grade(bench)?;
    ensure!(ran == students * cases, "the first run ran {ran} cases");
    let again = || {
        let (seconds, ran) = grade(bench)?;
        ensure!(ran == 0, "{ran} cases ran again");
        Ok(seconds)
    };
    let [unchanged] = medians(bench.rounds, [&again])?;

    bench.sum_problem("sum", cases + 1)?;
    let (_, ran) = grade(bench)?;
    let grades = fs::read(bench.path("graded/grades.csv"))?;

    fs::remove_dir_all(bench.path("cache"))?;
    fs::remove_dir_all(bench.path("graded"))?;
    let mut doomed = bench.tribunal(&GRADE).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::sleep(Duration::from_secs_f64(first / 2.0));
    ensure!(doomed.try_wait()?.is_none(), "grading ended before it could be killed");
    doomed.kill().and_then(|()| doomed.wait())?;
    let (_, resumed) = grade(bench)?;
    let is_same = fs::read(bench.path("graded/grades.csv"))? == grades;

    let work = format!("{students} students in C, {cases} cases");
    let check = |work: &str, ours: String, goal: &str, met| Line {
        work: work.to_owned(),
        ours,
        goal: goal.to_owned(),
        met: Some(met),
        ..Line::default()
    };
    Ok(vec![
        Line::timed(
            &format!("{work}, unchanged"),
            unchanged,
            "first run",
            first,
            Goal::AtMost(0.03),
        ),
        check("after one new case", format!("{ran} runs"), "one per student", ran == students),
        check(
            "after kill -9 midway",
            format!("{resumed} of {} runs", students * (cases + 1)),
            "the same grades",
            is_same,
        ),
    ])
}

/// A Python program of about 100 lines, whose statements and expressions are drawn at random.
fn program(student: usize) -> String {
    const STEPS: [&str; 8] = [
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
    const SIGNS: [&str; 8] = ["+", "-", "*", "//", "%", "&", "^", "<<"];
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
            let expression = [TERMS, SIGNS, TERMS, SIGNS, TERMS].map(&mut pick).join(" ");
            source += &format!("    {}\n", pick(STEPS).replace('@', &expression));
        }
    }
    let calls: Vec<_> = (0..8).map(|function| format!("f{function}(a, [b])")).collect();
    format!(
        "{source}a, b = map(int, input().split())\nif a < 0: {}\nprint(a + b + {})\n",
        calls.join(", "),
        student % 3 / 2
    )
}

pub fn large_class(bench: &Bench) -> Result<Vec<Line>> {
    let students = bench.size(1000, 6);
    bench.sum_problem("sum", 1)?;
    for student in 0..students {
        // The last student copies the first.
        bench.write(
            format!("submissions/student-{student}/sum.py"),
            program(student % (students - 1)),
        )?;
    }
    grade(bench)?;
    let [regrade] = medians(bench.rounds, [&|| Ok(grade(bench)?.0)])?;
    let report: Value = serde_json::from_slice(&fs::read(bench.path("graded/results.json"))?)?;
    ensure!(report["similar"][0]["students"][0] == "student-0", "the copy does not rank first");
    let within = |work: String, seconds: f64, most: f64| Line {
        work,
        ours: format!("{seconds:.2} s"),
        goal: format!("< {most} s"),
        met: Some(seconds < most),
        ..Line::default()
    };
    let mut lines = vec![within(
        format!("a whole regrade of {students} submissions, with similarity"),
        regrade,
        5.0,
    )];

    let work = format!("opening index.html for {students} students, beyond an empty page");
    if run(bench.command("chromium").arg("--version")).is_err() {
        lines.push(Line::skipped(&work, "chromium"));
        return Ok(lines);
    }
    bench.write("empty.html", "<p>student-0")?;
    let open = |page: &str| {
        let mut browser = bench.command("chromium");
        browser.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
        ]);
        browser.args(["--disable-background-networking", "--disable-component-update"]);
        browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let [profile, picture, page] =
            ["profile", "page.png", page].map(|name| bench.path(name).display().to_string());
        browser.args([
            format!("--user-data-dir={profile}"),
            format!("--screenshot={picture}"),
            format!("file://{page}"),
        ]);
        let seconds = succeed(&mut browser)?.seconds;
        Ok(fs::remove_file(picture).map(|()| seconds)?)
    };
    let [page, empty] =
        medians(bench.rounds, [&|| open("graded/index.html"), &|| open("empty.html")])?;
    lines.push(within(work, page - empty, 2.0));
    Ok(lines)
}
