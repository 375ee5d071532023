//! Tells which problem the name of a student's file or folder stands for.
//!
//! Names are compared after `text::fold_name`, so letter case and separators do not matter. A name that
//! fits two problems equally well stands for neither. Problems are identified by index.

use std::fs;
use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use super::file_names::{file_name, has_extension, stem};
use crate::model::Problem;
use crate::text::{fold_name, split_words};

/// A problem's name is looked for in runs of at most this many words of a file's name.
const MAX_NAME_WORDS: usize = 12;
const SEPARATORS: [char; 3] = ['_', '-', ' '];
/// A folder that holds any of these is a problem.
const PROBLEM_MARKERS: [&str; 4] = ["problem.toml", "problem.yaml", "problem.xml", "cases"];

/// The names of the problems being graded, in order, followed by those of the course's other
/// problems. Those other problems are listed only so that their files are not graded by mistake.
pub struct ProblemNames(Vec<NamedProblem>);

struct NamedProblem {
    id: String,
    folded_id: String,
    /// The id, the title and the aliases without a `*`, each as a `name_key`.
    keys: Vec<String>,
    /// The aliases with a `*`, which match folded names.
    patterns: GlobSet,
}

impl NamedProblem {
    fn new<'a>(id: &str, other_names: impl IntoIterator<Item = &'a String>) -> Self {
        let mut keys = vec![name_key(id)];
        let mut patterns = GlobSet::builder();
        for name in other_names {
            if !name.contains('*') {
                keys.push(name_key(name));
            } else if let Ok(glob) =
                GlobBuilder::new(&alias_as_glob(name)).backslash_escape(false).build()
            {
                patterns.add(glob);
            }
        }
        keys.retain(|key| !key.is_empty());

        // Escaped globs fail to build only if they are far longer than any file's name.
        let patterns = patterns.build().unwrap_or_default();
        Self { id: id.to_owned(), folded_id: fold_name(id), keys, patterns }
    }
}

impl ProblemNames {
    /// Collects the names of `problems`, of the problems that could not be loaded, and of any
    /// problems that lie beside a problem that is graded alone.
    pub fn new(problems: &[Problem], broken_ids: &[&str]) -> Self {
        let mut named = Vec::new();
        for Problem { info, .. } in problems {
            named.push(NamedProblem::new(&info.id, info.aliases.iter().chain([&info.title])));
        }

        let neighbours = neighbour_ids(problems).unwrap_or_default();
        for id in broken_ids.iter().copied().chain(neighbours.iter().map(String::as_str)) {
            if !named.iter().any(|problem| problem.keys.contains(&name_key(id))) {
                named.push(NamedProblem::new(id, []));
            }
        }
        Self(named)
    }

    pub fn id(&self, problem: usize) -> &str {
        &self.0[problem].id
    }

    /// Returns whether `name` is the id, title or alias of one problem, with nothing added.
    pub fn is_exact(&self, name: &str) -> bool {
        self.find_exact(name).is_some()
    }

    /// Returns the problem that a file or folder is named after. An exact name is preferred to an
    /// alias with a `*`, and such an alias to a name with other words around it, such as
    /// `hw3_sum.py`.
    pub fn find(&self, name: &str, is_folder: bool) -> Option<usize> {
        // An opened zip counts as a folder, but still has an extension.
        let drops_extension = !is_folder || has_extension(name, &["zip"]);
        let stem = if drops_extension { stem(name) } else { name.to_owned() };
        let stem = without_copy_number(&stem);

        self.find_exact(stem)
            .or_else(|| self.find_exact(name))
            .or_else(|| self.find_by_pattern(&fold_name(name), &fold_name(stem)))
            .or_else(|| self.find_among_words(stem))
    }

    /// Returns the problem that has this id, or else this title or alias.
    fn find_exact(&self, name: &str) -> Option<usize> {
        let folded = fold_name(name);
        sole(&self.indices_where(|problem| problem.folded_id == folded))
            .or_else(|| sole(&self.with_key(&name_key(name))))
    }

    fn find_by_pattern(&self, folded_name: &str, folded_stem: &str) -> Option<usize> {
        sole(&self.indices_where(|problem| {
            problem.patterns.is_match(folded_name) || problem.patterns.is_match(folded_stem)
        }))
    }

    /// Returns the problem whose name is a run of the stem's words. A run inside a longer match
    /// does not count, so `square snail` is not also taken for `snail`.
    fn find_among_words(&self, stem: &str) -> Option<usize> {
        let words = split_words(stem);
        let mut found = Vec::new();
        let mut matched_until = 0;
        for start in 0..words.len() {
            let min_end = matched_until.max(start) + 1;
            let max_end = words.len().min(start + MAX_NAME_WORDS);
            for end in (min_end..=max_end).rev() {
                let key = fold_name(&words[start..end].join(" "));
                let problems = self.with_key(&key);
                // A lone letter or a small number is too often there by chance.
                let is_chance = key.len() <= 1 || matches!(key.parse(), Ok(0..1000u16));
                if !is_chance && !problems.is_empty() {
                    found.extend(problems);
                    matched_until = end;
                    break;
                }
            }
        }
        found.dedup();
        sole(&found)
    }

    /// Removes a problem's name from the end or the start of a stem, which leaves the student's
    /// name: `student-a_sum`, `student-a_sum (1)` and `sum-student-a` all give `student-a`.
    pub fn without_problem<'a>(&self, stem: &'a str) -> &'a str {
        let names_problem = |part: &str, separator| {
            // The `a` of `student-a` is no problem's name, but the `p1` of `student-a-p1` is.
            let is_distinct = separator == "_" || part.len() > 2 || split_words(part).len() > 1;
            is_distinct && self.is_exact(part)
        };

        let name = without_copy_number(stem);
        let before_problem = name.match_indices(SEPARATORS).find_map(|(index, separator)| {
            names_problem(&name[index + 1..], separator).then_some(&name[..index])
        });
        let after_problem = name.rmatch_indices(SEPARATORS).find_map(|(index, separator)| {
            names_problem(&name[..index], separator).then_some(&name[index + 1..])
        });

        let student = before_problem.or(after_problem).unwrap_or("").trim_matches(SEPARATORS);
        if student.is_empty() { stem } else { student }
    }

    /// Returns whether the last two or more words of a stem are a problem's name, as in
    /// `my_lab-1` when there is a problem `lab-1`.
    pub fn ends_with_problem(&self, stem: &str) -> bool {
        let words = split_words(stem);
        (0..words.len().saturating_sub(1)).any(|start| self.is_exact(&words[start..].join(" ")))
    }

    fn with_key(&self, key: &String) -> Vec<usize> {
        self.indices_where(|problem| problem.keys.contains(key))
    }

    fn indices_where(&self, predicate: impl Fn(&NamedProblem) -> bool) -> Vec<usize> {
        (0..self.0.len()).filter(|&index| predicate(&self.0[index])).collect()
    }
}

/// Returns the problem if there is exactly one.
fn sole(problems: &[usize]) -> Option<usize> {
    if let [problem] = *problems { Some(problem) } else { None }
}

/// Returns the form in which names are compared: folded, and without any punctuation.
fn name_key(name: &str) -> String {
    fold_name(&split_words(name).join(" "))
}

/// Turns an alias into a glob for folded names, in which only `*` is special.
fn alias_as_glob(alias: &str) -> String {
    let literals: Vec<_> = alias.split('*').map(|text| globset::escape(&fold_name(text))).collect();
    // A bare slash beside two stars would mean "any folders".
    literals.join("*").replace('/', "[/]")
}

/// Removes the number that a browser gives to a second download: `sum (1)` becomes `sum`.
fn without_copy_number(stem: &str) -> &str {
    if let Some(unclosed) = stem.strip_suffix(')')
        && let Some((original, number)) = unclosed.rsplit_once('(')
        && number.parse::<u8>().is_ok()
    {
        return original.trim_end();
    }
    stem
}

/// If one problem is graded alone, returns the ids of the problems in the same parent folder.
fn neighbour_ids(problems: &[Problem]) -> Option<Vec<String>> {
    let [problem] = problems else { return None };
    let problem_folder = problem.info.path.canonicalize().ok()?;
    let entries = fs::read_dir(problem_folder.parent()?).ok()?;
    let folders = entries.flatten().map(|entry| entry.path());
    Some(folders.filter(|path| is_problem(path)).map(|path| file_name(&path).into()).collect())
}

fn is_problem(folder: &Path) -> bool {
    PROBLEM_MARKERS.iter().any(|marker| folder.join(marker).exists())
}
