//! Input shapes: a few lines that describe a problem's input, and the validator, generator and
//! shrinker that follow from them. docs/shapes.md teaches the notation.
//!
//! `read` alone decides what is valid: whatever is generated or shrunk passes through it before it
//! is handed out. Arithmetic is exact, so a seed gives the same bytes on every machine.

mod coverage;
mod cut;
mod expr;
mod function;
mod generate;
mod graph;
mod lex;
mod number;
mod parse;
mod plan;
mod random;
mod read;
mod settle;
mod shrink;
mod style;
mod survey;
#[cfg(test)]
mod tests;
mod tighten;
mod values;

use std::fmt;
use std::ops::Range;

use plan::{Statement, Variable};

/// The most numbers, words and letters in a generated input.
const MAX_VALUES: i128 = 10_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    variables: Vec<Variable>,
    body: Vec<Statement>,
    /// Each line is one JSON value, as a function's arguments are.
    json: bool,
}

/// A fault in the text of a shape.
#[derive(Clone, Debug, PartialEq)]
pub struct ShapeError {
    /// Bytes in the text given.
    pub span: Range<usize>,
    pub title: String,
    pub label: String,
}

/// Where an input first departs from its shape. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Misfit {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// What a parameter holds beneath its arrays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaf {
    Int,
    Long,
    Float,
    Bool,
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub leaf: Leaf,
    /// Levels of array.
    pub depth: usize,
}

impl Shape {
    /// Also refuses a shape that no input fits, or that passes the limits.
    pub fn parse(text: &str) -> Result<Shape, ShapeError> {
        settle::settle(parse::shape(text)?, text)
    }

    /// The shape of a function's arguments, one JSON value per line. `text` gives their bounds.
    pub fn of_function(parameters: &[Parameter], text: &str) -> Result<Shape, ShapeError> {
        settle::settle(function::shape(parameters, text)?, text)
    }

    /// This shape under tighter bounds, such as `M <= 10, N: 5..9`.
    pub fn bounded(&self, text: &str) -> Result<Shape, ShapeError> {
        settle::settle(tighten::shape(self, text)?, text)
    }

    pub fn validate(&self, input: &[u8]) -> Result<(), Misfit> {
        read::validate(self, input)
    }

    /// `scale` runs from 0, the smallest inputs, to 100, where sizes reach their upper bounds.
    pub fn generate(&self, seed: u64, scale: u8) -> Result<Vec<u8>, String> {
        generate::input(self, seed, scale.min(100))
    }

    /// Valid inputs that are strictly simpler than a valid one, the boldest cuts first.
    pub fn smaller(&self, input: &[u8]) -> Box<dyn Iterator<Item = Vec<u8>> + Send + '_> {
        Box::new(shrink::smaller(self, input))
    }

    /// A phrase for each bound that none of these valid inputs reaches.
    pub fn unreached(&self, inputs: &mut dyn Iterator<Item = Vec<u8>>) -> Vec<String> {
        coverage::unreached(self, inputs)
    }
}

impl ShapeError {
    fn new(span: Range<usize>, title: impl Into<String>, label: impl Into<String>) -> Self {
        Self { span, title: title.into(), label: label.into() }
    }
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.title, self.label)
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for ShapeError {}
impl std::error::Error for Misfit {}
