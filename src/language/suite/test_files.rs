//! A suite's files as text: where each test's code lies, and how code is removed from them.

use std::fs;
use std::ops::Range;
use std::path::Path;

use memchr::memmem;
use regex::Regex;

use super::Framework;
use crate::language::staging::convert_code;
use crate::language::{BuildError, SourceFile, tokenize};
use crate::model::{Suite, SuppliedFile, TokenKind, file_of_test, without_parameters};

/// The files of a suite, with their code in UTF-8.
pub struct TestFiles<'a> {
    pub framework: Framework<'a>,
    pub files: Vec<SourceFile>,
}

impl<'a> TestFiles<'a> {
    pub fn read(suite: &Suite, framework: Framework<'a>) -> Result<Self, BuildError> {
        let mut files = Self::read_unconverted(suite)?;
        convert_code(&mut files, framework.language, false);
        for file in files.iter_mut().filter(|file| {
            framework.table.extensions.iter().any(|own| file.name.extension() == Some(own.as_ref()))
        }) {
            *file = file.decoded();
        }
        Ok(Self { framework, files })
    }

    pub fn read_unconverted(suite: &Suite) -> Result<Vec<SourceFile>, BuildError> {
        let read = |file: &SuppliedFile| match fs::read(&file.path) {
            Ok(contents) => Ok(SourceFile::new(&file.name, contents)),
            Err(error) => {
                Err(BuildError::Internal(format!("cannot read {}: {error}", file.path.display())))
            }
        };
        suite.files.iter().map(read).collect()
    }

    fn text_of(&self, name: &str) -> Option<&str> {
        str::from_utf8(&self.files.iter().find(|file| file.name == Path::new(name))?.contents).ok()
    }

    /// Returns whether every part of a test's name stands in the files, or in a file's name.
    pub fn spell_out(&self, id: &str) -> bool {
        let is_written = |part: &str| {
            file_of_test(id).contains(part)
                || self
                    .files
                    .iter()
                    .any(|file| memmem::find(&file.contents, part.as_bytes()).is_some())
        };
        without_parameters(id).split("::").skip(1).all(is_written)
    }

    /// Finds a test's code. `lines` are its first and last line, if its adapter has said.
    pub fn bodies_of(&self, id: &str, lines: Option<(usize, usize)>) -> Vec<Range<usize>> {
        let Some(text) = self.text_of(file_of_test(id)) else { return Vec::new() };
        if let Some((first, last)) = lines {
            let start = line_range(text.as_bytes(), first).start;
            let indent = text[start..].len() - text[start..].trim_start().len();
            let body = start + indent..line_range(text.as_bytes(), last).end;
            return Vec::from_iter((!body.is_empty()).then_some(body));
        }

        let Some(template) = &self.framework.table.declaration else { return Vec::new() };
        let mut parts = without_parameters(id).rsplit("::").map(regex::escape);
        let name = parts.next().unwrap_or_default();
        let parent = parts.next().unwrap_or_default();
        let Ok(declaration) =
            Regex::new(&template.replace("{parent}", &parent).replace("{name}", &name))
        else {
            return Vec::new();
        };
        let tokens = tokenize(text, self.framework.language);
        let body_after = |start: usize| {
            let mut depth = 0;
            let mut symbols = tokens
                .iter()
                .filter(|token| token.kind == TokenKind::Symbol && token.start as usize >= start);
            let closing = symbols.find(|token| {
                match &text[token.start as usize..token.end as usize] {
                    "(" | "[" | "{" => depth += 1,
                    ")" | "]" | "}" => depth -= 1,
                    _ => {}
                }
                depth < 0
            })?;
            Some(start..closing.start as usize)
        };
        let is_in_comment = |offset: usize| {
            let mut comments = tokens.iter().filter(|token| token.kind == TokenKind::Comment);
            comments.any(|token| (token.start as usize..token.end as usize).contains(&offset))
        };
        let declarations =
            declaration.find_iter(text).filter(|found| !is_in_comment(found.start()));
        declarations.filter_map(|found| body_after(found.end())).collect()
    }
}

/// Returns a copy of a file with `filler` in place of each range. Every line keeps its number.
pub(super) fn with_removed(
    file: &SourceFile,
    mut ranges: Vec<Range<usize>>,
    filler: &str,
) -> SourceFile {
    ranges.sort_by_key(|range| range.start);
    let mut contents = Vec::new();
    let mut copied_to = 0;
    for Range { start, end } in ranges {
        if start >= copied_to
            && let Some(removed) = file.contents.get(start..end)
        {
            contents.extend_from_slice(&file.contents[copied_to..start]);
            contents.extend_from_slice(filler.as_bytes());
            contents.extend(removed.iter().filter(|&&byte| byte == b'\n'));
            copied_to = end;
        }
    }
    contents.extend_from_slice(&file.contents[copied_to..]);
    SourceFile::new(&file.name, contents)
}

/// Returns the bytes of the line with this number, counting from 1, without its line feed.
pub(super) fn line_range(text: &[u8], number: usize) -> Range<usize> {
    let mut lines = text.split(|&byte| byte == b'\n');
    let start: usize =
        lines.by_ref().take(number.saturating_sub(1)).map(|line| line.len() + 1).sum();
    let start = start.min(text.len());
    start..start + lines.next().map_or(0, <[u8]>::len)
}
