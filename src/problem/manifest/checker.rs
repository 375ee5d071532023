//! `[checker]`: the built-in comparison, or a program. A setting that nothing would use is an error.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::value::Value;
use super::{Manifest, is_on, place};
use crate::model::{Checker, CheckerProtocol, Comparison, ComparisonMode, Limits, ScoreUnit, Tool};
use crate::problem::folder::{Folder, Kind};
use crate::problem::layout::HEADERS;
use crate::text::Diagnostic;
use crate::units::{ByteSize, Quantity};

const TIME_LIMIT: Duration = Duration::from_secs(10);
const MEMORY_LIMIT: ByteSize = ByteSize::mib(1024);
const MAX_PASSES: u32 = 100;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckerKeys {
    mode: Option<Spanned<ComparisonMode>>,
    ignore: Option<Spanned<Value>>,
    ignore_case: Option<Spanned<bool>>,
    abs_tolerance: Option<Spanned<f64>>,
    rel_tolerance: Option<Spanned<f64>>,
    pub ignore_order: Option<Spanned<bool>>,
    pub program: Option<Spanned<String>>,
    protocol: Option<Spanned<CheckerProtocol>>,
    pub interactive: Option<Spanned<bool>>,
    passes: Option<Spanned<u32>>,
    args: Option<Spanned<Value>>,
    score_unit: Option<Spanned<ScoreUnit>>,
    result_checker: Option<Spanned<String>>,
    time_limit: Option<Spanned<Quantity<Duration>>>,
    memory_limit: Option<Spanned<Quantity<ByteSize>>>,
}

impl CheckerKeys {
    /// A testlib interactor's result file is compared, unless a second program judges it.
    fn compares(&self) -> bool {
        let is_testlib =
            self.protocol.as_ref().is_some_and(|p| *p.get_ref() == CheckerProtocol::Testlib);
        self.program.is_none()
            || (is_testlib && is_on(&self.interactive).is_some() && self.result_checker.is_none())
    }
}

fn first<const N: usize>(places: [Option<Range<usize>>; N]) -> Option<Range<usize>> {
    places.into_iter().flatten().min_by_key(|span| span.start)
}

impl Manifest {
    /// Adds the checker's settings one at a time, so that an error points at the one at fault.
    pub fn comparison(&self) -> Result<Comparison, Diagnostic> {
        let keys = &self.keys.checker;
        self.refuse_unused_comparison()?;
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
        let patterns = self.items(&keys.ignore)?;
        for pattern in &patterns {
            comparison.ignore = vec![pattern.get_ref().clone()];
            check(&comparison, pattern.span())?;
        }
        comparison.ignore = self.strings(&keys.ignore)?;
        if let Some(last) = patterns.last() {
            check(&comparison, last.span())?;
        }
        Ok(comparison.with_mode(mode))
    }

    fn refuse_unused_comparison(&self) -> Result<(), Diagnostic> {
        let keys = &self.keys.checker;
        let ignore = self.items(&keys.ignore)?.first().map(Spanned::span);
        if self.keys.function.is_some() {
            self.forbid(
                first([place(&keys.mode), ignore.clone()]),
                "a function's result is compared as a value, not as text",
                "remove this; the tolerances, `ignore_case` and `ignore_order` apply to values",
            )?;
        }
        if keys.compares() {
            return Ok(());
        }
        // `exact` also means that case files reach every program byte for byte.
        let mode = keys.mode.as_ref().filter(|mode| *mode.get_ref() != ComparisonMode::Exact);
        let tolerance = first([place(&keys.abs_tolerance), place(&keys.rel_tolerance)]);
        self.forbid(
            first([mode.map(Spanned::span), ignore, is_on(&keys.ignore_case), tolerance]),
            "the checker program decides, so this setting would do nothing",
            "remove it, or pass it to the program in `args`",
        )
    }

    pub fn checker(&self, folder: &Path) -> Result<Option<Checker>, Diagnostic> {
        let keys = &self.keys.checker;
        let Some(program) = &keys.program else {
            let stray = first([
                place(&keys.protocol),
                is_on(&keys.interactive),
                place(&keys.passes),
                place(&keys.args),
                place(&keys.score_unit),
                place(&keys.result_checker),
                place(&keys.time_limit),
                place(&keys.memory_limit),
            ]);
            let title = "this setting is for a checker program, and there is none";
            let label = "add `program = ...` to [checker], or take this out of that table";
            return self.forbid(stray, title, label).map(|()| None);
        };
        let Some(protocol) = keys.protocol.as_ref().map(|protocol| *protocol.get_ref()) else {
            let label = "add `protocol = \"testlib\"` or `protocol = \"icpc\"`";
            return self.refuse(program, "the checker program has no protocol", label);
        };
        let interactive = is_on(&keys.interactive).is_some();
        if !interactive || protocol != CheckerProtocol::Testlib {
            let title = "only a testlib interactor leaves a result file to check";
            let label = "remove this, or set `interactive = true` and `protocol = \"testlib\"`";
            self.forbid(place(&keys.result_checker), title, label)?;
        }
        let tool = |value| self.tool(folder, value, "the checker program");
        Ok(Some(Checker {
            protocol,
            interactive,
            passes: self.passes(protocol)?,
            args: self.words(&keys.args)?,
            score_unit: keys.score_unit.as_ref().map(|unit| *unit.get_ref()),
            program: tool(program)?,
            result_checker: keys.result_checker.as_ref().map(tool).transpose()?,
            limits: Limits {
                time: keys.time_limit.as_ref().map_or(TIME_LIMIT, |limit| limit.get_ref().0),
                memory: keys.memory_limit.as_ref().map_or(MEMORY_LIMIT, |limit| limit.get_ref().0),
                ..Limits::default()
            },
        }))
    }

    fn passes(&self, protocol: CheckerProtocol) -> Result<u32, Diagnostic> {
        let Some(value) = &self.keys.checker.passes else { return Ok(1) };
        match *value.get_ref() {
            2.. if protocol == CheckerProtocol::Testlib => {
                let label = "remove this, or use `protocol = \"icpc\"`";
                self.refuse(value, "a testlib checker cannot ask for another pass", label)
            }
            passes @ 1..=MAX_PASSES => Ok(passes),
            _ => {
                let label = format!("expected a number from 1 to {MAX_PASSES}");
                self.refuse(value, "invalid number of passes", label)
            }
        }
    }

    /// Of two headers with one name, the one nearer to the program is used.
    pub(super) fn tool(
        &self,
        folder: &Path,
        value: &Spanned<String>,
        what: &str,
    ) -> Result<Tool, Diagnostic> {
        let path = self.own_path(folder, value, what)?;
        let home = if path.is_dir() { &path } else { path.parent().unwrap_or(folder) };
        let headers_in = |place: &Path| match Folder::read(place) {
            Ok(place) => Ok(place.entries.into_iter().filter_map(|entry| {
                let is_header =
                    entry.key.rsplit_once('.').is_some_and(|(_, end)| HEADERS.contains(&end));
                (is_header && entry.kind == Kind::File).then_some(entry.path)
            })),
            Err(fault) => self.refuse(value, fault.to_string(), "its headers are looked for there"),
        };
        let is_shadowed = |header: &Path| header.file_name().is_some_and(|n| home.join(n).exists());
        let mut headers: Vec<_> = headers_in(folder)?.filter(|path| !is_shadowed(path)).collect();
        // A folder's own files are built with it, but not what its links lead to.
        headers.extend(headers_in(home)?.filter(|header| home != path || header.is_symlink()));
        Ok(Tool { path, headers, language: None })
    }
}
