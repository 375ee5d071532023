//! The testlib and ICPC conventions for checker programs: which arguments a checker takes, and what
//! its exit code, messages and score mean. The caller runs the checker.
//!
//! A testlib checker reports through its exit code and its standard error. An ICPC checker exits
//! with 42 or 43, and leaves scores and messages as files in a feedback folder.
//!
//! A checker that breaks its convention gives an error, never a verdict. Each error message
//! continues a sentence that starts with the checker's name, as in "exited with code 9".

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::model::{CaseWorth, Checker, CheckerProtocol, ScoreUnit};
use crate::text::{clip, decode};

/// The name of the case's input in a checker's working folder.
pub const INPUT_FILE: &str = "input";
/// The name of the case's answer in a checker's working folder.
pub const ANSWER_FILE: &str = "answer";
/// The name of the submission's output in a checker's working folder.
pub const OUTPUT_FILE: &str = "output";
/// The name of the feedback folder in an ICPC checker's working folder.
pub const FEEDBACK_FOLDER: &str = "feedback";

/// The feedback file by which an ICPC checker asks for another run of the submission. It holds the
/// input of that run.
pub const NEXT_PASS_FILE: &str = "nextpass.in";
/// The feedback file that gives the score in points.
const SCORE: &str = "score.txt";
/// The feedback file that gives the score as a fraction of the case's points.
const MULTIPLIER: &str = "score_multiplier.txt";

const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;

const MAX_MESSAGE_LINES: usize = 6;
const MAX_MESSAGE_WIDTH: usize = 200;

/// The contents of the files that an ICPC checker left in its feedback folder, by name.
pub type FeedbackFiles = BTreeMap<PathBuf, Vec<u8>>;

/// What a checker decided about an output. Each message is one line that is safe to print.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckerDecision {
    pub accepted: bool,
    /// The part of the case's points that the output earned, from 0 to 1.
    pub fraction: f64,
    /// The checker's own score, if it gave one for a case that has no maximum.
    pub points: Option<f64>,
    /// The message that only staff may see, because it may give the answer away.
    pub staff_message: String,
    /// The message that the checker wrote for the student, which is often empty.
    pub student_message: String,
}

/// Everything that a checker reported by the time it exited.
pub struct CheckerReport<'a> {
    pub exit_code: i32,
    pub stderr: &'a [u8],
    pub feedback: &'a FeedbackFiles,
}

impl CheckerReport<'_> {
    /// Returns the text of a feedback file, if the checker wrote it.
    fn file(&self, name: &str) -> Option<Cow<'_, str>> {
        Some(decode(self.feedback.get(Path::new(name))?))
    }

    fn wrote(&self, name: &str) -> bool {
        self.feedback.contains_key(Path::new(name))
    }

    /// Returns the error for an exit code outside the convention. `rule` lists the valid codes.
    fn unknown_exit_code(&self, rule: &str) -> String {
        let stderr = one_line(self.stderr);
        let message = format!("exited with code {}, but {rule}. {stderr}", self.exit_code);
        message.trim_end().to_owned()
    }
}

/// Returns a checker's command-line arguments. An interactor takes the same ones, and under
/// testlib it writes the output file itself.
pub fn arguments(protocol: CheckerProtocol) -> [String; 3] {
    match protocol {
        CheckerProtocol::Testlib => [INPUT_FILE, OUTPUT_FILE, ANSWER_FILE].map(String::from),
        CheckerProtocol::Icpc => {
            [INPUT_FILE, ANSWER_FILE, &format!("{FEEDBACK_FOLDER}/")].map(String::from)
        }
    }
}

/// Returns whether a submission can still be accepted after its interactor exited with this code.
pub fn may_accept(protocol: CheckerProtocol, exit_code: i32) -> bool {
    match protocol {
        // These codes are testlib's rejections, and its code 3 for a failure of the interactor.
        CheckerProtocol::Testlib => !matches!(exit_code, 1..=4 | 8),
        CheckerProtocol::Icpc => exit_code == ICPC_ACCEPTED,
    }
}

/// Interprets a checker's report on one case. `worth` is how a score counts on that case. An error
/// means that the checker itself failed.
pub fn interpret(
    checker: &Checker,
    report: &CheckerReport,
    worth: CaseWorth,
) -> Result<CheckerDecision, String> {
    match checker.protocol {
        CheckerProtocol::Testlib => interpret_testlib(checker, report, worth),
        CheckerProtocol::Icpc => interpret_icpc(checker, report, worth),
    }
}

fn interpret_testlib(
    checker: &Checker,
    report: &CheckerReport,
    worth: CaseWorth,
) -> Result<CheckerDecision, String> {
    let stderr = decode(report.stderr);
    let fraction = if let Some(score) = testlib_partial_score(&stderr, report.exit_code) {
        let is_percent = checker.package_rules.is_some_and(|rules| rules.partial_is_percent);
        let unit = match checker.score_unit {
            Some(unit) if !is_percent => unit,
            _ => ScoreUnit::Percent,
        };
        score_fraction(checker, score, unit, worth)?
    } else {
        match report.exit_code {
            0 => 1.0,
            // These are a wrong answer, a wrong format, extra output and an early end of output.
            1 | 2 | 4 | 8 => 0.0,
            3 => return Err(format!("reported its own failure: {}", one_line(report.stderr))),
            7 => {
                let score = last_line_after(&stderr, "points ")
                    .and_then(|rest| rest.split_whitespace().next())
                    .ok_or("exited with code 7 but printed no `points X`")?;
                let unit = checker.score_unit.unwrap_or(ScoreUnit::Fraction);
                score_fraction(checker, score, unit, worth)?
            }
            _ => return Err(report.unknown_exit_code("testlib checkers exit with 0 to 4, 7 or 8")),
        }
    };

    let message = stderr.trim_start();
    let message = message.strip_prefix("wrong answer ").unwrap_or(message);
    Ok(CheckerDecision {
        accepted: fraction >= 1.0,
        fraction,
        points: None,
        staff_message: one_line(message.as_bytes()),
        student_message: String::new(),
    })
}

/// Returns the `n` of a testlib checker that ended with `_pc(n)`.
///
/// Such a checker exits with `n` or, in some builds, `n + 50`, so only its message
/// "partially correct (n)" distinguishes a partial score from the other outcomes.
fn testlib_partial_score(stderr: &str, exit_code: i32) -> Option<&str> {
    const PREFIX: &str = "partially correct (";
    if let Some(rest) = stderr.strip_prefix(PREFIX) {
        return rest.split(')').next();
    }

    // A later line may be quoted from the submission, so it counts only if the exit code agrees.
    let score = last_line_after(stderr, PREFIX)?.split(')').next()?;
    let number = score.parse().ok()?;
    [exit_code, exit_code - 50].contains(&number).then_some(score)
}

/// Returns the rest of the last line that starts with `prefix`.
fn last_line_after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.lines().rev().find_map(|line| line.strip_prefix(prefix))
}

fn interpret_icpc(
    checker: &Checker,
    report: &CheckerReport,
    worth: CaseWorth,
) -> Result<CheckerDecision, String> {
    if let Some(error) = score_file_error(report, worth) {
        return Err(error);
    }

    let mut points = None;
    let fraction = match report.exit_code {
        ICPC_REJECTED if report.wrote(NEXT_PASS_FILE) => {
            return Err(format!("rejected the output but wrote {NEXT_PASS_FILE}"));
        }
        ICPC_REJECTED => 0.0,
        ICPC_ACCEPTED => match (report.file(SCORE), report.file(MULTIPLIER)) {
            (None, None) => 1.0,
            (Some(_), Some(_)) => return Err(format!("wrote both {SCORE} and {MULTIPLIER}")),
            (None, Some(multiplier)) => {
                score_fraction(checker, &multiplier, ScoreUnit::Fraction, worth)?
            }
            (Some(score), None) => match worth {
                CaseWorth::Nothing => 1.0,
                CaseWorth::Open | CaseWorth::Unbounded => {
                    points = Some(parse_score(&score, f64::MIN, "a number")?);
                    1.0
                }
                _ => {
                    let unit = checker.score_unit.unwrap_or(ScoreUnit::Points);
                    score_fraction(checker, &score, unit, worth)?
                }
            },
        },
        _ => return Err(report.unknown_exit_code("ICPC checkers exit with 42 or 43")),
    };

    let message = |name| one_line(report.file(name).unwrap_or_default().as_bytes());
    let mut staff_message = message("judgemessage.txt");
    if staff_message.is_empty() {
        staff_message = one_line(report.stderr);
    }
    Ok(CheckerDecision {
        accepted: report.exit_code == ICPC_ACCEPTED,
        fraction,
        points,
        staff_message,
        student_message: message("teammessage.txt"),
    })
}

/// Returns the error, if any, that version 2025-09 of the ICPC package format sees in the score
/// files that a checker wrote or left out.
fn score_file_error(report: &CheckerReport, worth: CaseWorth) -> Option<String> {
    let score_file = [MULTIPLIER, SCORE].into_iter().find(|name| report.wrote(name));
    let error = match (worth, report.exit_code, score_file) {
        // These kinds of worth come from other formats, which have no such rules.
        (CaseWorth::Points(_) | CaseWorth::Open | CaseWorth::Nothing, ..) => return None,
        (_, ICPC_REJECTED, Some(name)) => format!(
            "rejected the output but wrote {name}; write it only in the last pass, before exiting \
             with 42"
        ),
        (CaseWorth::PassFail, ICPC_ACCEPTED, Some(name)) => format!(
            "wrote {name} in a pass-fail group; set the group's `score_aggregation` to `sum` or \
             `min`"
        ),
        (CaseWorth::Unbounded, ICPC_ACCEPTED, Some(MULTIPLIER)) => format!(
            "wrote {MULTIPLIER} in an unbounded group; write {SCORE}, or set the group's \
             `max_score`"
        ),
        (CaseWorth::Unbounded, ICPC_ACCEPTED, None) if !report.wrote(NEXT_PASS_FILE) => format!(
            "wrote no {SCORE} in an unbounded group; write one, or set the group's `max_score`"
        ),
        (CaseWorth::Unbounded, ICPC_ACCEPTED, Some(SCORE))
            if report.file(SCORE)?.trim().parse().is_ok_and(|score: f64| score < 0.0) =>
        {
            format!("wrote a negative score to {SCORE}; the least is 0")
        }
        _ => return None,
    };
    Some(error)
}

/// Converts a checker's score into the part of the case's points that it earns, from 0 to 1.
fn score_fraction(
    checker: &Checker,
    score: &str,
    unit: ScoreUnit,
    worth: CaseWorth,
) -> Result<f64, String> {
    let number = parse_score(score, 0.0, "a number of zero or more")?;
    let max = match (unit, worth) {
        (ScoreUnit::Fraction, _) => 1.0,
        (ScoreUnit::Percent, _) => 100.0,
        (ScoreUnit::Points, CaseWorth::Points(max) | CaseWorth::Bounded(max)) if max != 0.0 => max,
        // A case such as a sample has no points to take a part of. Any score but 0 passes it.
        (ScoreUnit::Points, _) => return Ok(f64::from(number > 0.0)),
    };

    let fraction = number / max;
    // Checkers print a rounded figure for a maximum such as 100/3.
    if (fraction - 1.0).abs() < 1e-6 {
        Ok(1.0)
    } else if fraction < 1.0 {
        Ok(fraction)
    } else {
        let score = one_line(score.as_bytes());
        let remedy = high_score_remedy(checker, unit);
        Err(format!("gave the score {score} where the most is {max}; {remedy}"))
    }
}

/// Says what to do about a score above the maximum, in the terms of the problem's own format.
fn high_score_remedy(checker: &Checker, unit: ScoreUnit) -> &'static str {
    if checker.package_rules.is_none() {
        return "set `score_unit` under [checker]";
    }
    match (checker.protocol, unit) {
        (CheckerProtocol::Testlib, ScoreUnit::Points) => {
            "give the test more points, or set treat-points-from-checker-as-percent=\"true\" on \
             <judging> in problem.xml"
        }
        (CheckerProtocol::Icpc, ScoreUnit::Points) => {
            "give the group more points, or write a part of 1 to score_multiplier.txt instead"
        }
        _ => "change it to give no more than that",
    }
}

/// Parses a finite score of at least `min`. The error says that the score is not `expected`.
fn parse_score(score: &str, min: f64, expected: &str) -> Result<f64, String> {
    match score.trim().parse() {
        Ok(number) if (min..=f64::MAX).contains(&number) => Ok(number),
        _ => {
            Err(format!("gave the score `{}`, which is not {expected}", one_line(score.as_bytes())))
        }
    }
}

/// Returns the start of a program's message as one line that is safe to print, with ` / ` in place
/// of each line break.
pub fn one_line(text: &[u8]) -> String {
    let clipped = clip(text.trim_ascii(), MAX_MESSAGE_LINES, MAX_MESSAGE_WIDTH);
    // `clip` has already escaped each carriage return as a backslash and an `r`.
    let lines: Vec<_> = clipped.lines().map(|line| line.trim_end_matches("\\r").trim()).collect();
    lines.join(" / ")
}
