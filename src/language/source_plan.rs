//! Decides which sources a compiler is given, in a language whose sources are compiled together.
//!
//! Students hand in drafts, backups and tests along with their program, and only the compiler knows
//! what the program needs. So a [`SourcePlan`] is a series of attempts:
//!
//! 1. The first has the start, the sources that it names, and every other plain library.
//! 2. If a name is undefined, the other programs, tests and backups are added.
//! 3. A source that the compiler finds fault with is left out, unless the program names it. Its
//!    backups are left out with it, so that none stands in for it.
//! 4. The last has only the start and the sources that it names.
//!
//! A tidy project takes one attempt.

use std::collections::HashSet;
use std::mem;
use std::path::{Path, PathBuf};

use super::Language;
use super::outline::{Outline, has_nearer_namesake, named_files};
use super::start::is_backup_of;
use crate::config::EntryKind;

/// The sources of the next attempt at a build, and those that are held back.
#[derive(Clone, Default)]
pub struct SourcePlan {
    /// The sources that are in every attempt. The start comes first.
    needed: Vec<PathBuf>,
    /// The sources that are compiled for as long as they do no harm.
    optional: Vec<PathBuf>,
    /// The sources that are added only if the program lacks something.
    spare: Vec<PathBuf>,
}

/// What a plan is made from. Files are known by their indices in `files`.
pub struct PlanInputs<'a> {
    /// Every source and header, the submission's and the problem's.
    pub files: &'a [Outline<'a>],
    pub start: usize,
    /// Other files that the program is known to need, such as those that the problem supplies.
    pub roots: Vec<usize>,
    /// Tests, backups and the sources of other problems.
    pub unlikely: Vec<usize>,
    /// Whether classes may be used that no source names, as a driver or a grader may use them.
    pub may_use_any_class: bool,
}

impl SourcePlan {
    /// Returns the plan that compiles nothing but `start`.
    pub fn only(start: &Path) -> Self {
        Self { needed: vec![start.into()], ..Self::default() }
    }

    pub fn new(inputs: &PlanInputs, language: &Language) -> Self {
        let &PlanInputs { files, start, ref roots, ref unlikely, may_use_any_class } = inputs;
        let is_named = named_files(files, &[&[start], &roots[..]].concat());
        let kind = language.entry_kind();

        let named: Vec<_> = (0..files.len()).filter(|&index| is_named[index]).collect();

        let mut plan = Self::only(files[start].name);
        let mut library_contents = HashSet::new();
        for (index, file) in files.iter().enumerate() {
            let is_compiled = language.is_source(file.name) || language.is_companion(file.name);
            // A linker would refuse a source that is both included and linked.
            let is_included =
                kind == EntryKind::Linked && named.iter().any(|&user| files[user].imports(file));
            if index == start || !is_compiled || is_included {
                continue;
            }
            let is_program = file.has_main && !roots.contains(&index);
            let is_likely = || {
                !unlikely.contains(&index) && !has_nearer_namesake(file, files, files[start].name)
            };
            // A linker would refuse a second `main` too, but an `#ifdef` may hide that from it.
            let allows_second_main = kind != EntryKind::Linked && may_use_any_class;

            if kind == EntryKind::File || (is_named[index] && !is_program) {
                plan.needed.push(file.name.into());
            } else if is_named[index] || (is_likely() && (!is_program || allows_second_main)) {
                if library_contents.insert(file.contents) {
                    plan.optional.push(file.name.into());
                }
            } else if !is_program || !is_backup_of(file.name, files[start].name) {
                plan.spare.push(file.name.into());
            }
        }
        plan
    }

    /// Adds a source to every attempt, if it is not there yet.
    pub fn require(&mut self, name: &Path) {
        self.optional.retain(|other| other != name);
        self.spare.retain(|other| other != name);
        if !self.needed.iter().any(|other| other == name) {
            self.needed.push(name.into());
        }
    }

    /// Returns the sources of the next attempt.
    pub fn sources(&self) -> Vec<PathBuf> {
        [&self.needed[..], &self.optional].concat()
    }

    /// Plans another attempt after one that failed with `log`. Returns `false` if none is left.
    pub fn revise(&mut self, log: &str, language: &Language) -> bool {
        let blamed: Vec<_> = self.optional.extract_if(.., |name| is_blamed(name, log)).collect();
        if !blamed.is_empty() {
            self.spare.retain(|spare| !blamed.iter().any(|name| is_backup_of(spare, name)));
            return true;
        }
        let lacks_name = language.table.undefined.as_ref().is_none_or(|key| key.is_match(log));
        if lacks_name && !self.spare.is_empty() {
            self.optional.append(&mut self.spare);
            return true;
        }
        self.spare.clear();
        !mem::take(&mut self.optional).is_empty()
    }
}

/// Whether a log reports an error at a place in this file, such as `util.c:3:` or `util.c:(.text)`.
fn is_blamed(name: &Path, log: &str) -> bool {
    let marker = format!("{}:", name.file_name().unwrap_or_default().display());
    let is_error =
        |line: &&str| !["warning", "note:", " from "].iter().any(|word| line.contains(word));
    log.lines().filter(is_error).any(|line| {
        line.match_indices(&marker).any(|(start, _)| {
            let is_whole_name = !line[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let place = line[start + marker.len()..].trim_start();
            is_whole_name && place.starts_with(|c: char| c.is_ascii_digit() || c == '(')
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_in_the_file_itself_blames_it() {
        let blames = |log| is_blamed("lib/util.c".as_ref(), log);
        assert!(blames("./lib/util.c:3:1: error: expected `;`"));
        assert!(blames("util.c:(.text+0x0): multiple definition of `add'"));
        assert!(!blames("./lib/util.c: In function `f':\n./lib/util.c:3:1: warning: unused"));
        assert!(!blames("./my_util.c:3:1: error: expected `;`"));
    }
}
