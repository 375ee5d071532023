//! `submissions.yaml`, and the defaults of 2025-09 that it can change.

use std::ops::RangeInclusive;
use std::path::Path;

use regex::Regex;

use super::labels::any_of;
use super::yaml::{self, Settings, Value};
use crate::model::{Case, CaseExpectation, Group, Solution, Verdict};
use crate::problem::fault::Fault;
use crate::text::suggest;

/// Each folder with what it permits and what it requires.
const DEFAULTS: [(&str, &[&str], &[&str]); 6] = [
    ("accepted", &["AC"], &[]),
    ("rejected", &[], &["RTE", "TLE", "WA"]),
    ("wrong_answer", &["AC", "WA"], &["WA"]),
    ("time_limit_exceeded", &["AC", "TLE"], &["TLE"]),
    ("run_time_error", &["AC", "RTE"], &["RTE"]),
    ("brute_force", &["AC", "RTE", "TLE"], &["RTE", "TLE"]),
];

/// A pattern that matches a path and everything under it.
#[derive(Debug)]
pub struct Glob {
    pub text: String,
    regex: Regex,
}

impl Glob {
    fn new(text: &str, file: &Settings) -> Result<Self, Fault> {
        let (mut pattern, mut depth) = (String::new(), 0);
        for character in text.trim_end_matches('/').chars() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match character {
                '*' => pattern += "[^/]*",
                '{' => pattern += "(?:",
                '}' => pattern += ")",
                ',' if depth > 0 => pattern += "|",
                other => pattern += &regex::escape(&other.to_string()),
            }
        }
        let regex = Regex::new(&format!("^{pattern}(?:/|$)")).ok();
        match regex.filter(|_| !text.contains("**") && !text.contains('[')) {
            Some(regex) => Ok(Self { text: text.trim_end_matches('/').to_owned(), regex }),
            None => Err(file.unsupported(format!("the pattern `{text}`"))),
        }
    }

    pub fn matches(&self, path: &str) -> bool {
        self.regex.is_match(path)
    }

    fn is_exactly(&self, path: &str) -> bool {
        self.matches(path) && path.rsplit_once('/').is_none_or(|(above, _)| !self.matches(above))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Use {
    AsUsual,
    Never,
    Lower,
    Upper,
}

#[derive(Clone, Debug, Default)]
struct Rule {
    permitted: Option<Vec<Verdict>>,
    required: Option<Vec<Verdict>>,
    score: Option<RangeInclusive<f64>>,
    message: Option<String>,
    for_time: Option<Use>,
}

impl Rule {
    fn read(settings: &mut Settings) -> Result<Self, Fault> {
        let mut verdicts = |key| {
            settings.read_as(key, "a list of AC, WA, TLE and RTE", |value| {
                any_of(&yaml::words(value)?).ok().filter(|verdicts| !verdicts.is_empty())
            })
        };
        let (permitted, required) = (verdicts("permitted")?, verdicts("required")?);
        let score = |value: &Value| match &yaml::words(value)?[..] {
            [only] => yaml::parse_number(only).map(|score| score..=score),
            [least, most] => Some(yaml::parse_number(least)?..=yaml::parse_number(most)?),
            _ => None,
        };
        let uses = [
            ("true", Use::AsUsual),
            ("false", Use::Never),
            ("lower", Use::Lower),
            ("upper", Use::Upper),
        ];
        Ok(Self {
            permitted,
            required,
            score: settings.read_as("score", "a number, or a list of two", score)?,
            message: settings.text("message")?.filter(|message| !message.is_empty()),
            for_time: settings.choice("use_for_time_limit", &uses)?,
        })
    }

    /// What it permits and requires, with what opting in to the time limit implies.
    fn verdicts(&self, anything: &[Verdict]) -> (Vec<Verdict>, Vec<Verdict>) {
        let mut permitted = self.permitted.clone().unwrap_or_else(|| anything.to_vec());
        permitted
            .retain(|&verdict| self.for_time != Some(Use::Lower) || verdict != Verdict::TimeLimit);
        let required = match self.for_time {
            Some(Use::Upper) => vec![Verdict::TimeLimit],
            _ => self.required.clone().unwrap_or_default(),
        };
        (permitted, required)
    }

    fn bind_time(&self, solution: &mut Solution, cases: impl Iterator<Item = usize>) {
        let (permitted, required) = self.verdicts(&Verdict::FINAL);
        if self.for_time != Some(Use::Never) {
            solution.must_exceed_time |= required == [Verdict::TimeLimit];
            if !permitted.contains(&Verdict::TimeLimit) {
                solution.timed_cases.extend(cases);
            }
        }
    }
}

/// What the file says of the solutions that one pattern matches.
#[derive(Debug)]
pub struct Expectation {
    pub glob: Glob,
    pub language: Option<String>,
    pub entry: Option<String>,
    whole: Rule,
    parts: Vec<(Glob, Rule)>,
}

/// `is_whole` says that no case has yet to be generated, so that a scope without cases is a slip.
pub fn read(
    path: &Path,
    cases: &[Case],
    is_whole: bool,
    remarks: &mut Vec<String>,
) -> Result<Vec<Expectation>, Fault> {
    let mut file = Settings::read(path)?;
    let mut all = Vec::new();
    for key in file.keys() {
        let mut settings = file.section(&key)?;
        settings.pass_over(&["authors", "author", "model_solution"]);
        let mut expectation = Expectation {
            glob: Glob::new(&key, &file)?,
            language: settings.text("language")?,
            entry: settings.text("entrypoint")?,
            whole: Rule::read(&mut settings)?,
            parts: Vec::new(),
        };
        for scope in settings.keys() {
            let glob = Glob::new(&scope, &file)?;
            if cases.iter().any(|case| glob.matches(&case.name)) {
                let mut part = settings.section(&scope)?;
                let mut rule = Rule::read(&mut part)?;
                let opted_out = expectation.whole.for_time.filter(|&usage| usage == Use::Never);
                rule.for_time = rule.for_time.or(opted_out);
                expectation.parts.push((glob, rule));
                part.finish(remarks)?;
            } else if is_whole && glob.text != "sample" && settings.has_section(&scope) {
                return Err(Fault::Package(path.to_owned(), unmatched(&key, &scope, cases)));
            }
        }
        settings.finish(remarks)?;
        all.push(expectation);
    }
    Ok(all)
}

fn unmatched(solutions: &str, scope: &str, cases: &[Case]) -> String {
    let names = cases.iter().flat_map(|case| [case.group.as_str(), &case.name]);
    let remedy = match suggest(scope, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "name a group or a case by its path under data/".to_owned(),
    };
    format!("`{scope}` under `{solutions}` matches no case, so its rule would not hold; {remedy}")
}

pub fn has_default(folder: &str) -> bool {
    DEFAULTS.iter().any(|(name, ..)| *name == folder)
}

/// Adds to a solution's label all that is asked of it. `folder` has its defaults, if given.
pub fn apply(
    solution: &mut Solution,
    folder: Option<&str>,
    matching: &[&Expectation],
    (cases, root): (&[Case], &Group),
) {
    let anything = solution.label.permitted.clone();
    let listed = |words: &[&str]| any_of(words).ok().filter(|verdicts| !verdicts.is_empty());
    let mut wholes: Vec<_> = matching.iter().map(|found| found.whole.clone()).collect();
    if let Some((name, permitted, required)) = DEFAULTS.iter().find(|d| Some(d.0) == folder) {
        let own = matching.iter().position(|found| found.glob.text == *name);
        let mut rule = own.map(|index| wholes.remove(index)).unwrap_or_default();
        rule.permitted = rule.permitted.or(listed(permitted));
        rule.required = rule.required.or(listed(required));
        // A pattern that opts out and asks nothing itself can only mean its folder's rule.
        let opts_out = |other: &Rule| {
            other.for_time == Some(Use::Never)
                && other.permitted.is_none()
                && other.required.is_none()
        };
        if wholes.iter().any(opts_out) {
            rule.for_time = Some(Use::Never);
        }
        wholes.insert(0, rule);
    }
    let parts =
        matching.iter().flat_map(|found| &found.parts).map(|(glob, rule)| (Some(glob), rule));
    for (glob, rule) in wholes.iter().map(|rule| (None, rule)).chain(parts) {
        let is_in = |&case: &usize| glob.is_none_or(|glob| glob.matches(&cases[case].name));
        let scope = || (0..cases.len()).filter(is_in);
        rule.bind_time(solution, scope());
        let (permitted, mut required) = rule.verdicts(&anything);
        let label = &mut solution.label;
        if glob.is_none() {
            label.permitted.retain(|verdict| permitted.contains(verdict));
            if label.required.is_empty() {
                label.required = std::mem::take(&mut required);
            }
        }
        let mut scores = Vec::new();
        if let Some(range) = &rule.score {
            if glob.is_none_or(|glob| glob.is_exactly("secret")) {
                let known = label.score.take().unwrap_or(range.clone());
                label.score =
                    Some(known.start().max(*range.start())..=known.end().min(*range.end()));
            }
            let mut groups = vec![root];
            while let Some(group) = groups.pop() {
                groups.extend(&group.groups);
                if glob.is_some_and(|glob| glob.is_exactly(&group.name)) {
                    scores.push((group.name.clone(), range.clone()));
                }
            }
        }
        if glob.is_some() || !required.is_empty() || rule.message.is_some() {
            label.case_expectations.push(CaseExpectation {
                scope: glob.map(|glob| glob.text.clone()).unwrap_or_default(),
                cases: scope().map(|case| cases[case].name.clone()).collect(),
                permitted,
                required,
                scores,
                message: rule.message.clone(),
            });
        }
    }
    solution.timed_cases.sort_unstable();
    solution.timed_cases.dedup();
}
