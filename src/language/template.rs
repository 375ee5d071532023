//! Placeholders in a language's commands and source templates.
//!
//! A value is put into its word as it is. No shell sees it and it is not searched for further
//! placeholders, so a file's name is never code.

use std::collections::BTreeMap;
use std::ffi::OsString;

use crate::text::suggest;

const NAMES: [&str; 10] = [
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

/// The values of some placeholders. A word that is only a placeholder becomes one word per value.
#[derive(Clone, Debug, Default)]
pub struct Values(Vec<(&'static str, Vec<OsString>)>);

impl Values {
    pub fn with(self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.with_list(name, [value])
    }

    pub fn with_list(
        mut self,
        name: &'static str,
        values: impl IntoIterator<Item: Into<OsString>>,
    ) -> Self {
        self.0.push((name, values.into_iter().map(Into::into).collect()));
        self
    }

    fn get(&self, name: &str) -> Option<&[OsString]> {
        self.0.iter().rfind(|(known, _)| *known == name).map(|(_, values)| values.as_slice())
    }

    pub fn expand(&self, words: &[String]) -> Vec<OsString> {
        let whole = |word: &str| self.get(word.strip_prefix('{')?.strip_suffix('}')?);
        let expand =
            |word: &String| whole(word).map_or_else(|| vec![self.word(word)], <[_]>::to_vec);
        words.iter().flat_map(expand).collect()
    }

    pub fn word(&self, mut rest: &str) -> OsString {
        let mut word = OsString::new();
        while let Some((before, name, after)) = next_placeholder(rest) {
            word.push(before);
            match self.get(name) {
                Some(values) => word.push(values.join(" ".as_ref())),
                None => word.push(format!("{{{name}}}")),
            }
            rest = after;
        }
        word.push(rest);
        word
    }
}

/// Fills in a template of source code, in which any other braces belong to the code.
pub fn fill(template: &str, texts: &BTreeMap<String, String>) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| Some((texts.get(name)?, rest)));
        filled.extend(known.map_or(["{", piece], |(text, rest)| [text, rest]));
    }
    filled
}

/// Refuses a word with a placeholder that does not exist.
pub fn check(mut rest: &str) -> Result<(), String> {
    while let Some((before, name, after)) = next_placeholder(rest) {
        // `${name}` belongs to a shell.
        if !NAMES.contains(&name) && !before.ends_with('$') {
            return Err(match suggest(name, NAMES) {
                Some(known) => {
                    format!("has the unknown placeholder {{{name}}}; did you mean {{{known}}}?")
                }
                None => format!(
                    "has the unknown placeholder {{{name}}}; there are {}",
                    NAMES.join(", ")
                ),
            });
        }
        rest = after;
    }
    Ok(())
}

fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('{').find_map(|(start, _)| {
        let (name, after) = text[start + 1..].split_once('}')?;
        let is_name = !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
        is_name.then(|| (&text[..start], name, after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_spread_and_values_stay_text() {
        let values =
            Values::default().with("entry", "{flags} a.c").with_list("flags", ["-a", "-b"]);
        let words = ["{flags}", "./{entry}", "{ x }"].map(String::from);
        assert_eq!(values.expand(&words), ["-a", "-b", "./{flags} a.c", "{ x }"]);
    }
}
