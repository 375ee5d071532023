//! The main loop of the LaTeX converter, which takes tokens from the input until none is left.

use std::collections::HashMap;
use std::io;

use super::converter::{Converter, NO_ENVIRONMENT};
use super::lexer::Token;
use super::writer::{GroupKind, NO_TAG};
use crate::web::statement::attachments::Attachments;
use crate::web::statement::draft::Draft;
use crate::web::statement::html_tokens::escape;

const MAX_HTML_BYTES: usize = 8 << 20;

/// Converts a whole statement. `attachments` decides which files it may show or include.
pub fn convert(source: &str, attachments: &Attachments) -> io::Result<Draft> {
    let mut converter = run_pass(source, attachments, HashMap::new())?;
    // A reference may come before its label, so a second pass starts with all the labels known.
    if converter.has_references {
        converter = run_pass(source, attachments, converter.labels)?;
    }
    Ok(Draft { html: converter.writer.html, formulas: converter.formulas })
}

/// Converts the statement's body and then its footnotes.
fn run_pass(
    source: &str,
    attachments: &Attachments,
    labels: HashMap<String, usize>,
) -> io::Result<Converter> {
    let mut converter = Converter { labels, ..Converter::default() };
    converter.input.push_source(source);
    converter.convert_input(attachments)?;

    while let Some((number, footnote)) = converter.pending_footnotes.pop_front() {
        let tag = format!("div class=\"footnote-definition\" id=\"note-{number}\"");
        converter.writer.open_group(GroupKind::Environment, &tag);
        converter.writer.block(&format!("<sup>{number}</sup>"));
        converter.input.push(&footnote);
        converter.convert_input(attachments)?;
    }
    Ok(converter)
}

impl Converter {
    /// Converts all the tokens that are left, and then closes whatever is still open.
    fn convert_input(&mut self, attachments: &Attachments) -> io::Result<()> {
        while self.writer.html.len() <= MAX_HTML_BYTES
            && let Some(token) = self.input.take_expanded()
        {
            let innermost = self.writer.innermost_group();
            match token {
                Token::Command(name) => self.command(&name, attachments)?,
                Token::Char('$') => self.dollar_formula(),
                Token::Char('&') if innermost == Some(GroupKind::Table) => self.writer.end_cell(),
                Token::Char(typed) => {
                    let shown = self.typeset(typed);
                    self.writer.text(shown.encode_utf8(&mut [0; 4]));
                }
                Token::OpenBrace => self.writer.open_group(GroupKind::Braces, NO_TAG),
                Token::CloseBrace => self.writer.close_group_if(GroupKind::Braces),
                Token::Space => self.writer.space(),
                Token::Paragraph => self.writer.end_paragraph(),
                Token::Code(code) => self.writer.inline(&format!("<code>{}</code>", escape(&code))),
                Token::Listing(code) => {
                    self.writer.block(&format!("<pre><code>{}</code></pre>", escape(&code)));
                }
            }
        }
        if self.input.is_over_budget() || self.writer.html.len() > MAX_HTML_BYTES {
            return Err(io::Error::other(
                "its macros expand too far; see that none uses itself and that all braces are closed",
            ));
        }
        while self.writer.close_group().is_some() {}
        self.writer.end_paragraph();
        Ok(())
    }

    /// Converts `$...$` or `$$...$$`, whose first dollar sign has been taken.
    fn dollar_formula(&mut self) {
        let is_display = self.input.take_char('$');
        self.write_formula(&Token::Char('$'), is_display, NO_ENVIRONMENT);
        if is_display {
            self.input.take_char('$');
        }
    }

    /// Returns the character that LaTeX shows for `typed`. Repetitions that form a ligature with
    /// it, as in `---`, are taken from the input.
    fn typeset(&mut self, typed: char) -> char {
        // The list holds what is shown for one, two and three of the character in a row.
        let forms: &[char] = match typed {
            '~' => return '\u{a0}',
            // Readers copy code, so it keeps the characters that were typed.
            _ if self.writer.is_in_code() => return typed,
            '-' => &['-', '–', '—'],
            '`' => &['‘', '“'],
            '\'' => &['’', '”'],
            '<' => &['<', '«'],
            '>' => &['>', '»'],
            _ => return typed,
        };
        let mut count = 1;
        while count < forms.len() && self.input.take_char(typed) {
            count += 1;
        }
        forms[count - 1]
    }
}
