//! Converts LaTeX's built-in commands. The author's own macros have been expanded by now.
//!
//! Each method is called just after its command was taken, and takes the arguments from the input.
//! An argument that is prose stays in the input, inside a group, for the main loop to convert.

use std::io;

use unicode_normalization::UnicodeNormalization;

use super::converter::{Converter, NO_ENVIRONMENT};
use super::input::Macro;
use super::lexer::Token;
use super::vocabulary;
use super::writer::{GroupKind, NO_TAG};
use crate::web::statement::attachments::Attachments;
use crate::web::statement::html_tokens::escape;

impl Converter {
    /// Converts the command called `name`.
    pub fn command(&mut self, name: &str, attachments: &Attachments) -> io::Result<()> {
        match name {
            "begin" => self.begin_environment(),
            "end" => self.end_environment(),
            "item" => self.list_item(),
            "par" => self.writer.end_paragraph(),
            "(" | "[" => {
                let is_display = name == "[";
                let end = Token::command(if is_display { "]" } else { ")" });
                self.write_formula(&end, is_display, NO_ENVIRONMENT);
            }
            "\\" | "tabularnewline" => self.end_line_or_row(),
            "newline" | "linebreak" => self.writer.line_break(),
            "multicolumn" | "multicol" | "multirow" => self.spanning_cell(name),
            "includegraphics" => self.include_image(attachments)?,
            "input" | "include" => self.include_latex(attachments)?,
            "verbatiminput" | "lstinputlisting" => self.include_listing(attachments)?,
            "url" => {
                let url = escape(&self.input.text_argument());
                self.writer.inline(&format!("<a href=\"{url}\">{url}</a>"));
            }
            "href" => {
                let url = escape(&self.input.text_argument());
                self.open_argument(NO_TAG);
                self.writer.add_style(&format!("a href=\"{url}\""));
            }
            "footnote" => self.footnote(),
            "label" => self.label(),
            "ref" | "eqref" | "autoref" | "cref" => self.reference(),
            _ => self.vocabulary_command(name),
        }
        Ok(())
    }

    /// Converts a command that `vocabulary` describes, or else an unknown one.
    fn vocabulary_command(&mut self, name: &str) {
        if let Some(symbol) = vocabulary::symbol(name) {
            self.writer.text(symbol);
        } else if let Some((combining, standalone)) = vocabulary::accent(name) {
            self.accent(combining, standalone);
        } else if let Some(tag) = vocabulary::declaration(name) {
            // Polygon's authors write `\bf{a}` and mean the style to apply only to `a`.
            if self.input.is_at_nonempty_group() {
                self.open_argument(NO_TAG);
            }
            self.writer.add_style(tag);
        } else if let Some(tag) = vocabulary::style(name) {
            self.open_argument(NO_TAG);
            self.writer.add_style(tag);
        } else if let Some(tag) = vocabulary::block(name) {
            self.block_command(name, tag);
        } else if let Some((arity, body)) = vocabulary::built_in_macro(name) {
            if arity > 0 {
                self.input.skip_options();
            }
            self.input.expand(&Macro::new(arity, body));
        } else if !self.input.is_at_nonempty_group() {
            // An unknown command is shown by its name, unless it has an argument to show instead.
            self.writer.inline(&format!("<code>\\{}</code>", escape(name)));
            self.writer.space();
        }
    }

    /// Opens a group that the next argument will fill and close. It is a block unless `tag` is
    /// [`NO_TAG`].
    fn open_argument(&mut self, tag: &str) {
        self.input.skip_spaces();
        if !self.input.take_if(&Token::OpenBrace) {
            // The argument is a single token, which needs a closing brace after it.
            let argument = self.input.argument();
            self.input.push_closed(&argument);
        }
        self.writer.open_group(GroupKind::Braces, tag);
    }

    /// Puts an accent on the next argument, or writes it by itself if the argument is empty.
    fn accent(&mut self, combining: char, standalone: char) {
        // LaTeX needs a dotless i or j under an accent, and Unicode the plain letter.
        let base = self.input.text_argument().replace("\\i", "i").replace("\\j", "j");
        let text = if base.is_empty() {
            standalone.to_string()
        } else {
            format!("{base}{combining}").nfc().collect()
        };
        self.writer.text(&text);
    }

    /// Converts a heading, a caption or another command whose argument becomes the block `tag`.
    fn block_command(&mut self, name: &str, tag: &str) {
        self.input.skip_options();
        // A bare `\problemname` stands for the problem's own title, which the page shows already.
        if name == "problemname" && !self.input.is_at_group() {
            return;
        }
        self.open_argument(tag);
        if name == "caption"
            && let Some(float_name) = self.float_name
        {
            let count = self.caption_counts.entry(float_name).or_default();
            *count += 1;
            self.caption_number = Some(*count);
            self.writer.text(&format!("{float_name} {count}: "));
        }
    }

    fn end_line_or_row(&mut self) {
        self.input.skip_options();
        if self.writer.innermost_group() == Some(GroupKind::Table) {
            self.writer.end_row();
        } else {
            self.writer.line_break();
        }
    }

    /// Converts `\multicolumn{count}{columns}` or `\multirow{count}{width}`. The cell's content
    /// follows as an ordinary group.
    fn spanning_cell(&mut self, name: &str) {
        self.input.skip_options();
        let count = self.input.text_argument().parse().unwrap_or(1);
        self.input.optional_argument();
        let columns = self.input.argument();
        self.input.optional_argument();
        match self.writer.tables.last_mut() {
            Some(table) if name == "multirow" => table.span_rows(count),
            Some(table) => table.span_columns(count, &columns),
            None => {}
        }
    }

    /// Ends the list's previous item and starts the next, with its `[label]` in bold.
    fn list_item(&mut self) {
        self.writer.close_group_if(GroupKind::Item);
        let tag = if self.writer.is_in_description_list() { "dd" } else { "li" };
        self.writer.open_group(GroupKind::Item, tag);
        if let Some(label) = self.input.optional_argument() {
            // What is pushed last is read first, so the space follows the label.
            self.input.push(&[Token::Space]);
            self.input.push_closed(&label);
            self.writer.open_group(GroupKind::Braces, NO_TAG);
            self.writer.add_style("strong");
        }
    }

    /// Writes a footnote's number, and keeps its text for the end of the statement.
    fn footnote(&mut self) {
        self.footnote_count += 1;
        let number = self.footnote_count;
        self.pending_footnotes.push_back((number, self.input.argument()));
        self.writer.inline(&format!("<sup><a href=\"#note-{number}\">{number}</a></sup>"));
    }

    fn label(&mut self) {
        let label = self.input.text_argument();
        if let Some(number) = self.caption_number {
            self.labels.insert(label, number);
        }
    }

    /// Writes the number that a label stands for, or the label itself if it has no number.
    fn reference(&mut self) {
        self.has_references = true;
        let label = self.input.text_argument();
        let text = self.labels.get(&label).map_or(format!("[{label}]"), usize::to_string);
        self.writer.text(&text);
    }
}
