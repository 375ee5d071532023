//! The labelled programs under a problem's `solutions/`.

use super::fault::Fault;
use super::folder::{Entry, Folder, Kind};
use super::layout;
use super::pairing::is_executable;
use crate::model::{Label, Solution, Submission};
use crate::text::{fold_name, suggest};

/// Each is named as its folder is.
pub fn labels() -> Vec<Label> {
    let anything = Label::anything("rejected");
    let required = anything.permitted.iter().copied().filter(|it| it.is_failure()).collect();
    let by_verdict = Label::FOLDERS.map(|(name, verdict)| Label::expecting(name, verdict));
    by_verdict.into_iter().chain([Label { required, ..anything }]).collect()
}

/// In the order of [`labels`].
pub fn read(folder: &Folder, warnings: &mut Vec<String>) -> Result<Vec<Solution>, Fault> {
    let Some(entry) = folder.folders().find(|entry| entry.key == layout::SOLUTIONS) else {
        return Ok(Vec::new());
    };
    let (labels, mut solutions) = (labels(), Vec::new());
    for entry in programs(&Folder::read(&entry.path)?) {
        let Some(rank) =
            labels.iter().position(|label| fold_name(&label.name) == fold_name(&entry.key))
        else {
            let (path, advice) = (entry.path.display(), advice(entry, &labels));
            warnings.push(format!("{path} is not a label's folder, so it is not run; {advice}"));
            continue;
        };
        for program in programs(&Folder::read(&entry.path)?) {
            if matches!(program.kind, Kind::Special | Kind::Dangling) {
                let error = std::io::Error::other("it is not a regular file, nor a link to one");
                return Err(Fault::Unreadable(program.path.clone(), error));
            }
            let submission = Submission::Path(program.path.clone());
            solutions.push((rank, Solution::new(submission, labels[rank].clone())));
        }
    }
    solutions.sort_by_key(|&(rank, _)| rank);
    Ok(solutions.into_iter().map(|(_, solution)| solution).collect())
}

/// Leaves out what trying a solution by hand leaves beside it, such as `sum` beside `sum.c`.
fn programs(folder: &Folder) -> Vec<&Entry> {
    let is_built_here = |entry: &Entry| {
        let is_source = |other: &Entry| {
            other.path != entry.path
                && other.path.file_stem() == entry.path.file_name()
                && !other.is_accessory()
        };
        is_executable(entry) && folder.files().any(is_source)
    };
    folder.in_order(|entry| !entry.is_accessory()).filter(|entry| !is_built_here(entry)).collect()
}

fn advice(entry: &Entry, labels: &[Label]) -> String {
    if entry.kind != Kind::Folder {
        return "move it into one, such as accepted/".to_owned();
    }
    let names: Vec<_> = labels.iter().map(|label| label.name.as_str()).collect();
    let by_code = Label::FOLDERS.iter().find(|(_, it)| it.code().eq_ignore_ascii_case(&entry.key));
    // `partially_accepted` and `not_accepted` are no slips for `accepted`.
    let is_slip = |name: &&str| entry.key.len() <= name.len() + 1;
    let slip = || suggest(&entry.key, names.iter().copied()).filter(is_slip);
    match by_code.map(|(name, _)| *name).or_else(slip) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the labels are {}", names.join(", ")),
    }
}
