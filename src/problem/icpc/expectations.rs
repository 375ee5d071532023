//! Reads `submissions/submissions.yaml`, which states the results that the solutions of an ICPC
//! package should get.
//!
//! Each key of the file is a pattern for solutions. Under it is a rule for all cases, and patterns
//! for cases with rules of their own. A solution must keep every rule that applies to it. In the
//! format of 2025-09, the usual folders have default rules, which the key that is exactly the
//! folder's name may change.

use std::mem;
use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::Value;

use super::labels::verdicts_for_any;
use super::pattern::Pattern;
use super::{Settings, yaml};
use crate::model::{Case, CaseExpectation, JudgeSpec, Label, Solution, Verdict};
use crate::problem::{LoadError, Notes, Result, suggestion_or};

/// One top-level key of the file: the settings and rules for the solutions that its pattern
/// matches.
pub struct Expectation {
    pub solutions: Pattern,
    /// The language, in the format's own code.
    pub language: Option<String>,
    /// The file or class where the program starts.
    pub entry: Option<String>,
    on_all_cases: Rule,
    on_some_cases: Vec<(Pattern, Rule)>,
}

/// What a solution must get on a set of cases.
#[derive(Clone, Default)]
pub struct Rule {
    /// Every case gets one of these.
    permitted: Option<Vec<Verdict>>,
    /// Some case gets one of these.
    required: Option<Vec<Verdict>>,
    score: Option<RangeInclusive<f64>>,
    /// Text that must be in the checker's message on some case.
    message: Option<String>,
    timing: Option<Timing>,
}

/// How a solution counts when the time limit is inferred or checked.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    /// It counts as its permitted and required verdicts imply.
    ByVerdicts,
    Ignored,
    MustFit,
    MustExceed,
}

/// The words for `use_for_time_limit`.
const TIMINGS: [(&str, Timing); 4] = [
    ("true", Timing::ByVerdicts),
    ("false", Timing::Ignored),
    ("lower", Timing::MustFit),
    ("upper", Timing::MustExceed),
];

impl Rule {
    /// Returns the rule that 2025-09 gives to the solutions in a folder, if it has one.
    pub fn default_for(folder: &str) -> Option<Self> {
        let (permitted, required) = match folder {
            "accepted" => ("AC", ""),
            "rejected" => ("", "RTE TLE WA"),
            "wrong_answer" => ("AC WA", "WA"),
            "time_limit_exceeded" => ("AC TLE", "TLE"),
            "run_time_error" => ("AC RTE", "RTE"),
            "brute_force" => ("AC RTE TLE", "RTE TLE"),
            _ => return None,
        };
        Some(Self {
            permitted: parse_verdicts(&permitted.into()),
            required: parse_verdicts(&required.into()),
            ..Self::default()
        })
    }

    fn read(settings: &mut Settings) -> Result<Self> {
        let verdicts = "a list of AC, WA, TLE and RTE";
        Ok(Self {
            permitted: settings.take_as("permitted", verdicts, parse_verdicts)?,
            required: settings.take_as("required", verdicts, parse_verdicts)?,
            score: settings.take_as("score", "a number, or a list of two", parse_scores)?,
            message: settings.text("message")?.filter(|message| !message.is_empty()),
            timing: settings.choice("use_for_time_limit", &TIMINGS)?,
        })
    }

    /// Applies the rule to the cases that `scope` matches, or to all. This records in `solution`
    /// the rule's effect on the time limit and on the total score, and returns the expected
    /// verdicts.
    fn apply(
        &self,
        solution: &mut Solution,
        scope: Option<&Pattern>,
        cases: &[Case],
    ) -> CaseExpectation {
        let mut permitted = self.permitted.clone().unwrap_or(Label::anything("").permitted);
        let mut required = self.required.clone().unwrap_or_default();
        match self.timing {
            Some(Timing::MustFit) => permitted.retain(|&verdict| verdict != Verdict::TimeLimit),
            Some(Timing::MustExceed) => required = vec![Verdict::TimeLimit],
            _ => {}
        }
        let is_in_scope =
            |&index: &usize| scope.is_none_or(|scope| scope.matches(&cases[index].name));
        let indices: Vec<_> = (0..cases.len()).filter(is_in_scope).collect();
        if self.timing != Some(Timing::Ignored) {
            solution.must_exceed_time |= required == [Verdict::TimeLimit];
            if !permitted.contains(&Verdict::TimeLimit) {
                solution.timed_cases.extend(&indices);
            }
        }

        // The score of `secret` is that of the whole problem.
        if let Some(range) = &self.score
            && scope.is_none_or(|scope| scope.matches_exactly("secret"))
        {
            let allowed = solution.label.score.get_or_insert(range.clone());
            *allowed = allowed.start().max(*range.start())..=allowed.end().min(*range.end());
        }
        CaseExpectation {
            scope: scope.map(|scope| scope.text.clone()).unwrap_or_default(),
            cases: indices.iter().map(|&index| cases[index].name.clone()).collect(),
            permitted,
            required,
            scores: Vec::new(),
            message: self.message.clone(),
        }
    }
}

fn parse_verdicts(value: &Value) -> Option<Vec<Verdict>> {
    verdicts_for_any(&yaml::words(value)?).ok().filter(|verdicts| !verdicts.is_empty())
}

fn parse_scores(value: &Value) -> Option<RangeInclusive<f64>> {
    let bounds = yaml::words(value).filter(|bounds| bounds.len() <= 2)?;
    Some(yaml::parse_number(bounds.first()?)?..=yaml::parse_number(bounds.last()?)?)
}

/// Reads the file. `has_all_cases` says that no case is still to be generated, so that a rule for
/// cases which do not exist is a mistake.
pub fn read(
    path: &Path,
    cases: &[Case],
    has_all_cases: bool,
    notes: &mut Notes,
) -> Result<Vec<Expectation>> {
    let pattern = |text: &str| {
        Pattern::new(text)
            .ok_or_else(|| LoadError::unsupported(path, format!("the pattern `{text}`")))
    };
    let mut file = Settings::read(path)?;
    let mut expectations = Vec::new();
    for key in file.keys() {
        let mut settings = file.section(&key)?;
        settings.ignore(&["authors", "author", "model_solution"]);
        let mut expectation = Expectation {
            solutions: pattern(&key)?,
            language: settings.text("language")?,
            entry: settings.text("entrypoint")?,
            on_all_cases: Rule::read(&mut settings)?,
            on_some_cases: Vec::new(),
        };

        // The keys that are left are patterns for cases.
        for scope_key in settings.keys() {
            let scope = pattern(&scope_key)?;
            if cases.iter().any(|case| scope.matches(&case.name)) {
                let mut section = settings.section(&scope_key)?;
                let mut rule = Rule::read(&mut section)?;
                if expectation.on_all_cases.timing == Some(Timing::Ignored) {
                    rule.timing.get_or_insert(Timing::Ignored);
                }
                expectation.on_some_cases.push((scope, rule));
                section.finish(notes)?;
            } else if has_all_cases && scope.text != "sample" && settings.has_section(&scope_key) {
                let names = cases.iter().flat_map(|case| [case.group.as_str(), &case.name]);
                let advice = "name a group or a case by its path under data/";
                let advice = suggestion_or(&scope_key, names, advice);
                let cause = format!(
                    "`{scope_key}` under `{key}` matches no case, so its rule would not hold; {advice}"
                );
                return Err(LoadError::invalid(path, cause));
            }
        }
        settings.finish(notes)?;
        expectations.push(expectation);
    }
    Ok(expectations)
}

/// Adds the rules of the `matching` expectations, and the folder's `default` rule, to a solution's
/// label. The label must be named after the solution's folder.
pub fn apply(
    solution: &mut Solution,
    default: Option<Rule>,
    matching: &[&Expectation],
    spec: &JudgeSpec,
) {
    for rule in rules_on_all_cases(&solution.label.name, default, matching) {
        let mut expected = rule.apply(solution, None, &spec.cases);
        let label = &mut solution.label;
        label.permitted.retain(|verdict| expected.permitted.contains(verdict));
        // A label holds one list of required verdicts. Any further list becomes a case expectation.
        if label.required.is_empty() {
            label.required = mem::take(&mut expected.required);
        }
        if !expected.required.is_empty() || expected.message.is_some() {
            label.case_expectations.push(expected);
        }
    }

    for (scope, rule) in matching.iter().flat_map(|expectation| &expectation.on_some_cases) {
        let mut expected = rule.apply(solution, Some(scope), &spec.cases);
        if let Some(range) = &rule.score {
            let mut to_visit = vec![&spec.scoring.root];
            while let Some(group) = to_visit.pop() {
                to_visit.extend(&group.groups);
                if scope.matches_exactly(&group.name) {
                    expected.scores.push((group.name.clone(), range.clone()));
                }
            }
        }
        solution.label.case_expectations.push(expected);
    }
    solution.timed_cases.sort_unstable();
    solution.timed_cases.dedup();
}

/// Returns the rules for all cases. The folder's default comes first, merged with the rule under
/// the key that is the folder's name.
fn rules_on_all_cases(folder: &str, default: Option<Rule>, matching: &[&Expectation]) -> Vec<Rule> {
    let mut rules: Vec<_> =
        matching.iter().map(|expectation| expectation.on_all_cases.clone()).collect();
    let Some(default) = default else { return rules };

    let folder_key_index =
        matching.iter().position(|expectation| expectation.solutions.text == folder);
    let mut folder_rule = folder_key_index.map(|index| rules.remove(index)).unwrap_or_default();
    folder_rule.permitted = folder_rule.permitted.or(default.permitted);
    folder_rule.required = folder_rule.required.or(default.required);
    // A rule with `use_for_time_limit: false` and no verdicts would do nothing by itself, so the
    // setting must be meant for the folder's rule.
    let only_opts_out = |rule: &Rule| {
        rule.timing == Some(Timing::Ignored) && rule.permitted.is_none() && rule.required.is_none()
    };
    if rules.iter().any(only_opts_out) {
        folder_rule.timing = Some(Timing::Ignored);
    }
    rules.insert(0, folder_rule);
    rules
}
