//! Reads the parts of an ICPC package that are shown to people: statements, the title in them,
//! *handouts*, which are files to download, and templates for the editor. None affects a verdict.

use std::collections::HashSet;

use super::data::CaseFiles;
use super::programs::language_ids;
use super::{NameRule, Package};
use crate::model::{ProblemInfo, Statement, SuppliedFile};
use crate::problem::{Folder, Result, extension, layout, read_text};

/// The endings of statements, the preferred first.
const ENDINGS: [&str; 5] = [".md", ".tex", ".html", ".pdf", ".txt"];

impl Package<'_> {
    /// Returns one statement for each language, English first.
    pub fn statements(&self) -> Result<Vec<Statement>> {
        let mut folders = self.subfolders(&["statement", "problem_statement"])?;
        if !self.metadata.constants.is_empty() {
            for folder in &mut folders {
                *folder = Folder::read(&self.usable_path(&folder.path)?)?;
            }
        }
        let mut statements = Vec::new();
        // DOMjudge's statements lie in the package's own folder.
        for folder in folders.iter().chain([self.folder]) {
            for ending in ENDINGS {
                statements.extend(layout::statements(folder, "problem", ending));
            }
        }

        let language =
            |statement: &Statement| statement.language.clone().unwrap_or("en".to_owned());
        let mut languages = HashSet::new();
        statements.retain(|statement| languages.insert(language(statement)));
        statements.sort_by_key(|statement| language(statement).split('-').next() != Some("en"));
        Ok(statements)
    }

    /// Adds `attachments/` and the samples' `.download` files as handouts and templates.
    pub fn add_handouts(&self, info: &mut ProblemInfo, samples: &[&CaseFiles]) -> Result<()> {
        let names = self.metadata.names;
        let attachments = self.subfolders(&["attachments"])?;
        for folder in &attachments {
            let files = names.files_under(&folder.path)?.into_iter();
            info.handouts.extend(files.filter(|file| !file.name.starts_with("templates")));
        }
        for files in samples {
            for path in
                [".in.download", ".ans.download"].iter().flat_map(|ending| files.get(ending))
            {
                let name = path.file_stem().unwrap_or_default().into();
                info.handouts.push(SuppliedFile { name, path: path.clone() });
            }
        }
        attachments.iter().try_for_each(|folder| add_templates(info, folder, names))
    }
}

/// Reads `templates/LANGUAGE/`. The editor holds one file, so a template of several files becomes
/// handouts instead.
fn add_templates(info: &mut ProblemInfo, attachments: &Folder, names: NameRule) -> Result<()> {
    let templates = names.read_subfolders(attachments, &["templates"])?;
    for entry in templates.iter().flat_map(|folder| &folder.entries) {
        let ids = language_ids(&entry.lower_name);
        match &names.files_under(&entry.path)?[..] {
            [file] if entry.lower_name == "default" => info.templates.all = Some(file.path.clone()),
            [file] if !ids.is_empty() => {
                for id in ids {
                    info.templates.by_id.insert(id, Some(file.path.clone()));
                }
            }
            files => {
                for SuppliedFile { name, path } in files {
                    let name = path.strip_prefix(&attachments.path).unwrap_or(name).to_owned();
                    info.handouts.push(SuppliedFile { name, path: path.clone() });
                }
            }
        }
    }
    Ok(())
}

/// Returns the first title that a LaTeX statement gives.
pub fn title(statements: &[Statement]) -> Option<String> {
    let mut latex = statements.iter().filter(|statement| extension(&statement.path) == "tex");
    latex.find_map(|statement| latex_title(&read_text(&statement.path).ok()?))
}

/// Finds a `plainproblemname:` comment, or else turns the argument of `\problemname` into text.
fn latex_title(latex: &str) -> Option<String> {
    if let Some((_, rest)) = latex.split_once("plainproblemname:") {
        return rest.lines().next().map(String::from);
    }
    let mut lines = latex.lines().filter(|line| !line.trim_start().starts_with('%'));
    let (_, rest) = lines.find_map(|line| line.split_once("\\problemname"))?;

    let mut title = String::new();
    let mut depth = 0;
    let mut characters = rest.trim_start().strip_prefix('{')?.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            // An escaped character is kept. An accent such as `\'`, or a command, is dropped.
            '\\' => match characters.next_if(|next| !next.is_alphabetic()) {
                Some(escaped) if "&%$#_{} ".contains(escaped) => title.push(escaped),
                Some(_accent) => {}
                None => while characters.next_if(char::is_ascii_alphabetic).is_some() {},
            },
            '~' => title.push(' '),
            '$' => {}
            other => title.push(other),
        }
    }
    (!title.trim().is_empty()).then_some(title)
}
