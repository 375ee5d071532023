//! `shape`, the `bounds` of groups, and `generator`: what inputs look like, and how to make more.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;

use super::Manifest;
use super::value::Value;
use crate::model::{GeneratorCall, Group, Scalar, Signature};
use crate::problem::groups::is_named;
use crate::shape::{Parameter, ScalarType, Shape, ShapeError};
use crate::text::Diagnostic;

impl Manifest {
    /// With a function, the text holds only the bounds of its parameters.
    pub fn shape(&self, function: Option<&Signature>) -> Result<Option<Shape>, Diagnostic> {
        let Some(text) = &self.keys.shape else { return Ok(None) };
        let shape = match function {
            Some(function) => Shape::for_function(&parameters(function), text.get_ref()),
            None => Shape::parse(text.get_ref()),
        };
        shape.map(Some).map_err(|error| self.inside(text, error))
    }

    /// The shape of each group that has bounds, by the group's true name.
    pub fn group_shapes(
        &self,
        shape: Option<&Shape>,
        root: &Group,
    ) -> Result<BTreeMap<String, Shape>, Diagnostic> {
        let mut shapes = BTreeMap::new();
        for (written, keys) in &self.keys.groups {
            let Some(bounds) = &keys.bounds else { continue };
            let names = || root.groups.iter().map(|group| &group.name);
            let exact = names().find(|name| *name == written.get_ref());
            let name = exact.or_else(|| names().find(|name| is_named(name, written.get_ref())));
            shapes.extend(name.cloned().zip(Some(self.bounded(shape, bounds)?)));
        }
        Ok(shapes)
    }

    pub(super) fn bounded(
        &self,
        shape: Option<&Shape>,
        bounds: &Spanned<String>,
    ) -> Result<Shape, Diagnostic> {
        let Some(shape) = shape else {
            let label = "add `shape = ...` above the first table, or remove this";
            return self.refuse(bounds, "bounds narrow a shape, and there is none", label);
        };
        shape.with_bounds(bounds.get_ref()).map_err(|error| self.inside(bounds, error))
    }

    pub fn generator(&self, folder: &Path) -> Result<Option<GeneratorCall>, Diagnostic> {
        let Some(value) = &self.keys.generator else { return Ok(None) };
        let [program, args] = self.program_keys(value, "generator", ["program", "args"])?;
        let Some(program) = program else {
            return self.refuse(value, "the generator has no program", "add `program = ...`");
        };
        self.generation(folder, &self.text(program)?, args).map(Some)
    }

    pub(super) fn generation(
        &self,
        folder: &Path,
        program: &Spanned<String>,
        args: Option<&Spanned<Value>>,
    ) -> Result<GeneratorCall, Diagnostic> {
        let generator = self.tool(folder, program, "the generator")?;
        Ok(GeneratorCall { generator, args: self.words(args)?, files: Vec::new(), output: None })
    }

    /// Points at the place in the file that a place in a string's value comes from.
    fn inside(&self, string: &Spanned<String>, error: ShapeError) -> Diagnostic {
        let written = self.file.text().get(string.span()).unwrap_or_default();
        let Range { start, end } = error.span;
        let [start, end] = [start, end].map(|at| string.span().start + written_at(written, at));
        self.file.error(start..end, error.title, error.label)
    }
}

fn parameters(function: &Signature) -> Vec<Parameter> {
    let leaf = |scalar| match scalar {
        Scalar::Int => ScalarType::Int,
        Scalar::Long => ScalarType::Long,
        Scalar::Float => ScalarType::Float,
        Scalar::Bool => ScalarType::Bool,
        Scalar::String => ScalarType::String,
    };
    let parameters = function.params.iter().map(|param| Parameter {
        name: param.name.clone(),
        scalar: leaf(param.kind.scalar),
        array_depth: param.kind.depth,
    });
    parameters.collect()
}

/// Where the byte at `offset` of a TOML string's value stands in `written`, which has its quotes.
fn written_at(written: &str, offset: usize) -> usize {
    let openings = ["\"\"\"\n", "'''\n", "\"\"\"", "'''"];
    let mut at = openings.into_iter().find(|open| written.starts_with(open)).map_or(1, str::len);
    let mut read = 0;
    while let Some(rest) = written.get(at..).filter(|rest| !rest.is_empty()) {
        let escape = rest.strip_prefix('\\').filter(|_| written.starts_with('"'));
        let code = |digits: usize| {
            let code = rest.get(2..2 + digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
            (2 + digits, code.and_then(char::from_u32).map_or(1, char::len_utf8))
        };
        let (width, meant) = match escape.and_then(|escape| escape.chars().next()) {
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            Some(' ' | '\t' | '\n') => (rest.len() - rest[1..].trim_ascii_start().len(), 0),
            Some(_) => (2, 1),
            None => (rest.ceil_char_boundary(1), rest.ceil_char_boundary(1)),
        };
        if read + meant > offset {
            break;
        }
        (at, read) = (at + width, read + meant);
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_in_a_value_is_found_in_every_kind_of_string() {
        for written in [
            "\"a ?\"",
            "'a\\n ?'",
            "\"a\\n\\u00e9\\\\é\\U0001F600?\"",
            "\"\"\"\na \\\n   ? \"\"\"",
            "'''\n\na\\\n?'''",
        ] {
            let value: toml::Value = written.parse().unwrap();
            let offset = value.as_str().unwrap().find('?').unwrap();
            assert_eq!(Some(written_at(written, offset)), written.find('?'), "{written}");
        }
    }
}
