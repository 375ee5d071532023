//! What `stress` finds, how small it makes it, and how many inputs it tries in a second.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::fixture::{Bench, SUM_C, count_cases};
use crate::measure::{medians, run, succeed};
use crate::table::{Goal, Line};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The size to which a failing grid of the problem `robot` should be shrunk.
const MAX_CELLS: usize = 6;

/// Prints two numbers up to 10^9, from the seed in its argument.
pub const GENERATOR_C: &str = r#"#include <stdio.h>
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

/// The outcome of one `stress`.
pub struct Search {
    pub seconds: f64,
    /// The number of inputs that it tried.
    pub tried: u64,
    pub failing_input: Option<String>,
}

/// Runs `stress` once. An error, or a search that tried nothing, cannot pass for a clean result.
pub fn search(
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
    let code = if failing_input.is_some() { 1 } else { 0 };
    let finished =
        finished.with_code(code).with_context(|| format!("`stress` failed on {name}"))?;
    let tried = report["tried"].as_u64().unwrap_or(0);
    ensure!(tried > 0, "`stress` tried no input on {name}");
    Ok(Search { seconds: finished.seconds, tried, failing_input })
}

/// Returns the size of the grid in an input of `robot`, which starts with its rows and columns.
fn grid_cells(input: &str) -> Result<usize> {
    let mut words = input.split_whitespace();
    let rows: usize = words.next().context("the counterexample has no rows")?.parse()?;
    let columns: usize = words.next().context("the counterexample has no columns")?.parse()?;
    Ok(rows * columns)
}

/// Counts the seeds on which one mistake in solving `robot` is shrunk to a tiny grid.
pub fn shrink(bench: &Bench) -> Result<Vec<Line>> {
    let root = Path::new(ROOT);
    let robot = root.join("problems/robot");
    let seeds = bench.size(20, 1);
    let mut lines = Vec::new();
    for (language, source, max_seconds) in [
        ("Python", "problems/robot/solutions/wrong_answer/about_turn.py", 30.0),
        ("C", "tests/wrong/robot/about_turn.c", 3.0),
    ] {
        let mut shrunk = 0;
        let mut longest = 0.0_f64;
        for seed in 1..=seeds {
            let search = search(bench, &robot, &root.join(source), seed, bench.size(20, 2), &[])?;
            longest = longest.max(search.seconds);
            if let Some(input) = search.failing_input
                && grid_cells(&input)? <= MAX_CELLS
            {
                shrunk += 1;
            }
        }
        lines.push(Line {
            work: format!("the about-turn in {language}, shrunk to at most {MAX_CELLS} cells"),
            ours: format!("{shrunk} of {seeds} seeds; longest {longest:.2} s"),
            goal: format!("every seed, < {max_seconds} s"),
            met: Some(shrunk == seeds && longest < max_seconds),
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

pub fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {folder:?}"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Returns the programs in `PARENT/ID/FOLDER`, for each problem id under `parent`.
fn programs(bench: &Bench, parent: &str, folder: &str) -> Result<Vec<Program>> {
    let root = Path::new(ROOT);
    let mut programs = Vec::new();
    for id_folder in sorted_entries(&root.join(parent))?.into_iter().filter(|path| path.is_dir()) {
        let id = id_folder.file_name().context("a folder has a name")?;
        for source in
            sorted_entries(&id_folder.join(folder))?.into_iter().take(bench.size(usize::MAX, 1))
        {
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

/// The names of some programs, by whether `stress` found a failing input for each.
#[derive(Default)]
struct Findings<'a> {
    failed: Vec<&'a str>,
    passed: Vec<&'a str>,
}

fn search_each<'a>(bench: &Bench, programs: &'a [Program], seconds: usize) -> Result<Findings<'a>> {
    let mut findings = Findings::default();
    for Program { name, problem, source } in programs {
        match search(bench, problem, source, 1, seconds, &[])?.failing_input {
            Some(_) => findings.failed.push(name),
            None => findings.passed.push(name),
        }
    }
    Ok(findings)
}

/// Returns a clause such as `; missed a, b`, or nothing if there are no names.
fn list_clause(label: &str, names: &[&str]) -> String {
    if names.is_empty() { String::new() } else { format!("; {label} {}", names.join(", ")) }
}

/// Counts the wrong programs that `stress` catches, and the right ones that it accuses.
pub fn wrong(bench: &Bench) -> Result<Vec<Line>> {
    Ok(vec![wrong_programs(bench)?, accepted_programs(bench)?])
}

fn wrong_programs(bench: &Bench) -> Result<Line> {
    let wrong = programs(bench, "tests/wrong", "")?;
    for program in &wrong {
        ensure_passes_samples(bench, program)
            .with_context(|| format!("{} does not pass its samples", program.name))?;
    }
    let seconds = bench.size(10, 2);
    let Findings { failed, passed } = search_each(bench, &wrong, seconds)?;

    // The goal is a share, 28 in 30, so that a larger set does not make it easier.
    let min_found = (wrong.len() * 28).div_ceil(30);
    let work = format!("{} wrong solutions that pass the samples, {seconds} s each", wrong.len());
    let figure = format!("{} found{}", failed.len(), list_clause("missed", &passed));
    Ok(Line::with_goal(&work, &figure, &format!("≥ {min_found}"), failed.len() >= min_found))
}

fn accepted_programs(bench: &Bench) -> Result<Line> {
    let accepted = programs(bench, "problems", "solutions/accepted")?;
    let seconds = bench.size(2, 1);
    let failed = search_each(bench, &accepted, seconds)?.failed;

    let work = format!("{} accepted solutions, {seconds} s each", accepted.len());
    let figure = format!("{} reported{}", failed.len(), list_clause("namely", &failed));
    Ok(Line::with_goal(&work, &figure, "none", failed.is_empty()))
}

/// Compares the inputs that `stress` tries in a second with those of a hand-written shell loop.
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

    let seconds = bench.size(5, 1);
    let inputs = bench.size(1000, 10);
    let stress = |source: &str, flags: &[&str]| {
        search(bench, "sum".as_ref(), source.as_ref(), 1, seconds, flags)
    };
    // A search that compared nothing could pass as speed.
    ensure!(stress("wrong.c", &[])?.failing_input.is_some(), "a wrong program was not caught");
    // The loop's programs are built before it is timed, so Tribunal's are too.
    bench.accept(&["judge", "sum", "program.c"], 1)?;

    // Both contenders return the seconds for each input.
    let ours = |flags: &[&str]| {
        let search = stress("program.c", flags)?;
        ensure!(search.failing_input.is_none(), "a right program was reported");
        Ok(search.seconds / search.tried as f64)
    };
    let shell = || {
        let finished = succeed(bench.command("sh").args(["loop.sh", &inputs.to_string()]))?;
        Ok(finished.seconds / inputs as f64)
    };
    let [parallel, serial, shell] =
        medians(bench.rounds, [&|| ours(&[]), &|| ours(&["-j", "1"]), &shell])?;
    let line = |jobs: &str, ours: f64, goal| Line {
        ours: format!("{:.0} inputs/s", ours.recip()),
        against: format!("shell loop: {:.0} inputs/s", shell.recip()),
        ..Line::timed(&format!("a sum in C, {jobs}"), ours, "shell loop", shell, goal)
    };
    Ok(vec![line("default jobs", parallel, Goal::Faster(3.0)), line("-j 1", serial, Goal::None)])
}
