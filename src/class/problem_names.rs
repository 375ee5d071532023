//! Tells which problem the name of a student's file or folder stands for.
//!
//! Names are compared after `text::fold_name`, so letter case and separators do not matter. A name
//! that several problems have stands for them all. Problems are identified by index.

use std::fs;
use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use super::file_names::{file_name, stem};
use crate::archive::archive_stem;
use crate::model::Problem;
use crate::text::{fold_name, split_words};

/// A problem's name is looked for in runs of at most this many words of a file's name.
const MAX_NAME_WORDS: usize = 12;
const SEPARATORS: [char; 3] = ['_', '-', ' '];
/// A folder that holds any of these is a problem.
const PROBLEM_MARKERS: [&str; 4] = ["problem.toml", "problem.yaml", "problem.xml", "cases"];

/// The names of the problems being graded, in order, followed by those of the course's other
/// problems. Those other problems are listed only so that their files are not graded by mistake.
pub struct ProblemNames {
    problems: Vec<NamedProblem>,
    graded_count: usize,
}

struct NamedProblem {
    id: String,
    folded_id: String,
    /// The aliases without a `*`, each as a `name_key`.
    aliases: Vec<String>,
    /// The id, the title and the aliases without a `*`, each as a `name_key`.
    keys: Vec<String>,
    /// The aliases with a `*`, which match folded names.
    patterns: GlobSet,
}

impl NamedProblem {
    fn new(id: &str, title: &str, all_aliases: &[String]) -> Self {
        let mut aliases = Vec::new();
        let mut patterns = GlobSet::builder();
        for name in all_aliases {
            if !name.contains('*') {
                aliases.push(name_key(name));
            } else if let Ok(glob) =
                GlobBuilder::new(&alias_as_glob(name)).backslash_escape(false).build()
            {
                patterns.add(glob);
            }
        }
        aliases.retain(|key| !key.is_empty());
        let mut keys = [&[name_key(id), name_key(title)], &aliases[..]].concat();
        keys.retain(|key| !key.is_empty());

        // Escaped globs fail to build only if they are far longer than any file's name.
        let patterns = patterns.build().unwrap_or_default();
        Self { id: id.to_owned(), folded_id: fold_name(id), aliases, keys, patterns }
    }
}

impl ProblemNames {
    /// Collects the names of `problems`, of the problems that could not be loaded, and of any
    /// problems that lie beside a problem that is graded alone.
    pub fn new(problems: &[Problem], broken_ids: &[&str]) -> Self {
        let mut named = Vec::new();
        for Problem { info, .. } in problems {
            named.push(NamedProblem::new(&info.id, &info.title, &info.aliases));
        }

        let neighbours = neighbour_ids(problems).unwrap_or_default();
        for id in broken_ids.iter().copied().chain(neighbours.iter().map(String::as_str)) {
            if !named.iter().any(|problem| problem.keys.contains(&name_key(id))) {
                named.push(NamedProblem::new(id, "", &[]));
            }
        }
        Self { problems: named, graded_count: problems.len() }
    }

    pub fn graded_count(&self) -> usize {
        self.graded_count
    }

    pub fn id(&self, problem: usize) -> &str {
        &self.problems[problem].id
    }

    /// Returns whether `name` is the id, title or alias of a problem, with nothing added.
    pub fn is_exact(&self, name: &str) -> bool {
        !self.find_exact(name).is_empty()
    }

    /// Returns the problems that a file or folder is named after. An exact name is preferred to an
    /// alias with a `*`, and such an alias to a name with other words around it, such as
    /// `hw3_sum.py`.
    pub fn find(&self, name: &str, is_folder: bool) -> Vec<usize> {
        // An opened archive counts as a folder, and a notebook's script has two extensions.
        let stem = match archive_stem(name).or(name.strip_suffix(".ipynb.py")) {
            Some(stem) => stem.to_owned(),
            None if is_folder => name.to_owned(),
            None => stem(name),
        };
        let stem = without_copy_number(&stem);
        let searches: [&dyn Fn() -> Vec<usize>; 4] = [
            &|| self.find_exact(stem),
            &|| self.find_exact(name),
            &|| self.find_by_pattern(&fold_name(name), &fold_name(stem)),
            &|| self.find_among_words(stem),
        ];
        searches.iter().map(|search| search()).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Returns the problems that have this id or alias, or else this title.
    fn find_exact(&self, name: &str) -> Vec<usize> {
        let folded = fold_name(name);
        let key = name_key(name);
        let found = self
            .indices_where(|problem| problem.folded_id == folded || problem.aliases.contains(&key));
        if found.is_empty() { self.with_key(&key) } else { found }
    }

    fn find_by_pattern(&self, folded_name: &str, folded_stem: &str) -> Vec<usize> {
        self.indices_where(|problem| {
            problem.patterns.is_match(folded_name) || problem.patterns.is_match(folded_stem)
        })
    }

    /// Returns the problems whose name is a run of the stem's words, unless two runs name different
    /// problems. A run inside a longer match
    /// does not count, so `square snail` is not also taken for `snail`.
    fn find_among_words(&self, stem: &str) -> Vec<usize> {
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
                    found.push(problems);
                    matched_until = end;
                    break;
                }
            }
        }
        found.dedup();
        if found.len() == 1 { found.remove(0) } else { Vec::new() }
    }

    /// Removes a problem's name from a stem, with what follows it, which leaves the student's
    /// name: `student-a_sum`, `student-a_sum_v2` and `sum-student-a` all give `student-a`.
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

        let before_inner_problem = || {
            let starts = name.match_indices('_').map(|(index, _)| index);
            starts.take(MAX_NAME_WORDS).find_map(|index| {
                let rest = &name[index + 1..];
                let mut parts = rest.match_indices(SEPARATORS).map(|(end, _)| &rest[..end]);
                parts.any(|part| names_problem(part, "-")).then_some(&name[..index])
            })
        };

        let student = before_problem
            .or(after_problem)
            .or_else(before_inner_problem)
            .unwrap_or("")
            .trim_matches(SEPARATORS);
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
        (0..self.problems.len()).filter(|&index| predicate(&self.problems[index])).collect()
    }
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
