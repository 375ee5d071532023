//! Writes HTML as LaTeX thinks of it: groups that scope styles, and paragraphs that start with
//! their first text. Nothing here recurses, whatever the nesting.

use super::table::Table;
use crate::web::statement::tags::escape;

const MOST_STYLES: usize = 12;

#[derive(Default)]
pub struct Page {
    pub html: String,
    frames: Vec<Frame>,
    /// Inline tags in force, as `name attributes`.
    styles: Vec<String>,
    /// How many of them are open in `html`.
    written: usize,
    /// While a line of text is open, what ends it.
    line: Option<&'static str>,
    has_space: bool,
    pub tables: Vec<Table>,
    /// How many open blocks hold text without paragraphs.
    bare: usize,
}

struct Frame {
    kind: Kind,
    styles: usize,
    /// The end tag, if it is a block.
    end: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Braces,
    Environment,
    Table,
    Item,
}

fn name(tag: &str) -> &str {
    tag.split(' ').next().unwrap_or(tag)
}

fn is_bare(end: &str) -> bool {
    end.starts_with("</h") || ["</dt>", "</figcaption>"].contains(&end)
}

impl Page {
    pub fn text(&mut self, text: &str) {
        self.inline(&escape(text));
    }

    /// Says what stands in the source and is not shown.
    pub fn notice(&mut self, text: &str) {
        self.inline(&format!("<span class=\"notice\">[{}]</span>", escape(text)));
    }

    pub fn inline(&mut self, html: &str) {
        if self.line.is_none() {
            self.enter_cell();
            let (start, end) = if self.bare > 0 { ("", "") } else { ("<p>", "</p>\n") };
            self.html += start;
            self.line = Some(end);
        }
        if std::mem::take(&mut self.has_space) {
            self.html.push(' ');
        }
        self.html.extend(self.styles[self.written..].iter().map(|tag| format!("<{tag}>")));
        self.written = self.styles.len();
        self.html += html;
    }

    pub fn space(&mut self) {
        self.has_space = self.line.is_some();
    }

    pub fn line_break(&mut self) {
        if self.line.is_some() {
            self.html += "<br>";
        }
    }

    pub fn end_paragraph(&mut self) {
        self.close_styles(0);
        self.html.extend(self.line.take());
        self.has_space = false;
    }

    pub fn block(&mut self, html: &str) {
        self.end_paragraph();
        self.enter_cell();
        self.html += html;
    }

    fn enter_cell(&mut self) {
        if let Some(table) = self.tables.last_mut() {
            table.enter_cell(&mut self.html);
        }
    }

    /// Lasts to the end of the group.
    pub fn style(&mut self, tag: &str) {
        if self.styles.len() < MOST_STYLES && !self.styles.iter().any(|known| known == tag) {
            self.styles.push(tag.to_owned());
        }
    }

    pub fn is_code(&self) -> bool {
        self.styles.iter().any(|tag| tag == "code")
    }

    fn close_styles(&mut self, kept: usize) {
        while self.written > kept {
            self.written -= 1;
            self.html += &format!("</{}>", name(&self.styles[self.written]));
        }
    }

    fn drop_styles(&mut self, kept: usize) {
        self.close_styles(kept);
        self.styles.truncate(kept);
    }

    /// Starts a group, which is a block unless `tag` is empty.
    pub fn open(&mut self, kind: Kind, tag: &str) {
        let mut end = String::new();
        if !tag.is_empty() {
            self.block(&format!("<{tag}>"));
            end = format!("</{}>", name(tag));
        }
        self.bare += usize::from(is_bare(&end));
        self.frames.push(Frame { kind, styles: self.styles.len(), end });
    }

    pub fn innermost(&self) -> Option<Kind> {
        self.frames.last().map(|frame| frame.kind)
    }

    /// Whether the innermost group is a `description`.
    pub fn is_in_glossary(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.end == "</dl>")
    }

    /// Ends the innermost group.
    pub fn close(&mut self) -> Option<Kind> {
        let frame = self.frames.pop()?;
        self.drop_styles(frame.styles);
        if !frame.end.is_empty() {
            self.end_paragraph();
        }
        if let Some(mut table) = self.tables.pop_if(|_| frame.kind == Kind::Table) {
            table.end_row(&mut self.html);
        }
        self.bare -= usize::from(is_bare(&frame.end));
        self.html += &frame.end;
        Some(frame.kind)
    }

    /// Ends a cell or its row, if the innermost group is a table.
    pub fn end_cell(&mut self, ends_row: bool) -> bool {
        let Some(frame) = self.frames.last().filter(|frame| frame.kind == Kind::Table) else {
            return false;
        };
        self.drop_styles(frame.styles);
        self.end_paragraph();
        match self.tables.last_mut() {
            Some(table) if ends_row => table.end_row(&mut self.html),
            Some(table) => table.end_cell(&mut self.html),
            None => {}
        }
        true
    }
}
