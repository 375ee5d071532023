//! Reads the programs under an ICPC package's `submissions/`. Tribunal calls them solutions, and
//! gives each a label that states the result that it should get.
//!
//! That result follows from the program's folder, from DOMjudge's tags in its sources
//! (`labels.rs`), and from `submissions.yaml` (`expectations.rs`). A program that cannot be run is
//! kept, with the reason why it is skipped.

use std::path::{Path, PathBuf};

use super::Package;
use super::data::forbid_yml;
use super::expectations::{self, Expectation, Rule};
use super::labels::{self, STANDARD_FOLDERS, Tags};
use super::programs::{Dialect, PYTHON_MAIN, is_program, language_ids};
use crate::model::{Case, JudgeSpec, Label, Solution, Submission, Verdict};
use crate::problem::{Result, display_name, extension};

/// A program in one of the folders of `submissions/`.
pub struct SolutionProgram {
    /// The name of that folder, in lower case.
    folder: String,
    /// The path from `submissions/`.
    name: String,
    path: PathBuf,
    pub tags: Tags,
}

impl Package<'_> {
    /// Lists the programs, with those in the standard folders first.
    pub fn solution_programs(&mut self) -> Result<Vec<SolutionProgram>> {
        let mut programs = Vec::new();
        for submissions in self.subfolders(&["submissions"])? {
            forbid_yml(&submissions, &["submissions.yaml"])?;
            for stray in submissions.files().filter(|file| is_program(file)) {
                let text = "is not run: it lies outside a folder such as accepted/";
                self.notes.remark(&stray.path, text);
            }
            for folder in submissions.folders() {
                let listing = self.metadata.names.read_folder(&folder.path)?;
                for entry in listing.in_natural_order(|_| true) {
                    if is_program(entry) {
                        programs.push(SolutionProgram {
                            folder: folder.lower_name.clone(),
                            name: display_name(folder.name()) + "/" + &display_name(entry.name()),
                            path: entry.path.clone(),
                            // A program that cannot be read is skipped later, with the cause.
                            tags: Tags::of(&entry.path).unwrap_or_default(),
                        });
                    } else if entry.is_file() && !entry.is_document() {
                        self.notes.remark(&entry.path, "is not run: it is no source");
                    }
                }
            }
        }
        programs.sort_by_key(|program| {
            let index = STANDARD_FOLDERS.iter().position(|name| *name == program.folder);
            index.unwrap_or(STANDARD_FOLDERS.len())
        });
        Ok(programs)
    }

    pub fn expectations_file(&self) -> Option<PathBuf> {
        let path = self.folder.path.join("submissions/submissions.yaml");
        path.symlink_metadata().is_ok().then_some(path)
    }

    /// Reads `submissions.yaml`, if there is one, and remarks on keys that match no program.
    pub fn expectations(
        &mut self,
        programs: &[SolutionProgram],
        cases: &[Case],
        has_all_cases: bool,
    ) -> Result<Vec<Expectation>> {
        let Some(path) = self.expectations_file() else { return Ok(Vec::new()) };
        let expectations = expectations::read(&path, cases, has_all_cases, self.notes)?;
        for Expectation { solutions, .. } in &expectations {
            if !programs.iter().any(|program| solutions.matches(&program.name)) {
                self.notes
                    .remark(&path, format!("names `{}`, which no solution is", solutions.text));
            }
        }
        Ok(expectations)
    }

    /// Gives a program its label, and all that is needed to run it.
    pub fn solution(
        &mut self,
        program: &SolutionProgram,
        expectations: &[Expectation],
        spec: &JudgeSpec,
        is_legacy: bool,
    ) -> Solution {
        let SolutionProgram { folder, name, path, tags } = program;
        let matching: Vec<_> =
            expectations.iter().filter(|expectation| expectation.solutions.matches(name)).collect();
        let mut solution = Solution::new(Submission::Path(path.clone()), Label::anything(folder));
        solution.may_be_unsupported = true;
        solution.name =
            Some(self.location.path.join("submissions").join(name).display().to_string());

        let default_rule = if is_legacy { None } else { Rule::default_for(folder) };
        let partial_is_accepted = is_legacy && tags.score.is_none();
        if default_rule.is_none()
            && let Some(label) = labels::legacy_label(folder, partial_is_accepted)
        {
            if label.is_accepted() {
                solution.timed_cases.extend(0..spec.cases.len());
            }
            solution.must_exceed_time = label.overall == [Verdict::TimeLimit];
            solution.label = label;
        } else if is_legacy && tags.is_empty() && matching.is_empty() {
            solution.skip = Some(format!("its folder, {folder}, is not a label"));
        }
        self.apply_tags(&mut solution, program);
        expectations::apply(&mut solution, default_rule, &matching, spec);

        if let Err(error) = self.make_runnable(&mut solution, path, &matching) {
            solution.skip = Some(self.location.printable(&error.to_string()));
        }
        solution
    }

    /// Adds the tags' score and verdicts to the label. In a standard folder, the verdicts are
    /// ignored.
    fn apply_tags(&mut self, solution: &mut Solution, program: &SolutionProgram) {
        let SolutionProgram { folder, path, tags, .. } = program;
        solution.label.score = tags.score.clone();
        solution.label.is_partial &= tags.score.is_none();
        if tags.verdicts.is_empty() {
            return;
        }
        match labels::verdicts_for_any(&tags.verdicts) {
            tagged if STANDARD_FOLDERS.contains(&folder.as_str()) => {
                if tagged.ok().as_deref() != labels::verdicts_for(folder) {
                    let text =
                        format!("has @EXPECTED_RESULTS@, but in {folder}/ the folder decides");
                    self.notes.remark(path, text);
                }
            }
            Ok(verdicts) => solution.label.overall = verdicts,
            Err(word) => {
                solution.skip = Some(format!("it expects `{word}`, which is not a verdict"))
            }
        }
    }

    /// Sets a solution's files, entry point and language. Of several expectations, the last counts.
    fn make_runnable(
        &self,
        solution: &mut Solution,
        path: &Path,
        matching: &[&Expectation],
    ) -> Result<()> {
        let usable_path = self.usable_path(path)?;
        let dialect = Dialect::of(&usable_path)?;
        solution.submission = Submission::Path(usable_path);
        solution.entry = matching.iter().rev().find_map(|expectation| expectation.entry.clone());
        if solution.entry.is_none() && path.join(PYTHON_MAIN).is_file() {
            solution.entry = Some(PYTHON_MAIN.to_owned());
        }

        let language_code =
            matching.iter().rev().find_map(|expectation| expectation.language.as_deref());
        match language_code.or((dialect == Dialect::Python2).then_some("python2")) {
            None => solution.language = dialect.language(),
            Some("python2") => solution.skip = Some("it is in Python 2".to_owned()),
            // With no language named, the problem's preference for PyPy applies.
            Some("python" | "python3") if path.is_dir() || extension(path) == "py" => {}
            Some(code) => {
                solution.language = language_ids(code).first().cloned();
                if solution.language.is_none() {
                    solution.skip = Some(format!("its language, {code}, is not supported"));
                }
            }
        }
        Ok(())
    }
}
