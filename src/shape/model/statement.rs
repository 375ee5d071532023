//! A parsed shape: a tree of statements, which give the layout of an input, over a table of
//! variables, which give the bounds of everything in it.
//!
//! The validator and the generator both walk this tree in the order of the input.

use super::expr::{Condition, Expr, VariableId};
use super::graph::GraphKind;
use super::variable::Variable;

/// The most numbers, words and letters that the smallest input of a shape may hold. Generated
/// inputs stay within three times as many.
pub const MAX_VALUES: i128 = 10_000_000;

/// A description of a problem's valid inputs. At least one input fits it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub(crate) variables: Vec<Variable>,
    pub(crate) body: Vec<Statement>,
    pub(crate) formula_sums: Vec<FormulaSum>,
    /// Whether each line is one JSON value, as a function's arguments are.
    pub(crate) json: bool,
}

/// A limit such as `sum n*m <= 1000`. The formula is added to the sum whenever the last of its
/// variables gets a value. A limit on a lone variable is that variable's `max_sum`.
#[derive(Clone, Debug, PartialEq)]
pub struct FormulaSum {
    pub expr: Expr,
    /// The formula as it is written in the shape, for messages.
    pub text: String,
    /// The variables of the formula, in rising order.
    pub variables: Vec<VariableId>,
    pub max: i128,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// One line of input that matches any of these alternatives. Only `one of` gives several.
    Line(Vec<Line>),
    Repeat(Repeat),
    /// A graph with the line of each edge, whose first two values are the edge's ends.
    Graph(Graph, Line),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub values: Vec<Value>,
    /// The conditions that must hold once all the values are known.
    pub conditions: Vec<Condition>,
}

/// One item on a line, or the element of a list.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(VariableId),
    Word(VariableId),
    String { length: VariableId, letter: VariableId },
    List(List),
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub length: VariableId,
    pub order: Order,
    pub element: Box<Value>,
}

/// The order that a list demands of its elements, or that a `repeat` demands of its lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Order {
    pub distinct: bool,
    pub sorted: bool,
}

/// The content of an element or a line, in the form that `distinct` and `sorted` compare.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Number(i128),
    Text(String),
    List(Vec<Key>),
}

/// A `repeat` statement. A `grid` is a repeat of its rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repeat {
    pub count: VariableId,
    /// The variable that numbers the iterations. Its name is empty unless `as` gives it one.
    pub iteration: VariableId,
    /// The order of the lines. If they are distinct or sorted, the body is a single line.
    pub order: Order,
    /// The text of the line that follows the last iteration, as `until` gives it.
    pub closing_line: Option<String>,
    pub body: Vec<Statement>,
}

/// A `tree` or `graph` statement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Graph {
    pub edge_count: VariableId,
    /// The variables `u` and `v`, which both range over all the vertices.
    pub ends: [VariableId; 2],
    pub kind: GraphKind,
}

impl Shape {
    /// Returns a zero for the sum of each variable, followed by one for each of `formula_sums`.
    pub(crate) fn empty_sums(&self) -> Vec<i128> {
        vec![0; self.variables.len() + self.formula_sums.len()]
    }

    /// Returns whether any `sum` limits this variable.
    pub(crate) fn is_summed(&self, id: VariableId) -> bool {
        self.variables[id].max_sum.is_some()
            || self.formula_sums.iter().any(|sum| sum.variables.contains(&id))
    }

    pub fn has_sum_limit(&self) -> bool {
        (0..self.variables.len()).any(|id| self.is_summed(id))
    }
}

impl Statement {
    /// Makes the statement for a line that has no alternatives.
    pub fn single(line: Line) -> Self {
        Self::Line(vec![line])
    }
}

impl Line {
    /// Makes a line that holds one value and has no conditions.
    pub fn of(value: Value) -> Self {
        Self { values: vec![value], conditions: Vec::new() }
    }
}

impl Value {
    /// Returns the variable of a number or a word, or the length of a string or a list.
    pub fn variable(&self) -> VariableId {
        match *self {
            Self::Number(id) | Self::Word(id) => id,
            Self::String { length, .. } | Self::List(List { length, .. }) => length,
        }
    }
}

impl Order {
    pub fn is_constrained(self) -> bool {
        self.distinct || self.sorted
    }
}

impl Repeat {
    /// Returns the body's line, if the body is one line with no alternatives.
    pub fn only_line(&self) -> Option<&Line> {
        match &self.body[..] {
            [Statement::Line(alternatives)] if alternatives.len() == 1 => alternatives.first(),
            _ => None,
        }
    }
}

/// Returns a word or a string as an input spells it: as a JSON string if `json`, or else unchanged.
pub fn quote(text: &str, json: bool) -> String {
    if json { format!("\"{}\"", escape_json(text)) } else { text.to_owned() }
}

/// Escapes text for a JSON string. A shape's words and letters hold no control characters.
pub fn escape_json(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', r#"\""#)
}
