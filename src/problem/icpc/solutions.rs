//! The programs under `submissions/`, each with its label.

use std::path::PathBuf;

use super::expectations::{self, Expectation};
use super::files::{inner, refuse_yml};
use super::labels::{self, STANDARD, Tags};
use super::programs::{Dialect, extension, is_program, language_ids};
use super::recipe::PYTHON_MAIN;
use super::{Package, generators};
use crate::model::{Case, Group, Label, Solution, Submission, Verdict};
use crate::problem::fault::Fault;
use crate::problem::folder::{Folder, Kind};
use crate::problem::pairing::shown;

/// A program in a label's folder.
#[derive(Debug)]
pub struct Listed {
    folder: String,
    /// Its path under `submissions/`.
    name: String,
    path: PathBuf,
    pub tags: Tags,
}

impl Package<'_> {
    /// Accepted ones first.
    pub fn list_solutions(&self, remarks: &mut Vec<String>) -> Result<Vec<Listed>, Fault> {
        let mut all = Vec::new();
        for home in inner(&self.folder, &["submissions"])? {
            refuse_yml(&home, &["submissions.yaml"])?;
            for stray in home.files().filter(|file| is_program(file)) {
                let path = stray.path.display();
                remarks
                    .push(format!("{path} is not run: it lies outside a folder such as accepted/"));
            }
            for folder in home.folders() {
                for entry in Folder::read(&folder.path)?.in_order(|_| true) {
                    if is_program(entry) {
                        all.push(Listed {
                            folder: folder.key.clone(),
                            name: format!("{}/{}", shown(folder.name()), shown(entry.name())),
                            path: entry.path.clone(),
                            // A program that cannot be read is skipped, with the cause, later.
                            tags: Tags::of(&entry.path).unwrap_or_default(),
                        });
                    } else if entry.kind == Kind::File && !entry.is_note() {
                        remarks
                            .push(format!("{} is not run: it is no source", entry.path.display()));
                    }
                }
            }
        }
        let rank = |folder: &str| STANDARD.iter().position(|name| *name == folder);
        all.sort_by_key(|listed| rank(&listed.folder).unwrap_or(STANDARD.len()));
        Ok(all)
    }

    pub fn expectations_file(&self) -> Option<PathBuf> {
        let path = self.folder.path.join("submissions/submissions.yaml");
        path.symlink_metadata().is_ok().then_some(path)
    }

    pub fn solutions(
        &self,
        listed: &[Listed],
        is_legacy: bool,
        tree: (&[Case], &Group),
        remarks: &mut Vec<String>,
    ) -> Result<Vec<Solution>, Fault> {
        let mut all = Vec::new();
        if let Some(path) = self.expectations_file() {
            let is_whole = generators::absent(&self.folder.path, tree.0).is_none();
            all = expectations::read(&path, tree.0, is_whole, remarks)?;
            for Expectation { glob, .. } in &all {
                if !listed.iter().any(|listed| glob.matches(&listed.name)) {
                    remarks.push(format!(
                        "{} names `{}`, which no solution is",
                        path.display(),
                        glob.text
                    ));
                }
            }
        }
        let solution = |listed: &Listed| {
            let matching: Vec<_> = all.iter().filter(|e| e.glob.matches(&listed.name)).collect();
            let folder = listed.folder.as_str();
            let mut solution =
                Solution::new(Submission::Path(listed.path.clone()), Label::anything(folder));
            solution.may_be_foreign = true;
            let name = self.site.path.join("submissions").join(&listed.name);
            solution.name = Some(name.display().to_string());
            let has_default = !is_legacy && expectations::has_default(folder);
            let is_known = has_default || label(&mut solution, listed, is_legacy, tree.0.len());
            read_tags(&mut solution, listed, remarks);
            let has_tags = listed.tags.score.is_some() || !listed.tags.results.is_empty();
            if is_legacy && !is_known && !has_tags && matching.is_empty() {
                solution.skip = Some(format!("its folder, {folder}, is not a label"));
            }
            expectations::apply(&mut solution, has_default.then_some(folder), &matching, tree);
            if let Err(fault) = self.make_runnable(&mut solution, listed, &matching) {
                solution.skip = Some(self.site.present(&fault.to_string()));
            }
            solution
        };
        Ok(listed.iter().map(solution).collect())
    }

    fn make_runnable(
        &self,
        solution: &mut Solution,
        Listed { path, .. }: &Listed,
        matching: &[&Expectation],
    ) -> Result<(), Fault> {
        let dialect = Dialect::of(path)?;
        let code = matching.iter().rev().find_map(|found| found.language.as_deref());
        solution.submission = Submission::Path(self.usable(path)?);
        solution.entry = matching.iter().rev().find_map(|found| found.entry.clone());
        if solution.entry.is_none() && path.join(PYTHON_MAIN).is_file() {
            solution.entry = Some(PYTHON_MAIN.to_owned());
        }
        let code = code.or((dialect == Dialect::Python2).then_some("python2"));
        match code.map(|code| (code, language_ids(code))) {
            None => solution.language = dialect.language(),
            Some(("python2", _)) => solution.skip = Some("it is in Python 2".to_owned()),
            Some((code, [])) => {
                solution.skip = Some(format!("its language, {code}, is not supported"))
            }
            // With no language named, the problem's preference for PyPy applies.
            Some((_, ["python", ..])) if path.is_dir() || extension(path) == "py" => {}
            Some((_, [id, ..])) => solution.language = Some((*id).to_owned()),
        }
        Ok(())
    }
}

/// Gives a solution its folder's legacy label, and says whether there is one.
fn label(solution: &mut Solution, listed: &Listed, is_legacy: bool, case_count: usize) -> bool {
    let wants_accepted_part = is_legacy && listed.tags.score.is_none();
    let Some(label) = labels::by_folder(&listed.folder, wants_accepted_part) else { return false };
    if label.is_accepted() {
        solution.timed_cases = (0..case_count).collect();
    }
    solution.must_exceed_time = label.overall == [Verdict::TimeLimit];
    solution.label = label;
    true
}

fn read_tags(
    solution: &mut Solution,
    Listed { folder, path, tags, .. }: &Listed,
    remarks: &mut Vec<String>,
) {
    solution.label.score = tags.score.clone();
    solution.label.is_partial &= tags.score.is_none();
    if tags.results.is_empty() {
        return;
    }
    let tagged = labels::any_of(&tags.results);
    if STANDARD.contains(&folder.as_str()) {
        if tagged.ok().as_deref() != labels::verdicts(folder) {
            let path = path.display();
            remarks.push(format!(
                "{path} has @EXPECTED_RESULTS@, but in {folder}/ the folder decides"
            ));
        }
        return;
    }
    match tagged {
        Ok(verdicts) => solution.label.overall = verdicts,
        Err(word) => solution.skip = Some(format!("it expects `{word}`, which is not a verdict")),
    }
}
