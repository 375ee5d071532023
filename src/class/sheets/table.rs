//! Splits a sheet into cells, and replaces some of them.
//!
//! Cells are found in the bytes as saved, so whatever is not replaced stays exactly as it was.
//! No legacy encoding uses a separator, a quote or a line end as part of another character.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::headings::Heading;
use crate::text::{decode, guess_encoding};

const MAX_MIB: usize = 16;
const MAX_ROWS: usize = 50_000;
const MAX_CELLS: usize = 2_000_000;
/// How far down a header is looked for.
pub const TOP_ROWS: usize = 30;
const SAVE_AS_CSV: &str = "open it in a spreadsheet and save it as CSV";

#[derive(Clone, Debug)]
pub struct Table {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    pub separator: u8,
    /// Without blank rows. Each has at least one cell.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// Without quotes or surrounding space.
    pub text: String,
    bytes: Range<usize>,
    quoted: bool,
}

/// New texts by row and column.
pub type Edits = BTreeMap<(usize, usize), String>;

impl Table {
    pub fn read(path: &Path) -> Result<Self, String> {
        Self::parse(read_bounded(path).map_err(|error| format!("cannot read it: {error}"))?)
    }

    pub fn parse(bytes: Vec<u8>) -> Result<Self, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(format!("this is a workbook (.xlsx, .xls, .ods) or a zip; {SAVE_AS_CSV}"));
        }
        let text = decode(&bytes);
        let start = text.trim_start();
        if text.contains('\0') || ["%PDF", "{\\rtf", "<"].iter().any(|s| start.starts_with(s)) {
            return Err(format!("this is not a sheet in plain text; {SAVE_AS_CSV}"));
        }
        let declared = text.lines().next().and_then(|line| {
            let line = line.trim_start_matches('"').to_ascii_lowercase();
            line.strip_prefix("sep=")?.bytes().next().filter(|byte| b",;\t|".contains(byte))
        });
        let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or_else(|| {
            let mut wide = [UTF_16LE, UTF_16BE].into_iter().filter(|_| bytes.contains(&0));
            let wide = wide.find(|wide| wide.decode_without_bom_handling(&bytes).0 == text);
            (wide.unwrap_or_else(|| guess_encoding(&bytes)), 0)
        });
        let mut table = Self { bytes, encoding, separator: b',', rows: Vec::new() };
        let fit = |&separator: &u8| table.split(mark, separator, TOP_ROWS).ok().map(|r| fit(&r));
        // The last of equals wins.
        table.separator =
            declared.or_else(|| b"\t;,".iter().copied().max_by_key(fit)).unwrap_or(b',');
        table.rows = table.split(mark, table.separator, MAX_ROWS + 1)?;
        if table.rows.len() > MAX_ROWS {
            return Err(format!("a sheet may hold at most {MAX_ROWS} rows; export one class"));
        }
        if declared.is_some() && !table.rows.is_empty() {
            table.rows.remove(0);
        }
        Ok(table)
    }

    /// Empty where the row is too short.
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|row| row.get(column)).map_or("", |cell| &cell.text)
    }

    fn width(&self) -> usize {
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE { 2 } else { 1 }
    }

    /// The code unit at an offset, or 0xFF for any that does not fit a byte.
    fn unit(&self, at: usize) -> Option<u8> {
        Some(match *self.bytes.get(at..at + self.width())? {
            [byte] => byte,
            [byte, 0] if self.encoding == UTF_16LE => byte,
            [0, byte] if self.encoding == UTF_16BE => byte,
            _ => 0xFF,
        })
    }

    fn split(&self, mut at: usize, separator: u8, most: usize) -> Result<Vec<Vec<Cell>>, String> {
        let (mut rows, mut row) = (Vec::new(), Vec::new());
        for _ in 0..MAX_CELLS {
            let cell = self.cell_at(at, separator).ok_or_else(|| {
                let before = self.encoding.decode_without_bom_handling(&self.bytes[..at]).0;
                let line = before.matches('\n').count() + 1;
                format!("the quote that opens on line {line} is never closed; close or remove it")
            })?;
            let end = self.unit(cell.bytes.end);
            at = cell.bytes.end + self.width();
            row.push(cell);
            if end != Some(separator) {
                let row = std::mem::take(&mut row);
                if row.iter().any(|cell| !cell.text.is_empty()) {
                    rows.push(row);
                }
                if end.is_none() || rows.len() == most {
                    return Ok(rows);
                }
            }
        }
        Err(format!("a sheet may hold at most {MAX_CELLS} cells; export fewer columns"))
    }

    fn cell_at(&self, start: usize, separator: u8) -> Option<Cell> {
        let step = self.width();
        let mut end = start;
        while self.unit(end) == Some(b' ') {
            end += step;
        }
        let quoted = self.unit(end) == Some(b'"');
        // A doubled quote reads as one quoted stretch right after another.
        while self.unit(end) == Some(b'"') {
            end += step;
            while self.unit(end)? != b'"' {
                end += step;
            }
            end += step;
        }
        while self.unit(end).is_some_and(|unit| ![separator, b'\r', b'\n'].contains(&unit)) {
            end += step;
        }
        let raw = self.encoding.decode_without_bom_handling(&self.bytes[start..end]).0;
        let raw = raw.trim().trim_start_matches('\u{FEFF}');
        let inner = raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let text = inner.map_or_else(|| raw.to_owned(), |inner| inner.replace("\"\"", "\""));
        // Exporters write ="00417" to keep a spreadsheet from reading a number.
        let literal = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
        Some(Cell { text: literal.unwrap_or(&text).trim().to_owned(), bytes: start..end, quoted })
    }

    /// The file with some cells replaced. A row that is too short for one is lengthened.
    pub fn edited(&self, edits: &Edits) -> Vec<u8> {
        let separator = char::from(self.separator);
        let (mut out, mut copied) = (Vec::new(), 0);
        let mut previous = None;
        for (&(row, column), text) in edits {
            let cells = &self.rows[row];
            let last = cells.len() - 1;
            let old = cells.get(column);
            let end = cells[last].bytes.end;
            let range = old.map_or(end..end, |cell| cell.bytes.clone());
            let reached = previous.filter(|&(r, _)| r == row).map_or(last, |(_, c)| last.max(c));
            let mut new = separator.to_string().repeat(column.saturating_sub(reached));
            if old.is_some_and(|cell| cell.quoted) || text.contains([separator, '"', '\r', '\n']) {
                new += &format!("\"{}\"", text.replace('"', "\"\""));
            } else {
                new += text;
            }
            out.extend(&self.bytes[copied..range.start]);
            out.extend(self.encode(&new));
            (copied, previous) = (range.end, Some((row, column)));
        }
        out.extend(&self.bytes[copied..]);
        out
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        if self.width() == 1 {
            return self.encoding.encode(text).0.into_owned();
        }
        let order = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        text.encode_utf16().flat_map(order).collect()
    }
}

/// How well a separator suits: by the headings that it reveals, then by the rows and cells it splits.
fn fit(rows: &[Vec<Cell>]) -> (usize, usize, usize) {
    (
        rows.iter().map(|row| Heading::count(row)).max().unwrap_or(0),
        rows.iter().filter(|row| row.len() > 1).count(),
        rows.iter().map(Vec::len).sum(),
    )
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take((MAX_MIB << 20) as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_MIB << 20 {
        return Err(io::Error::other(format!("a sheet may hold at most {MAX_MIB} MiB")));
    }
    Ok(bytes)
}
