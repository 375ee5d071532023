//! Writes the `pin` keys of the `[[cases]]` tables in `problem.toml`.
//!
//! Such a table declares cases whose files are generated instead of shipped. A *pin* records the
//! hashes of a declared case's input and answer, so that the case cannot change unnoticed. A
//! table's `pin` key has one pin for each of its cases, separated by white space. The file belongs
//! to the user, so no other character of it changes, and it is replaced whole or not at all.
//!
//! toml_edit finds where each pin belongs and writes its value. The document as a whole is not
//! written through toml_edit, which would reorder dotted keys and change line endings.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use regex::{Captures, Regex};
use serde::de::IgnoredAny;
use toml_edit::{Document, Item, Value};

use super::manifest::NO_PIN;
use super::{Folder, LoadError, Location, layout};
use crate::model::{Declaration, Pin, Problem, ProblemError};
use crate::text::{EditedFile, TomlFile};

/// Gives declared cases these pins. The problem must come from `load_unanswered`, which
/// refuses packages and zips.
pub fn write_pins(problem: &Problem, pins: &[(&Declaration, Pin)]) -> Result<(), ProblemError> {
    let write = || {
        let folder = Folder::read(&problem.info.path)?;
        let manifest = folder.only(&layout::MANIFESTS)?;
        let path = manifest.map_or(folder.path.join(layout::MANIFEST), |file| file.path.clone());
        rewrite(&path, pins).map_err(|error| LoadError::PinsNotWritten(path, error))
    };
    write().map_err(|error| Location::at(&problem.info.path).error(error))
}

fn rewrite(path: &Path, pins: &[(&Declaration, Pin)]) -> io::Result<()> {
    let file = EditedFile::read(path)?;
    let edited = with_pins(file.text.clone(), pins)
        .ok_or(io::Error::other("it has changed meanwhile; try again"))?;
    if edited.len() > TomlFile::MAX_BYTES {
        return Err(io::Error::other("a TOML file may hold at most 256 KiB"));
    }
    TomlFile::new(layout::MANIFEST, &edited).parse::<IgnoredAny>().map_err(io::Error::other)?;
    file.write(&edited)
}

/// Returns `text` with the pins, or `None` if a table that a pin belongs to is no longer in it.
fn with_pins(mut text: String, pins: &[(&Declaration, Pin)]) -> Option<String> {
    let mut pins_by_table: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (declaration, pin) in pins {
        let Declaration { table_index, index_in_table, .. } = **declaration;
        pins_by_table.entry(table_index).or_default().push((index_in_table, pin.to_string()));
    }
    let document = Document::parse(strict_copy(&text)).ok()?;
    // Going from the last table to the first keeps the spans of the remaining ones valid.
    for (table_index, pins) in pins_by_table.iter().rev() {
        let table = document.get("cases")?.get(table_index)?;
        set_pin(&mut text, table, pin_value(table, pins))?;
    }
    Some(text)
}

/// Returns a copy of `text` that toml_edit can parse, with everything at the same offsets. Tribunal
/// reads two things that TOML does not allow: a lone CR, and a seed of more than 63 bits.
fn strict_copy(text: &str) -> String {
    let seed =
        Regex::new(r"(seed[ \t]*=[ \t]*)([0-9][0-9a-fA-F_xo]*)").expect("the pattern is fixed");
    let with_zero = |found: &Captures| format!("{}{:2$}", &found[1], "0", found[2].len());
    seed.replace_all(text, with_zero).replace("\r\n", " \n").replace('\r', "\n")
}

/// Returns the new value of a table's `pin`. `pins` replace the old words at their indices.
fn pin_value(table: &Item, pins: &[(usize, String)]) -> Value {
    let old = table.get("pin").and_then(Item::as_str).unwrap_or_default();
    let mut words: Vec<_> = old.split_whitespace().collect();
    for (index, pin) in pins {
        words.resize(words.len().max(index + 1), NO_PIN);
        words[*index] = pin;
    }
    // Several pins become a string of several lines.
    if let [word] = words[..] { word.into() } else { (words.join("\n") + "\n").into() }
}

/// Writes `value` into `text` as the `pin` of `table`, which was parsed from `text`.
fn set_pin(text: &mut String, table: &Item, value: Value) -> Option<()> {
    let name_span = table.get("name")?.span()?;
    let (span, new) = if let Some(old) = table.get("pin") {
        (old.span()?, value.to_string())
    } else if table.is_inline_table() {
        (name_span.end..name_span.end, format!(", pin = {value}"))
    } else {
        // The pin gets a line of its own after the table's last value, indented like the name.
        let spans = table.as_table()?.iter().filter_map(|(_, value)| value.span());
        let last_end = spans.map(|span| span.end).max()?;
        let line_end =
            text[last_end..].find(['\r', '\n']).map_or(text.len(), |offset| last_end + offset);
        let name_line = text[..name_span.start].rsplit(['\r', '\n']).next()?;
        let indent = name_line.strip_suffix(name_line.trim_start())?;
        (line_end..line_end, format!("\n{indent}pin = {value}"))
    };
    let line_ending = ["\r\n", "\r"].into_iter().find(|ending| text.contains(ending));
    text.replace_range(span, &new.replace('\n', line_ending.unwrap_or("\n")));
    Some(())
}
