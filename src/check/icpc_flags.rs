//! Translates the flags of the ICPC default output validator into a [`Comparison`], so that the
//! built-in checker can stand in for that validator.

use crate::model::{Comparison, ComparisonMode};
use crate::text::{suggest, visible_line};

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// Returns the comparison that `flags` ask for, or a message that names the wrong flag.
///
/// If a tolerance is given twice, the last one counts. Version 2025-09 of the package format
/// forbids such repeats, but legacy packages have them.
pub fn icpc_comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison {
        mode: ComparisonMode::Tokens,
        ignore_case: true,
        icpc: true,
        ..Comparison::default()
    };

    let mut arguments = flags.iter();
    while let Some(flag) = arguments.next() {
        let mut take_tolerance = || parse_tolerance(flag, arguments.next()).map(Some);
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = ComparisonMode::Exact,
            "float_absolute_tolerance" => comparison.abs_tolerance = take_tolerance()?,
            "float_relative_tolerance" => comparison.rel_tolerance = take_tolerance()?,
            "float_tolerance" => {
                comparison.abs_tolerance = take_tolerance()?;
                comparison.rel_tolerance = comparison.abs_tolerance;
            }
            _ => return Err(unknown_flag_message(flag)),
        }
    }
    Ok(comparison)
}

/// Parses the argument that follows `flag`.
fn parse_tolerance(flag: &str, argument: Option<&String>) -> Result<f64, String> {
    let found = match argument {
        Some(argument) => match argument.parse() {
            Ok(value @ 0.0..=f64::MAX) => return Ok(value),
            _ => &format!("`{}`", visible_line(argument.as_bytes())),
        },
        None => "nothing",
    };
    Err(format!(
        "`{flag}` is followed by {found}; it needs a number that is 0 or more, such as 1e-6"
    ))
}

fn unknown_flag_message(flag: &str) -> String {
    let advice = match suggest(flag, FLAGS) {
        Some(known) => format!("did you mean `{known}`?"),
        None => format!("its flags are {}", FLAGS.join(", ")),
    };
    let flag = visible_line(flag.as_bytes());
    format!("the default output validator has no flag `{flag}`; {advice}")
}
