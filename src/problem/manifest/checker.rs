//! Reads `[checker]` of `problem.toml`, which sets up the built-in comparison or names a program
//! that checks outputs. A setting that neither of them would use is an error.

use std::ops::Range;
use std::time::Duration;

use toml::Spanned;

use super::{Manifest, span_if_on, span_of, value_of};
use crate::check::Comparer;
use crate::model::{Checker, CheckerProtocol, Comparison, ComparisonMode, Limits};
use crate::problem::Result;
use crate::units::ByteSize;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY_LIMIT: ByteSize = ByteSize::mib(1024);
const MAX_PASSES: u32 = 100;

/// Returns whichever of these spans comes first in the file.
fn earliest(spans: &[Option<Range<usize>>]) -> Option<Range<usize>> {
    spans.iter().flatten().min_by_key(|span| span.start).cloned()
}

impl Manifest<'_> {
    /// Reads the settings of the built-in comparison. They are added and validated one at a time,
    /// so that an error points at the setting at fault.
    pub fn comparison(&self) -> Result<Comparison> {
        self.forbid_unused_comparison()?;
        let keys = &self.keys.checker;
        let mode = value_of(&keys.mode);
        let validate = |comparison: &Comparison, added_span| {
            let comparison = comparison.clone().with_mode(mode);
            let Err(error) = Comparer::new(&comparison) else { return Ok(()) };
            self.forbid(added_span, "invalid checker setting", &error.to_string())
        };

        let ignore_case = value_of(&keys.ignore_case) == Some(true);
        let mut comparison = Comparison { ignore_case, ..Comparison::default() };
        validate(&comparison, span_of(&keys.ignore_case))?;
        comparison.abs_tolerance = value_of(&keys.abs_tolerance);
        validate(&comparison, span_of(&keys.abs_tolerance))?;
        comparison.rel_tolerance = value_of(&keys.rel_tolerance);
        validate(&comparison, span_of(&keys.rel_tolerance))?;
        comparison.decimal_comma = value_of(&keys.decimal_comma) == Some(true);
        validate(&comparison, span_of(&keys.decimal_comma))?;
        // For a function this key is about the returned array, and belongs to the signature.
        comparison.any_order =
            self.keys.function.is_none() && value_of(&keys.ignore_order) == Some(true);
        validate(&comparison, span_of(&keys.ignore_order))?;
        comparison.extract = keys.extract.as_ref().map(|pattern| pattern.get_ref().clone());
        validate(&comparison, span_of(&keys.extract))?;

        let patterns = self.list(&keys.ignore)?;
        for pattern in &patterns {
            comparison.ignore = vec![pattern.to_string()];
            validate(&comparison, Some(pattern.span()))?;
        }
        // Patterns that are each valid may still be too large together.
        comparison.ignore = self.strings(&keys.ignore)?;
        validate(&comparison, patterns.last().map(Spanned::span))?;
        Ok(comparison.with_mode(mode))
    }

    /// Refuses comparison settings that would go unused beside `[function]` or a checker program.
    fn forbid_unused_comparison(&self) -> Result<()> {
        let keys = &self.keys.checker;
        let ignore_span = self.list(&keys.ignore)?.first().map(Spanned::span);
        let text_only =
            earliest(&[ignore_span, span_of(&keys.extract), span_if_on(&keys.decimal_comma)]);
        if self.keys.function.is_some() {
            self.forbid(
                earliest(&[span_of(&keys.mode), text_only.clone()]),
                "a function's result is compared as a value, not as text",
                "remove this; the tolerances, `ignore_case` and `ignore_order` apply to values",
            )?;
        }
        // A testlib interactor's result file is compared, unless a second program judges it.
        if keys.program.is_none()
            || (self.has_testlib_interactor() && keys.result_checker.is_none())
        {
            return Ok(());
        }
        // `exact` always has an effect: case files then reach every program byte for byte.
        let is_exact = value_of(&keys.mode) == Some(ComparisonMode::Exact);
        let unused = earliest(&[
            if is_exact { None } else { span_of(&keys.mode) },
            text_only,
            span_if_on(&keys.ignore_case),
            span_if_on(&keys.ignore_order),
            span_of(&keys.abs_tolerance),
            span_of(&keys.rel_tolerance),
        ]);
        let title = "the checker program decides, so this setting would do nothing";
        self.forbid(unused, title, "remove it, or pass it to the program in `args`")
    }

    pub fn is_interactive(&self) -> bool {
        value_of(&self.keys.checker.interactive) == Some(true)
    }

    fn has_testlib_interactor(&self) -> bool {
        self.is_interactive()
            && value_of(&self.keys.checker.protocol) == Some(CheckerProtocol::Testlib)
    }

    /// Reads the checker program and its settings, if there is one.
    pub fn checker(&self) -> Result<Option<Checker>> {
        let keys = &self.keys.checker;
        let Some(program) = &keys.program else {
            let unused = earliest(&[
                span_of(&keys.protocol),
                span_if_on(&keys.interactive),
                span_of(&keys.passes),
                span_of(&keys.args),
                span_of(&keys.score_unit),
                span_of(&keys.result_checker),
                span_of(&keys.time_limit),
                span_of(&keys.memory_limit),
            ]);
            self.forbid(
                unused,
                "this setting is for a checker program, and there is none",
                "add `program = ...` to [checker], or take this out of that table",
            )?;
            return Ok(None);
        };
        let Some(protocol) = value_of(&keys.protocol) else {
            let advice = "add `protocol = \"testlib\"` or `protocol = \"icpc\"`";
            return self.refuse(program, "the checker program has no protocol", advice);
        };
        if !self.has_testlib_interactor() {
            self.forbid(
                span_of(&keys.result_checker),
                "only a testlib interactor leaves a result file to check",
                "remove this, or set `interactive = true` and `protocol = \"testlib\"`",
            )?;
        }

        let tool = |path| self.tool(path, "the checker program");
        Ok(Some(Checker {
            protocol,
            interactive: self.is_interactive(),
            passes: self.passes(protocol)?,
            args: self.arguments(&keys.args)?,
            score_unit: value_of(&keys.score_unit),
            program: tool(program)?,
            result_checker: keys.result_checker.as_ref().map(tool).transpose()?,
            limits: Limits {
                time: value_of(&keys.time_limit).map_or(DEFAULT_TIME_LIMIT, |limit| limit.0),
                memory: value_of(&keys.memory_limit).map_or(DEFAULT_MEMORY_LIMIT, |limit| limit.0),
                ..Limits::default()
            },
            package_rules: None,
        }))
    }

    /// Reads how many times the checker may have the submission run on one case.
    fn passes(&self, protocol: CheckerProtocol) -> Result<u32> {
        let Some(value) = &self.keys.checker.passes else { return Ok(1) };
        match *value.get_ref() {
            2.. if protocol == CheckerProtocol::Testlib => {
                let advice = "remove this, or use `protocol = \"icpc\"`";
                self.refuse(value, "a testlib checker cannot ask for another pass", advice)
            }
            passes @ 1..=MAX_PASSES => Ok(passes),
            _ => {
                let advice = format!("expected a number from 1 to {MAX_PASSES}");
                self.refuse(value, "invalid number of passes", advice)
            }
        }
    }
}
