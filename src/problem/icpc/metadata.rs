//! What `problem.yaml`, `.timelimit` and `domjudge-problem.ini` say.
//!
//! Real packages mix the keys of several versions, so each key is read under any version. The
//! version gives only the defaults.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use super::files::{Constants, read_text};
use super::yaml::{self, Settings, Value};
use crate::model::{Limits, TimeLimitRules};
use crate::problem::fault::Fault;
use crate::problem::folder::Folder;
use crate::problem::layout;
use crate::units::{ByteSize, MAX_SIZE, parse_duration};

const MAX_PASSES: f64 = 10_000.0;
const MINUTE: Duration = Duration::from_secs(60);
const FOR_PEOPLE: [&str; 12] = [
    "uuid",
    "version",
    "author",
    "credits",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "embargo-until",
    "allow_file_writing",
    "difficulty",
    "show_test_data_groups",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    #[default]
    Legacy,
    /// Lies between the other two, and may follow either.
    Draft,
    Current,
}

#[derive(Debug, Default)]
pub struct Kind {
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    /// Whether there is an output validator, where `validation` says.
    pub is_custom: Option<bool>,
    /// Whether `validation` says that it gives scores.
    pub gives_scores: bool,
}

#[derive(Debug)]
pub struct Metadata {
    pub version: Version,
    pub kind: Kind,
    pub name: Option<String>,
    pub source: Option<String>,
    pub keywords: Vec<String>,
    /// In the format's own codes. Absent for all.
    pub languages: Option<Vec<String>>,
    pub constants: Constants,
    pub validator_flags: Vec<String>,
    pub minimises: bool,
    /// The oldest packages give the settings of all groups here.
    pub grading: Settings,
    pub bounds: Bounds,
    /// A program of DOMjudge's that is named to check outputs, such as `special_compare = float`.
    pub special: Option<String>,
}

#[derive(Debug)]
pub struct Bounds {
    pub limits: Limits,
    pub timing: TimeLimitRules,
    pub checker: Limits,
    pub passes: u32,
    pub build_time: Duration,
    pub code: Option<ByteSize>,
}

impl Metadata {
    pub fn read(folder: &Folder, remarks: &mut Vec<String>) -> Result<Self, Fault> {
        let file = folder.only(&[layout::ICPC_MANIFEST])?;
        let mut yaml = match file {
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
        let mut kind = kind(&mut yaml, &mut validator_flags)?;
        if file.is_some()
            && version == Version::Legacy
            && !kind.is_interactive
            && !kind.is_multi_pass
        {
            kind.is_custom.get_or_insert(false);
        }
        let mut grading = yaml.section(if yaml.has("scoring") { "scoring" } else { "grading" })?;
        grading.pass_over(&FOR_PEOPLE);
        let ini = ini(folder)?;
        let special = ["special_run", "special_compare"]
            .into_iter()
            .find_map(|key| Some(format!("{key} = {}", ini.get(key)?)));
        let languages = yaml.words("languages")?.filter(|codes| codes != &["all"]);
        let (limits, side_time) = (yaml.section("limits")?, side_time(folder, &ini)?);
        refuse_lost_limits(&yaml, &limits, side_time.is_some())?;
        let metadata = Self {
            version,
            kind,
            name: yaml.take("name").and_then(|name| english(&name)).or(ini.get("name").cloned()),
            source: yaml.take("source").as_ref().and_then(source),
            keywords: yaml.take("keywords").as_ref().map(keywords).unwrap_or_default(),
            languages,
            constants: constants(&mut yaml)?,
            validator_flags,
            minimises: grading.choice("objective", &[("min", true), ("max", false)])? == Some(true),
            grading,
            bounds: bounds(limits, version, side_time, remarks)?,
            special,
        };
        yaml.pass_over(&FOR_PEOPLE);
        yaml.finish(remarks)?;
        Ok(metadata)
    }
}

fn kind(yaml: &mut Settings, flags: &mut Vec<String>) -> Result<Kind, Fault> {
    let mut kind = Kind::default();
    let mut words = yaml.words("type")?.unwrap_or_default();
    // One draft has a map of switches here.
    let switches = |value: &Value| match value {
        Value::Object(map) => {
            let on = map.iter().filter(|(_, value)| *value == "true").map(|(key, _)| key.clone());
            Some(on.chain(["custom".to_owned()]).collect())
        }
        _ => yaml::words(value),
    };
    words.extend(yaml.read_as("validation", "a list of words", switches)?.unwrap_or_default());
    // The oldest packages have one key for both the kind of validator and its flags.
    for word in yaml.words("validator")?.unwrap_or_default() {
        let is_kind = ["default", "custom", "interactive", "score"].contains(&word.as_str());
        if is_kind { words.push(word) } else { flags.push(word) }
    }
    words.iter_mut().for_each(|word| word.make_ascii_lowercase());
    for word in &words {
        match word.as_str() {
            "pass-fail" => {}
            "scoring" => kind.is_scoring = true,
            "interactive" => kind.is_interactive = true,
            "multi-pass" | "multipass" => kind.is_multi_pass = true,
            "score" => kind.gives_scores = true,
            "default" => kind.is_custom = Some(false),
            "custom" => kind.is_custom = Some(true),
            other => return Err(yaml.unsupported(format!("the problem type `{other}`"))),
        }
    }
    if kind.is_scoring && words.iter().any(|word| word == "pass-fail") {
        return Err(yaml.invalid("type", "either pass-fail or scoring"));
    }
    Ok(kind)
}

/// A limit under another name, or outside `limits`, would give way to the default unseen.
fn refuse_lost_limits(top: &Settings, limits: &Settings, has_side_time: bool) -> Result<(), Fault> {
    let time = (!has_side_time).then_some(("time_limit", ["time_limit", "timelimit", "time"]));
    let memory = ("memory", ["memory", "memory_limit", "memorylimit"]);
    for (key, names) in time.into_iter().chain([memory]).filter(|(key, _)| !limits.has(key)) {
        let why = format!("is not read; did you mean `{key}`, indented under `limits:`?");
        top.forbid(&names, &why)?;
        limits.forbid(&names, &why)?;
    }
    Ok(())
}

fn bounds(
    mut yaml: Settings,
    version: Version,
    side_time: Option<Duration>,
    remarks: &mut Vec<String>,
) -> Result<Bounds, Fault> {
    let seconds = |yaml: &mut Settings, key| {
        let expected = "a number of seconds, from 0.001 to a day";
        yaml.read_as(key, expected, |value| parse_duration(value.as_str()?).ok())
    };
    let size = |yaml: &mut Settings, key, unit: ByteSize| {
        let name = if unit == ByteSize::kib(1) { "KiB" } else { "MiB" };
        let expected = format!("a positive number of {name}, without the unit, up to 1 TiB");
        yaml.read_as(key, &expected, |value| {
            let bytes = yaml::number(value)? * unit.0 as f64;
            (1.0..=MAX_SIZE.0 as f64).contains(&bytes).then_some(ByteSize(bytes as u64))
        })
    };
    let factor = |yaml: &mut Settings, key| {
        yaml.read_as(key, "a number from 1 to 1000", |value| {
            yaml::number(value).filter(|factor| (1.0..=1000.0).contains(factor))
        })
    };
    let limits = |yaml: &mut Settings, time, [memory, output]: [&'static str; 2]| {
        let memory = size(yaml, memory, ByteSize::mib(1))?.unwrap_or(ByteSize::mib(2048));
        let output = size(yaml, output, ByteSize::mib(1))?.unwrap_or(ByteSize::mib(8));
        Ok::<_, Fault>(Limits { time, memory, output })
    };

    let own_time = seconds(&mut yaml, "time_limit")?;
    if own_time.zip(side_time).is_some_and(|(own, side)| own != side) {
        let path = yaml.path.display();
        remarks.push(format!("{path} has a time limit, so DOMjudge's, which differs, is not used"));
    }
    let time = own_time.or(side_time);
    let second = Duration::from_secs(1);
    let resolution = seconds(&mut yaml, "time_resolution")?.unwrap_or(second);
    let mut multipliers = yaml.section("time_multipliers")?;
    let usual = if version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    let timing = TimeLimitRules {
        factor: factor(&mut multipliers, "ac_to_time_limit")?
            .or(factor(&mut yaml, "time_multiplier")?)
            .unwrap_or(usual.0),
        margin: factor(&mut multipliers, "time_limit_to_tle")?
            .or(factor(&mut yaml, "time_safety_margin")?)
            .unwrap_or(usual.1),
        resolution: time.is_none().then_some(resolution),
        scale: 1.0,
    };
    let checker_time = seconds(&mut yaml, "validation_time")?.unwrap_or(MINUTE);
    let passes =
        yaml.read_as("validation_passes", &format!("from 1 to {MAX_PASSES}"), |value| {
            yaml::number(value).filter(|passes| (1.0..=MAX_PASSES).contains(passes))
        })?;
    let bounds = Bounds {
        limits: limits(&mut yaml, time.unwrap_or(second), ["memory", "output"])?,
        timing,
        checker: limits(&mut yaml, checker_time, ["validation_memory", "validation_output"])?,
        passes: passes.map_or(2, |passes| passes as u32),
        build_time: seconds(&mut yaml, "compilation_time")?.unwrap_or(MINUTE),
        code: size(&mut yaml, "code", ByteSize::kib(1))?,
    };
    yaml.pass_over(&["compilation_memory"]);
    multipliers.finish(remarks)?;
    yaml.finish(remarks)?;
    Ok(bounds)
}

/// The time limit that DOMjudge's files give.
fn side_time(folder: &Folder, ini: &BTreeMap<String, String>) -> Result<Option<Duration>, Fault> {
    let parse = |path: &Path, text: &str| {
        let cause =
            format!("the time limit `{}` is not a number of seconds, such as 2.5", text.trim());
        parse_duration(text.trim()).map_err(|_| Fault::Package(path.to_owned(), cause))
    };
    let file = folder.path.join(".timelimit");
    if file.symlink_metadata().is_ok() {
        return parse(&file, &read_text(&file)?).map(Some);
    }
    ini.get("timelimit")
        .map(|text| parse(&folder.path.join(layout::DOMJUDGE_INI), text))
        .transpose()
}

fn ini(folder: &Folder) -> Result<BTreeMap<String, String>, Fault> {
    let Some(file) = folder.only(&[layout::DOMJUDGE_INI])? else { return Ok(BTreeMap::new()) };
    let pair = |line: &str| {
        let (key, value) = line.split_once('=')?;
        let value = value.trim();
        let value = match value.chars().next()? {
            quote @ ('"' | '\'') => value[1..].split(quote).next()?,
            _ => value.split(';').next()?.trim(),
        };
        (!value.is_empty()).then(|| (key.trim().to_lowercase(), value.to_owned()))
    };
    Ok(read_text(&file.path)?.lines().filter_map(pair).collect())
}

fn constants(yaml: &mut Settings) -> Result<Constants, Fault> {
    let read = |value: &Value| {
        let mut constants = BTreeMap::new();
        for (name, value) in value.as_object()? {
            let main = value.get("value").unwrap_or(value).as_str()?;
            constants.insert(name.clone(), main.to_owned());
            constants.insert(format!("{name}.value"), main.to_owned());
            for (variant, value) in value.as_object().into_iter().flatten() {
                constants.insert(format!("{name}.{variant}"), value.as_str()?.to_owned());
            }
        }
        Some(Constants(constants))
    };
    let expected = "a map of names to values, or to maps with a `value`";
    Ok(yaml.read_as("constants", expected, read)?.unwrap_or_default())
}

fn english(name: &Value) -> Option<String> {
    let first = || name.as_object()?.values().next();
    Some(name.get("en").or_else(first).unwrap_or(name).as_str()?.to_owned())
}

fn source(value: &Value) -> Option<String> {
    match value {
        Value::Array(all) => Some(all.iter().filter_map(source).collect::<Vec<_>>().join(", ")),
        _ => Some(value.get("name").unwrap_or(value).as_str()?.to_owned()),
    }
    .filter(|text| !text.is_empty())
}

fn keywords(value: &Value) -> Vec<String> {
    let words = yaml::words(value).unwrap_or_default();
    let bare = words.iter().map(|word| word.trim_matches(',').to_owned());
    bare.filter(|word| !word.is_empty()).collect()
}
