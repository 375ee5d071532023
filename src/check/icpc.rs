//! Reads the flags of the ICPC default output validator as a [`Comparison`].

use crate::model::{Comparison, Mode};
use crate::text::{nearest, visible_line};

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// Of repeated tolerances the last counts: version 2025-09 forbids them, but legacy packages have them.
pub fn icpc_comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison =
        Comparison { mode: Mode::Tokens, ignore_case: true, icpc: true, ..Comparison::default() };
    let mut words = flags.iter().map(String::as_str);
    while let Some(flag) = words.next() {
        let mut value = || tolerance(flag, words.next()).map(Some);
        match flag {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = Mode::Exact,
            "float_absolute_tolerance" => comparison.abs_tolerance = value()?,
            "float_relative_tolerance" => comparison.rel_tolerance = value()?,
            "float_tolerance" => {
                comparison.abs_tolerance = value()?;
                comparison.rel_tolerance = comparison.abs_tolerance;
            }
            _ => return Err(unknown(flag)),
        }
    }
    Ok(comparison)
}

fn tolerance(flag: &str, word: Option<&str>) -> Result<f64, String> {
    let value = word.and_then(|word| word.parse::<f64>().ok());
    value.filter(|value| value.is_finite() && *value >= 0.0).ok_or_else(|| {
        let found =
            word.map_or("nothing".into(), |word| format!("`{}`", visible_line(word.as_bytes())));
        format!(
            "`{flag}` is followed by {found}; it needs a number that is 0 or more, such as 1e-6"
        )
    })
}

fn unknown(flag: &str) -> String {
    let advice = match nearest(flag, FLAGS) {
        Some(known) => format!("did you mean `{known}`?"),
        None => format!("its flags are {}", FLAGS.join(", ")),
    };
    let flag = visible_line(flag.as_bytes());
    format!("the default output validator has no flag `{flag}`; {advice}")
}
