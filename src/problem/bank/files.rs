//! Sorts the files of a bank's problem by the parts that their names give them.

use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use crate::model::{GivenInput, GivenSource, Label, Solution, Submission, Tool, Verdict};
use crate::problem::{Entry, Folder, display_name, extension, solutions};

#[derive(Default)]
pub struct Files {
    pub right: Vec<Solution>,
    pub rejected: Vec<Solution>,
    pub generators: Vec<Tool>,
    pub given: Vec<GivenInput>,
    pub validator: Option<Tool>,
    pub checker: Option<Tool>,
    pub statement: Option<PathBuf>,
}

impl Files {
    /// `testlib` is the header, which every tool in C++ gets.
    pub fn of(folder: &Folder, metadata: &Metadata, testlib: Option<PathBuf>) -> Self {
        let mut files = Self::default();
        for entry in folder.in_natural_order(Entry::is_file) {
            let path = &entry.path;
            let name = entry.lower_name.as_str();
            let language = language_of(entry, metadata);
            let is_cpp = extension(path) == "cpp";
            let tool = || Tool {
                path: path.clone(),
                headers: if is_cpp { Vec::from_iter(testlib.clone()) } else { Vec::new() },
                language: language.clone(),
            };
            let solution = |label| Solution {
                language: language.clone(),
                may_be_unsupported: true,
                ..Solution::new(Submission::Path(path.clone()), label)
            };
            let is_program = |prefix| name.starts_with(prefix) && entry.may_be_program();

            if name == "validator.cpp" {
                files.validator = Some(tool());
            } else if name == "checker.cpp" {
                files.checker = Some(tool());
            } else if name == "description.md" {
                files.statement = Some(path.clone());
            } else if is_program("correct") {
                files.right.push(solution(Label::expecting("accepted", Verdict::Accepted)));
            } else if is_program("rejected") {
                files.rejected.push(solution(solutions::rejected_label()));
            } else if is_program("generator") {
                files.generators.push(tool());
            } else if is_program("singlegen") {
                let answer =
                    folder.named(&[&format!("{name}.out")]).next().map(|it| it.path.clone());
                files.given.push(given(path, GivenSource::Program(tool()), answer));
            } else if name.contains(".in")
                || (name.starts_with("testcase") && !name.contains(".out"))
            {
                let answer_name = name.replacen(".in", ".out", 1);
                let answer =
                    folder.named(&[&answer_name]).find(|it| *it != entry).map(|it| it.path.clone());
                files.given.push(given(path, GivenSource::File(path.clone()), answer));
            }
        }
        files
    }
}

/// Of the bank's names for languages, only `pypy3` says more to Tribunal than an extension does.
fn language_of(entry: &Entry, metadata: &Metadata) -> Option<String> {
    match metadata.codes.get(&display_name(entry.name())).map(String::as_str) {
        Some("pypy3") => Some("pypy".to_owned()),
        _ => (extension(&entry.path) == "py").then(|| "python".to_owned()),
    }
}

fn given(path: &Path, source: GivenSource, answer: Option<PathBuf>) -> GivenInput {
    let name = display_name(path.file_stem().unwrap_or_default().as_encoded_bytes());
    match name.strip_prefix("sample_") {
        Some(number) => GivenInput { name: number.to_owned(), source, answer, is_sample: true },
        None => GivenInput { name, source, answer, is_sample: false },
    }
}
