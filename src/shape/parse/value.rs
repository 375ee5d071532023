//! The grammar of the value that follows `name:`: a number, a word, a string or a list.
//!
//! Each rule declares the variables of its value. `name` is the name for the numbers, words or
//! letters in it, and `length_name` is the name for its length, such as `len(a)`. `start` is the
//! position of the value's first token.

use std::collections::HashSet;

use super::error::{ParseResult, reject};
use super::parser::Parser;
use crate::shape::model::{
    Bound, Expr, Interval, List, MAX_DECIMALS, Order, Role, Value, VariableId,
};

const MAX_LETTERS: usize = 20_000;

impl Parser<'_> {
    /// Parses the value after `name:`, and lets later arithmetic use it, or its length.
    pub fn named_value(&mut self, name: &str) -> ParseResult<Value> {
        let value = self.value(name, &format!("len({name})"), Role::Scalar)?;
        if !matches!(value, Value::Word(_)) {
            self.visible.push(value.variable());
        }
        Ok(value)
    }

    /// Parses any value. `role` is `Element` within a list, and `Scalar` elsewhere.
    fn value(&mut self, name: &str, length_name: &str, role: Role) -> ParseResult<Value> {
        let start = self.position;
        if self.at_quotation() {
            let mut words = vec![self.quotation()?];
            while self.eat("or") || self.eat("|") {
                words.push(self.quotation()?);
            }
            return self.declare_word(name, start, &words, self.json);
        }
        if self.eat("bool") {
            return self.declare_bool(name, start);
        }
        if self.eat("string") {
            return self.string(name, length_name, start);
        }
        if self.eat("permutation") {
            return self.permutation(name, length_name, start);
        }

        // Only the word after a range shows whether it bounds a number or a list's length.
        let range = self.range()?;
        if !["of", "by", "distinct", "sorted"].contains(&self.peek()) {
            return self.number(name, role, start, range);
        }
        if !self.json && (role == Role::Element || self.peek() == "by") {
            let label = "write `grid M by N of 0..1` on a line of its own, or use `repeat`";
            return reject(self.span(), "a line cannot hold a list of lists", label);
        }
        let length = self.declare(length_name, Role::Length, start, range)?;
        self.list(name, &format!("len({length_name})"), length)
    }

    /// Parses what follows a list's length: its order, then `of` an element or `by` a row.
    fn list(&mut self, name: &str, inner_length: &str, length: VariableId) -> ParseResult<Value> {
        let order = self.order();
        let element = if self.eat("by") {
            let row = self.nested(|parser| parser.row(name, inner_length))?;
            self.variables[row.variable()].is_row_width = true;
            row
        } else {
            self.expect("of")?;
            self.nested(|parser| parser.value(name, inner_length, Role::Element))?
        };
        Ok(Value::List(List { length, order, element: element.into() }))
    }

    /// Parses the optional words `distinct` and `sorted`, in either order.
    pub fn order(&mut self) -> Order {
        let distinct_first = self.eat("distinct");
        let sorted = self.eat("sorted");
        let distinct = distinct_first || self.eat("distinct");
        Order { distinct, sorted }
    }

    /// Parses the row after `by`. `N of "RGB"` is a string, and anything else must be a list.
    pub fn row(&mut self, name: &str, length_name: &str) -> ParseResult<Value> {
        let start = self.position;
        self.range()?;
        let is_string = self.eat("of") && self.at_lone_quotation();
        self.position = start;

        if is_string {
            return self.string(name, length_name, start);
        }
        match self.value(name, length_name, Role::Scalar)? {
            row @ Value::List(_) => Ok(row),
            _ => self.expected("`of`"),
        }
    }

    /// Parses the `of 1..N` after `permutation`. It makes a distinct list that fills the range.
    fn permutation(&mut self, name: &str, length_name: &str, start: usize) -> ParseResult<Value> {
        self.expect("of")?;
        let range = self.range()?;
        let count = Interval::exactly(range.width_plus(1));
        let length = self.declare(length_name, Role::Length, start, count)?;
        let element = Value::Number(self.declare(name, Role::Element, start, range)?);
        let order = Order { distinct: true, sorted: false };
        Ok(Value::List(List { length, order, element: element.into() }))
    }

    /// Parses the optional `with 3 decimals` after a number's range. Without it, the number has as
    /// many decimals as its bounds have.
    fn number(
        &mut self,
        name: &str,
        role: Role,
        start: usize,
        range: Interval<Bound>,
    ) -> ParseResult<Value> {
        let states_decimals = self.eat("with");
        let decimals = if states_decimals {
            self.decimal_count()?
        } else {
            self.decimals_of(&range.low.expr).max(self.decimals_of(&range.high.expr))
        };
        let id = self.declare(name, role, start, range)?;
        self.variables[id].decimals = decimals;
        self.variables[id].is_float = self.json && !states_decimals;
        Ok(Value::Number(id))
    }

    /// Parses `3 decimals` or `1 decimal`.
    fn decimal_count(&mut self) -> ParseResult<u32> {
        let Ok(count @ ..=MAX_DECIMALS) = self.peek().parse() else {
            return self.expected(&format!("a number of decimals, at most {MAX_DECIMALS}"));
        };
        self.advance();
        if !self.eat("decimal") {
            self.expect("decimals")?;
        }
        Ok(count)
    }

    /// Returns the decimals of a constant, or else the most that a variable in `expr` has.
    fn decimals_of(&self, expr: &Expr) -> u32 {
        match expr {
            Expr::Constant(number) => number.decimals,
            _ => expr.variables().iter().map(|&id| self.variables[id].decimals).fold(0, u32::max),
        }
    }

    /// Parses the `1..N of "a-z"` that describes a string.
    fn string(&mut self, name: &str, length_name: &str, start: usize) -> ParseResult<Value> {
        let range = self.range()?;
        let length = self.declare(length_name, Role::Length, start, range)?;
        self.expect("of")?;

        let alphabet_start = self.position;
        let alphabet = self.alphabet()?;
        let letter = self.declare(name, Role::Letter, alphabet_start, indices(alphabet.len()))?;
        self.variables[letter].alphabet = alphabet;
        Ok(Value::String { length, letter })
    }

    /// Parses a quotation such as `"a-z_"` into its letters, in order and without duplicates.
    fn alphabet(&mut self) -> ParseResult<Vec<char>> {
        let span = self.span();
        let written: Vec<char> = self.quotation()?.chars().collect();
        let mut rest = &written[..];
        let mut alphabet = Vec::new();
        while let [first, ..] = *rest {
            let mut last = first;
            if let [_, '-', range_end, ..] = *rest {
                last = range_end;
                rest = &rest[2..];
            }
            rest = &rest[1..];
            if last < first || alphabet.len() + (last as usize - first as usize) >= MAX_LETTERS {
                let label = "a range runs upwards, as in \"a-z\", over fewer than 20,000 letters; \
                             put a plain `-` last";
                return reject(span, &format!("`{first}-{last}` is not a range of letters"), label);
            }
            alphabet.extend((first..=last).filter(|letter| !letter.is_control()));
        }

        let mut seen = HashSet::new();
        alphabet.retain(|&letter| seen.insert(letter));
        Ok(alphabet)
    }

    /// Declares a value that is `false` or `true`.
    pub fn declare_bool(&mut self, name: &str, start: usize) -> ParseResult<Value> {
        self.declare_word(name, start, &["false", "true"], /* quoted */ false)
    }

    /// Declares a value that is one of `words`. If `quoted`, an input writes it as a JSON string.
    pub fn declare_word(
        &mut self,
        name: &str,
        start: usize,
        words: &[&str],
        quoted: bool,
    ) -> ParseResult<Value> {
        if !quoted && words.concat().contains(' ') {
            let title = "a word cannot hold a space";
            return reject(self.span_since(start), title, "give each word its own quotes");
        }
        let id = self.declare(name, Role::Word, start, indices(words.len()))?;
        self.variables[id].words = words.iter().map(|word| word.to_string()).collect();
        self.variables[id].quoted = quoted;
        Ok(Value::Word(id))
    }
}

/// Returns the range of the indices into `count` words or letters.
fn indices(count: usize) -> Interval<Bound> {
    Interval { low: Bound::integer(0), high: Bound::integer(count as i128 - 1) }
}
