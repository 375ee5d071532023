//! Reads the `[[cases]]` tables of `problem.toml`.
//!
//! A table declares one case, or `count` of them, by saying how the input is made: from the
//! problem's shape (see `shape.rs`) or by a generator. The files are made later, when the problem
//! is prepared. A table's `pin` records the hashes of those files (see `problem/pins.rs`).

use std::collections::HashSet;

use toml::Spanned;

use super::keys::CaseKeys;
use super::{Manifest, span_of, value_of};
use crate::model::{Authoring, Case, Declaration, GeneratorCall, InputSource, Pin};
use crate::problem::file_names::Role;
use crate::problem::{Result, layout};

/// The words for `scale`, which says how large an input is, from 0 to 100.
const SCALES: [(&str, u8); 5] =
    [("smallest", 0), ("small", 25), ("medium", 50), ("large", 75), ("largest", 100)];
const MAX_NAME_LENGTH: usize = 100;
/// The word in a table's `pin` for a case that has no pin, where a later case has one.
pub const NO_PIN: &str = "-";

/// One of the cases that a table declares.
pub struct DeclaredCase {
    /// The table's name, followed by the case's number if the table has a `count`.
    pub name: String,
    table_index: usize,
    index_in_table: usize,
}

impl Manifest<'_> {
    /// Returns every declared case, in the order of the file.
    pub fn declared_cases(&self) -> Result<Vec<DeclaredCase>> {
        let mut cases = Vec::new();
        let mut names = HashSet::new();
        for (table_index, keys) in self.keys.cases.iter().enumerate() {
            let count = value_of(&keys.count).unwrap_or(1);
            let max = Declaration::MAX_PER_PROBLEM;
            if count == 0 || count > max - cases.len() {
                let span = span_of(&keys.count).unwrap_or(keys.name.span());
                let advice = format!("a table has at least 1, and a problem {max} at most");
                return Err(self
                    .file
                    .error(span, "invalid number of declared cases", advice)
                    .into());
            }
            self.check_case_name(&keys.name)?;

            for index_in_table in 0..count {
                let mut name = keys.name.to_string();
                if keys.count.is_some() {
                    name += &format!("-{}", index_in_table + 1);
                }
                if !names.insert(name.to_lowercase()) {
                    let title = format!("two cases are named `{name}`");
                    return self.refuse(&keys.name, title, "rename one");
                }
                cases.push(DeclaredCase { name, table_index, index_in_table });
            }
        }
        Ok(cases)
    }

    /// Refuses a name that the case would lose if it were written out as files and loaded again.
    fn check_case_name(&self, value: &Spanned<String>) -> Result<()> {
        let name = value.get_ref();
        let is_plain = |part: &str| {
            part.starts_with(char::is_alphanumeric)
                && part.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        if name.len() > MAX_NAME_LENGTH || !name.split('/').all(is_plain) {
            let advice = format!(
                "write it as in \"large/max\": up to {MAX_NAME_LENGTH} letters, digits, `-` and `_`"
            );
            return self.refuse(value, "invalid name for a case", advice);
        }

        let (folders, _) = name.rsplit_once('/').unwrap_or(("", name));
        let has_reserved_folder = folders.to_lowercase().split('/').any(|folder| {
            Role::of(folder.as_bytes()).is_some()
                || layout::is_container(folder)
                || folder == layout::SOLUTIONS
        });
        if has_reserved_folder {
            let title = "this name means something else among case files";
            return self.refuse(value, title, "choose another");
        }
        Ok(())
    }

    /// Returns the declaration of how to make `case`, the problem's case that `declared` stands
    /// for.
    pub fn declaration(
        &self,
        declared: &DeclaredCase,
        case: &Case,
        authoring: &Authoring,
    ) -> Result<Declaration> {
        let DeclaredCase { table_index, index_in_table, .. } = *declared;
        let keys = &self.keys.cases[table_index];
        if case.pending.answer && authoring.reference.is_none() {
            let title = "a declared case needs a reference to answer it";
            return self.refuse(&keys.name, title, "add `reference = ...` above the first table");
        }
        Ok(Declaration {
            case: case.name.clone(),
            source: self.input_source(keys, &case.group, authoring)?,
            seed: keys.seed.unwrap_or(1).wrapping_add(index_in_table as u64),
            pin: self.pin(keys, index_in_table)?,
            table_index,
            index_in_table,
        })
    }

    /// Chooses the source of a table's inputs: the table's own `program`, or else the problem's
    /// generator, or else the shape. A table with `bounds` or `scale` always uses the shape.
    fn input_source(
        &self,
        keys: &CaseKeys,
        group: &str,
        authoring: &Authoring,
    ) -> Result<InputSource> {
        let shape_key_span = span_of(&keys.bounds).or(span_of(&keys.scale));
        if keys.program.is_some() || keys.args.is_some() {
            let title = "a case comes from the shape or from a program, not both";
            self.forbid(shape_key_span.clone(), title, "remove this, or `program` and `args`")?;
        }

        if let Some(program) = &keys.program {
            let generator = self.tool(program, "the generator")?;
            let args = self.arguments(&keys.args)?;
            let call = GeneratorCall { generator, args, files: Vec::new(), output: None };
            return Ok(InputSource::Program(call));
        }
        if shape_key_span.is_none()
            && let Some(mut call) = authoring.generator.clone()
        {
            call.args.extend(self.arguments(&keys.args)?);
            return Ok(InputSource::Program(call));
        }

        self.forbid(
            span_of(&keys.args),
            "arguments are for a generator, and there is none",
            "add `program = ...` here, or `generator = ...` above the first table",
        )?;
        let shape = match (&keys.bounds, authoring.shape_of(group)) {
            (Some(bounds), shape) => self.narrow_shape(shape, bounds)?,
            (None, Some(shape)) => shape.clone(),
            (None, None) => {
                let advice = "add `shape = ...` above the first table, or a `program` here";
                return self.refuse(&keys.name, "nothing says how to make this case", advice);
            }
        };
        Ok(InputSource::Shape { shape, scale: self.scale(keys)? })
    }

    fn scale(&self, keys: &CaseKeys) -> Result<u8> {
        let Some(value) = &keys.scale else { return Ok(100) };
        if let Some(scale @ 0..=100) = value.get_ref().as_integer() {
            return Ok(scale as u8);
        }
        for (word, scale) in SCALES {
            if value.get_ref().as_str() == Some(word) {
                return Ok(scale);
            }
        }
        let words = SCALES.map(|(word, _)| format!("\"{word}\"")).join(", ");
        let advice = format!("expected a whole number from 0 to 100, or one of {words}");
        self.refuse(value, "invalid scale", advice)
    }

    /// Returns the pin of one of a table's cases. Any invalid pin in the table is an error.
    fn pin(&self, keys: &CaseKeys, index_in_table: usize) -> Result<Option<Pin>> {
        let Some(value) = &keys.pin else { return Ok(None) };
        let mut words = value.get_ref().split_whitespace();
        if words.clone().any(|word| word != NO_PIN && Pin::parse(word).is_none()) {
            let advice = "remove it, and `tribunal generate` writes it anew";
            return self.refuse(value, "invalid pin", advice);
        }
        Ok(words.nth(index_in_table).and_then(Pin::parse))
    }
}
