//! Assembles a problem from the parts of an ICPC package, each of which a sibling file reads.
//!
//! The order of the steps matters: the cases need the checker, the scoring needs the cases, and the
//! solutions' labels need the scored groups.

use super::cases::{self, PackageCases};
use super::data::{self, DataFolder};
use super::statements::title;
use super::{Metadata, Package, Version, case_files, current_scoring, generators, legacy_scoring};
use crate::cache::Cache;
use crate::check::icpc_comparison;
use crate::model::{CountedOutput, Problem, ProblemFormat};
use crate::problem::{Folder, LoadError, Location, Notes, Result, layout};

/// The keys of a group's settings that only the legacy format has.
const LEGACY_KEYS: [&str; 5] = ["on_reject", "grading", "grader_flags", "accept_score", "range"];

pub fn load(
    location: &Location,
    folder: &Folder,
    cache: &Cache,
    notes: &mut Notes,
) -> Result<Problem> {
    let metadata = &Metadata::read(folder, notes)?;
    let static_validators = folder.read_subfolders(&["static_validator", "static_validators"])?;
    if let Some(subfolder) = static_validators.last() {
        return Err(LoadError::unsupported(&subfolder.path, "static validation"));
    }
    metadata.names.remark_on_ignored(folder, notes);
    let data = data::read(folder, metadata)?;
    let mut package = Package { location, folder, metadata, cache, notes };

    let statements = package.statements()?;
    let title = metadata.name.clone().or_else(|| title(&statements));
    let mut problem = location.new_problem(title.as_deref());
    problem.info.statements = statements;
    problem.info.source = metadata.source.clone();
    problem.info.tags = metadata.keywords.clone();
    problem.info.format = match metadata.version {
        Version::Legacy => ProblemFormat::IcpcLegacy,
        Version::Draft | Version::Current => ProblemFormat::Icpc2025,
    };

    package.add_judging(&mut problem, &data)?;
    let mut samples = data.all_cases();
    samples.retain(|files| files.is_sample());
    problem.info.examples = cases::examples(&samples, metadata);
    package.add_handouts(&mut problem.info, &samples)?;
    Ok(problem)
}

impl Package<'_> {
    /// Adds the problem's `spec`, and the validators and solutions with which its setter tests it.
    fn add_judging(&mut self, problem: &mut Problem, data: &DataFolder) -> Result<()> {
        let Problem { spec, authoring, .. } = problem;
        let metadata = self.metadata;
        let is_legacy = self.follows_legacy_rules(data);
        spec.run.limits = metadata.limits.submission;
        spec.run.counted_output = match (is_legacy, metadata.allows_file_writing) {
            (true, _) => CountedOutput::Stdout,
            (false, false) => CountedOutput::Streams,
            (false, true) => CountedOutput::StreamsAndFiles,
        };
        authoring.time_limit_rules = Some(metadata.limits.time_rules);
        authoring.labels_state_scores = true;
        authoring.minimises = metadata.minimises;
        self.add_build_settings(spec)?;

        // The flags go to the checker if there is one, and otherwise set up the comparison.
        spec.check.checker = self.checker(is_legacy)?;
        let flags = if spec.check.checker.is_some() { &[][..] } else { &metadata.validator_flags };
        spec.check.comparison = icpc_comparison(flags).map_err(|cause| {
            LoadError::invalid(&self.folder.path.join(layout::ICPC_MANIFEST), cause)
        })?;
        spec.check.answers_optional = metadata.kind.has_dialogue();

        let PackageCases { cases, groups, tool_tests } =
            cases::read(data, metadata, &spec.check, self.notes)
                .map_err(|error| generators::add_advice(&self.folder.path, error))?;
        let absence_remark = generators::describe_absent(&self.folder.path, &cases);
        if cases.is_empty() {
            let usual = "add some, such as data/secret/1.in and data/secret/1.ans";
            let cause = format!("it has no cases; {}", absence_remark.as_deref().unwrap_or(usual));
            return Err(LoadError::invalid(&self.location.path, cause));
        }
        let has_all_cases = absence_remark.is_none();
        self.notes.remarks.extend(absence_remark);
        if cases.iter().all(|case| case.name.starts_with("sample/")) {
            self.notes.remark(&self.location.path, "has no secret cases");
        }
        spec.cases = cases;
        authoring.tool_tests = tool_tests;
        case_files::check(spec, &data.path, self.notes)?;

        let programs = self.solution_programs()?;
        let root = if is_legacy {
            spec.scoring.grader = self.grader()?;
            let has_score_tags = programs.iter().any(|program| program.tags.score.is_some());
            legacy_scoring::score(self, groups, spec, has_score_tags)?
        } else {
            current_scoring::score(self, groups, spec)?
        };
        spec.scoring.root = root.group;
        authoring.infers_max_score = root.is_unbounded;
        if metadata.version != Version::Legacy && !metadata.kind.has_dialogue() {
            authoring.tool_tests.extend(cases::shown_output_tests(data, spec));
        }

        authoring.validators = self.validators()?;
        let expectations = self.expectations(&programs, &spec.cases, has_all_cases)?;
        for program in &programs {
            authoring.solutions.push(self.solution(program, &expectations, spec, is_legacy));
        }
        Ok(())
    }

    /// Whether groups and labels follow the legacy rules. In a package of a draft version, only
    /// the files and their keys show which rules apply.
    fn follows_legacy_rules(&self, data: &DataFolder) -> bool {
        if self.metadata.version != Version::Draft {
            return self.metadata.version == Version::Legacy;
        }
        let has_legacy_key =
            data.any_settings(|settings| settings.first_of(&LEGACY_KEYS).is_some());
        let has_current_part = self.metadata.kind.is_scoring
            || data.any_settings(|settings| settings.path.ends_with(data::CURRENT_SETTINGS))
            || self.expectations_file().is_some();
        has_legacy_key || !has_current_part
    }
}
