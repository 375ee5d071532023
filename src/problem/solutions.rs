//! Reads `solutions/` of a problem in Tribunal's own format.
//!
//! Each folder in it is named after a label, such as `accepted`, which states the verdicts that the
//! folder's programs should get. A tag in a source may state its score too. The programs of any other
//! folder are not run, which is a mistake that `verify` fails for.

use super::icpc::Tags;
use super::{Entry, Folder, LoadError, Notes, Result, layout};
use crate::model::{Authoring, Label, Solution, Submission, Verdict};
use crate::text::{fold_name, suggest};

/// Reads the solutions, in the order of their labels and then in natural order.
pub fn read_into(
    authoring: &mut Authoring,
    problem_folder: &Folder,
    notes: &mut Notes,
) -> Result<()> {
    let Some(root) = problem_folder.folders().find(|entry| entry.lower_name == layout::SOLUTIONS)
    else {
        return Ok(());
    };
    let labels = labels();
    for entry in programs(&Folder::read(&root.path)?) {
        let name = fold_name(&entry.lower_name);
        let Some(label) = labels.iter().find(|label| fold_name(&label.name) == name) else {
            let text =
                format!("is not a label's folder, so it is not run; {}", advice(entry, &labels));
            let holds_reference = matches!(&authoring.reference, Some(Submission::Path(path)) if path.starts_with(&entry.path));
            if entry.is_folder()
                && !holds_reference
                && !programs(&Folder::read(&entry.path)?).is_empty()
            {
                authoring.mistakes.push(format!("{} {text}", entry.path.display()));
            } else {
                notes.warn(&entry.path, text);
            }
            continue;
        };
        for program in programs(&Folder::read(&entry.path)?) {
            if !program.is_file() && !program.is_folder() {
                return Err(LoadError::NotRegularFile(program.path.clone()));
            }
            let tags = Tags::of(&program.path)?;
            if let Some(word) = tags.unknown_word() {
                let path = program.path.display();
                authoring.mistakes.push(format!(
                    "{path} expects `{}`; write a score as a number",
                    word.to_lowercase()
                ));
            }
            let label = Label { score: tags.score, ..label.clone() };
            let must_exceed_time = label.required == [Verdict::TimeLimit];
            let solution = Solution::new(Submission::Path(program.path.clone()), label);
            authoring.solutions.push(Solution { must_exceed_time, ..solution });
        }
    }
    let position =
        |solution: &Solution| labels.iter().position(|label| label.name == solution.label.name);
    authoring.solutions.sort_by_key(position);
    Ok(())
}

/// Returns every label, each named as its folder is.
fn labels() -> Vec<Label> {
    let partial = Label { is_partial: true, ..Label::anything("partially_accepted") };
    let by_verdict = Label::FOLDERS.map(|(name, verdict)| Label::expecting(name, verdict));
    by_verdict.into_iter().chain([partial, rejected_label()]).collect()
}

/// Returns the label of a solution that must fail, in whatever way.
pub fn rejected_label() -> Label {
    let mut rejected = Label::anything(layout::REJECTED);
    rejected.required.extend(rejected.permitted.iter().filter(|verdict| verdict.is_failure()));
    rejected
}

/// Returns the entries that may be programs. An executable that lies beside its own source, such as
/// `sum` beside `sum.c`, is left out.
fn programs(folder: &Folder) -> Vec<&Entry> {
    let has_source = |built: &Entry| {
        folder.files().any(|file| {
            file.path.file_stem() == built.path.file_name()
                && file != built
                && file.may_be_program()
        })
    };
    let mut programs = folder.in_natural_order(Entry::may_be_program);
    programs.retain(|entry| !(entry.is_executable() && has_source(entry)));
    programs
}

/// Returns advice for the warning about an entry of `solutions/` that is not a label's folder.
fn advice(entry: &Entry, labels: &[Label]) -> String {
    if !entry.is_folder() {
        return "move it into one, such as accepted/".to_owned();
    }
    let name = &entry.lower_name;
    for (label, verdict) in Label::FOLDERS {
        if verdict.code().eq_ignore_ascii_case(name) {
            return format!("did you mean `{label}`?");
        }
    }
    let label_names: Vec<_> = labels.iter().map(|label| label.name.as_str()).collect();
    match suggest(name, label_names.clone()) {
        // A longer name, such as `not_accepted`, is no mistyping of `accepted`.
        Some(label) if name.len() <= label.len() + 1 => format!("did you mean `{label}`?"),
        _ => format!("the labels are {}", label_names.join(", ")),
    }
}
