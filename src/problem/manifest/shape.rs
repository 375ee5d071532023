//! Reads the keys of `problem.toml` that say how new inputs are made: `shape`, which describes
//! every input, `bounds`, which narrows the shape, and `generator`.
//!
//! A shape is written in the notation of the `shape` module, inside a TOML string. An error in a
//! shape points at the faulty characters of that string.

use toml::Spanned;

use super::Manifest;
use crate::model::{GeneratorCall, Param, Scalar, Signature};
use crate::problem::{LoadError, Result};
use crate::shape::{Parameter, ScalarType, Shape, ShapeError};

impl Manifest<'_> {
    /// Reads `shape`. In a function-style problem, the key holds only the parameters' bounds.
    pub fn shape(&self, function: Option<&Signature>) -> Result<Option<Shape>> {
        let Some(text) = &self.keys.shape else { return Ok(None) };
        let shape = match function {
            Some(function) => {
                let parameters: Vec<_> = function.params.iter().map(shape_parameter).collect();
                Shape::for_function(&parameters, text.get_ref())
            }
            None => Shape::parse(text.get_ref()),
        };
        shape.map(Some).map_err(|error| self.shape_error(text, error))
    }

    /// Applies the `bounds` of a group or a case to the shape that it would otherwise have.
    pub fn narrow_shape(&self, shape: Option<&Shape>, bounds: &Spanned<String>) -> Result<Shape> {
        let Some(shape) = shape else {
            let advice = "add `shape = ...` above the first table, or remove this";
            return self.refuse(bounds, "bounds narrow a shape, and there is none", advice);
        };
        shape.with_bounds(bounds.get_ref()).map_err(|error| self.shape_error(bounds, error))
    }

    /// Reads `generator`, which is a program's path, or a table that also has its arguments.
    pub fn generator(&self) -> Result<Option<GeneratorCall>> {
        let Some(value) = &self.keys.generator else { return Ok(None) };
        let generator = self.tool_of_table(value, "generator", &["program", "args"])?;
        let args = self.arguments(value.get_ref().get("args"))?;
        Ok(Some(GeneratorCall { generator, args, files: Vec::new(), output: None }))
    }

    /// Turns an error at a span of a string's value into one at the matching span of the file.
    fn shape_error(&self, string: &Spanned<String>, error: ShapeError) -> LoadError {
        let written = &self.file.text()[string.span()];
        let in_file = |offset| string.span().start + written_offset(written, offset);
        let span = in_file(error.span.start)..in_file(error.span.end);
        self.file.error(span, error.title, error.label).into()
    }
}

fn shape_parameter(param: &Param) -> Parameter {
    let scalar = match param.kind.scalar {
        Scalar::Int => ScalarType::Int,
        Scalar::Long => ScalarType::Long,
        Scalar::Float => ScalarType::Float,
        Scalar::Bool => ScalarType::Bool,
        Scalar::String => ScalarType::String,
    };
    Parameter { name: param.name.clone(), scalar, array_depth: param.kind.depth }
}

/// Converts an offset in a TOML string's value into an offset in the string as it is `written`,
/// with its quotes and escapes.
fn written_offset(written: &str, value_offset: usize) -> usize {
    let long_quotes = ["\"\"\"\n", "'''\n", "\"\"\"", "'''"];
    let opening = long_quotes.into_iter().find(|quotes| written.starts_with(quotes));
    let has_escapes = written.starts_with('"');

    let mut offset = opening.map_or(1, str::len);
    let mut value_length = 0;
    while let Some(character) = written[offset..].chars().next() {
        let (written_bytes, value_bytes) = if has_escapes && character == '\\' {
            escape_lengths(&written[offset..])
        } else {
            (character.len_utf8(), character.len_utf8())
        };
        value_length += value_bytes;
        if value_length > value_offset {
            break;
        }
        offset += written_bytes;
    }
    offset
}

/// Measures the valid escape at the start of `text`. Returns its length in bytes as it is written,
/// and then the length in bytes of the character that it stands for.
fn escape_lengths(text: &str) -> (usize, usize) {
    let length = match text.as_bytes()[1] {
        b'x' => 4,
        b'u' => 6,
        b'U' => 10,
        // A backslash at the end of a line removes the white space that follows it.
        b' ' | b'\t' | b'\n' => return (text.len() - text[1..].trim_ascii_start().len(), 0),
        _ => return (2, 1),
    };
    let code = u32::from_str_radix(&text[2..length], 16).ok();
    (length, code.and_then(char::from_u32).map_or(1, char::len_utf8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_in_a_value_is_found_in_every_kind_of_string() {
        for written in [
            "\"a ?\"",
            "'a\\n ?'",
            "\"a\\n\\u00e9\\\\é\\U0001F600?\"",
            "\"\"\"\na \\\n   ? \"\"\"",
            "'''\n\na\\\n?'''",
        ] {
            let value: toml::Value = written.parse().unwrap();
            let offset = value.as_str().unwrap().find('?').unwrap();
            assert_eq!(Some(written_offset(written, offset)), written.find('?'), "{written}");
        }
    }
}
