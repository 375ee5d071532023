//! What solvers are given: statements, the title in them, attachments and templates.

use std::path::PathBuf;

use super::Package;
use super::data::Files;
use super::files::{files_under, inner, read_text};
use super::programs::language_ids;
use crate::model::{PerLanguage, Statement, SuppliedFile};
use crate::problem::fault::Fault;
use crate::problem::folder::{Folder, Kind};
use crate::problem::layout::statement_tag;

/// The preferred first.
const FORMS: [&str; 5] = [".md", ".tex", ".html", ".pdf", ".txt"];

impl Package<'_> {
    /// One per language, English first. DOMjudge's lie in the package's own folder.
    pub fn statements(&self) -> Result<Vec<Statement>, Fault> {
        let mut homes = inner(&self.folder, &["statement", "problem_statement"])?;
        if !self.metadata.constants.0.is_empty() {
            for home in &mut homes {
                *home = Folder::read(&self.usable(&home.path)?)?;
            }
        }
        let spoken = |statement: &Statement| statement.language.clone().unwrap_or("en".to_owned());
        let mut statements: Vec<Statement> = Vec::new();
        for (home, form) in homes.iter().chain([&self.folder]).flat_map(|h| FORMS.map(|f| (h, f))) {
            for file in home.files().filter(|file| file.kind == Kind::File) {
                let Some(tag) = statement_tag(&file.key, ("problem", form)) else { continue };
                let language = (!tag.is_empty()).then(|| tag.to_owned());
                let statement = Statement { language, path: file.path.clone() };
                if statements.iter().all(|known| spoken(known) != spoken(&statement)) {
                    statements.push(statement);
                }
            }
        }
        statements.sort_by_key(|statement| spoken(statement).split('-').next() != Some("en"));
        Ok(statements)
    }

    /// The attachments, and the samples' files for download.
    pub fn handouts(&self, samples: &[&Files]) -> Result<Vec<SuppliedFile>, Fault> {
        let mut handouts = Vec::new();
        for home in inner(&self.folder, &["attachments"])? {
            let files = files_under(&home.path)?.into_iter();
            handouts.extend(files.filter(|file| !file.name.starts_with("templates")));
        }
        for files in samples {
            let downloads = [".in.download", ".ans.download"].map(|part| files.get(part));
            handouts.extend(downloads.into_iter().flatten().map(|path| SuppliedFile {
                name: path.file_stem().unwrap_or_default().into(),
                path: path.clone(),
            }));
        }
        Ok(handouts)
    }

    /// An editor holds one file, so a template of several is handed out instead.
    pub fn templates(
        &self,
        handouts: &mut Vec<SuppliedFile>,
    ) -> Result<PerLanguage<Option<PathBuf>>, Fault> {
        let mut templates = PerLanguage::default();
        for attachments in inner(&self.folder, &["attachments"])? {
            for home in inner(&attachments, &["templates"])? {
                for entry in &home.entries {
                    let (files, ids) = (files_under(&entry.path)?, language_ids(&entry.key));
                    match &files[..] {
                        [only] if entry.key == "default" => templates.all = Some(only.path.clone()),
                        [only] if !ids.is_empty() => {
                            let each =
                                ids.iter().map(|&id| (id.to_owned(), Some(only.path.clone())));
                            templates.by_id.extend(each);
                        }
                        _ => {
                            handouts.extend(files.into_iter().map(|SuppliedFile { path, name }| {
                                let name = path
                                    .strip_prefix(&attachments.path)
                                    .map_or(name, PathBuf::from);
                                SuppliedFile { name, path }
                            }))
                        }
                    }
                }
            }
        }
        Ok(templates)
    }
}

/// The name that a LaTeX statement gives its problem.
pub fn title(statements: &[Statement]) -> Option<String> {
    let is_latex = |statement: &&Statement| statement.path.extension().is_some_and(|e| e == "tex");
    statements
        .iter()
        .filter(is_latex)
        .find_map(|statement| title_in(&read_text(&statement.path).ok()?))
}

fn title_in(latex: &str) -> Option<String> {
    if let Some((_, rest)) = latex.split_once("plainproblemname:") {
        return rest.lines().next().map(str::to_owned);
    }
    let mut lines = latex.lines().filter(|line| !line.trim_start().starts_with('%'));
    let (_, rest) = lines.find_map(|line| line.split_once("\\problemname"))?;
    let (mut title, mut depth) = (String::new(), 1);
    let mut characters = rest.trim_start().strip_prefix('{')?.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '{' => depth += 1,
            '}' if depth == 1 => break,
            '}' => depth -= 1,
            '\\' => match characters.next_if(|next| "&%$#_{} ".contains(*next)) {
                Some(escaped) => title.push(escaped),
                None if characters.next_if(|next| !next.is_alphabetic()).is_some() => {}
                None => while characters.next_if(char::is_ascii_alphabetic).is_some() {},
            },
            '~' => title.push(' '),
            '$' => {}
            other => title.push(other),
        }
    }
    Some(title).filter(|title| !title.trim().is_empty())
}
