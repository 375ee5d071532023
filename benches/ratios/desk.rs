//! The teacher's desk with a large class.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use regex::Regex;
use ureq::Agent;

use crate::fixture::Bench;
use crate::grading::write_random_class;
use crate::measure::run;
use crate::table::Line;

const CRITERIA: usize = 4;
const MAX_SECONDS: f64 = 0.1;
/// A teacher's pace, which leaves the desk time to write the out folder between marks.
const PAUSE: Duration = Duration::from_millis(450);

/// A process that is killed when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Times requests for the next student's page and for a mark, when all but one criterion are marked.
pub fn marking(bench: &Bench) -> Result<Vec<Line>> {
    let students = bench.size(1000, 6);
    write_random_class(bench, students)?;
    write_rubric(bench, students)?;
    run(&mut bench.tribunal(&["grade", "--out", "graded"]))?.with_code(1)?;

    let mut review = bench.tribunal(&["review", "graded", "--listen", "0"]);
    let mut desk = Running(review.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let mut banner = String::new();
    BufReader::new(desk.0.stdout.as_mut().context("no pipe")?).read_line(&mut banner)?;
    let root = banner.split_whitespace().last().context("the desk did not start")?;
    let agent: Agent = Agent::config_builder().proxy(None).build().into();
    let get = |path: &str| {
        anyhow::Ok(agent.get(format!("{root}{path}")).call()?.body_mut().read_to_string()?)
    };

    let mut address = capture(r#"id="start"[^>]*href="([^"]+)""#, &get("")?)?;
    let mut moves = Vec::new();
    let mut marks = Vec::new();
    let count = bench.rounds.min(students - 1);
    for _ in 0..count {
        let start = Instant::now();
        let page = get(&address)?;
        moves.push(start.elapsed().as_secs_f64());

        let mut fields =
            vec![("action", "give".into()), ("criterion", "c0".into()), ("mark", "m".into())];
        for name in ["student", "version", "token"] {
            fields.push((name, capture(&format!(r#"data-{name}="(\w+)""#), &page)?));
        }
        let start = Instant::now();
        let answer = agent
            .post(format!("{root}{address}&part=true"))
            .send_form(fields)?
            .body_mut()
            .read_to_string()?;
        marks.push(start.elapsed().as_secs_f64());
        ensure!(!answer.contains(r#"id="total">?"#), "the mark gave no total");
        address = capture(r#"href="([^"]+)" data-key="j""#, &page)?;
        std::thread::sleep(PAUSE);
    }
    Ok(vec![
        slowest(&format!("the next of {students} students, {count} times"), moves),
        slowest(
            &format!("saving a mark among {}, {count} times", students * (CRITERIA - 1)),
            marks,
        ),
    ])
}

/// Writes a rubric, and marks every student on all criteria but the first.
fn write_rubric(bench: &Bench, students: usize) -> Result<()> {
    let mut settings = String::new();
    let mut marks = "[marks]\n".to_owned();
    for criterion in 0..CRITERIA {
        settings += &format!(
            "[assignments.hw.rubric.c{criterion}]\npoints = 5\nmarks.m = {{ text = 'A slip', points = -1 }}\n"
        );
    }
    for student in 0..students {
        for criterion in 1..CRITERIA {
            marks += &format!(
                "s{student}c{criterion} = {{ about = 'student-{student}', criterion = 'c{criterion}', mark = 'm' }}\n"
            );
        }
    }
    bench.write("tribunal.toml", settings)?;
    bench.write("graded/review.toml", marks)
}

fn capture(pattern: &str, text: &str) -> Result<String> {
    Ok(Regex::new(pattern)?.captures(text).with_context(|| format!("the page lacks {pattern}"))?[1]
        .to_owned())
}

/// Shows the median and the 95th percentile, and holds the latter to the goal.
fn slowest(work: &str, mut seconds: Vec<f64>) -> Line {
    seconds.sort_by(f64::total_cmp);
    let median = seconds[seconds.len() / 2];
    let slow = seconds[seconds.len() * 95 / 100];
    let figure = format!("median {:.0} ms; 95th percentile {:.0} ms", median * 1e3, slow * 1e3);
    Line::with_goal(work, &figure, "< 100 ms", slow < MAX_SECONDS)
}
