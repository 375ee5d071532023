//! Loads ICPC problem packages: the legacy format, 2025-09, the drafts between them, and
//! DOMjudge's additions.
//!
//! A package is only read. Whatever would change a verdict and is not supported is refused by
//! name, and whatever else goes unused is a remark.

mod cases;
mod data;
mod expectations;
mod files;
mod generators;
mod grading;
mod labels;
mod metadata;
mod programs;
mod recipe;
mod scoring;
mod solutions;
mod statements;
mod yaml;

use std::path::{Path, PathBuf};

use super::discovery::Site;
use super::fault::Fault;
use super::folder::Folder;
use crate::cache::Cache;
use crate::check::icpc_comparison;
use crate::model::{
    Authoring, CheckSpec, JudgeSpec, Problem, ProblemError, ProblemFormat, ProblemInfo, RunSpec,
    ScoringSpec,
};
use cases::Gathered;
use data::Node;
use metadata::{Metadata, Version};
use yaml::Settings;

struct Package<'a> {
    site: &'a Site,
    folder: Folder,
    metadata: Metadata,
    cache: &'a Cache,
}

/// What becomes the problem's warnings and remarks.
#[derive(Debug, Default)]
struct Notes {
    warnings: Vec<String>,
    remarks: Vec<String>,
}

pub fn load(site: &Site, cache: &Cache) -> Result<Problem, ProblemError> {
    let load = || {
        let mut notes = Notes::default();
        let folder = Folder::read(&site.folder)?;
        let metadata = Metadata::read(&folder, &mut notes.remarks)?;
        let mut problem = Package { site, folder, metadata, cache }.assemble(&mut notes)?;
        let present = |notes: Vec<String>| notes.iter().map(|note| site.present(note)).collect();
        problem.info.warnings = present(notes.warnings);
        problem.authoring.remarks = present(notes.remarks);
        Ok(problem)
    };
    load().map_err(|fault| site.error(fault))
}

impl Package<'_> {
    fn usable(&self, path: &Path) -> Result<PathBuf, Fault> {
        self.metadata.constants.usable(path, self.cache)
    }

    fn assemble(&self, notes: &mut Notes) -> Result<Problem, Fault> {
        let Self { site, folder, metadata, .. } = self;
        if let Some(home) = files::inner(folder, &["static_validator", "static_validators"])?.pop()
        {
            return Err(Fault::Unsupported(home.path, "static validation".to_owned()));
        }
        let mut data = match folder.only(&["data"])? {
            Some(entry) => data::read(&entry.path, &metadata.constants)?,
            None => Node::empty(&folder.path),
        };
        let others = data.take_others();
        let checker = self.checker(notes)?;
        let comparison =
            icpc_comparison(if checker.is_some() { &[] } else { &metadata.validator_flags })
                .map_err(|cause| Fault::Package(folder.path.join("problem.yaml"), cause))?;
        let plain = checker.is_none().then_some(&comparison);
        let Gathered { mut cases, outline, probes } =
            cases::gather((&data, &others), metadata, plain, notes)
                .map_err(|fault| generators::explain(&folder.path, fault))?;
        let absent = generators::absent(&folder.path, &cases);
        if cases.is_empty() {
            let remedy = "add some, such as data/secret/1.in and data/secret/1.ans".to_owned();
            let cause = format!("it has no cases; {}", absent.unwrap_or(remedy));
            return Err(Fault::Package(site.path.clone(), cause));
        }
        notes.remarks.extend(absent);
        if cases.iter().all(|case| case.name.starts_with("sample/")) {
            notes.remarks.push(format!("{} has no secret cases", site.path.display()));
        }

        let listed = self.list_solutions(&mut notes.remarks)?;
        let is_legacy = self.is_legacy(&data);
        let grader = if is_legacy { self.grader(notes)? } else { None };
        let (root, is_unbounded) = if is_legacy {
            let is_domjudge =
                metadata.kind.is_scoring && listed.iter().any(|l| l.tags.score.is_some());
            notes.warnings.extend(is_domjudge.then(|| {
                format!(
                    "{} has solutions with @EXPECTED_SCORE@, so it is scored as by DOMjudge: \
                     `accept_score` counts once for a group, and samples count nothing",
                    site.path.display()
                )
            }));
            let (has_checker, has_grader) = (checker.is_some(), grader.is_some());
            let scheme = grading::Scheme { metadata, has_checker, has_grader, is_domjudge };
            grading::root(outline, scheme, &mut notes.remarks)?
        } else {
            metadata.grading.clone().finish(&mut notes.remarks)?;
            scoring::root(
                outline,
                metadata.kind.is_scoring,
                checker.is_some(),
                &mut cases,
                &mut notes.remarks,
            )?
        };

        let samples = data.nodes().find(|node| node.name == "sample");
        let samples = samples.map(Node::all_files).unwrap_or_default();
        let statements = self.statements()?;
        let title = metadata.name.clone().or_else(|| statements::title(&statements));
        let title = title.map(|title| title.split_whitespace().collect::<Vec<_>>().join(" "));
        let mut handouts = self.handouts(&samples)?;
        let (recipe, staging) = self.recipe()?;
        let info = ProblemInfo {
            id: site.id.clone(),
            path: site.path.clone(),
            format: match metadata.version {
                Version::Legacy => ProblemFormat::IcpcLegacy,
                Version::Draft | Version::Current => ProblemFormat::Icpc2025,
            },
            title: title.filter(|title| !title.is_empty()).unwrap_or_else(|| site.id.clone()),
            source: metadata.source.clone(),
            tags: metadata.keywords.clone(),
            statements,
            examples: cases::examples(&samples, metadata),
            templates: self.templates(&mut handouts)?,
            handouts,
            ..ProblemInfo::default()
        };
        let authoring = Authoring {
            time_limit_rules: Some(metadata.bounds.timing),
            infers_max_score: is_unbounded,
            minimises: metadata.minimises,
            validators: self.validators(notes)?,
            tool_tests: probes,
            solutions: self.solutions(&listed, is_legacy, (&cases, &root), &mut notes.remarks)?,
            ..Authoring::default()
        };
        let answers_optional = metadata.kind.is_interactive || metadata.kind.is_multi_pass;
        let spec = JudgeSpec {
            build: recipe,
            run: RunSpec { limits: metadata.bounds.limits, staging, ..RunSpec::default() },
            check: CheckSpec { comparison, checker, answers_optional },
            scoring: ScoringSpec { root, grader },
            cases,
        };
        Ok(Problem { info, spec, authoring })
    }

    /// Whether groups and labels follow the legacy rules. A draft shows which by its files.
    fn is_legacy(&self, data: &Node) -> bool {
        let has_any = |keys: &[&str]| {
            data.any_settings(&|settings: &Settings| keys.iter().any(|key| settings.has(key)))
        };
        let has_new_name = data.any_settings(&|settings| settings.path.ends_with(data::SETTINGS));
        match self.metadata.version {
            Version::Legacy => true,
            Version::Current => false,
            Version::Draft => {
                has_any(&["on_reject", "grading", "grader_flags", "accept_score", "range"])
                    || !(self.metadata.kind.is_scoring
                        || has_new_name
                        || self.expectations_file().is_some())
            }
        }
    }
}
