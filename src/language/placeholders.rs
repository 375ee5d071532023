//! Fills in placeholders, such as `{tool}`, in a language's commands and source templates.
//!
//! A value is inserted as it is. It is not split into words, parsed by a shell or searched for
//! further placeholders, so a file's name never becomes code. Braces around anything that has no
//! value stay as they are, since they may belong to a script or a source.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::suggest;

/// The placeholders that a language's commands may use. docs/languages.md says what each stands for.
const COMMAND_PLACEHOLDERS: &[&str] = &[
    "tool",
    "bin",
    "support",
    "program",
    "entry",
    "sources",
    "flags",
    "memory_mib",
    "heap_mib",
    "stack_kib",
];

/// The further placeholders of a framework's commands.
pub const FRAMEWORK_PLACEHOLDERS: &[&str] = &["adapter", "helpers", "paths", "tests"];

/// The list of values that each placeholder stands for, by the placeholder's name.
#[derive(Clone, Debug, Default)]
pub struct Placeholders(BTreeMap<String, Vec<OsString>>);

impl Placeholders {
    /// Gives a placeholder one value, in place of any that it had.
    pub fn with(self, name: &str, value: impl Into<OsString>) -> Self {
        self.with_list(name, [value])
    }

    /// Gives a placeholder any number of values, in place of any that it had.
    pub fn with_list(
        mut self,
        name: &str,
        values: impl IntoIterator<Item: Into<OsString>>,
    ) -> Self {
        self.0.insert(name.into(), values.into_iter().map(Into::into).collect());
        self
    }

    /// Fills in a command. A word that is only a placeholder becomes one word per value.
    pub fn expand(&self, command: &[String]) -> Vec<OsString> {
        let list = |word: &str| self.0.get(word.strip_prefix('{')?.strip_suffix('}')?).cloned();
        command
            .iter()
            .flat_map(|word| list(word).unwrap_or_else(|| vec![self.fill(word)]))
            .collect()
    }

    /// Fills in one text. The values of a list are separated by spaces.
    pub fn fill(&self, template: &str) -> OsString {
        let mut pieces = template.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            if let Some((name, rest)) = piece.split_once('}')
                && let Some(values) = self.0.get(name)
            {
                filled.push(values.join(" ".as_ref()));
                filled.push(rest);
            } else {
                filled.push("{");
                filled.push(piece);
            }
        }
        filled
    }

    /// Does what [`Self::fill`] does, where every value is text.
    pub fn fill_text(&self, template: &str) -> String {
        self.fill(template).display().to_string()
    }
}

/// Refuses a command's word if it has a placeholder that is neither a usual one nor among `further`.
pub fn check_placeholders(word: &str, further: &[&str]) -> Result<(), String> {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$?\{([a-z_]+)\}").expect("the pattern is fixed"));
    for captures in PLACEHOLDER.captures_iter(word) {
        let name = &captures[1];
        let is_shell_variable = captures[0].starts_with('$');
        if is_shell_variable || COMMAND_PLACEHOLDERS.contains(&name) || further.contains(&name) {
            continue;
        }
        let remedy = match suggest(name, COMMAND_PLACEHOLDERS.to_vec()) {
            Some(similar) => format!("did you mean {{{similar}}}?"),
            None => format!("there are {}", COMMAND_PLACEHOLDERS.join(", ")),
        };
        return Err(format!("has the unknown placeholder {{{name}}}; {remedy}"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_become_words_and_values_are_not_searched_for_placeholders() {
        let placeholders =
            Placeholders::default().with("entry", "{flags} a.c").with_list("flags", ["-a", "-b"]);
        let command = ["{flags}", "./{entry}", "{ x }"].map(String::from);
        assert_eq!(placeholders.expand(&command), ["-a", "-b", "./{flags} a.c", "{ x }"]);
    }

    #[test]
    fn a_shell_variable_is_not_an_unknown_placeholder() {
        assert_eq!(check_placeholders("${jars} {tool}", &[]), Ok(()));
        assert!(check_placeholders("{jars}", &[]).is_err());
    }
}
