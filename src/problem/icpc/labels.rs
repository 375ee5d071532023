//! Reads the verdicts and the score that a solution in an ICPC package should get. They follow from
//! the name of its folder, and from DOMjudge's *tags*, which are comments in its sources such as
//! `@EXPECTED_RESULTS@: WA`. `solutions.rs` makes the solution's label from them.

use std::ops::RangeInclusive;
use std::path::Path;

use super::yaml::parse_number;
use crate::model::Label;
use crate::model::Verdict::{self, *};
use crate::problem::{Result, files_under, read_start};
use crate::text::fold_name;

/// How far into a file a tag is looked for.
const MAX_SEARCHED_BYTES: u64 = 1 << 20;
/// The folders that every version of the format has. DOMjudge lets no tag change what they mean.
pub const STANDARD_FOLDERS: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

/// Returns Tribunal's verdicts that match a package's word for a verdict. There may be several: the
/// format has no verdict for too much memory or output, and its judges differ on the latter.
pub fn verdicts_for(word: &str) -> Option<&'static [Verdict]> {
    Some(match fold_name(word).as_str() {
        "ac" | "accepted" | "correct" => &[Accepted],
        "wa" | "wronganswer" => &[WrongAnswer, OutputLimit],
        "nooutput" | "presentationerror" => &[WrongAnswer],
        "tle" | "timelimit" | "timelimitexceeded" => &[TimeLimit],
        "rte" | "runerror" | "runtimeerror" | "runtimeexception" => {
            &[RuntimeError, MemoryLimit, OutputLimit]
        }
        "mle" | "memorylimit" | "memorylimitexceeded" => &[MemoryLimit, RuntimeError],
        "ole" | "outputlimit" | "outputlimitexceeded" => &[OutputLimit],
        "ce" | "compileerror" | "compilererror" => &[CompileError],
        _ => return None,
    })
}

/// Returns the verdicts that match any of `words`. The error is the first unknown word.
pub fn verdicts_for_any(words: &[impl AsRef<str>]) -> Result<Vec<Verdict>, &str> {
    let mut verdicts = Vec::new();
    for word in words.iter().map(AsRef::as_ref) {
        for verdict in verdicts_for(word).ok_or(word)? {
            if !verdicts.contains(verdict) {
                verdicts.push(*verdict);
            }
        }
    }
    Ok(verdicts)
}

/// Returns a folder's label by the legacy rule, which looks only at the overall verdict.
/// `partial_is_accepted` says that a solution in `partially_accepted` must get AC as well.
pub fn legacy_label(folder: &str, partial_is_accepted: bool) -> Option<Label> {
    let name = fold_name(folder);
    let words: &[&str] = match name.as_str() {
        "partiallyaccepted" if partial_is_accepted => &["AC"],
        "partiallyaccepted" | "partial" | "mixed" | "mixedverdicts" | "multiple" => &[],
        "rejected" => &["WA", "TLE", "RTE"],
        "bruteforce" => &["TLE", "RTE"],
        "slow" | "slowaccepted" | "acceptedslow" | "tooslow" => &["AC", "TLE"],
        _ => &[folder],
    };
    let overall = verdicts_for_any(words).ok()?;
    Some(Label { overall, is_partial: name.starts_with("partial"), ..Label::anything(folder) })
}

/// The values of `@EXPECTED_RESULTS@:` and `@EXPECTED_SCORE@:`. Either may hold verdicts or a
/// score.
#[derive(Default)]
pub struct Tags {
    pub verdicts: Vec<String>,
    pub score: Option<RangeInclusive<f64>>,
}

impl Tags {
    /// Reads the tags of the first of a program's files that has any.
    pub fn of(program: &Path) -> Result<Self> {
        let mut tags = Self::default();
        for file in files_under(program)? {
            // Tags are ASCII, so the file's encoding need not be known.
            let start = read_start(&file.path, MAX_SEARCHED_BYTES)?;
            let text = String::from_utf8_lossy(&start).to_ascii_uppercase();
            for tag in ["@EXPECTED_RESULTS@: ", "@EXPECTED_SCORE@: "] {
                let Some((_, rest)) = text.split_once(tag) else { continue };
                let line = rest.lines().next().unwrap_or_default();
                let value = line.trim().trim_end_matches("*/").trim();
                match scores_rounding_to(value) {
                    Some(score) => tags.score = Some(score),
                    None => {
                        tags.verdicts = value.split(',').map(|word| word.trim().into()).collect()
                    }
                }
            }
            if !tags.is_empty() {
                break;
            }
        }
        Ok(tags)
    }

    /// Returns a word of a tag that is neither a score nor a verdict.
    pub fn unknown_word(&self) -> Option<&str> {
        verdicts_for_any(&self.verdicts).err()
    }

    pub fn is_empty(&self) -> bool {
        self.score.is_none() && self.verdicts.is_empty()
    }
}

/// Returns the scores that round to a number as it is written. A whole number is exact.
fn scores_rounding_to(text: &str) -> Option<RangeInclusive<f64>> {
    let score = parse_number(text).filter(|score| score.is_finite())?;
    let tolerance = match text.split_once('.') {
        Some((_, decimals)) => 0.5 * 10_f64.powi(-(decimals.len().min(20) as i32)),
        None => 0.0,
    };
    Some(score - tolerance..=score + tolerance)
}
