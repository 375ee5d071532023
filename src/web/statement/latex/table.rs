//! Writes the rows and cells of one LaTeX `tabular` as HTML.
//!
//! A cell's start tag is written only with its first content, since a `\multicolumn` or `\multirow`
//! inside the cell may still change that tag.

use std::collections::HashMap;

use super::lexer::Token::{self, Char, CloseBrace, OpenBrace};

const MAX_COLUMN_SPAN: usize = 100;
const MAX_ROW_SPAN: usize = 65_535;

/// A table that is being written.
#[derive(Default)]
pub struct Table {
    /// The value of the `align` attribute for each column.
    alignments: Vec<&'static str>,
    /// The index of the current row.
    row: usize,
    /// The index of the current cell's first column.
    column: usize,
    /// By column, the first row that no cell from above reaches into.
    first_free_rows: HashMap<usize, usize>,
    /// Whether the current row's `<tr>` has been written.
    is_row_open: bool,
    cell: Cell,
}

/// The current cell.
#[derive(Default)]
struct Cell {
    /// Whether the cell's `<td>` has been written.
    is_open: bool,
    /// How many columns the cell spans besides its first.
    extra_columns: usize,
    /// How many rows the cell spans besides its first.
    extra_rows: usize,
    /// An alignment that replaces that of the cell's column.
    alignment: Option<&'static str>,
}

impl Table {
    /// Starts a table with a specification of its columns, such as `|l|r|`.
    pub fn new(columns: &[Token]) -> Self {
        Self { alignments: parse_alignments(columns), ..Self::default() }
    }

    /// Makes the current cell span `count` columns, aligned as the specification `columns` says.
    pub fn span_columns(&mut self, count: usize, columns: &[Token]) {
        self.cell.extra_columns = count.clamp(1, MAX_COLUMN_SPAN) - 1;
        self.cell.alignment = parse_alignments(columns).first().copied();
    }

    /// Makes the current cell span `count` rows.
    pub fn span_rows(&mut self, count: usize) {
        self.cell.extra_rows = count.clamp(1, MAX_ROW_SPAN) - 1;
    }

    /// Writes the start tags of the current row and cell, unless they have been written.
    pub fn start_cell(&mut self, html: &mut String) {
        if self.cell.is_open {
            return;
        }
        self.cell.is_open = true;
        self.start_row(html);

        let Cell { extra_columns, extra_rows, alignment, .. } = self.cell;
        *html += "<td";
        if extra_columns > 0 {
            *html += &format!(" colspan=\"{}\"", extra_columns + 1);
        }
        if extra_rows > 0 {
            *html += &format!(" rowspan=\"{}\"", extra_rows + 1);
            for column in self.column..=self.column + extra_columns {
                self.first_free_rows.insert(column, self.row + extra_rows + 1);
            }
        }
        if let Some(alignment) = alignment.as_ref().or(self.alignments.get(self.column)) {
            *html += &format!(" align=\"{alignment}\"");
        }
        *html += ">";
    }

    fn start_row(&mut self, html: &mut String) {
        if !self.is_row_open {
            self.is_row_open = true;
            *html += "<tr>";
        }
    }

    /// Ends the current cell, and moves on to the next column.
    pub fn end_cell(&mut self, html: &mut String) {
        self.start_row(html);
        // Under a cell that spans rows, LaTeX has an empty cell where HTML must have none.
        let is_covered = self.first_free_rows.get(&self.column).is_some_and(|&row| row > self.row);
        if !is_covered {
            self.start_cell(html);
        }
        if self.cell.is_open {
            *html += "</td>";
        }
        self.column += 1 + self.cell.extra_columns;
        self.cell = Cell::default();
    }

    /// Ends the current row. A row in which nothing has been written is left out.
    pub fn end_row(&mut self, html: &mut String) {
        if self.is_row_open {
            self.end_cell(html);
            *html += "</tr>\n";
            self.is_row_open = false;
            self.row += 1;
            self.column = 0;
        }
    }
}

/// Returns the alignment of each column in a specification such as `|l|*{2}{c}|p{3cm}|`.
fn parse_alignments(columns: &[Token]) -> Vec<&'static str> {
    let mut alignments = Vec::new();
    let mut depth = 0_usize;
    let mut rest = columns;
    while let [token, after @ ..] = rest {
        rest = after;
        match (token, after) {
            (OpenBrace, _) => depth += 1,
            (CloseBrace, _) => depth = depth.saturating_sub(1),
            // `*{3}{lc}` repeats its columns. Those after a column with an argument are not read.
            (Char('*'), [OpenBrace, Char(count), CloseBrace, OpenBrace, body @ ..]) => {
                let end = body.iter().position(|token| *token == CloseBrace).unwrap_or(body.len());
                let letters = body[..end].iter().take_while(|token| **token != OpenBrace);
                let repeated: Vec<_> = letters.filter_map(alignment_of).collect();
                alignments.extend(repeated.repeat(count.to_digit(10).unwrap_or(1) as usize));
                rest = &body[end..];
            }
            _ if depth == 0 => alignments.extend(alignment_of(token)),
            _ => {}
        }
    }
    alignments
}

/// Returns the alignment of the column that `token` stands for, if it is a column's letter.
fn alignment_of(token: &Token) -> Option<&'static str> {
    match token {
        Char('c' | 'C') => Some("center"),
        Char('r' | 'R') => Some("right"),
        Char(letter) if letter.is_ascii_alphabetic() => Some("left"),
        _ => None,
    }
}
