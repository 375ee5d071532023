//! Improves the error for a real key of `problem.toml` that is in the wrong place or form.
//!
//! In TOML, a key below a heading is part of that table, which catches whoever adds a line at the
//! end of the file. To learn where a key belongs, this file parses the key under each heading, so
//! that no second list of the keys has to be kept.

use std::collections::BTreeMap;

use toml::{Spanned, Value};

use super::keys::Keys;
use crate::text::{Diagnostic, TomlFile};

pub const MOVE_TO_TOP: &str = "move it above the first [table]; here it is part of one";
/// The empty heading, which stands for the top of the file, above the first table.
pub const TOP_LEVEL: &str = "";
/// How serde's message for an unknown key starts.
const UNKNOWN_KEY: &str = "unknown field `";
const HEADINGS: [&str; 9] = [
    "[checker]",
    "[groups.NAME]",
    "[[cases]]",
    "[function]",
    "[build]",
    "[run]",
    "[allowances.LANGUAGE]",
    "[tests]",
    "[checks.NAME]",
];

/// Returns a better error than the parser's for a file that the parser refused, if there is one.
pub fn explain(file: &TomlFile) -> Option<Diagnostic> {
    let top_level: BTreeMap<Spanned<String>, Value> = toml::from_str(file.text()).ok()?;
    for (key, value) in top_level {
        let advice = match (key.get_ref().as_str(), value) {
            ("checker", Value::String(_)) => {
                "write [checker], and under it `mode = ...`, or `program = ...` and `protocol = ...`"
            }
            ("groups", Value::Array(_)) => "write one table for each, as in [groups.small]",
            ("cases", Value::Table(_)) => "write [[cases]], with double brackets, above each",
            ("name", _) => "a problem's name for people is its `title`",
            _ => continue,
        };
        return Some(file.error(key.span(), format!("`{key}` cannot be set like this"), advice));
    }
    explain_wrong_place(file)
}

fn explain_wrong_place(file: &TomlFile) -> Option<Diagnostic> {
    let error = toml::from_str::<Keys>(file.text()).err()?;
    let (key, _) = error.message().strip_prefix(UNKNOWN_KEY)?.split_once('`')?;
    let headings: Vec<_> = HEADINGS.into_iter().filter(|heading| is_known(heading, key)).collect();
    let advice = if is_known(TOP_LEVEL, key) {
        MOVE_TO_TOP.to_owned()
    } else if headings.is_empty() {
        return None;
    } else {
        format!("move it under {}", headings.join(" or "))
    };
    Some(file.error(error.span()?, format!("`{key}` is in the wrong place"), advice))
}

/// Whether a key may stand under this heading. It is tried with any value, since only the error
/// for an unknown key counts.
pub fn is_known(heading: &str, key: &str) -> bool {
    let parsed = toml::from_str::<Keys>(&format!("{heading}\n{} = 0", Value::from(key)));
    !parsed.is_err_and(|error| error.message().starts_with(UNKNOWN_KEY))
}
