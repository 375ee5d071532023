//! Joins solved folders with the problems that have their ids.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::load::add_to;
use super::readme::Readme;
use crate::model::{Problem, ProblemError};
use crate::problem::{Folder, Location};

/// The solved folders that are added to another folder's problem, by its id.
#[derive(Default)]
pub struct SolvedFolders(HashMap<String, Vec<PathBuf>>);

impl SolvedFolders {
    /// Takes out of `found` each solved folder whose problem is loaded from elsewhere. That is another
    /// of those locations, or else the one that `in_bank` returns for its id, which takes its place.
    pub fn take_from(
        found: &mut Vec<Result<Location, ProblemError>>,
        mut in_bank: impl FnMut(&str) -> Option<Location>,
    ) -> Self {
        let others = found.iter().flatten().filter(|location| !location.is_solved);
        let mut ids: HashSet<_> = others.map(|location| location.id.clone()).collect();
        let mut taken = Self::default();
        found.retain_mut(|result| {
            let Some(location) = result.as_mut().ok().filter(|it| it.is_solved) else {
                return true;
            };
            let is_first = ids.insert(location.id.clone());
            let replacement = if is_first { in_bank(&location.id) } else { None };
            if !is_first || replacement.is_some() {
                taken.0.entry(location.id.clone()).or_default().push(location.folder.clone());
            }
            if let Some(replacement) = replacement {
                *location = replacement;
            }
            is_first
        });
        taken
    }

    pub fn add_to(&self, problem: &mut Problem) {
        for path in self.0.get(&problem.info.id).into_iter().flatten() {
            if let (Some(readme), Ok(folder)) = (Readme::of(path), Folder::read(path)) {
                add_to(problem, &readme, &folder);
            }
        }
    }
}
