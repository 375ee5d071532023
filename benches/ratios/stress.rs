//! What `stress` finds, how small it makes it, and how many inputs it tries in a second.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::fixture::{Bench, SUM_C, count_cases};
use crate::measure::{medians, run, succeed};
use crate::table::{Goal, Line};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const MOST_CELLS: usize = 6;

/// Prints two numbers up to 10^9, from the seed in its argument.
const GENERATOR_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    srandom(atoi(argv[1]));
    printf("%ld %ld\n", random() % 1000000001, random() % 1000000001);
}
"#;

/// Tries as many inputs as its argument says, and fails at the first difference.
const LOOP_SH: &str = r#"set -e
i=0
while [ $i -lt "$1" ]; do
    i=$((i + 1))
    ./generator $i > input
    ./reference < input > answer
    ./program < input > output
    cmp -s answer output
done
"#;

struct Search {
    seconds: f64,
    tried: u64,
    failing_input: Option<String>,
}

/// Runs `stress` once. An error, or a search that tried nothing, cannot pass for a clean result.
fn search(
    bench: &Bench,
    problem: &Path,
    submission: &Path,
    seed: usize,
    seconds: usize,
    flags: &[&str],
) -> Result<Search> {
    let mut command = bench.tribunal(&["stress", "--format", "json"]);
    command.args([problem, submission]).args(flags);
    command.args(["--seed", &seed.to_string(), "--for", &format!("{seconds}s")]);
    let finished = run(&mut command)?;
    let name = submission.display();
    let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_default();
    let failing_input = report["counterexample"]["input"].as_str().map(str::to_owned);
    let finished = (finished.with_code(failing_input.is_some().into()))
        .with_context(|| format!("`stress` failed on {name}"))?;
    let tried = report["tried"].as_u64().filter(|&tried| tried > 0);
    let tried = tried.with_context(|| format!("`stress` tried no input on {name}"))?;
    Ok(Search { seconds: finished.seconds, tried, failing_input })
}

fn cells(robot_input: &str) -> Result<usize> {
    let mut words = robot_input.split_whitespace();
    let mut side = || words.next()?.parse::<usize>().ok();
    let (rows, columns) = side().zip(side()).context("the counterexample has no grid size")?;
    Ok(rows * columns)
}

pub fn shrink(bench: &Bench) -> Result<Vec<Line>> {
    let root = Path::new(ROOT);
    let (robot, seeds) = (root.join("problems/robot"), bench.size(20, 1));
    let mut lines = Vec::new();
    for (language, source, limit) in [
        ("Python", "problems/robot/solutions/wrong_answer/about_turn.py", 30.0),
        ("C", "tests/wrong/robot/about_turn.c", 3.0),
    ] {
        let (mut small, mut longest) = (0, 0.0_f64);
        for seed in 1..=seeds {
            let search = search(bench, &robot, &root.join(source), seed, bench.size(20, 2), &[])?;
            longest = longest.max(search.seconds);
            if let Some(input) = search.failing_input {
                small += usize::from(cells(&input)? <= MOST_CELLS);
            }
        }
        lines.push(Line {
            work: format!("the about-turn in {language}, shrunk to at most {MOST_CELLS} cells"),
            ours: format!("{small} of {seeds} seeds; longest {longest:.2} s"),
            goal: format!("every seed, < {limit} s"),
            met: Some(small == seeds && longest < limit),
            ..Line::default()
        });
    }
    Ok(lines)
}

/// A program for a bundled problem.
struct Program {
    name: String,
    problem: PathBuf,
    source: PathBuf,
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {folder:?}"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// The programs in `PARENT/ID/FOLDER`, for each problem id under `parent`.
fn programs(bench: &Bench, parent: &str, folder: &str) -> Result<Vec<Program>> {
    let (root, mut programs) = (Path::new(ROOT), Vec::new());
    for home in entries(&root.join(parent))?.into_iter().filter(|path| path.is_dir()) {
        let id = home.file_name().context("a folder has a name")?;
        for source in entries(&home.join(folder))?.into_iter().take(bench.size(usize::MAX, 1)) {
            let file = source.file_name().context("a source has a name")?;
            let name = format!("{}/{}", id.display(), file.display());
            programs.push(Program { name, problem: root.join("problems").join(id), source });
        }
    }
    ensure!(!programs.is_empty(), "{parent} holds no programs");
    Ok(programs)
}

fn ensure_passes_samples(bench: &Bench, program: &Program) -> Result<()> {
    let mut judge = bench.tribunal(&["judge", "--case", "sample", "--format", "json"]);
    let report = succeed(judge.args([&program.problem, &program.source]))?.stdout;
    ensure!(count_cases(&report, "AC")? > 0, "no sample ran");
    Ok(())
}

/// The names of the programs for which `stress` finds a failure, and of the others.
fn sift<'a>(bench: &Bench, programs: &'a [Program], seconds: usize) -> Result<[Vec<&'a str>; 2]> {
    let (mut found, mut clean) = (Vec::new(), Vec::new());
    for Program { name, problem, source } in programs {
        match search(bench, problem, source, 1, seconds, &[])?.failing_input {
            Some(_) => found.push(name.as_str()),
            None => clean.push(name.as_str()),
        }
    }
    Ok([found, clean])
}

fn naming(label: &str, names: &[&str]) -> String {
    if names.is_empty() { String::new() } else { format!("; {label} {}", names.join(", ")) }
}

pub fn wrong(bench: &Bench) -> Result<Vec<Line>> {
    let wrong = programs(bench, "tests/wrong", "")?;
    let accepted = programs(bench, "problems", "solutions/accepted")?;
    for program in &wrong {
        ensure_passes_samples(bench, program)
            .with_context(|| format!("{} does not pass its samples", program.name))?;
    }
    let (long, short) = (bench.size(10, 2), bench.size(2, 1));
    let [found, missed] = sift(bench, &wrong, long)?;
    let [reported, _] = sift(bench, &accepted, short)?;
    // The goal is a share, 28 in 30, so that a larger set does not make it easier.
    let least = (wrong.len() * 28).div_ceil(30);
    Ok(vec![
        Line {
            work: format!("{} wrong solutions that pass the samples, {long} s each", wrong.len()),
            ours: format!("{} found{}", found.len(), naming("missed", &missed)),
            goal: format!("≥ {least}"),
            met: Some(found.len() >= least),
            ..Line::default()
        },
        Line {
            work: format!("{} accepted solutions, {short} s each", accepted.len()),
            ours: format!("{} reported{}", reported.len(), naming("namely", &reported)),
            goal: "none".to_owned(),
            met: Some(reported.is_empty()),
            ..Line::default()
        },
    ])
}

pub fn rate(bench: &Bench) -> Result<Vec<Line>> {
    bench.sum_problem("sum", 1)?;
    let manifest = "reference = \"ref.c\"\nshape = \"a: 0..10^9, b: 0..10^9\"\n";
    bench.write("problems/sum/problem.toml", manifest)?;
    bench.write("problems/sum/ref.c", SUM_C)?;
    bench.write("wrong.c", SUM_C.replace("a + b", "a - b"))?;
    bench.write("loop.sh", LOOP_SH)?;
    bench.compile("generator", GENERATOR_C)?;
    bench.compile("reference", SUM_C)?;
    bench.executable(SUM_C)?;

    let (seconds, inputs) = (bench.size(5, 1), bench.size(1000, 10));
    let stress = |source: &str, flags: &[&str]| {
        search(bench, "sum".as_ref(), source.as_ref(), 1, seconds, flags)
    };
    // A search that compared nothing could pass as speed.
    ensure!(stress("wrong.c", &[])?.failing_input.is_some(), "a wrong program was not caught");
    // The loop's programs are built before it is timed, so Tribunal's are too.
    bench.accept(&["judge", "sum", "program.c"], 1)?;

    let ours = |flags: &[&str]| {
        let search = stress("program.c", flags)?;
        ensure!(search.failing_input.is_none(), "a right program was reported");
        Ok(search.seconds / search.tried as f64)
    };
    let shell = || {
        let finished = succeed(bench.command("sh").args(["loop.sh", &inputs.to_string()]))?;
        Ok(finished.seconds / inputs as f64)
    };
    let [all, one, shell] = medians(bench.rounds, [&|| ours(&[]), &|| ours(&["-j", "1"]), &shell])?;
    let line = |jobs: &str, ours: f64, goal| Line {
        ours: format!("{:.0} inputs/s", ours.recip()),
        against: format!("shell loop: {:.0} inputs/s", shell.recip()),
        ..Line::timed(&format!("a sum in C, {jobs}"), ours, "shell loop", shell, goal)
    };
    Ok(vec![line("default jobs", all, Goal::Faster(3.0)), line("-j 1", one, Goal::None)])
}
