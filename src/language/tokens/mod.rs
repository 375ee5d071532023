//! Splits sources into tokens, for highlighting, for the similarity check and for telling code
//! from comments. Any text can be split, whether or not it compiles.

mod lexer;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::{Catalog, Language, SourceFile, read_files};
use crate::config::Syntax;
use crate::model::{Source, Token};
use crate::text::decode;

pub(super) use lexer::split;

// A whole class's sources are held in memory at once, so those of one submission are bounded.
const MAX_SOURCES: usize = 100;
const MAX_BYTES: usize = 256 * 1024;

/// Returns the sources and headers of a file or folder, in order of name. The source that exceeds
/// [`MAX_BYTES`] is cut at the end of a line, and later ones are left out. A submission that cannot
/// be read has no sources, and its build reports why.
pub fn read_sources(path: &Path, catalog: &Catalog) -> Vec<Source> {
    sources_among(read_files(path).unwrap_or_default(), catalog)
}

/// Does what [`read_sources`] does, for files that have been read.
pub fn sources_among(files: Vec<SourceFile>, catalog: &Catalog) -> Vec<Source> {
    // A header such as `a.h` suits several languages, so the sources' languages are tried first.
    let mut header_languages: Vec<_> =
        files.iter().filter_map(|file| catalog.of_file(&file.name)).collect();
    header_languages.extend(catalog.all());

    let mut sources = Vec::new();
    let mut bytes_left = MAX_BYTES;
    for file in files {
        if bytes_left == 0 || sources.len() == MAX_SOURCES {
            break;
        }
        let as_header = || header_languages.iter().copied().find(|known| known.is_code(&file.name));
        let Some(language) = catalog.of_file(&file.name).or_else(as_header) else { continue };

        let whole = decode(&file.contents);
        let mut text = &whole[..whole.floor_char_boundary(bytes_left)];
        if text.len() < whole.len()
            && let Some(line_end) = text.rfind('\n')
        {
            text = &text[..=line_end];
        }
        bytes_left = bytes_left.saturating_sub(whole.len());

        let name = file.name.display().to_string();
        sources.push(Source { name, tokens: tokenize(text, language), text: text.into() });
    }
    sources
}

/// Returns tokens in order. They lie on character boundaries, and cover all but whitespace.
pub fn tokenize(text: &str, language: &Language) -> Vec<Token> {
    // A token's offsets have 32 bits.
    let text = &text[..text.floor_char_boundary(u32::MAX as usize)];
    match &language.table.syntax {
        Some(syntax) => split(text, syntax),
        None => split(text, &Syntax::default()),
    }
}
