//! `[[cases]]`: cases that are described, and made when they are needed.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::value::Value;
use super::{Manifest, place};
use crate::model::{Declaration, GeneratorCall, InputSource, Pin, Problem};
use crate::problem::layout;
use crate::problem::naming::{self, Role};
use crate::text::Diagnostic;

const SCALES: [(&str, u8); 5] =
    [("smallest", 0), ("small", 25), ("medium", 50), ("large", 75), ("largest", 100)];
const MAX_NAME: usize = 100;
/// Stands in `pin` for a case without one, where a later case of the table has one.
pub(super) const NO_PIN: &str = "-";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseKeys {
    pub(super) name: Spanned<String>,
    count: Option<Spanned<usize>>,
    seed: Option<Spanned<u64>>,
    bounds: Option<Spanned<String>>,
    scale: Option<Spanned<toml::Value>>,
    program: Option<Spanned<String>>,
    args: Option<Spanned<Value>>,
    pub(super) pin: Option<Spanned<String>>,
}

/// One case of a table.
pub struct Member {
    /// As it is written, with its number if the table has a `count`.
    pub name: String,
    table: usize,
    number: usize,
}

impl CaseKeys {
    /// Where the last value of the table ends.
    pub(super) fn end(&self) -> usize {
        let Self { name, count, seed, bounds, scale, program, args, pin } = self;
        let strings = [bounds, program, pin].map(place);
        let others = [place(count), place(seed), place(scale), place(args)];
        strings.into_iter().chain(others).flatten().fold(name.span().end, |a, b| a.max(b.end))
    }
}

impl Manifest {
    /// Every declared case, in the file's order.
    pub fn members(&self) -> Result<Vec<Member>, Diagnostic> {
        let (mut members, mut names) = (Vec::new(), HashSet::new());
        for (table, keys) in self.keys.cases.iter().map(Spanned::get_ref).enumerate() {
            let count = keys.count.as_ref().map_or(1, |count| *count.get_ref());
            if count == 0 || count > Declaration::MAX_PER_PROBLEM - members.len() {
                let at = place(&keys.count).unwrap_or(keys.name.span());
                let label = format!(
                    "a table has at least 1, and a problem {}",
                    Declaration::MAX_PER_PROBLEM
                );
                return Err(self.file.error(
                    at,
                    "invalid number of declared cases",
                    label + " at most",
                ));
            }
            let stem = self.case_name(&keys.name)?;
            for number in 0..count {
                let suffix = keys.count.as_ref().map(|_| format!("-{}", number + 1));
                let name = format!("{stem}{}", suffix.unwrap_or_default());
                if !names.insert(name.to_lowercase()) {
                    let title = format!("two cases are named `{name}`");
                    return self.refuse(&keys.name, title, "rename one");
                }
                members.push(Member { name, table, number });
            }
        }
        Ok(members)
    }

    /// A name that the case keeps when it is written out as files.
    fn case_name<'a>(&self, value: &'a Spanned<String>) -> Result<&'a str, Diagnostic> {
        let name = value.get_ref();
        let is_plain = |part: &str| {
            part.starts_with(char::is_alphanumeric)
                && part.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        if name.len() > MAX_NAME || !name.split('/').all(is_plain) {
            let label = format!(
                "write it as in \"large/max\": up to {MAX_NAME} letters, digits, `-` and `_`"
            );
            return self.refuse(value, "invalid name for a case", label);
        }
        let (folders, last) = name.rsplit_once('/').unwrap_or(("", name));
        let is_taken = |folder: &str| {
            let key = folder.to_lowercase();
            Role::of(key.as_bytes()).is_some()
                || layout::is_container(&key)
                || key == layout::SOLUTIONS
        };
        let reading = naming::read(format!("{last}.in").as_bytes(), None);
        if folders.split('/').any(is_taken)
            || !reading.is_some_and(|reading| reading.case.eq_ignore_ascii_case(last.as_bytes()))
        {
            let title = "this name means something else among case files";
            return self.refuse(value, title, "choose another");
        }
        Ok(name)
    }

    /// How to make the member, which is the case at `case` in `problem`.
    pub fn declaration(
        &self,
        folder: &Path,
        problem: &Problem,
        member: &Member,
        case: usize,
    ) -> Result<Declaration, Diagnostic> {
        let (keys, case) = (self.keys.cases[member.table].get_ref(), &problem.spec.cases[case]);
        if case.pending.answer && problem.authoring.reference.is_none() {
            let label = "add `reference = ...` above the first table";
            return self.refuse(
                &keys.name,
                "a declared case needs a reference to answer it",
                label,
            );
        }
        let first_seed = keys.seed.as_ref().map_or(1, |seed| *seed.get_ref());
        Ok(Declaration {
            case: case.name.clone(),
            source: self.maker(folder, problem, keys, &case.group)?,
            seed: first_seed.wrapping_add(member.number as u64),
            pin: self.pins(keys)?.get(member.number).copied().flatten(),
            place: (member.table, member.number),
        })
    }

    fn maker(
        &self,
        folder: &Path,
        problem: &Problem,
        keys: &CaseKeys,
        group: &str,
    ) -> Result<InputSource, Diagnostic> {
        let by_shape = place(&keys.bounds).or(place(&keys.scale));
        if keys.program.is_some() || keys.args.is_some() {
            let title = "a case comes from the shape or from a program, not both";
            self.forbid(by_shape.clone(), title, "remove this, or `program` and `args`")?;
        }
        if let Some(program) = &keys.program {
            return self.generation(folder, program, keys.args.as_ref()).map(InputSource::Program);
        }
        if let Some(generator) = problem.authoring.generator.as_ref().filter(|_| by_shape.is_none())
        {
            let args = [generator.args.clone(), self.words(&keys.args)?].concat();
            return Ok(InputSource::Program(GeneratorCall { args, ..generator.clone() }));
        }
        let label = "add `program = ...` here, or `generator = ...` above the first table";
        self.forbid(place(&keys.args), "arguments are for a generator, and there is none", label)?;
        let shape = match (&keys.bounds, problem.authoring.shape_of(group)) {
            (Some(bounds), shape) => self.bounded(shape, bounds)?,
            (None, Some(shape)) => shape.clone(),
            (None, None) => {
                let label = "add `shape = ...` above the first table, or a `program` here";
                return self.refuse(&keys.name, "nothing says how to make this case", label);
            }
        };
        Ok(InputSource::Shape { shape, scale: self.scale(keys)? })
    }

    fn scale(&self, keys: &CaseKeys) -> Result<u8, Diagnostic> {
        let Some(value) = &keys.scale else { return Ok(100) };
        let word = SCALES.iter().find(|(word, _)| value.get_ref().as_str() == Some(word));
        let number = value.get_ref().as_integer().and_then(|number| u8::try_from(number).ok());
        word.map(|(_, scale)| *scale).or(number.filter(|scale| *scale <= 100)).ok_or_else(|| {
            let words = SCALES.map(|(word, _)| format!("\"{word}\"")).join(", ");
            let label = format!("expected a whole number from 0 to 100, or one of {words}");
            self.file.error(value.span(), "invalid scale", label)
        })
    }

    /// One for each case of the table, as far as they go.
    pub(super) fn pins(&self, keys: &CaseKeys) -> Result<Vec<Option<Pin>>, Diagnostic> {
        let Some(pin) = &keys.pin else { return Ok(Vec::new()) };
        let label = "remove it, and `tribunal generate` writes it anew";
        let read = |word| match Pin::parse(word) {
            None if word != NO_PIN => self.refuse(pin, "invalid pin", label),
            pin => Ok(pin),
        };
        pin.get_ref().split_whitespace().map(read).collect()
    }
}
