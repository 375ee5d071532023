//! The keys of a `[languages.ID.function]` table in `tribunal.toml`.
//!
//! In a function-style problem a student writes one function, and a generated *driver* calls it
//! with each case's arguments. This table holds the templates from which `crate::language` makes
//! the driver and the starter code. A word in braces, such as `{name}`, is a placeholder.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::pattern::Pattern;

/// The way in which one language takes part in function-style problems.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FunctionTable {
    /// A pattern for a source that defines the function.
    pub defines: NamePattern,
    /// A pattern for a source that reads standard input, and so is a whole program.
    pub reads_input: Option<Pattern>,
    /// A pattern for the log of a build that failed because the function has the wrong signature.
    pub mismatch: Option<Pattern>,
    /// The language's name for each type.
    pub types: Option<PerType>,
    /// The value of each type that the starter code returns.
    pub zeros: Option<PerType>,
    /// The words that cannot name a parameter, separated by spaces.
    #[serde(default)]
    pub reserved: String,
    /// Further placeholders, by name, each of which expands to one item per parameter.
    #[serde(default)]
    pub lists: BTreeMap<String, ParamList>,
    /// The template of the function's head.
    pub signature: String,
    /// The template of the code that a student starts from.
    pub starter: String,
    /// The templates of the driver's files, by file name.
    pub files: BTreeMap<String, String>,
    /// A command that replaces the language's build command, and may include it as `{build}`.
    pub build: Option<Vec<String>>,
    /// The value of `{entry}` in the language's run command.
    pub entry: Option<String>,
}

/// A template for each type that a parameter or a result can have.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PerType {
    pub int: String,
    pub long: String,
    pub float: String,
    pub bool: String,
    pub string: String,
    /// The template for any array, in which `{element}` is the type of its elements.
    pub array: String,
}

/// A template that is repeated for `each` parameter, with a separator `between` the repetitions.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParamList {
    pub each: String,
    #[serde(default)]
    pub between: String,
}

/// A regular expression in which `{name}` stands for the function's name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct NamePattern(String);

impl NamePattern {
    /// Returns the pattern for the function called `name`.
    pub fn for_name(&self, name: &str) -> Result<Pattern, String> {
        self.0.replace("{name}", &regex::escape(name)).try_into()
    }
}

impl TryFrom<String> for NamePattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let pattern = Self(text);
        // Trying any name reports a syntax error now, while the file is being read.
        pattern.for_name("name")?;
        Ok(pattern)
    }
}
