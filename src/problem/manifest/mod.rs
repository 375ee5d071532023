//! `problem.toml`: its keys, and checks that point at the offending line. Each table has a file.

mod allowances;
mod cases;
mod checker;
mod function;
mod listings;
mod misplaced;
mod paths;
mod pinning;
mod recipe;
mod shape;
mod validator;
mod value;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use crate::model::{Disclosure, Limits};
use crate::text::{Diagnostic, TomlFile};
use crate::units::{ByteSize, Quantity};
pub use cases::Member;
pub use listings::Listing;
pub use pinning::write_pins;

/// A parsed `problem.toml`, with its text for errors.
pub struct Manifest {
    pub file: TomlFile,
    pub keys: Keys,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    pub title: Option<String>,
    pub source: Option<String>,
    pub tags: Option<Spanned<value::Value>>,
    pub aliases: Option<Spanned<value::Value>>,
    pub feedback: Option<Disclosure>,
    time_limit: Option<Spanned<Quantity<Duration>>>,
    memory_limit: Option<Quantity<ByteSize>>,
    output_limit: Option<Quantity<ByteSize>>,
    reference: Option<Spanned<String>>,
    pub any_exit_code: bool,
    languages: Option<Spanned<value::Value>>,
    allowances: allowances::Allowances,
    checker: checker::CheckerKeys,
    validator: Option<Spanned<value::Value>>,
    shape: Option<Spanned<String>>,
    generator: Option<Spanned<value::Value>>,
    cases: Vec<Spanned<cases::CaseKeys>>,
    function: Option<function::FunctionKeys>,
    build: recipe::BuildKeys,
    run: recipe::RunKeys,
    groups: BTreeMap<Spanned<String>, listings::GroupKeys>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self { file: TomlFile::new("problem.toml", ""), keys: Keys::default() }
    }
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let file = TomlFile::read(path)?;
        let keys = file.parse().map_err(|fault| misplaced::explain(&file).unwrap_or(fault))?;
        Ok(Self { keys, file })
    }

    pub fn limits(&self) -> Limits {
        let (keys, default) = (&self.keys, Limits::default());
        Limits {
            time: keys.time_limit.as_ref().map_or(default.time, |limit| limit.get_ref().0),
            memory: keys.memory_limit.map_or(default.memory, |limit| limit.0),
            output: keys.output_limit.map_or(default.output, |limit| limit.0),
        }
    }

    pub fn has_bare_time_limit(&self) -> bool {
        let written = place(&self.keys.time_limit).map(|span| &self.file.text()[span]);
        written.is_some_and(|text| !text.contains(char::is_alphabetic))
    }

    fn refuse<T, V>(
        &self,
        value: &Spanned<V>,
        title: impl AsRef<str>,
        label: impl AsRef<str>,
    ) -> Result<T, Diagnostic> {
        Err(self.file.error(value.span(), title, label))
    }

    /// An error if the setting is there.
    fn forbid(
        &self,
        setting: Option<Range<usize>>,
        title: &str,
        label: &str,
    ) -> Result<(), Diagnostic> {
        setting.map_or(Ok(()), |span| Err(self.file.error(span, title, label)))
    }
}

/// Where a key is set, if it is.
fn place<T>(value: &Option<Spanned<T>>) -> Option<Range<usize>> {
    value.as_ref().map(Spanned::span)
}

/// Where a switch is turned on, if it is.
fn is_on(value: &Option<Spanned<bool>>) -> Option<Range<usize>> {
    value.as_ref().filter(|value| *value.get_ref()).map(Spanned::span)
}
