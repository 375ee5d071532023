//! A parsed shape. Every number, length and count in it is a `Variable`, which holds its bounds.
//!
//! A bound names only variables in earlier slots, so one pass in order can read or write an input.

use std::ops::Range;

use super::expr::{Condition, Expr};
use super::number::Number;

/// An index into a shape's variables.
pub type Slot = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// As a bound names it: `N`, or `len(s)`.
    pub name: String,
    pub role: Role,
    /// Where it is declared or bounded, in the text that is being parsed.
    pub span: Option<Range<usize>>,
    pub places: u32,
    /// A function's `float`, which may be read with more places than are generated.
    pub loose: bool,
    pub lows: Vec<Bound>,
    pub highs: Vec<Bound>,
    /// Bounds that follow from later lines. They steer the generator and refuse nothing.
    pub implied_lows: Vec<Expr>,
    pub implied_highs: Vec<Expr>,
    /// The most that its values may add up to in one input.
    pub total: Option<i128>,
    /// It decides how long the input is.
    pub size: bool,
    /// A `where` names it.
    pub conditioned: bool,
    /// No value lies outside these, whatever earlier names hold.
    pub least: Number,
    pub most: Number,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Single,
    Element,
    /// Of a list, a string or a repeat. It is not written in the input.
    Length,
    /// A position among words or letters.
    Choice,
    Vertex,
    /// The round of a repeat, from 1.
    Round,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub expr: Expr,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// One line of input, of any of these kinds.
    Line(Vec<Line>),
    Repeat(Repeat),
    Graph(Graph),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub values: Vec<Value>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Slot),
    Word { choice: Slot, words: Vec<String>, quoted: bool },
    Text { length: Slot, letter: Slot, alphabet: Vec<char> },
    List(List),
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub length: Slot,
    pub order: Order,
    /// The elements are lists or strings of one length.
    pub rectangular: bool,
    pub element: Box<Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Order {
    pub distinct: bool,
    pub sorted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repeat {
    pub count: Slot,
    pub round: Slot,
    pub order: Order,
    pub until: Option<String>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub count: Slot,
    pub ends: [Slot; 2],
    /// The two ends, then the weights.
    pub edge: Line,
    pub kind: GraphKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GraphKind {
    pub tree: bool,
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

/// What `distinct` and `sorted` compare.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Number(i128),
    Text(String),
    List(Vec<Key>),
}

impl Variable {
    pub fn new(name: String, role: Role, span: Range<usize>, (low, high): (Bound, Bound)) -> Self {
        Self {
            name,
            role,
            span: Some(span),
            places: 0,
            loose: false,
            lows: vec![low],
            highs: vec![high],
            implied_lows: Vec::new(),
            implied_highs: Vec::new(),
            total: None,
            size: false,
            conditioned: false,
            least: Number::MIN,
            most: Number::MAX,
        }
    }

    /// The values allowed, in units of its last place.
    pub fn range(&self, known: &[Number]) -> (i128, i128) {
        let low = self.lows.iter().map(|bound| bound.expr.value(known).ceil(self.places)).max();
        let high = self.highs.iter().map(|bound| bound.expr.value(known).floor(self.places)).min();
        let low = low.unwrap_or(0);
        (if self.role == Role::Length { low.max(0) } else { low }, high.unwrap_or(0))
    }

    /// The part of `range` that later lines leave possible.
    pub fn useful_range(&self, known: &[Number]) -> (i128, i128) {
        let (low, high) = self.range(known);
        (
            self.implied_lows
                .iter()
                .map(|expr| expr.value(known).ceil(self.places))
                .fold(low, i128::max),
            self.implied_highs
                .iter()
                .map(|expr| expr.value(known).floor(self.places))
                .fold(high, i128::min),
        )
    }

    /// Its one value, where it is not declared as a range.
    pub fn exact(&self) -> Option<&Expr> {
        (self.lows[0].expr == self.highs[0].expr).then_some(&self.lows[0].expr)
    }

    pub fn number(&self, units: i128) -> Number {
        Number { units, places: self.places }
    }
}

impl Bound {
    pub fn whole(value: i128) -> Self {
        Self { expr: Expr::whole(value), text: value.to_string() }
    }
}

impl Value {
    /// The variable that this value sets: itself, or its length.
    pub fn slot(&self) -> Slot {
        match self {
            Self::Number(slot)
            | Self::Word { choice: slot, .. }
            | Self::Text { length: slot, .. } => *slot,
            Self::List(list) => list.length,
        }
    }
}

impl Order {
    pub fn any(self) -> bool {
        self.distinct || self.sorted
    }
}

impl Repeat {
    /// The body's one line, where it has just one, of one kind.
    pub fn line(&self) -> Option<&Line> {
        match self.body.as_slice() {
            [Statement::Line(kinds)] if kinds.len() == 1 => kinds.first(),
            _ => None,
        }
    }
}
