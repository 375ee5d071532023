//! Times `tribunal compare` on large files. Each contender must also reject a wrong last token.

use std::fmt::Write;
use std::fs::{self, File};

use anyhow::Result;

use crate::fixture::Bench;
use crate::measure::{has_gnu_time, medians, peak_mib, run, succeed};
use crate::peers;
use crate::table::{Goal, Line};

const VALIDATOR_ACCEPTS: i32 = 42;
const VALIDATOR_REJECTS: i32 = 43;

/// Writes the files `answer` and `output`, and `wrong`, which is `output` with another last token.
/// Returns the answer's size in MB. `append` adds one number and whitespace to both texts.
fn write_files(
    bench: &Bench,
    append: impl Fn(u64, &mut String, &mut String) -> std::fmt::Result,
) -> Result<usize> {
    let megabytes = bench.size(100, 1);
    let mut answer = String::new();
    let mut output = String::new();
    let mut random = 1_u64;
    while answer.len() < megabytes * 1_000_000 {
        // This is the MINSTD generator, so every run compares the same files.
        random = random * 48_271 % 2_147_483_647;
        append(random, &mut answer, &mut output)?;
    }
    bench.write("answer", answer + "1\n")?;
    bench.write("wrong", format!("{output}2\n"))?;
    bench.write("output", output + "1\n")?;
    // Writing back in the background would disturb the timing.
    for name in ["answer", "wrong", "output"] {
        File::open(bench.path(name))?.sync_all()?;
    }
    Ok(megabytes)
}

pub fn identical(bench: &Bench) -> Result<Vec<Line>> {
    let size = write_files(bench, |number, answer, output| {
        writeln!(answer, "{number}")?;
        writeln!(output, "{number}")
    })?;
    run(&mut bench.tribunal(&["compare", "answer", "wrong"]))?.with_code(1)?;

    let command = || bench.tribunal(&["compare", "answer", "output"]);
    let compare = || Ok(succeed(&mut command())?.seconds);
    let cmp = || Ok(succeed(bench.command("cmp").args(["answer", "output"]))?.seconds);
    let [ours, cmp] = medians(bench.rounds, [&compare, &cmp])?;
    let work = format!("{size} MB, identical");
    let time = Line::timed(&work, ours, "cmp", cmp, Goal::AtMost(1.5));

    let work = format!("{work}: peak memory");
    if !has_gnu_time() {
        return Ok(vec![time, Line::skipped(&work, "GNU time")]);
    }
    let peak = peak_mib(&command())?;
    Ok(vec![time, Line::with_goal(&work, &format!("{peak:.1} MiB"), "< 32 MiB", peak < 32.0)])
}

pub fn tokens(bench: &Bench) -> Result<Vec<Line>> {
    let size = write_files(bench, |number, answer, output| {
        let space = if number % 4 == 0 { "  " } else { " " };
        writeln!(answer, "{number}")?;
        write!(output, "{number}{space}")
    })?;
    let work = format!("{size} MB of integers, spaced differently");
    against_validator(bench, &work, &["--mode", "tokens"], &[], 8.0)
}

pub fn floats(bench: &Bench) -> Result<Vec<Line>> {
    let size = write_files(bench, |number, answer, output| {
        let whole = number % 1000;
        let fraction = number / 1000;
        writeln!(answer, "{whole}.{fraction:07}")?;
        writeln!(output, "{whole}.{fraction:07}4")
    })?;
    let work = format!("{size} MB of floats within tolerance");
    let theirs = ["float_absolute_tolerance", "1e-6"];
    against_validator(bench, &work, &["--abs-tolerance", "1e-6"], &theirs, 4.0)
}

/// Times `compare` against problemtools' default output validator.
fn against_validator(
    bench: &Bench,
    work: &str,
    our_flags: &[&str],
    their_flags: &[&str],
    min_speedup: f64,
) -> Result<Vec<Line>> {
    let Some(validator) = peers::default_validator() else {
        return Ok(vec![Line::skipped(work, "problemtools")]);
    };
    fs::create_dir(bench.path("feedback"))?;
    bench.write("input", "")?;
    let ours = |output, code| {
        let mut compare = bench.tribunal(&["compare", "answer", output]);
        anyhow::Ok(run(compare.args(our_flags))?.with_code(code)?.seconds)
    };
    let theirs = |output, code| {
        let mut validator = bench.command(&validator);
        validator.args(["input", "answer", "feedback"]).args(their_flags);
        anyhow::Ok(run(validator.stdin(File::open(bench.path(output))?))?.with_code(code)?.seconds)
    };

    ours("wrong", 1)?;
    theirs("wrong", VALIDATOR_REJECTS)?;
    let [ours, theirs] =
        medians(bench.rounds, [&|| ours("output", 0), &|| theirs("output", VALIDATOR_ACCEPTS)])?;
    Ok(vec![Line::timed(work, ours, "default validator", theirs, Goal::Faster(min_speedup))])
}
