//! Reads the limits of an ICPC package, from `limits` in `problem.yaml` and from DOMjudge's files.
//!
//! A package need not state its time limit. It then has rules by which the limit is inferred from
//! its solutions, when the problem is prepared.

use std::path::Path;
use std::time::Duration;

use super::{Settings, yaml};
use crate::model::{Limits, TimeLimitRules};
use crate::problem::{Folder, LoadError, Notes, Result, layout, read_text};
use crate::units::{ByteSize, MAX_SIZE, parse_duration};

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);
const DEFAULT_MEMORY: ByteSize = ByteSize::mib(2048);
const DEFAULT_OUTPUT: ByteSize = ByteSize::mib(8);

pub struct PackageLimits {
    /// The limits of a submission. If the package states no time limit, the time is only a
    /// placeholder, and `time_rules.resolution` is set.
    pub submission: Limits,
    pub time_rules: TimeLimitRules,
    pub checker: Limits,
    /// How many times a multi-pass problem may run a submission on one case.
    pub passes: u32,
    pub build_time: Duration,
    pub max_source_size: Option<ByteSize>,
}

impl PackageLimits {
    /// Takes `limits` out of `problem.yaml`. `ini_time` is the time limit in DOMjudge's settings.
    pub fn read(
        problem_yaml: &mut Settings,
        folder: &Folder,
        ini_time: Option<&String>,
        is_legacy: bool,
        notes: &mut Notes,
    ) -> Result<Self> {
        let mut yaml = problem_yaml.section("limits")?;
        let domjudge_time = domjudge_time(folder, ini_time)?;
        if domjudge_time.is_none() {
            forbid_misplaced(problem_yaml, &yaml, &["time_limit", "timelimit", "time"])?;
        }
        forbid_misplaced(problem_yaml, &yaml, &["memory", "memory_limit", "memorylimit"])?;

        let time = yaml.seconds("time_limit")?.or(domjudge_time);
        if domjudge_time.is_some() && time != domjudge_time {
            notes.remark(&yaml.path, "has a time limit, so DOMjudge's, which differs, is not used");
        }
        let resolution = yaml.seconds("time_resolution")?.unwrap_or(SECOND);
        let mut multipliers = yaml.section("time_multipliers")?;
        let factor = multipliers.factor("ac_to_time_limit")?.or(yaml.factor("time_multiplier")?);
        let margin =
            multipliers.factor("time_limit_to_tle")?.or(yaml.factor("time_safety_margin")?);
        let passes = yaml.number("validation_passes", "from 1 to 10000", 1.0..=10_000.0)?;

        let limits = Self {
            submission: Limits {
                time: time.unwrap_or(SECOND),
                memory: yaml.mebibytes("memory")?.unwrap_or(DEFAULT_MEMORY),
                output: yaml.mebibytes("output")?.unwrap_or(DEFAULT_OUTPUT),
            },
            time_rules: TimeLimitRules {
                factor: factor.unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
                margin: margin.unwrap_or(if is_legacy { 2.0 } else { 1.5 }),
                step: time.is_none().then_some(resolution),
                scale: 1.0,
            },
            checker: Limits {
                time: yaml.seconds("validation_time")?.unwrap_or(MINUTE),
                memory: yaml.mebibytes("validation_memory")?.unwrap_or(DEFAULT_MEMORY),
                output: yaml.mebibytes("validation_output")?.unwrap_or(DEFAULT_OUTPUT),
            },
            passes: passes.unwrap_or(2.0) as u32,
            build_time: yaml.seconds("compilation_time")?.unwrap_or(MINUTE),
            max_source_size: yaml.size("code", "KiB", 1024.0)?,
        };
        yaml.ignore(&["compilation_memory"]);
        multipliers.finish(notes)?;
        yaml.finish(notes)?;
        Ok(limits)
    }
}

/// Refuses a limit under a wrong name or outside `limits`, where it would silently give way to the
/// default. The first of `names` is the right one.
fn forbid_misplaced(problem_yaml: &Settings, limits: &Settings, names: &[&str]) -> Result<()> {
    let key = names[0];
    if limits.has(key) {
        return Ok(());
    }
    let text = format!("is not read; did you mean `{key}`, indented under `limits:`?");
    problem_yaml.forbid(names, &text)?;
    limits.forbid(names, &text)
}

/// Returns the time limit in `.timelimit`, or else the one in DOMjudge's settings.
fn domjudge_time(folder: &Folder, ini_time: Option<&String>) -> Result<Option<Duration>> {
    let parse = |path: &Path, text: &str| {
        let text = text.trim();
        let cause = format!("the time limit `{text}` is not a number of seconds, such as 2.5");
        parse_duration(text).map(Some).map_err(|_| LoadError::invalid(path, cause))
    };
    let file = folder.path.join(".timelimit");
    if file.symlink_metadata().is_ok() {
        return parse(&file, &read_text(&file)?);
    }
    ini_time.map_or(Ok(None), |text| parse(&folder.path.join(layout::DOMJUDGE_INI), text))
}

// Like the methods in `yaml.rs`, each of these takes a key out of the settings and checks its
// value.
impl Settings {
    fn seconds(&mut self, key: &'static str) -> Result<Option<Duration>> {
        let expected = "a number of seconds, from 0.001 to a day";
        self.take_as(key, expected, |value| parse_duration(value.as_str()?).ok())
    }

    fn factor(&mut self, key: &'static str) -> Result<Option<f64>> {
        self.number(key, "a number from 1 to 1000", 1.0..=1000.0)
    }

    fn mebibytes(&mut self, key: &'static str) -> Result<Option<ByteSize>> {
        self.size(key, "MiB", 1024.0 * 1024.0)
    }

    fn size(&mut self, key: &'static str, unit: &str, unit_bytes: f64) -> Result<Option<ByteSize>> {
        let expected = format!("a positive number of {unit}, without the unit, up to 1 TiB");
        self.take_as(key, &expected, |value| {
            let bytes = yaml::number(value)? * unit_bytes;
            (1.0..=MAX_SIZE.0 as f64).contains(&bytes).then_some(ByteSize(bytes as u64))
        })
    }
}
