//! Splits a roster or gradebook, which is a workbook or a file like CSV, into cells, and writes a copy with
//! some of them replaced.
//!
//! Cells are located in the bytes as they were saved, so the copy keeps the encoding, the
//! byte-order mark and every byte that is not replaced. The split can work on bytes because the
//! legacy encodings never use a comma, semicolon, tab, quote or line end inside another character.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::headings::Heading;
use super::workbook::{is_workbook, to_csv};
use crate::text::{decode, guess_encoding};

const MAX_MIB: usize = 16;
const MAX_ROWS: usize = 50_000;
const MAX_CELLS: usize = 2_000_000;
/// The header is looked for in this many rows at the top.
pub const HEADER_SEARCH_ROWS: usize = 30;
const SAVE_AS_CSV: &str = "open it in a spreadsheet and save it as UTF-8 CSV";

/// A sheet's cells, with the bytes that they were read from.
pub struct Table {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    pub separator: u8,
    /// The rows that are not blank. Each has at least one cell.
    pub rows: Vec<Vec<Cell>>,
}

pub struct Cell {
    /// The decoded text, without quotes or surrounding space.
    pub text: String,
    /// Where the cell lies in the file's bytes, quotes included.
    span: Range<usize>,
    is_quoted: bool,
}

/// The new text for each cell that is to be replaced, by row and column.
pub type Edits = BTreeMap<(usize, usize), String>;

impl Table {
    /// Reads the file at `path`. The error gives the cause and the remedy, but not the path.
    pub fn read(path: &Path) -> Result<Self, String> {
        Self::parse(read_bounded(path).map_err(|error| format!("cannot read it: {error}"))?)
    }

    pub fn parse(mut bytes: Vec<u8>) -> Result<Self, String> {
        if is_workbook(&bytes) {
            bytes = to_csv(&bytes)?;
        }
        let text = decode(&bytes);
        check_is_plain_text(&text)?;
        let declared = declared_separator(&text);

        let encoding = guess_encoding(&bytes);
        let mut table = Self { bytes, encoding, separator: b',', rows: Vec::new() };
        table.separator = declared.unwrap_or_else(|| table.guess_separator());
        table.rows = table.split_rows(table.separator, MAX_ROWS + 1)?;
        if table.rows.len() > MAX_ROWS {
            return Err(format!("a sheet may hold at most {MAX_ROWS} rows; export one class"));
        }
        // The line that declares the separator is not part of the data.
        if declared.is_some() && !table.rows.is_empty() {
            table.rows.remove(0);
        }
        Ok(table)
    }

    /// Returns a cell's text, or an empty string if there is no such cell.
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|row| row.get(column)).map_or("", |cell| &cell.text)
    }

    /// Returns the texts of a row's cells.
    pub fn texts(&self, row: usize) -> impl Iterator<Item = &str> {
        self.rows[row].iter().map(|cell| &*cell.text)
    }

    /// Returns the separator that reveals the most known headings. Ties go to the one that splits
    /// the most rows, then to the one that gives the most cells, and then to the last one tried.
    fn guess_separator(&self) -> u8 {
        let score = |&separator: &u8| {
            let rows = self.split_rows(separator, HEADER_SEARCH_ROWS).ok()?;
            let headings = rows.iter().map(|row| count_headings(row)).max();
            let split_rows = rows.iter().filter(|row| row.len() > 1).count();
            let cells: usize = rows.iter().map(Vec::len).sum();
            Some((headings, split_rows, cells))
        };
        [b'\t', b';', b','].into_iter().max_by_key(score).unwrap_or(b',')
    }

    /// Splits the file into rows, and stops after `max_rows` that are not blank.
    fn split_rows(&self, separator: u8, max_rows: usize) -> Result<Vec<Vec<Cell>>, String> {
        let mut offset = Encoding::for_bom(&self.bytes).map_or(0, |(_, mark_length)| mark_length);
        let mut rows = Vec::new();
        let mut row = Vec::new();
        for _ in 0..MAX_CELLS {
            let Some(cell) = self.read_cell(offset, separator) else {
                let line = self.decode_span(0..offset).matches('\n').count() + 1;
                return Err(format!(
                    "the quote that opens on line {line} is never closed; close or remove it"
                ));
            };
            let terminator = self.unit_at(cell.span.end);
            offset = cell.span.end + self.unit_size();
            row.push(cell);
            if terminator == Some(separator) {
                continue;
            }

            if row.iter().any(|cell| !cell.text.is_empty()) {
                rows.push(row);
            }
            if terminator.is_none() || rows.len() == max_rows {
                return Ok(rows);
            }
            row = Vec::new();
        }
        Err(format!("a sheet may hold at most {MAX_CELLS} cells; export fewer columns"))
    }

    /// Reads the cell that begins at byte `start`. Returns `None` if its quote is never closed.
    fn read_cell(&self, start: usize, separator: u8) -> Option<Cell> {
        let step = self.unit_size();
        let mut end = start;
        while self.unit_at(end) == Some(b' ') {
            end += step;
        }

        let is_quoted = self.unit_at(end) == Some(b'"');
        // A doubled quote reads as one quoted stretch right after another.
        while self.unit_at(end) == Some(b'"') {
            end += step;
            while self.unit_at(end)? != b'"' {
                end += step;
            }
            end += step;
        }
        while self.unit_at(end).is_some_and(|unit| ![separator, b'\r', b'\n'].contains(&unit)) {
            end += step;
        }
        Some(Cell { text: unquote(&self.decode_span(start..end)), span: start..end, is_quoted })
    }

    /// Returns the file's bytes with the edits made. A row that is too short for an edit is
    /// lengthened.
    pub fn with_edits(&self, edits: &Edits) -> Vec<u8> {
        let separator = char::from(self.separator);
        let mut output = Vec::new();
        let mut copied_until = 0;
        let mut last_columns: Vec<_> = self.rows.iter().map(|cells| cells.len() - 1).collect();

        for (&(row, column), text) in edits {
            let cells = &self.rows[row];
            let old_cell = cells.get(column);
            let row_end = cells[cells.len() - 1].span.end;
            let replaced = old_cell.map_or(row_end..row_end, |cell| cell.span.clone());

            let mut replacement = String::new();
            while last_columns[row] < column {
                replacement.push(separator);
                last_columns[row] += 1;
            }
            let was_quoted = old_cell.is_some_and(|cell| cell.is_quoted);
            if was_quoted || text.contains([separator, '"', '\r', '\n']) {
                replacement += &format!("\"{}\"", text.replace('"', "\"\""));
            } else {
                replacement += text;
            }

            output.extend(&self.bytes[copied_until..replaced.start]);
            output.extend(self.encode(&replacement));
            copied_until = replaced.end;
        }
        output.extend(&self.bytes[copied_until..]);
        output
    }

    /// Returns the number of bytes in one code unit of the file's encoding.
    fn unit_size(&self) -> usize {
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE { 2 } else { 1 }
    }

    /// Returns the code unit at a byte offset, or `None` at the end of the file. A unit that does
    /// not fit in a byte is returned as 0xFF, since only ASCII ones are looked for.
    fn unit_at(&self, offset: usize) -> Option<u8> {
        Some(match *self.bytes.get(offset..offset + self.unit_size())? {
            [byte] => byte,
            [byte, 0] if self.encoding == UTF_16LE => byte,
            [0, byte] if self.encoding == UTF_16BE => byte,
            _ => 0xFF,
        })
    }

    fn decode_span(&self, span: Range<usize>) -> Cow<'_, str> {
        self.encoding.decode_without_bom_handling(&self.bytes[span]).0
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        if self.unit_size() == 1 {
            return self.encoding.encode(text).0.into_owned();
        }
        // encoding_rs cannot write UTF-16.
        let to_bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        text.encode_utf16().flat_map(to_bytes).collect()
    }
}

/// Returns how many cells of a row are known headings.
pub fn count_headings(row: &[Cell]) -> usize {
    row.iter().filter_map(|cell| Heading::parse(&cell.text)).count()
}

/// Rejects other documents, which would be read as nonsense.
fn check_is_plain_text(text: &str) -> Result<(), String> {
    let cause = if ["%PDF", "{\\rtf", "<"].iter().any(|start| text.trim_start().starts_with(start))
    {
        "this is not a sheet in plain text"
    } else if text.contains('\0') {
        "this is not a sheet in plain text, or is UTF-16 without a byte-order mark"
    } else {
        return Ok(());
    };
    Err(format!("{cause}; {SAVE_AS_CSV}"))
}

/// Returns the separator that a first line such as `sep=;` declares, as Excel's does.
fn declared_separator(text: &str) -> Option<u8> {
    let line = text.lines().next()?.trim_start_matches('"').to_ascii_lowercase();
    line.strip_prefix("sep=")?.bytes().next().filter(|byte| b",;\t|".contains(byte))
}

/// Returns the text that a cell stands for, without quotes or surrounding space.
fn unquote(raw: &str) -> String {
    // A file that was converted twice may have a second byte-order mark, in its first cell.
    let raw = raw.trim().trim_start_matches('\u{FEFF}');
    let text = match raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => &quoted.replace("\"\"", "\""),
        None => raw,
    };
    // Exporters write ="00417" to keep a spreadsheet from reading a number.
    let literal = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    literal.unwrap_or(text).trim().to_owned()
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let max_bytes = MAX_MIB << 20;
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        return Err(io::Error::other(format!("a sheet may hold at most {MAX_MIB} MiB")));
    }
    Ok(bytes)
}
