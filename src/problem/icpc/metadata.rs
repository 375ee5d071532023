//! Reads what `problem.yaml` and DOMjudge's `domjudge-problem.ini` say about a whole package.
//!
//! Real packages mix the keys of several versions of the format, so each key is read under any
//! version. The version gives only the defaults.

use std::collections::BTreeMap;

use serde_json::Value;

use super::constants::Constants;
use super::limits::PackageLimits;
use super::{NameRule, Settings, yaml};
use crate::problem::{Folder, Notes, Result, layout, read_text};

/// Keys that have no bearing on judging.
const IGNORED_KEYS: [&str; 11] = [
    "uuid",
    "version",
    "author",
    "credits",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "embargo-until",
    "difficulty",
    "show_test_data_groups",
];

/// The version of the ICPC package format.
#[derive(PartialEq)]
pub enum Version {
    Legacy,
    /// One of the drafts between the other two, which may follow the rules of either.
    Draft,
    /// The format of 2025-09.
    Current,
}

/// What the keys `type`, `validation` and `validator` say about how the problem is judged.
#[derive(Default)]
pub struct ProblemKind {
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    /// Whether there is a checker, which the format calls an output validator. If this is absent,
    /// the package's files decide.
    pub has_checker: Option<bool>,
    /// Whether `problem.yaml` states that the checker gives scores.
    pub checker_gives_scores: bool,
}

/// The settings that hold for a whole package.
pub struct Metadata {
    pub version: Version,
    pub kind: ProblemKind,
    pub names: NameRule,
    /// Whether submissions are meant to write files, which then count as output.
    pub allows_file_writing: bool,
    pub name: Option<String>,
    pub source: Option<String>,
    pub keywords: Vec<String>,
    /// The allowed languages, in the format's own codes. If this is absent, all are allowed.
    pub languages: Option<Vec<String>>,
    pub constants: Constants,
    /// The arguments of the checker, or else the settings of the built-in comparison.
    pub validator_flags: Vec<String>,
    /// Whether a lower score is the better one.
    pub minimises: bool,
    /// The settings that the oldest packages give here for all their groups.
    pub group_defaults: Settings,
    pub limits: PackageLimits,
    /// The setting that names a checker built into DOMjudge, such as `special_compare = float`.
    pub domjudge_checker: Option<String>,
}

impl Metadata {
    pub fn read(folder: &Folder, notes: &mut Notes) -> Result<Self> {
        let mut yaml = match folder.only(&[layout::ICPC_MANIFEST])? {
            Some(file) => Settings::read(&file.path)?,
            None => Settings::empty(&folder.path),
        };
        let version = match yaml.text("problem_format_version")?.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("2023-07-draft" | "2023-07" | "draft") => Version::Draft,
            Some("2025-09" | "2025-09-draft") => Version::Current,
            Some(other) => return Err(yaml.unsupported(format!("the format version `{other}`"))),
        };
        if yaml.take("libraries").is_some() {
            return Err(yaml.unsupported("`libraries`"));
        }

        let mut validator_flags = yaml.words("validator_flags")?.unwrap_or_default();
        let mut kind = ProblemKind::read(&mut yaml, &mut validator_flags)?;
        // A legacy problem.yaml has to ask for its checker.
        if yaml.has_file && version == Version::Legacy && !kind.has_dialogue() {
            kind.has_checker.get_or_insert(false);
        }
        let mut group_defaults =
            yaml.section(if yaml.has("scoring") { "scoring" } else { "grading" })?;
        group_defaults.ignore(&IGNORED_KEYS);
        let minimises_by_objective = [("min", true), ("max", false)];
        let minimises = group_defaults.choice("objective", &minimises_by_objective)?;

        let mut ini = read_ini(folder)?;
        let domjudge_checker = ["special_run", "special_compare"]
            .into_iter()
            .find_map(|key| Some(format!("{key} = {}", ini.get(key)?)));
        let is_legacy = version == Version::Legacy;
        let file_writing = yaml.text("allow_file_writing")?;
        let metadata = Self {
            version,
            kind,
            names: if is_legacy { NameRule::Any } else { NameRule::Restricted },
            allows_file_writing: file_writing.is_some_and(|text| text.eq_ignore_ascii_case("true")),
            name: yaml.take("name").and_then(english_name).or(ini.remove("name")),
            source: yaml.take("source").as_ref().and_then(source),
            keywords: yaml.take("keywords").map(keywords).unwrap_or_default(),
            languages: yaml.words("languages")?.filter(|codes| codes != &["all"]),
            constants: Constants::read(&mut yaml)?,
            validator_flags,
            minimises: minimises == Some(true),
            group_defaults,
            limits: PackageLimits::read(&mut yaml, folder, ini.get("timelimit"), is_legacy, notes)?,
            domjudge_checker,
        };
        yaml.ignore(&IGNORED_KEYS);
        yaml.finish(notes)?;
        Ok(metadata)
    }
}

impl ProblemKind {
    /// The oldest packages have the one key `validator` for both the kind of checker and its flags.
    /// Those flags are added to `validator_flags`.
    fn read(yaml: &mut Settings, validator_flags: &mut Vec<String>) -> Result<Self> {
        let mut words = yaml.words("type")?.unwrap_or_default();
        let validation = yaml.take_as("validation", "a list of words", validation_words)?;
        words.extend(validation.unwrap_or_default());
        for word in yaml.words("validator")?.unwrap_or_default() {
            let is_kind = ["default", "custom", "interactive", "score"].contains(&word.as_str());
            if is_kind { words.push(word) } else { validator_flags.push(word) }
        }

        let mut kind = Self::default();
        let mut is_pass_fail = false;
        for word in words {
            match word.to_ascii_lowercase().as_str() {
                "pass-fail" => is_pass_fail = true,
                "scoring" => kind.is_scoring = true,
                "interactive" => kind.is_interactive = true,
                "multi-pass" | "multipass" => kind.is_multi_pass = true,
                "score" => kind.checker_gives_scores = true,
                "default" => kind.has_checker = Some(false),
                "custom" => kind.has_checker = Some(true),
                other => return Err(yaml.unsupported(format!("the problem type `{other}`"))),
            }
        }
        if kind.is_scoring && is_pass_fail {
            return Err(yaml.error("type", "must be either pass-fail or scoring"));
        }
        Ok(kind)
    }

    /// Whether the checker talks with a submission, as it runs or between its runs. There is then
    /// no single output, and a case needs no answer.
    pub fn has_dialogue(&self) -> bool {
        self.is_interactive || self.is_multi_pass
    }
}

/// Reads `validation` as words. One draft has a map of switches there, which implies a checker.
fn validation_words(value: &Value) -> Option<Vec<String>> {
    let Value::Object(switches) = value else { return yaml::words(value) };
    let switched_on = switches.keys().filter(|key| value[key] == "true").cloned();
    Some(switched_on.chain(["custom".to_owned()]).collect())
}

/// Reads the `key = value` lines of DOMjudge's settings, if the package has them.
fn read_ini(folder: &Folder) -> Result<BTreeMap<String, String>> {
    let Some(file) = folder.only(&[layout::DOMJUDGE_INI])? else { return Ok(BTreeMap::new()) };
    let parse_line = |line: &str| {
        let (key, value) = line.split_once('=')?;
        let value = value.trim();
        let value = match value.chars().next()? {
            quote @ ('"' | '\'') => value[1..].split(quote).next()?,
            // A semicolon starts a comment.
            _ => value.split(';').next()?.trim(),
        };
        (!value.is_empty()).then(|| (key.trim().to_lowercase(), value.to_owned()))
    };
    Ok(read_text(&file.path)?.lines().filter_map(parse_line).collect())
}

/// Reads a name, or picks one from a map of names by language.
fn english_name(value: Value) -> Option<String> {
    match &value {
        Value::Object(names) => yaml::text(names.get("en").or(names.values().next())?),
        name => yaml::text(name),
    }
}

/// Reads a source, which is a name, a map with a `name`, or a list of those.
fn source(value: &Value) -> Option<String> {
    let text = match value {
        Value::Array(sources) => sources.iter().filter_map(source).collect::<Vec<_>>().join(", "),
        _ => yaml::text(value.get("name").unwrap_or(value))?,
    };
    (!text.is_empty()).then_some(text)
}

/// Reads keywords, which many packages separate with commas.
fn keywords(value: Value) -> Vec<String> {
    let words = yaml::words(&value).unwrap_or_default();
    let trimmed = words.iter().map(|word| word.trim_matches(',').to_owned());
    trimmed.filter(|word| !word.is_empty()).collect()
}
