//! The first step in comparing submissions: reads a source's tokens with their text and line, and
//! drops comments, docstrings and imports, which a copier can change freely. It also tells where
//! functions start.

use crate::model::{Source, TokenKind};

/// A lexeme is a token with its text, and the line that it starts on, counted from 1.
#[derive(Clone, Copy)]
pub struct Lexeme<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    pub line: u32,
}

impl Lexeme<'_> {
    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Name
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, TokenKind::Number | TokenKind::Text)
            || matches!(self.text, "true" | "false" | "True" | "False")
    }
}

/// Returns the lexemes of a source's code, without comments, docstrings and imports.
pub fn code_lexemes(source: &Source) -> Vec<Lexeme<'_>> {
    let mut kept: Vec<Lexeme> = Vec::with_capacity(source.tokens.len());
    let mut line = 1;
    let mut counted_until = 0;
    // An import ends with its line, unless a bracket in it is still open.
    let mut import_line = None;
    let mut import_depth = 0_usize;

    for token in source.tokens.iter().filter(|token| token.kind != TokenKind::Comment) {
        let start = token.start as usize;
        let Some(skipped) = source.text.get(counted_until..start) else { continue };
        let Some(text) = source.text.get(start..token.end as usize) else { continue };
        line += skipped.bytes().filter(|&byte| byte == b'\n').count() as u32;
        counted_until = start;

        if import_line == Some(line) || import_depth > 0 {
            match text {
                "(" | "{" => import_depth += 1,
                ")" | "}" => import_depth = import_depth.saturating_sub(1),
                ";" | ">" => {
                    import_line = None;
                    import_depth = 0;
                }
                _ => {}
            }
            continue;
        }

        let previous_text = kept.last().map_or("", |previous| previous.text);
        let starts_line = kept.last().is_none_or(|previous| previous.line < line);
        let is_docstring = starts_line
            && (text.starts_with("\"\"\"") || text.starts_with("'''"))
            && !matches!(previous_text, "(" | "," | "=" | "+");
        let keyword = if token.kind == TokenKind::Keyword { text } else { "" };
        match keyword {
            "include" | "pragma" => {
                if previous_text == "#" {
                    kept.pop();
                    import_line = Some(line);
                }
            }
            "import" | "package" | "use" | "using" => import_line = Some(line),
            "from" if starts_line => import_line = Some(line),
            _ if is_docstring => {}
            _ => kept.push(Lexeme { text, kind: token.kind, line }),
        }
    }
    kept
}

/// Finds the boundaries between a source's functions. No fingerprint crosses one, so reordering
/// the functions changes nothing.
#[derive(Default)]
pub struct FunctionBoundaries {
    /// The number of open braces, not counting those of the classes and namespaces around them.
    pub depth: usize,
    /// Whether the next brace opens a class or the like.
    in_class_heading: bool,
}

impl FunctionBoundaries {
    /// Takes the next lexeme, and returns whether there is a boundary just before it.
    pub fn advance(&mut self, lexeme: &Lexeme) -> bool {
        match lexeme.text {
            "class" | "struct" | "impl" | "namespace" => self.in_class_heading = self.depth == 0,
            "(" | ";" | "=" => self.in_class_heading = false,
            "{" if self.in_class_heading => {
                self.in_class_heading = false;
                return true;
            }
            "{" => self.depth += 1,
            "}" => {
                self.depth = self.depth.saturating_sub(1);
                return self.depth == 0;
            }
            "def" | "fn" | "func" | "function" => return lexeme.kind == TokenKind::Keyword,
            _ => {}
        }
        false
    }
}
