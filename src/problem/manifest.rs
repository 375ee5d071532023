//! `problem.toml`: its keys, and checks that point at the offending line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Component, Path};
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use crate::model::{Comparison, Limits, Mode, ScoreRule, Submission};
use crate::solvers;
use crate::text::{Diagnostic, TomlFile, nearest};
use crate::units::{ByteSize, Written};

const MAX_POINTS: f64 = 1e6;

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
    pub tags: Vec<String>,
    time_limit: Option<Written<Duration>>,
    memory_limit: Option<Written<ByteSize>>,
    output_limit: Option<Written<ByteSize>>,
    reference: Option<Spanned<String>>,
    pub any_exit_code: bool,
    checker: CheckerKeys,
    groups: BTreeMap<Spanned<String>, GroupKeys>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CheckerKeys {
    mode: Option<Spanned<Mode>>,
    ignore: Vec<Spanned<String>>,
    ignore_case: Option<Spanned<bool>>,
    abs_tolerance: Option<Spanned<f64>>,
    rel_tolerance: Option<Spanned<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GroupKeys {
    points: Option<Spanned<f64>>,
    scoring: ScoreRule,
}

/// One `[groups.NAME]` table.
pub struct Listing {
    pub name: String,
    pub span: Range<usize>,
    pub points: Option<f64>,
    pub scoring: ScoreRule,
}

impl Default for Manifest {
    fn default() -> Self {
        Self { file: TomlFile::new("problem.toml", ""), keys: Keys::default() }
    }
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let file = TomlFile::read(path)?;
        Ok(Self { keys: file.parse()?, file })
    }

    pub fn limits(&self) -> Limits {
        let (keys, default) = (&self.keys, Limits::default());
        Limits {
            time: keys.time_limit.map_or(default.time, |limit| limit.0),
            memory: keys.memory_limit.map_or(default.memory, |limit| limit.0),
            output: keys.output_limit.map_or(default.output, |limit| limit.0),
        }
    }

    /// Adds the checker's settings one at a time, so that an error points at the one at fault.
    pub fn comparison(&self) -> Result<Comparison, Diagnostic> {
        let keys = &self.keys.checker;
        let mode = keys.mode.as_ref().map(|mode| *mode.get_ref());
        let check = |comparison: &Comparison, span| {
            let checked = crate::check::Comparer::new(&comparison.clone().with_mode(mode));
            checked.map(drop).map_err(|error| {
                self.file.error(span, "invalid checker setting", error.to_string())
            })
        };
        let mut comparison = Comparison::default();
        if let Some(value) = &keys.ignore_case {
            comparison.ignore_case = *value.get_ref();
            check(&comparison, value.span())?;
        }
        if let Some(value) = &keys.abs_tolerance {
            comparison.abs_tolerance = Some(*value.get_ref());
            check(&comparison, value.span())?;
        }
        if let Some(value) = &keys.rel_tolerance {
            comparison.rel_tolerance = Some(*value.get_ref());
            check(&comparison, value.span())?;
        }
        for pattern in &keys.ignore {
            comparison.ignore = vec![pattern.get_ref().clone()];
            check(&comparison, pattern.span())?;
        }
        comparison.ignore = keys.ignore.iter().map(|pattern| pattern.get_ref().clone()).collect();
        if let Some(last) = keys.ignore.last() {
            check(&comparison, last.span())?;
        }
        Ok(comparison.with_mode(mode))
    }

    pub fn reference(&self, folder: &Path) -> Result<Option<Submission>, Diagnostic> {
        let Some(value) = &self.keys.reference else { return Ok(None) };
        let refuse = |title: &str, label: String| Err(self.file.error(value.span(), title, label));
        if let Some(name) = value.get_ref().strip_prefix("builtin:").map(str::trim) {
            if solvers::find(name).is_some() {
                return Ok(Some(Submission::Builtin(name.to_owned())));
            }
            let names: Vec<_> = solvers::ALL.iter().map(|solver| solver.name).collect();
            let label = match nearest(name, names.iter().copied()) {
                Some(known) => format!("did you mean `builtin:{known}`?"),
                None => format!("the built-in solvers are {}", names.join(", ")),
            };
            return refuse("unknown built-in solver", label);
        }
        let written = value.get_ref().replace('\\', "/");
        let parts = Path::new(&written).components().filter(|part| *part != Component::CurDir);
        if parts.clone().next().is_none()
            || !parts.clone().all(|p| matches!(p, Component::Normal(_)))
        {
            let label = "write a relative path, such as \"solutions/accepted/main.py\"";
            return refuse("the reference must lie inside the problem", label.to_owned());
        }
        let path = parts.fold(folder.to_owned(), |path, part| path.join(part));
        if path.is_file() || path.is_dir() {
            Ok(Some(Submission::Path(path)))
        } else if solvers::find(&written).is_some() {
            refuse("the reference is missing", format!("did you mean `builtin:{written}`?"))
        } else {
            refuse("the reference is missing", format!("there is no file {}", path.display()))
        }
    }

    /// The listed groups, in the file's order.
    pub fn listings(&self) -> Result<Vec<Listing>, Diagnostic> {
        let mut listings = Vec::new();
        for (name, keys) in &self.keys.groups {
            let is_invalid =
                |points: &&Spanned<f64>| !(0.0..=MAX_POINTS).contains(points.get_ref());
            if let Some(points) = keys.points.as_ref().filter(is_invalid) {
                let label = format!("expected a number from 0 to {MAX_POINTS}");
                return Err(self.file.error(points.span(), "invalid points", label));
            }
            listings.push(Listing {
                name: name.get_ref().clone(),
                span: name.span(),
                points: keys.points.as_ref().map(|points| *points.get_ref()),
                scoring: keys.scoring,
            });
        }
        listings.sort_by_key(|listing| listing.span.start);
        Ok(listings)
    }
}
