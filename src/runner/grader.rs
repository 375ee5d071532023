//! Runs the grader of an ICPC package, a program that combines the results of a group's cases and
//! smaller groups into the group's result.
//!
//! A grader reads one line with a verdict and a score for each member of the group, and prints one
//! such line for the whole group.

use std::error::Error;

use super::tool;
use crate::check::protocol::one_line;
use crate::language::Program;
use crate::model::{Limits, Verdict};
use crate::sandbox::sealed_file;
use crate::units::ByteSize;

const LIMITS: Limits = Limits { output: ByteSize::mib(1), ..tool::LIMITS };

/// Returns the group's verdict and score. An error continues a sentence about the grader.
pub fn grade(
    program: &Program<'_>,
    arguments: &[String],
    results: &[(Verdict, f64)],
) -> Result<(Verdict, f64), String> {
    let mut input = String::new();
    for &(verdict, score) in results {
        input += &format!("{} {score}\n", grader_code(verdict));
    }
    let output = run(program, arguments, &input).map_err(|cause| format!("failed: {cause}"))?;
    parse_result(&String::from_utf8_lossy(&output))
        .ok_or_else(|| format!("printed `{}`, and not a verdict and a score", one_line(&output)))
}

/// Graders know only the verdicts AC, WA, TLE and RTE.
fn grader_code(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::RuntimeError | Verdict::MemoryLimit => "RTE",
        Verdict::OutputLimit => "WA",
        other => other.code(),
    }
}

fn run(
    program: &Program<'_>,
    arguments: &[String],
    input: &str,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let stdin = sealed_file(input.as_bytes())?;
    let mut execution = tool::execution(program, &LIMITS);
    execution.add_arguments(arguments);
    execution.stdin = Some(&stdin);
    let finished = program.sandbox().run(&execution)?;
    let any_exit_code = false;
    if let Some(failure) = tool::failure(&finished.facts, &LIMITS, any_exit_code) {
        return Err(format!("{}. {}", failure.message, one_line(&finished.stderr)).into());
    }
    Ok(finished.stdout_bytes()?)
}

fn parse_result(output: &str) -> Option<(Verdict, f64)> {
    let [code, score] = output.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let verdict = match code {
        "RTE" => Verdict::RuntimeError,
        "JE" | "CE" | "SKIP" => return None,
        _ => Verdict::from_code(code)?,
    };
    let score: f64 = score.parse().ok()?;
    score.is_finite().then_some((verdict, score))
}
