//! Writes HTML for a document that is structured as LaTeX's are.
//!
//! In LaTeX a style lasts to the end of its group, even across paragraphs, and a paragraph starts
//! with its first text. So start tags are written only when text arrives, and the styles in force
//! are opened again in each new paragraph. Nothing here recurses, however deep the nesting.
//!
//! A *tag* here is what stands between `<` and `>`, such as `span class="caps"`.

use super::table::Table;
use crate::web::statement::html_tokens::escape;

/// Further styles are ignored, since every paragraph repeats all that are in force.
const MAX_STYLES: usize = 12;

/// The tag of a group that is no HTML element.
pub const NO_TAG: &str = "";

#[derive(Default)]
pub struct HtmlWriter {
    pub html: String,
    /// The open groups, the innermost last.
    groups: Vec<Group>,
    /// The open tables, one for each group of the kind `Table`.
    pub tables: Vec<Table>,
    /// The inline tags that are in force, the innermost last.
    styles: Vec<String>,
    /// How many of `styles`, counted from the first, are open in `html`.
    open_style_count: usize,
    /// The HTML that will end the current paragraph, or `None` between paragraphs.
    paragraph_end: Option<&'static str>,
    /// Whether a space is due if more text follows in this paragraph.
    has_pending_space: bool,
    /// How many of the open groups are headings or captions, whose text is not put in a `<p>`.
    heading_depth: usize,
}

/// A LaTeX group, which is the scope of the styles that are set inside it.
struct Group {
    kind: GroupKind,
    /// How many styles were in force when the group was opened.
    outer_style_count: usize,
    /// The name of the group's HTML element, or an empty string if it has none.
    element: String,
}

impl Group {
    fn is_heading_or_caption(&self) -> bool {
        matches!(&*self.element, "h1" | "h2" | "h3" | "h4" | "figcaption")
    }
}

/// The construct that opened a group, which decides what may close it.
#[derive(Clone, Copy, PartialEq)]
pub enum GroupKind {
    Braces,
    Environment,
    Table,
    /// A list's `\item`.
    Item,
}

impl HtmlWriter {
    /// Writes plain text into the current paragraph.
    pub fn text(&mut self, text: &str) {
        self.inline(&escape(text));
    }

    /// Writes a remark that tells the reader of something in the source that is not shown.
    pub fn notice(&mut self, text: &str) {
        self.inline(&format!("<span class=\"notice\">[{}]</span>", escape(text)));
    }

    /// Writes HTML into the current paragraph, which is started if there is none.
    pub fn inline(&mut self, html: &str) {
        if self.paragraph_end.is_none() {
            self.start_paragraph();
        }
        if self.has_pending_space {
            self.html.push(' ');
            self.has_pending_space = false;
        }
        for tag in &self.styles[self.open_style_count..] {
            self.html += &format!("<{tag}>");
        }
        self.open_style_count = self.styles.len();
        self.html += html;
    }

    /// Ends the current paragraph, and writes HTML outside any.
    pub fn block(&mut self, html: &str) {
        self.end_paragraph();
        self.start_table_cell();
        self.html += html;
    }

    /// Adds a space, unless it would be at the start or the end of a paragraph.
    pub fn space(&mut self) {
        self.has_pending_space = self.paragraph_end.is_some();
    }

    pub fn line_break(&mut self) {
        if self.paragraph_end.is_some() {
            self.html += "<br>";
        }
    }

    fn start_paragraph(&mut self) {
        self.start_table_cell();
        if self.heading_depth > 0 {
            self.paragraph_end = Some("");
        } else {
            self.html += "<p>";
            self.paragraph_end = Some("</p>\n");
        }
    }

    /// Ends the current paragraph, if there is one. Its styles stay in force.
    pub fn end_paragraph(&mut self) {
        self.write_style_end_tags(0);
        self.html += self.paragraph_end.take().unwrap_or_default();
        self.has_pending_space = false;
    }

    /// Puts the inline `tag` in force until the end of the innermost group.
    pub fn add_style(&mut self, tag: &str) {
        if self.styles.len() < MAX_STYLES && !self.has_style(tag) {
            self.styles.push(tag.to_owned());
        }
    }

    pub fn is_in_code(&self) -> bool {
        self.has_style("code")
    }

    fn has_style(&self, tag: &str) -> bool {
        self.styles.iter().any(|style| style == tag)
    }

    /// Closes the HTML elements of all styles but the first `kept`.
    fn write_style_end_tags(&mut self, kept: usize) {
        while self.open_style_count > kept {
            self.open_style_count -= 1;
            self.html += &format!("</{}>", element_name(&self.styles[self.open_style_count]));
        }
    }

    /// Ends the styles that were added inside the innermost group.
    fn end_group_styles(&mut self) {
        let kept = self.groups.last().map_or(0, |group| group.outer_style_count);
        self.write_style_end_tags(kept);
        self.styles.truncate(kept);
    }

    /// Opens a group. Unless `tag` is [`NO_TAG`], the group is also a block element with that tag.
    pub fn open_group(&mut self, kind: GroupKind, tag: &str) {
        if !tag.is_empty() {
            self.block(&format!("<{tag}>"));
        }
        let element = element_name(tag).to_owned();
        let group = Group { kind, outer_style_count: self.styles.len(), element };
        self.heading_depth += usize::from(group.is_heading_or_caption());
        self.groups.push(group);
    }

    pub fn innermost_group(&self) -> Option<GroupKind> {
        self.groups.last().map(|group| group.kind)
    }

    /// Whether the innermost group is a `description` environment.
    pub fn is_in_description_list(&self) -> bool {
        self.groups.last().is_some_and(|group| group.element == "dl")
    }

    /// Closes the innermost group and returns its kind, or `None` if no group is open.
    pub fn close_group(&mut self) -> Option<GroupKind> {
        let kind = self.innermost_group()?;
        if kind == GroupKind::Table {
            self.end_row();
            self.tables.pop();
        }
        self.end_group_styles();

        let group = self.groups.pop()?;
        self.heading_depth -= usize::from(group.is_heading_or_caption());
        if !group.element.is_empty() {
            self.end_paragraph();
            self.html += &format!("</{}>", group.element);
        }
        Some(kind)
    }

    /// Closes the innermost group if it is of this kind.
    pub fn close_group_if(&mut self, kind: GroupKind) {
        if self.innermost_group() == Some(kind) {
            self.close_group();
        }
    }

    fn start_table_cell(&mut self) {
        if let Some(table) = self.tables.last_mut() {
            table.start_cell(&mut self.html);
        }
    }

    /// Ends the current cell. The innermost group must be a table.
    pub fn end_cell(&mut self) {
        self.end_cell_contents();
        if let Some(table) = self.tables.last_mut() {
            table.end_cell(&mut self.html);
        }
    }

    /// Ends the current row. The innermost group must be a table.
    pub fn end_row(&mut self) {
        self.end_cell_contents();
        if let Some(table) = self.tables.last_mut() {
            table.end_row(&mut self.html);
        }
    }

    /// A style that is set in a cell lasts only to the end of that cell.
    fn end_cell_contents(&mut self) {
        self.end_group_styles();
        self.end_paragraph();
    }
}

fn element_name(tag: &str) -> &str {
    tag.split(' ').next().unwrap_or(tag)
}
