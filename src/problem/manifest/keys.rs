//! Every key of `problem.toml`, as it is written. The manual says what each one means.
//!
//! Serde checks the keys' names and types here. Values that need further checks keep their spans,
//! so that an error can point at them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::Value;
use crate::model::{
    CheckerProtocol, ComparisonMode, Disclosure, OutputMatch, ScoreRule, ScoreUnit,
};
use crate::units::{ByteSize, Quantity};

/// An optional value, with the span of the file in which it is written.
pub type Setting<T> = Option<Spanned<T>>;

pub fn value_of<T: Copy>(setting: &Setting<T>) -> Option<T> {
    setting.as_ref().map(|value| *value.get_ref())
}

/// Returns where a key is set, if it is.
pub fn span_of<T>(setting: &Setting<T>) -> Option<Range<usize>> {
    setting.as_ref().map(Spanned::span)
}

/// Returns where a key is set to `true`, if it is.
pub fn span_if_on(setting: &Setting<bool>) -> Option<Range<usize>> {
    if value_of(setting)? { span_of(setting) } else { None }
}

/// The top level of the file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    pub title: Option<String>,
    pub source: Option<String>,
    pub statement: Setting<String>,
    pub tags: Setting<Value>,
    pub aliases: Setting<Value>,
    pub feedback: Option<Disclosure>,
    pub time_limit: Setting<Quantity<Duration>>,
    pub memory_limit: Option<Quantity<ByteSize>>,
    pub output_limit: Option<Quantity<ByteSize>>,
    pub reference: Setting<String>,
    pub any_exit_code: bool,
    pub languages: Setting<Value>,
    pub allowances: Option<Allowances>,
    pub checker: CheckerKeys,
    pub validator: Setting<Value>,
    pub shape: Setting<String>,
    pub generator: Setting<Value>,
    pub cases: Vec<CaseKeys>,
    pub function: Option<FunctionKeys>,
    pub build: BuildKeys,
    pub run: RunKeys,
    pub groups: BTreeMap<Spanned<String>, GroupKeys>,
    pub tests: Option<TestKeys>,
    pub checks: BTreeMap<Spanned<String>, CheckKeys>,
}

/// The `[tests]` table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestKeys {
    pub framework: Setting<String>,
    pub files: Setting<Value>,
    pub solution: Setting<Value>,
    pub public: Setting<Value>,
    pub public_files: Setting<Value>,
    pub points: BTreeMap<Spanned<String>, Spanned<f64>>,
    pub names: Setting<Value>,
    pub run_skipped: Option<bool>,
    pub commands: Vec<CommandKeys>,
}

/// One `[[tests.commands]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandKeys {
    pub name: Spanned<String>,
    #[serde(default)]
    pub setup: String,
    pub run: String,
    #[serde(default)]
    pub input: String,
    #[serde(default)]
    pub output: String,
    #[serde(default)]
    pub comparison: OutputMatch,
    pub time_limit: Option<Quantity<Duration>>,
    pub points: Setting<f64>,
}

/// One `[checks.NAME]` table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckKeys {
    pub points: Setting<f64>,
    pub required: bool,
    pub names: Setting<Value>,
    pub imports: Setting<Value>,
    pub command: Setting<Value>,
    pub files: Setting<Value>,
}

/// The `[checker]` table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckerKeys {
    pub mode: Setting<ComparisonMode>,
    pub ignore: Setting<Value>,
    pub ignore_case: Setting<bool>,
    pub abs_tolerance: Setting<f64>,
    pub rel_tolerance: Setting<f64>,
    pub ignore_order: Setting<bool>,
    pub decimal_comma: Setting<bool>,
    pub extract: Setting<String>,
    pub program: Setting<String>,
    pub protocol: Setting<CheckerProtocol>,
    pub interactive: Setting<bool>,
    pub passes: Setting<u32>,
    pub args: Setting<Value>,
    pub score_unit: Setting<ScoreUnit>,
    pub result_checker: Setting<String>,
    pub time_limit: Setting<Quantity<Duration>>,
    pub memory_limit: Setting<Quantity<ByteSize>>,
}

/// One `[[cases]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseKeys {
    pub name: Spanned<String>,
    pub count: Setting<usize>,
    pub seed: Option<u64>,
    pub bounds: Setting<String>,
    pub scale: Setting<toml::Value>,
    pub program: Setting<String>,
    pub args: Setting<Value>,
    pub pin: Setting<String>,
}

/// The `[function]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FunctionKeys {
    pub name: Setting<String>,
    pub params: Setting<Value>,
    pub returns: Spanned<String>,
}

/// The `[build]` table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildKeys {
    pub flags: Setting<Value>,
    pub entry: Setting<Value>,
    pub rename: Setting<String>,
    pub files: Setting<Value>,
    pub command: Setting<Value>,
    pub executable: Setting<String>,
}

/// The `[run]` table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RunKeys {
    pub input: Setting<Value>,
    pub output: Setting<String>,
    pub files: Setting<Value>,
    pub args: Setting<Value>,
    pub typed: Setting<bool>,
}

/// One `[groups.NAME]` table.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroupKeys {
    pub points: Setting<f64>,
    pub scoring: ScoreRule,
    pub requires: Setting<Value>,
    pub tests: Setting<Value>,
    pub bounds: Setting<String>,
    pub validator_args: Setting<Value>,
}

/// One `[allowances.LANGUAGE]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AllowanceKeys {
    pub time_factor: Setting<f64>,
    pub extra_time: Option<Quantity<Duration>>,
    pub memory_factor: Setting<f64>,
    pub extra_memory: Option<Quantity<ByteSize>>,
}

/// The `allowances` key. An untagged enum would lose the spans and the errors inside its tables.
pub enum Allowances {
    Switch(bool),
    ByLanguage(BTreeMap<String, AllowanceKeys>),
}

impl<'de> Deserialize<'de> for Allowances {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AllowancesVisitor)
    }
}

struct AllowancesVisitor;

impl<'de> de::Visitor<'de> for AllowancesVisitor {
    type Value = Allowances;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`true`, `false`, or tables such as [allowances.python]")
    }

    fn visit_bool<E>(self, is_on: bool) -> Result<Allowances, E> {
        Ok(Allowances::Switch(is_on))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, tables: A) -> Result<Allowances, A::Error> {
        let tables = de::value::MapAccessDeserializer::new(tables);
        Deserialize::deserialize(tables).map(Allowances::ByLanguage)
    }
}
