//! Names the files of a recipe's cases.

use std::path::Path;

use crate::model::{Case, CaseRecipe};

/// Returns the case of this name, such as `small/1`, with its files in `folder`.
pub fn case_in(folder: &Path, name: &str) -> Case {
    let stem = name.replace('/', "-");
    let file = |extension| folder.join(format!("{stem}.{extension}"));
    let (group, own_name) = name.split_once('/').unwrap_or_default();
    CaseRecipe::case(group, own_name, file("in"), file("out"))
}
