//! Converts LaTeX's `\begin{name}` and `\end{name}`.
//!
//! The author's own definition of an environment comes first. An unknown environment is a plain
//! group, so its contents are still shown.

use super::converter::Converter;
use super::lexer::Token;
use super::table::Table;
use super::vocabulary;
use super::writer::{GroupKind, NO_TAG};

/// These environments hold drawing instructions, which would mean nothing as text.
const DRAWINGS: [&str; 6] = ["tikzpicture", "picture", "pspicture", "asy", "circuitikz", "forest"];

impl Converter {
    /// Converts what follows `\begin`.
    pub fn begin_environment(&mut self) {
        let full_name = self.input.text_argument();
        if self.input.try_expand(&format!("begin {full_name}")) {
            return;
        }
        let name = full_name.trim_end_matches('*');
        if let Some(environment) = vocabulary::formula_environment(name) {
            let is_display = name != "math";
            self.write_formula(&Token::command("end"), is_display, environment);
            // This drops the name after `\end`.
            self.input.argument();
        } else if DRAWINGS.contains(&name) {
            self.skip_to_end_of(&full_name);
            self.writer.notice(&format!("A drawing ({name}) cannot be shown here."));
        } else if ["tabular", "tabularx", "tabulary", "longtable"].contains(&name) {
            self.begin_tabular(&full_name);
        } else {
            self.begin_text_environment(name);
        }
    }

    /// Converts what follows `\end`.
    pub fn end_environment(&mut self) {
        let name = self.input.text_argument();
        if !self.input.try_expand(&format!("end {name}")) {
            // Any braces and items that are open inside the environment end with it.
            while let Some(GroupKind::Braces | GroupKind::Item) = self.writer.close_group() {}
        }
        if let "figure" | "table" = name.trim_end_matches('*') {
            self.float_name = None;
            self.caption_number = None;
        }
    }

    fn skip_to_end_of(&mut self, name: &str) {
        while let Some(token) = self.input.take() {
            if token.is_command("end") && self.input.text_argument() == name {
                return;
            }
        }
    }

    fn begin_tabular(&mut self, name: &str) {
        // These kinds take a width before their columns.
        if let "tabular*" | "tabularx" | "tabulary" = name {
            self.input.argument();
        }
        self.input.skip_options();
        self.writer.open_group(GroupKind::Table, "table");
        self.writer.tables.push(Table::new(&self.input.argument()));
    }

    /// Begins an environment whose contents are ordinary LaTeX.
    fn begin_text_environment(&mut self, name: &str) {
        match name {
            "Input" | "Output" | "Interaction" => self.writer.block(&format!("<h2>{name}</h2>")),
            "problem" => self.polygon_heading(),
            "figure" => self.float_name = Some("Figure"),
            "table" => self.float_name = Some("Table"),
            _ => {}
        }

        if let Some((tag, layout_arguments)) = vocabulary::environment(name) {
            for _ in 0..layout_arguments {
                self.input.skip_options();
                self.input.argument();
            }
            self.input.optional_argument();
            self.writer.open_group(GroupKind::Environment, tag);
        } else {
            self.writer.open_group(GroupKind::Environment, NO_TAG);
        }
        // A declaration such as `\small` may also be used as an environment.
        if let Some(tag) = vocabulary::declaration(name) {
            self.writer.add_style(tag);
        }
    }

    /// Turns Polygon's `{title}{input file}{output file}{time}{memory}` into `\problemname{title}`.
    /// The page takes the other four from the problem itself, and authors may leave out the last
    /// arguments.
    fn polygon_heading(&mut self) {
        let title = self.input.argument();
        for _ in 0..4 {
            self.input.skip_spaces();
            if self.input.is_at_group() {
                self.input.argument();
            }
        }
        // What is pushed last is read first.
        self.input.push_closed(&title);
        self.input.push(&[Token::command("problemname"), Token::OpenBrace]);
    }
}
