//! Finds where a program's own sources use a name or import a module. It goes by tokens, so comments
//! and strings do not count.

use regex::regex;

use super::{Language, Program, tokenize};
use crate::model::{SourceLine, TokenKind};

const IMPORT_WORDS: [&str; 5] = ["import", "include", "require", "use", "from"];

/// A token that is no comment.
struct Word<'a> {
    text: &'a str,
    is_string: bool,
    line: u32,
}

impl Program<'_> {
    /// Returns the first use of a name, which may have several parts, as `os.system` and `std::sort` do.
    pub fn find_name(&self, name: &str) -> Option<SourceLine> {
        let wanted: Vec<_> =
            words_of(name, self.language()?).iter().map(|word| word.text).collect();
        self.find_in_sources(|words| {
            let mut runs = words.windows(wanted.len().max(1));
            Some(
                runs.find(|run| run.iter().map(|word| word.text).eq(wanted.iter().copied()))?[0]
                    .line,
            )
        })
    }

    /// Returns the first statement that imports a module, a package or a header, or something in it.
    pub fn find_import(&self, module: &str) -> Option<SourceLine> {
        let wanted = name_parts(module);
        self.find_in_sources(|words| {
            let mut starts = (0..words.len()).filter(|&index| starts_import(words, index));
            let start = starts.find(|&start| {
                let parts: Vec<_> =
                    statement_at(&words[start..]).flat_map(|word| name_parts(word.text)).collect();
                parts.windows(wanted.len().max(1)).any(|run| run == wanted)
            })?;
            Some(words[start].line)
        })
    }

    fn find_in_sources(&self, find: impl Fn(&[Word]) -> Option<u32>) -> Option<SourceLine> {
        let language = self.language()?;
        self.own_sources().into_iter().find_map(|source| {
            let number = find(&words_of(&source.text(), language))?;
            Some(SourceLine { file: source.name.display().to_string(), number })
        })
    }
}

/// Splits code into words. Those in the braces of an f-string or a template count too.
fn words_of<'a>(code: &'a str, language: &Language) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for token in
        tokenize(code, language).into_iter().filter(|token| token.kind != TokenKind::Comment)
    {
        let start = token.start as usize;
        line += code[counted_to..start].matches('\n').count() as u32;
        counted_to = start;
        let text = &code[start..token.end as usize];
        let is_string = token.kind == TokenKind::Text;
        words.push(Word { text, is_string, line });
        if is_string && regex!(r#"(?i)^(r?fr?["']|`)"#).is_match(text) {
            for field in
                regex!(r"\{([^{}]*)\}").captures_iter(text).filter_map(|found| found.get(1))
            {
                words.extend(
                    words_of(field.as_str(), language)
                        .into_iter()
                        .map(|word| Word { line, ..word }),
                );
            }
        }
    }
    words
}

/// `from` and `use` are ordinary names in most languages, unless they start a line that names something.
fn starts_import(words: &[Word], index: usize) -> bool {
    let Word { text, line, .. } = words[index];
    let next = words.get(index + 1).map_or("", |word| word.text);
    let previous = index.checked_sub(1).map(|before| &words[before]);
    let starts_statement = previous
        .is_none_or(|word| word.line < line || ["#", ";", ":", "{", "pub"].contains(&word.text));
    let is_loading_call = matches!(text, "require" | "import" | "__import__" | "import_module")
        && next == "("
        && words.get(index + 2).is_some_and(|word| word.is_string);
    let is_assigned = next.starts_with(['=', '+', '-', '[']);
    is_loading_call || (IMPORT_WORDS.contains(&text) && starts_statement && !is_assigned)
}

/// Yields the words after the first, to the end of its line or of the brackets that open there.
fn statement_at<'w, 'a>(words: &'w [Word<'a>]) -> impl Iterator<Item = &'w Word<'a>> {
    let mut depth = 0;
    let mut line = words[0].line;
    words[1..].iter().take_while(move |word| {
        let goes_on = word.text != ";" && (depth > 0 || word.line == line);
        line = word.line;
        depth +=
            i32::from(["(", "{"].contains(&word.text)) - i32::from([")", "}"].contains(&word.text));
        goes_on
    })
}

fn name_parts(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|part| !part.is_empty()).collect()
}
