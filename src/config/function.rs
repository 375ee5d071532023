//! The keys of a `[languages.ID.function]` table. docs/languages.md explains each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Pattern;

/// How a language takes part in function-style problems. Its texts are templates.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FunctionTable {
    /// Recognises a source that defines the function, with `{name}` for its name.
    pub defines: NamePattern,
    /// Recognises a source that reads standard input.
    pub reads_input: Option<Pattern>,
    /// Recognises the log of a build that failed because the function does not fit.
    pub mismatch: Option<Pattern>,
    pub types: Option<PerType>,
    /// What a starter returns.
    pub zeros: Option<PerType>,
    /// Words that cannot name a parameter, between spaces.
    #[serde(default)]
    pub reserved: String,
    /// Further placeholders, each with one item per parameter.
    #[serde(default)]
    pub lists: BTreeMap<String, ParamList>,
    pub signature: String,
    pub starter: String,
    /// The driver's files, by name.
    pub files: BTreeMap<String, String>,
    /// Replaces the language's build command, which it may call as `{build}`.
    pub build: Option<Vec<String>>,
    /// What `{entry}` is in the language's run command.
    pub entry: Option<String>,
}

/// A text for each scalar, and one for an array of `{element}`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PerType {
    pub int: String,
    pub long: String,
    pub float: String,
    pub bool: String,
    pub string: String,
    pub array: String,
}

/// A text that is repeated for each parameter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParamList {
    pub each: String,
    #[serde(default)]
    pub between: String,
}

/// A pattern that is complete once `{name}` is filled in.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct NamePattern(String);

impl NamePattern {
    pub fn with(&self, name: &str) -> Result<Pattern, String> {
        self.0.replace("{name}", &regex::escape(name)).try_into()
    }
}

impl TryFrom<String> for NamePattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let pattern = Self(text);
        pattern.with("name").map(|_| pattern)
    }
}

impl From<NamePattern> for String {
    fn from(pattern: NamePattern) -> Self {
        pattern.0
    }
}
