//! Turns the tree under an ICPC package's `data/` (see `data.rs`) into cases, their groups, and
//! *tool tests*, which test the package's own validators and checker.
//!
//! A folder's settings give arguments to all the cases under it, and a deeper folder or a case may
//! replace them. Every broken case is reported, in one error.

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::data::{CaseFiles, DataFolder, Item};
use super::{Metadata, Settings, UnscoredGroup, Version, yaml};
use crate::check::icpc_comparison;
use crate::model::{Case, CheckSpec, Example, JudgeSpec, ToolExpectation, ToolTest, ValidatorArgs};
use crate::problem::{LoadError, Notes, Result};

/// Keys of a folder or a case that have no bearing on judging.
const IGNORED_KEYS: [&str; 6] = [
    "input_visualizer_args",
    "output_visualizer_args",
    "answer_validator_args",
    "full_feedback",
    "hint",
    "description",
];

pub struct PackageCases {
    pub cases: Vec<Case>,
    /// The group of `data/` itself, which holds all the others.
    pub groups: UnscoredGroup,
    pub tool_tests: Vec<ToolTest>,
}

/// Reads the cases of a problem whose outputs are checked with the settings in `check`.
pub fn read(
    data: &DataFolder,
    metadata: &Metadata,
    check: &CheckSpec,
    notes: &mut Notes,
) -> Result<PackageCases> {
    let mut reader = Reader { metadata, check, notes, cases: Vec::new(), errors: Vec::new() };
    let groups = reader.group(data, &Arguments::default())?;

    let arguments = Arguments::default().overridden_by(&mut data.settings.clone())?;
    let mut tool_tests = Vec::new();
    for folder in &data.extra_folders {
        tool_tests.extend(reader.tool_tests(folder, &arguments)?);
    }
    if !reader.errors.is_empty() {
        return Err(LoadError::BrokenCases(data.path.clone(), reader.errors));
    }
    Ok(PackageCases { cases: reader.cases, groups, tool_tests })
}

/// The arguments that a case gives to the programs that see it.
#[derive(Clone, Default)]
struct Arguments {
    submission: Vec<String>,
    validators: ValidatorArgs,
    checker: Vec<String>,
    /// The file that set `checker`, for errors.
    checker_source: PathBuf,
}

impl Arguments {
    /// Takes the arguments out of `settings`, and inherits the others from `self`.
    fn overridden_by(&self, settings: &mut Settings) -> Result<Self> {
        if settings.first_of(&["static_validation_score", "static_validation"]).is_some() {
            return Err(settings.unsupported("static validation"));
        }
        let mut own = self.clone();
        own.submission = settings.words("args")?.unwrap_or(own.submission);
        for key in ["input_validator_flags", "input_validator_args"] {
            let expected = "a list of words, or a map of validators' names to such lists";
            own.validators =
                settings.take_as(key, expected, validator_args)?.unwrap_or(own.validators);
        }
        for key in ["output_validator_flags", "output_validator_args"] {
            let flags = |value: &Value| yaml::words(value.get("flags").unwrap_or(value));
            if let Some(flags) = settings.take_as(key, "a list of words", flags)? {
                own.checker = flags;
                own.checker_source = settings.path.clone();
            }
        }
        settings.ignore(&IGNORED_KEYS);
        Ok(own)
    }
}

/// Reads words for all validators, a map of words by validator, or one `name` with its `flags`.
fn validator_args(value: &Value) -> Option<ValidatorArgs> {
    let stem = |name: &str| Some(Path::new(name).file_stem()?.display().to_string());
    let mut args = ValidatorArgs::default();
    if let Some(name) = value.get("name")
        && let Some(flags) = value.get("flags")
    {
        args.by_name.insert(stem(name.as_str()?)?, yaml::words(flags)?);
    } else if let Value::Object(map) = value {
        for (name, flags) in map {
            args.by_name.insert(stem(name)?, yaml::words(flags)?);
        }
    } else {
        args.all = yaml::words(value)?;
    }
    Some(args)
}

struct Reader<'a> {
    metadata: &'a Metadata,
    check: &'a CheckSpec,
    notes: &'a mut Notes,
    cases: Vec<Case>,
    /// One sentence for each broken case.
    errors: Vec<String>,
}

impl Reader<'_> {
    /// Adds the cases in and under a folder, and returns its group. Empty subgroups are left out.
    fn group(&mut self, folder: &DataFolder, inherited: &Arguments) -> Result<UnscoredGroup> {
        let mut settings = folder.settings.clone();
        let arguments = inherited.overridden_by(&mut settings)?;
        let required_endings = if self.check.answers_optional { &[][..] } else { &[".ans"] };

        let mut cases = Vec::new();
        let mut subgroups = Vec::new();
        for item in &folder.items {
            match item {
                Item::Folder(inner) => {
                    let group = self.group(inner, &arguments)?;
                    if !group.cases.is_empty() || !group.subgroups.is_empty() {
                        subgroups.push(group);
                    } else if group.settings.has_file && group.name != "sample" {
                        self.notes.warn(&group.settings.path, "is for a group that has no cases");
                    }
                }
                Item::Case(files) => {
                    if !self.check_complete(files, required_endings) {
                        continue;
                    }
                    let case = self.case(files, folder, &arguments)?;
                    cases.push(self.cases.len());
                    self.cases.push(case);
                }
            }
        }
        Ok(UnscoredGroup { name: folder.name.clone(), cases, subgroups, settings })
    }

    /// Reads `invalid_input/`, `invalid_output/` or `valid_output/`, or a folder under them.
    fn tool_tests(&mut self, folder: &DataFolder, inherited: &Arguments) -> Result<Vec<ToolTest>> {
        let mut tests = Vec::new();
        let purpose = folder.name.split('/').next().unwrap_or_default().trim_end_matches('s');
        let required_endings = match purpose {
            "invalid_input" => &[][..],
            "invalid_output" | "valid_output" if !self.metadata.kind.has_dialogue() => {
                &[".ans", ".out"]
            }
            _ => {
                if folder.all_cases().iter().any(|files| files.get(".in").is_some()) {
                    self.notes
                        .remark(&folder.path, "is not used: cases lie in sample/ and secret/");
                }
                return Ok(tests);
            }
        };
        let mut settings = folder.settings.clone();
        let arguments = inherited.overridden_by(&mut settings)?;
        settings.finish(self.notes)?;

        for item in &folder.items {
            match item {
                Item::Folder(inner) => tests.extend(self.tool_tests(inner, &arguments)?),
                Item::Case(files) => {
                    if !self.check_complete(files, required_endings) {
                        continue;
                    }
                    let expectation = match (purpose, files.get(".out").cloned()) {
                        ("valid_output", Some(output)) => ToolExpectation::AcceptedOutput(output),
                        ("invalid_output", Some(output)) => ToolExpectation::RejectedOutput(output),
                        _ => ToolExpectation::InvalidInput,
                    };
                    let case = self.case(files, folder, &arguments)?;
                    tests.push(ToolTest { case, expectation, tests_input: true });
                }
            }
        }
        Ok(tests)
    }

    /// Returns whether the files make a case, with an input and the `required` endings. If not,
    /// this records an error or a remark, unless the files are only there to be shown in the
    /// statement.
    fn check_complete(&mut self, files: &CaseFiles, required: &[&str]) -> bool {
        for (ending, path) in &files.by_ending {
            let is_usable = if *ending == ".files" { path.is_dir() } else { path.is_file() };
            if !is_usable {
                self.errors.push(format!("{} is not a file, nor a link to one", path.display()));
                return false;
            }
        }
        if let Some(input) = files.get(".in") {
            let Some(ending) = required.iter().find(|ending| files.get(ending).is_none()) else {
                return true;
            };
            self.errors.push(format!("{} has no {ending} file", input.display()));
        } else if files.replaces_input() {
            return false;
        } else if let Some(answer) = files.get(".ans") {
            self.errors.push(format!("{} has no .in file", answer.display()));
        } else if let Some(path) = files.by_ending.values().next() {
            self.notes.remark(path, "is not used: it has no .in file");
        }
        false
    }

    /// Makes a case of files that are complete.
    fn case(
        &mut self,
        files: &CaseFiles,
        folder: &DataFolder,
        inherited: &Arguments,
    ) -> Result<Case> {
        let mut settings = match files.get(".yaml") {
            Some(path) => self.metadata.constants.read_settings(path)?,
            None => Settings::default(),
        };
        let mut arguments = inherited.overridden_by(&mut settings)?;
        settings.finish(self.notes)?;

        // If there is no checker, the arguments for one change the built-in comparison for this
        // case.
        let mut comparison = None;
        if self.check.checker.is_none() && !arguments.checker.is_empty() {
            let flags = [self.metadata.validator_flags.clone(), mem::take(&mut arguments.checker)];
            let own = icpc_comparison(&flags.concat())
                .map_err(|cause| LoadError::invalid(&arguments.checker_source, cause))?;
            comparison = (own != self.check.comparison).then_some(own);
        }
        let input = &files.by_ending[".in"];
        let names = self.metadata.names;
        Ok(Case {
            name: files.name.clone(),
            group: folder.name.clone(),
            sample: files.is_sample() && !has_secret_input(files, self.metadata),
            input: input.clone(),
            answer: files.get(".ans").cloned().unwrap_or(input.with_extension("ans")),
            args: arguments.submission,
            files: files.get(".files").map_or(Ok(Vec::new()), |path| names.files_under(path))?,
            comparison,
            checker_args: arguments.checker,
            validator_args: arguments.validators,
            ..Case::default()
        })
    }
}

/// Whether a sample's input must be hidden. An interactor's input holds the secret that a
/// submission must find, and so may an input that the statement replaces.
fn has_secret_input(files: &CaseFiles, metadata: &Metadata) -> bool {
    files.replaces_input() || (metadata.kind.is_interactive && metadata.version != Version::Current)
}

/// Returns the examples that statements show, or `None` if those are the samples' inputs and
/// answers.
pub fn examples(samples: &[&CaseFiles], metadata: &Metadata) -> Option<Vec<Example>> {
    let is_interactive = metadata.kind.is_interactive;
    let shown_answer =
        |files: &CaseFiles| files.get(".ans.statement").or(files.get(".out")).cloned();
    let has_replacement =
        |files: &&CaseFiles| files.replaces_input() || shown_answer(files).is_some();
    if !is_interactive && !samples.iter().any(has_replacement) {
        return None;
    }

    let example = |files: &&CaseFiles| {
        if let Some(dialogue) = files.get(".interaction") {
            return Some(Example::Interaction(dialogue.clone()));
        }
        let public_input = if has_secret_input(files, metadata) { None } else { files.get(".in") };
        let input = files.get(".in.statement").or(public_input)?.clone();
        let mut answer = shown_answer(files);
        // An interactor's answer file is as secret as its input.
        if answer.is_none() && (public_input.is_some() || !is_interactive) {
            answer = files.get(".ans").cloned();
        }
        Some(Example::Files { input, answer })
    };
    Some(samples.iter().filter_map(example).collect())
}

/// Returns the tests that the checker accepts what students are shown as a right output. That is a
/// case's `.out`, or else the answer of a sample for which nothing else is shown.
pub fn shown_output_tests(data: &DataFolder, spec: &JudgeSpec) -> Vec<ToolTest> {
    const REPLACEMENTS: [&str; 3] = [".ans.statement", ".ans.download", ".interaction"];
    let cases: HashMap<_, _> = spec.cases.iter().map(|case| (&case.name, case)).collect();
    let mut tests = Vec::new();
    for files in data.all_cases() {
        let Some(&case) = cases.get(&files.name) else { continue };
        let shows_answer =
            files.is_sample() && REPLACEMENTS.iter().all(|ending| files.get(ending).is_none());
        let output = match files.get(".out") {
            Some(output) => output,
            // The built-in comparison accepts every answer as an output.
            None if shows_answer && spec.check.checker.is_some() => &case.answer,
            None => continue,
        };
        let expectation = ToolExpectation::AcceptedOutput(output.clone());
        tests.push(ToolTest { case: case.clone(), expectation, tests_input: false });
    }
    tests
}
