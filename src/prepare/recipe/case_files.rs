//! Names the files of a recipe's cases.

use std::path::Path;

use crate::model::{Case, CaseRecipe};

/// Returns the case of this name, such as `small/1`, with its files in `folder`.
pub fn case_in(folder: &Path, name: &str) -> Case {
    let group = name.split('/').next().unwrap_or_default();
    let stem = name.replace('/', "-");
    Case {
        name: name.to_owned(),
        group: group.to_owned(),
        sample: group == CaseRecipe::SAMPLE,
        input: folder.join(format!("{stem}.in")),
        answer: folder.join(format!("{stem}.out")),
        ..Case::default()
    }
}
