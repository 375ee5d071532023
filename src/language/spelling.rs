//! Lets a program name its files as Windows and macOS allow: in another letter case, or with
//! backslashes.
//!
//! An include is corrected in the staged source. A data file's name cannot be, since the same string
//! may be printed, so the run gets a copy of the file under each spelling that the sources have.

use std::path::{Component, Path, PathBuf};

use super::Language;
use super::sources::SourceFile;
use super::tokens::tokenize;
use crate::config::EntryKind;
use crate::model::TokenKind;

const MAX_QUOTED_PATHS: usize = 1000;
const MAX_PATH_BYTES: usize = 200;
const SEPARATORS: [char; 2] = ['/', '\\'];

/// A string in a source that may be a path, or a part of one.
#[derive(Clone, Debug)]
pub struct QuotedPath {
    /// The string, without a `./` or `/` at its start.
    pub text: String,
    /// The names between its separators, in lower case.
    parts: Vec<String>,
}

/// Returns the strings of a source that may be paths.
pub fn quoted_paths(source: &str, language: &Language) -> Vec<QuotedPath> {
    let mut paths = Vec::new();
    for token in tokenize(source, language).iter().filter(|token| token.kind == TokenKind::Text) {
        let literal = &source[token.start as usize..token.end as usize];
        let unquoted =
            literal.trim_start_matches(char::is_alphabetic).trim_matches(['"', '\'', '`']);
        let unescaped = unquoted.replace(r"\\", r"\");
        let text = unescaped.trim_start_matches("./").trim_start_matches('/');
        let parts = lower_case_parts(text);
        if !parts.is_empty() && text.len() <= MAX_PATH_BYTES && paths.len() < MAX_QUOTED_PATHS {
            paths.push(QuotedPath { text: text.to_owned(), parts });
        }
    }
    paths
}

fn lower_case_parts(path: &str) -> Vec<String> {
    path.split(SEPARATORS)
        .filter(|part| !matches!(*part, "" | "."))
        .map(str::to_lowercase)
        .collect()
}

/// Returns the other names by which a program with these strings may try to open the file `name`.
pub fn other_spellings(name: &Path, quoted: &[QuotedPath]) -> Vec<PathBuf> {
    let Some(text) = name.to_str() else { return Vec::new() };
    let respell_all = |text: &str| -> Vec<String> {
        let parts: Vec<_> = text.split('/').collect();
        let lower_case: Vec<_> = parts.iter().map(|part| part.to_lowercase()).collect();
        quoted.iter().filter_map(|path| path.respell(&parts, &lower_case)).collect()
    };
    // A program may join two strings, one for the folder and one for the file.
    let mut spellings = respell_all(text);
    spellings.sort();
    spellings.dedup();
    spellings.extend(spellings.iter().flat_map(|once| respell_all(once)).collect::<Vec<_>>());

    let is_plain =
        |path: &PathBuf| path.components().all(|part| matches!(part, Component::Normal(_)));
    spellings.into_iter().map(PathBuf::from).filter(|path| path != name && is_plain(path)).collect()
}

impl QuotedPath {
    /// Returns the path with these `parts`, with the parts that this string names spelt as it spells
    /// them. `lower_case` has the same parts in lower case.
    fn respell(&self, parts: &[&str], lower_case: &[String]) -> Option<String> {
        let start = lower_case.windows(self.parts.len()).position(|window| window == self.parts)?;
        let mut path: String = parts[..start].iter().flat_map(|folder| [folder, "/"]).collect();
        path += &self.text;
        let rest = parts[start + self.parts.len()..].join("/");
        if !rest.is_empty() && !path.ends_with(SEPARATORS) {
            path.push('/');
        }
        Some(path + &rest).filter(|path| !path.ends_with('/'))
    }
}

/// Corrects each quoted import of `file` that names one of `names` in another spelling. Returns those
/// imports as they were written.
pub fn correct_imports(
    file: &mut SourceFile,
    names: &[PathBuf],
    language: &Language,
) -> Vec<String> {
    let Some(pattern) = &language.table.imports else { return Vec::new() };
    let Ok(source) = str::from_utf8(&file.contents) else { return Vec::new() };
    let folder = file.name.with_file_name("");
    let may_lack_extension = language.entry_kind() != EntryKind::Linked;

    let mut misspelt = Vec::new();
    let mut corrected = String::new();
    let mut copied_to = 0;
    for range in pattern.captured_ranges(source) {
        let written = &source[range.clone()];
        if !source[..range.start].ends_with(['"', '\'']) {
            continue;
        }
        let bases = [&folder, Path::new("")];
        let found = bases.iter().find_map(|base| respell(written, base, names, may_lack_extension));
        if let Some(right) = found.filter(|right| right != written) {
            misspelt.push(written.to_owned());
            corrected += &source[copied_to..range.start];
            corrected += &right;
            copied_to = range.end;
        }
    }
    file.contents = (corrected + &source[copied_to..]).into();
    misspelt
}

/// Returns the path `written`, which starts in the folder `base`, as the file among `names` that it
/// means is really spelt.
fn respell(
    written: &str,
    base: &Path,
    names: &[PathBuf],
    may_lack_extension: bool,
) -> Option<String> {
    let mut folder = base.to_owned();
    let mut parts = Vec::new();
    for part in written.split(SEPARATORS).filter(|part| !part.is_empty()) {
        if part == ".." && !folder.pop() {
            return None;
        }
        if matches!(part, "." | "..") {
            parts.push(part);
            continue;
        }
        let entries =
            names.iter().filter_map(|name| name.strip_prefix(&folder).ok()?.iter().next());
        let real_names = entries.flat_map(|entry| {
            [Some(entry), if may_lack_extension { Path::new(entry).file_stem() } else { None }]
        });
        let alike = real_names.filter_map(|name| name?.to_str());
        // A name that is spelt exactly so comes first.
        let real = alike
            .filter(|name| name.to_lowercase() == part.to_lowercase())
            .min_by_key(|name| *name != part)?;
        folder.push(real);
        parts.push(real);
    }
    (!written.starts_with('/')).then(|| parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::language::Catalog;

    fn catalog() -> Catalog {
        Catalog::new(&Config::default()).unwrap()
    }

    #[test]
    fn a_data_file_gets_the_spellings_of_the_source() {
        for (source, spelling) in [
            (r#"open("data/Offset.TXT")"#, "data/Offset.TXT"),
            (r#"open("data\\offset.txt")"#, r"data\offset.txt"),
            (r#"open(r'.\Data\offset.txt')"#, r".\Data\offset.txt"),
            (r#"open("data\\" + name)"#, r"data\offset.txt"),
            (r#"open(join("Data", "Offset.txt"))"#, "Data/Offset.txt"),
        ] {
            let quoted = quoted_paths(source, catalog().named("python").unwrap());
            let spellings = other_spellings("data/offset.txt".as_ref(), &quoted);
            assert!(spellings.contains(&spelling.into()), "{source}: {spellings:?}");
        }
    }

    #[test]
    fn an_include_is_corrected_only_if_it_names_a_file_of_the_project() {
        let names = ["src/main.c", "Lib/Calc.h", "src/a.h", "src/A.h"].map(PathBuf::from);
        for (written, corrected) in
            [(r"..\lib\calc.h", "../Lib/Calc.h"), ("a.h", "a.h"), ("Other.h", "Other.h")]
        {
            let mut file = SourceFile::new("src/main.c", format!("#include \"{written}\"\n"));
            correct_imports(&mut file, &names, catalog().named("c").unwrap());
            assert_eq!(file.text(), format!("#include \"{corrected}\"\n"));
        }
    }
}
