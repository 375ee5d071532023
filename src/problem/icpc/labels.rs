//! What a solution's folder, and DOMjudge's tags in its sources, say that it should get.

use std::ops::RangeInclusive;
use std::path::Path;

use super::files::{files_under, read_start};
use super::yaml::parse_number;
use crate::model::Label;
use crate::model::Verdict::{self, *};
use crate::problem::fault::Fault;
use crate::text::fold_name;

/// How far into a file a tag is looked for.
const MAX_SEARCHED: u64 = 1 << 20;
/// DOMjudge lets no tag change what these mean.
pub const STANDARD: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

/// The verdicts that pass for one of the formats' own. They have none for too much memory or
/// output, and their judges differ on the latter.
pub fn verdicts(word: &str) -> Option<&'static [Verdict]> {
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

/// All that pass for any of `words`, or else the word that is unknown.
pub fn any_of<S: AsRef<str>>(words: &[S]) -> Result<Vec<Verdict>, String> {
    let mut all = Vec::new();
    for word in words {
        let known = verdicts(word.as_ref()).ok_or_else(|| word.as_ref().to_owned())?;
        all.extend(known.iter().filter(|verdict| !all.contains(*verdict)).collect::<Vec<_>>());
    }
    Ok(all)
}

/// A folder's label by the legacy rule, which looks only at the submission's own verdict.
pub fn by_folder(name: &str, wants_accepted_part: bool) -> Option<Label> {
    let (words, is_partial): (&[&str], _) = match fold_name(name).as_str() {
        "partiallyaccepted" if wants_accepted_part => (&["AC"], true),
        "partiallyaccepted" | "partial" => (&[], true),
        "rejected" => (&["WA", "TLE", "RTE"], false),
        "bruteforce" => (&["TLE", "RTE"], false),
        "slow" | "slowaccepted" | "acceptedslow" | "tooslow" => (&["AC", "TLE"], false),
        "mixed" | "mixedverdicts" | "multiple" => (&[], false),
        _ => (&[name], false),
    };
    Some(Label { overall: any_of(words).ok()?, is_partial, ..Label::anything(name) })
}

/// `@EXPECTED_RESULTS@:` and `@EXPECTED_SCORE@:`, from the first file that has either.
#[derive(Debug, Default)]
pub struct Tags {
    pub results: Vec<String>,
    pub score: Option<RangeInclusive<f64>>,
}

impl Tags {
    pub fn of(program: &Path) -> Result<Self, Fault> {
        let mut tags = Self::default();
        for file in files_under(program)? {
            let start = read_start(&file.path, MAX_SEARCHED)?;
            let text = String::from_utf8_lossy(&start).to_ascii_uppercase();
            for tag in ["@EXPECTED_RESULTS@: ", "@EXPECTED_SCORE@: "] {
                let Some((_, rest)) = text.split_once(tag) else { continue };
                let value =
                    rest.lines().next().unwrap_or_default().trim().trim_end_matches("*/").trim();
                match rounded(value) {
                    Some(score) => tags.score = Some(score),
                    None => {
                        tags.results = value.split(',').map(|word| word.trim().into()).collect()
                    }
                }
            }
            if tags.score.is_some() || !tags.results.is_empty() {
                break;
            }
        }
        Ok(tags)
    }
}

/// The scores that round to a number as it is written. A whole number is exact.
fn rounded(text: &str) -> Option<RangeInclusive<f64>> {
    let score = parse_number(text).filter(|score| score.is_finite())?;
    let places = text.split_once('.').map(|(_, digits)| digits.len().min(20) as i32);
    let slack = places.map_or(0.0, |places| 0.5 * 10_f64.powi(-places));
    Some(score - slack..=score + slack)
}
