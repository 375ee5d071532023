//! The rows and cells of a `tabular`. A cell is written with its first content, by when its spans
//! are known.

use std::collections::HashMap;

use super::lexer::Token;

const MOST_COLUMNS: usize = 100;

#[derive(Default)]
pub struct Table {
    alignments: Vec<&'static str>,
    row: usize,
    column: usize,
    /// By column, the first row that no cell above reaches into.
    free_from: HashMap<usize, usize>,
    is_row_open: bool,
    cell: Cell,
}

#[derive(Default)]
struct Cell {
    is_open: bool,
    more_columns: usize,
    more_rows: usize,
    alignment: Option<&'static str>,
}

/// Of each column in a preamble such as `|l|*{2}{c}|p{3cm}|`.
fn alignments(preamble: &[Token]) -> Vec<&'static str> {
    let alignment = |token: &Token| match token {
        Token::Char('c' | 'C') => Some("center"),
        Token::Char('r' | 'R') => Some("right"),
        Token::Char(c) if c.is_ascii_alphabetic() => Some("left"),
        _ => None,
    };
    let (mut all, mut depth, mut rest) = (Vec::new(), 0_usize, preamble);
    while let [token, after @ ..] = rest {
        rest = after;
        match (token, after) {
            (Token::Open, _) => depth += 1,
            (Token::Close, _) => depth = depth.saturating_sub(1),
            (
                Token::Char('*'),
                [Token::Open, Token::Char(count), Token::Close, Token::Open, after @ ..],
            ) => {
                let length = after.iter().position(|token| *token == Token::Close);
                let repeated;
                (repeated, rest) = after.split_at(length.unwrap_or(after.len()));
                let once = repeated.iter().take_while(|token| **token != Token::Open);
                let once: Vec<_> = once.filter_map(alignment).collect();
                all.extend(once.repeat(count.to_digit(10).unwrap_or(1) as usize));
            }
            _ if depth == 0 => all.extend(alignment(token)),
            _ => {}
        }
    }
    all
}

impl Table {
    pub fn new(preamble: &[Token]) -> Self {
        Self { alignments: alignments(preamble), ..Self::default() }
    }

    pub fn span_columns(&mut self, count: usize, preamble: &[Token]) {
        self.cell.more_columns = count.clamp(1, MOST_COLUMNS) - 1;
        self.cell.alignment = alignments(preamble).first().copied();
    }

    pub fn span_rows(&mut self, count: usize) {
        self.cell.more_rows = count.clamp(1, usize::from(u16::MAX)) - 1;
    }

    pub fn enter_cell(&mut self, html: &mut String) {
        if std::mem::replace(&mut self.cell.is_open, true) {
            return;
        }
        self.enter_row(html);
        *html += "<td";
        let Cell { more_columns, more_rows, alignment, .. } = self.cell;
        for (name, more) in [("colspan", more_columns), ("rowspan", more_rows)] {
            html.extend((more > 0).then(|| format!(" {name}=\"{}\"", more + 1)));
        }
        if more_rows > 0 {
            let columns = self.column..=self.column + more_columns;
            self.free_from.extend(columns.map(|column| (column, self.row + more_rows + 1)));
        }
        let alignment = alignment.or(self.alignments.get(self.column).copied());
        html.extend(alignment.map(|side| format!(" align=\"{side}\"")));
        *html += ">";
    }

    fn enter_row(&mut self, html: &mut String) {
        if !std::mem::replace(&mut self.is_row_open, true) {
            *html += "<tr>";
        }
    }

    pub fn end_cell(&mut self, html: &mut String) {
        self.enter_row(html);
        // LaTeX has an empty cell where HTML has none, under one that spans rows.
        if self.free_from.get(&self.column).is_none_or(|&row| row <= self.row) {
            self.enter_cell(html);
        }
        let cell = std::mem::take(&mut self.cell);
        html.extend(cell.is_open.then_some("</td>"));
        self.column += 1 + cell.more_columns;
    }

    pub fn end_row(&mut self, html: &mut String) {
        if self.is_row_open {
            self.end_cell(html);
            *html += "</tr>\n";
            (self.row, self.column, self.is_row_open) = (self.row + 1, 0, false);
        }
    }
}
