//! What advice costs: `grade` against `grade --no-advice`, on new sources each time, so that every
//! source is compiled. The toolchains are prepared beforehand.

use std::cell::Cell;
use std::fs;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::class::SOURCES;
use crate::fixture::Bench;
use crate::measure::{medians, succeed};
use crate::table::{Goal, Line};

const CASES: usize = 20;

/// The mistakes that failing students make in turn: a wrong result, a label before the result, and a
/// crash. Each is a language's extension, some text of its source, and three replacements for that.
const MISTAKES: [(&str, &str, [&str; 3]); 4] = [
    (
        "c",
        r#""%ld\n", a@ + b"#,
        [r#""%ld\n", a@ - b"#, r#""Sum: %ld\n", a@ + b"#, r#""%ld\n", a@ / (b - 7)"#],
    ),
    ("cpp", "cout <<", ["cout << 1 +", r#"cout << "Sum: " <<"#, "cout << v@[1 << 28] <<"]),
    ("java", "println(", ["println(1 + ", r#"printf("Sum: %d", "#, "println(in.nextLong() + "]),
    ("py", "print(", ["print(1 + ", "print('Sum:', ", "print(1 // (b - 7) + "]),
];

/// Who is in the class.
#[derive(Clone, Copy)]
struct Class {
    /// The one language that all students use. Otherwise they use those of the row `class`.
    only_extension: Option<&'static str>,
    has_failures: bool,
}

pub fn accepted(bench: &Bench) -> Result<Vec<Line>> {
    let class = Class { only_extension: Some("c"), has_failures: false };
    measure(bench, class, "in C, all accepted", Goal::AtMost(1.05))
}

pub fn mixed_class(bench: &Bench) -> Result<Vec<Line>> {
    let class = Class { only_extension: None, has_failures: true };
    measure(bench, class, "in four languages, a third fail", Goal::AtMost(1.25))
}

pub fn class_in_c(bench: &Bench) -> Result<Vec<Line>> {
    let class = Class { only_extension: Some("c"), has_failures: true };
    measure(bench, class, "in C, a third fail", Goal::AtMost(1.25))
}

fn measure(bench: &Bench, class: Class, description: &str, goal: Goal) -> Result<Vec<Line>> {
    bench.sum_problem("sum", bench.size(CASES, 2))?;
    let round = Cell::new(0);
    let grade = |max_students: usize, gives_advice: bool| {
        round.set(round.get() + 1);
        let students = write_class(bench, class, round.get(), max_students)?;
        let mut command = bench.tribunal(&["grade", "-j", "2", "--format", "json"]);
        let finished = succeed(command.args((!gives_advice).then_some("--no-advice")))?;
        check_report(&finished.stdout, class, gives_advice)?;
        Ok::<_, anyhow::Error>((finished.seconds, students))
    };
    grade(3, true)?;

    let students = Cell::new(0);
    let time = |gives_advice| {
        let (seconds, count) = grade(bench.size(usize::MAX, 3), gives_advice)?;
        students.set(count);
        Ok(seconds)
    };
    let [with, without] = medians(bench.rounds, [&|| time(true), &|| time(false)])?;
    let work = format!("{} students {description}, {CASES} cases", students.get());
    Ok(vec![Line::timed(&work, with, "no advice", without, goal)])
}

/// Replaces the submissions with sources that no earlier round had, and returns their number. Each
/// language has at most `max_students`.
fn write_class(bench: &Bench, class: Class, round: usize, max_students: usize) -> Result<usize> {
    let _ = fs::remove_dir_all(bench.path("submissions"));
    let mut students = 0;
    for ((extension, count, right), (_, correct, mistakes)) in SOURCES.into_iter().zip(MISTAKES) {
        let count = match class.only_extension {
            Some(only) if only == extension => 99,
            Some(_) => 0,
            None => count,
        };
        for _ in 0..count.min(max_students) {
            let mut source = right.to_owned();
            if class.has_failures && students % 3 == 0 {
                source = source.replace(correct, mistakes[students / 3 % 3]);
            }
            let source = source.replace('@', &format!("{round}x{students}"));
            bench.write(format!("submissions/student-{students}/sum.{extension}"), source)?;
            students += 1;
        }
    }
    Ok(students)
}

/// Checks that the right students fail, that they compile, and that only failures get advice.
fn check_report(report: &str, class: Class, gives_advice: bool) -> Result<()> {
    let report: Value = serde_json::from_str(report)?;
    for (index, row) in report["results"].as_array().into_iter().flatten().enumerate() {
        let (verdict, has_advice) = match (class.has_failures && index % 3 == 0, index / 3 % 3) {
            (false, _) => ("AC", false),
            (true, 0) => ("WA", false),
            (true, 1) => ("WA", gives_advice),
            (true, _) => ("RE", gives_advice),
        };
        ensure!(row["verdict"] == verdict && row["advice"][0].is_object() == has_advice, "{row}");
    }
    Ok(())
}
