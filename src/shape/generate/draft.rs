//! A *draft* is one attempt to write an input. This file has its state, and the steps that all
//! parts of a shape share: drawing a variable, looping over a sequence, and retrying a failure.
//!
//! A *sequence* is a list, a string, a repeat or a graph's edges, and its members are *items*.
//! `model/variable.rs` explains units, sizes and implied bounds.
//!
//! Sibling files add the writing of statements and values. Any change to the draws or to their
//! order changes the bytes that seeds generate.

use std::collections::HashSet;

use super::random::Random;
use super::sample::{self, MAX_SCALE};
use super::style::Style;
use crate::shape::model::{
    FormulaSum, Interval, Key, MAX_VALUES, Number, Order, Role, Shape, Variable, VariableId,
    estimate,
};

/// The most values that one draft may hold.
pub const MAX_DRAWN: i128 = 3 * MAX_VALUES;
/// How many values a draft may draw and discard, beyond eight for each value that it keeps.
pub const MAX_DISCARDED: i128 = 200_000;
const MAX_RETRIES: i128 = 200;

/// The error is a message that says what could not be satisfied.
pub type DrawResult<T = ()> = Result<T, String>;

pub struct Draft<'a> {
    pub variables: &'a [Variable],
    formula_sums: &'a [FormulaSum],
    has_sum_limit: bool,
    /// Whether each line is one JSON value.
    pub json: bool,
    pub random: &'a mut Random,
    /// How large the sizes should be, from 0 to [`MAX_SCALE`].
    pub scale: i128,
    /// The input so far.
    pub text: String,
    /// The latest value of each variable.
    pub bindings: Vec<Number>,
    /// The sums so far, in units and in the order of `Shape::empty_sums`.
    sums: Vec<i128>,
    /// The style of each variable, from the first time that it needs one.
    styles: Vec<Option<Style>>,
    pub loops: Loops,
    /// How often the current line or element, and those around it, have been retried.
    pub retries: i128,
    /// How many values have been drawn and kept.
    pub drawn: i128,
    /// How many values have been drawn in attempts that failed.
    pub discarded: i128,
}

/// The draft's progress through the sequences around the current value.
#[derive(Clone, Copy)]
pub struct Loops {
    /// The position in the innermost sequence.
    index: usize,
    /// The length of the innermost sequence.
    length: usize,
    /// How often the current value is written in all, if every sequence keeps its present length.
    pub total: i128,
    /// How many of those times come after this one.
    remaining: i128,
}

/// Fails because the input would exceed the limit on values.
pub fn too_large<T>() -> DrawResult<T> {
    Err(format!("the input would hold more than {MAX_VALUES} values"))
}

impl<'a> Draft<'a> {
    pub fn new(shape: &'a Shape, random: &'a mut Random, scale: i128) -> Self {
        let variables = &shape.variables;
        Self {
            variables,
            json: shape.json,
            random,
            scale,
            text: String::new(),
            bindings: vec![Number::ZERO; variables.len()],
            sums: shape.empty_sums(),
            formula_sums: &shape.formula_sums,
            has_sum_limit: shape.has_sum_limit(),
            styles: variables.iter().map(|_| None).collect(),
            loops: Loops { index: 0, length: 1, total: 1, remaining: 0 },
            retries: 0,
            drawn: 0,
            discarded: 0,
        }
    }

    /// Returns the units that a variable may take now, if the rest of the input is to be possible.
    /// The interval is never empty.
    pub fn feasible_range(&self, id: VariableId) -> DrawResult<Interval> {
        let variable = &self.variables[id];
        let Interval { mut low, mut high } = variable.range(&self.bindings);
        for expr in &variable.implied_lower {
            low = low.max(expr.evaluate(&self.bindings).ceil(variable.decimals));
        }
        for expr in &variable.implied_upper {
            high = high.min(expr.evaluate(&self.bindings).floor(variable.decimals));
        }

        // Each later value of the variable needs room for its minimum within the sum.
        if let Some(max_sum) = variable.max_sum {
            let reserved = self.loops.remaining.saturating_mul(variable.min.units.max(0));
            high = high.min(max_sum.saturating_sub(self.sums[id]).saturating_sub(reserved));
        }
        for (limit, &sum) in self.formula_sums.iter().zip(&self.sums[self.variables.len()..]) {
            if limit.variables.contains(&id) {
                high = self.largest_within(limit, sum, id, Interval { low, high });
            }
        }
        // A size that is drawn many times gets only its share of the limit on values.
        if variable.is_size && self.loops.total > 1 {
            high = high.min(low.max(MAX_VALUES / 2 / self.loops.total));
        }

        if low > high {
            return Err(format!(
                "{} would have to be at least {} and at most {}",
                variable.name,
                variable.number(low),
                variable.number(high)
            ));
        }
        Ok(Interval { low, high })
    }

    /// Returns the largest value in `range` that leaves room under a limit, which has reached `sum`, for
    /// the smallest of all later values. It takes the formula to grow with the variable.
    fn largest_within(
        &self,
        limit: &FormulaSum,
        sum: i128,
        id: VariableId,
        range: Interval,
    ) -> i128 {
        let least = estimate(&limit.expr, self.variables).low.floor(0).max(0);
        let reserved = self.loops.remaining.saturating_mul(least);
        let room = limit.max.saturating_sub(sum).saturating_sub(reserved);
        let mut bindings = self.bindings.clone();
        for &later in limit.variables.iter().filter(|&&other| other > id) {
            bindings[later] = self.variables[later].min;
        }

        let mut fitting = range.low - 1;
        let mut too_large = range.high + 1;
        while too_large - fitting > 1 {
            let middle = fitting.midpoint(too_large);
            bindings[id] = Number::integer(middle);
            if limit.expr.evaluate(&bindings).ceil(0) <= room {
                fitting = middle;
            } else {
                too_large = middle;
            }
        }
        fitting
    }

    /// Gives a variable a value, without writing it.
    pub fn bind(&mut self, id: VariableId, units: i128) -> DrawResult {
        self.bindings[id] = self.variables[id].number(units);
        self.sums[id] = self.sums[id].saturating_add(units);
        for (limit, sum) in self.formula_sums.iter().zip(&mut self.sums[self.variables.len()..]) {
            if limit.variables.last() == Some(&id) {
                *sum = sum.saturating_add(limit.expr.evaluate(&self.bindings).ceil(0));
            }
        }
        self.drawn += 1;
        if self.drawn > MAX_DRAWN { too_large() } else { Ok(()) }
    }

    /// Draws and binds a value for a variable, without writing it, and returns its units.
    ///
    /// Retries draw more and more freely, since the favoured values may have caused the failure.
    pub fn draw(&mut self, id: VariableId) -> DrawResult<i128> {
        let variable = &self.variables[id];
        let range = self.feasible_range(id)?;
        let random = &mut *self.random;
        let units = if range.low == range.high {
            range.low
        } else if variable.is_size {
            let drift = 3 * self.retries;
            let scale =
                random.between((self.scale - drift).max(0), MAX_SCALE.min(self.scale + drift / 4));
            sample::size(random, range, scale)
        } else if self.retries > 2 {
            random.within(range)
        } else if self.loops.total == 1 || self.retries > 0 {
            // Equal values are an edge case too, so an earlier value is sometimes copied.
            let earlier = self.bindings[random.below(id + 1)].floor(variable.decimals);
            let copies = random.one_in(8) && range.contains(earlier);
            if copies { earlier } else { sample::edge_case(random, range) }
        } else {
            let in_list = variable.role != Role::Scalar;
            let style = self.styles[id].get_or_insert_with(|| Style::new(random, range, in_list));
            style.next(random, range, self.loops.index, self.loops.length)
        };
        self.bind(id, units)?;
        Ok(units)
    }

    /// Fails if a sequence of `length` items here would make the input too large.
    pub fn check_length(&self, length: i128) -> DrawResult {
        if length > MAX_VALUES || length * self.loops.total > 2 * MAX_VALUES {
            return too_large();
        }
        Ok(())
    }

    /// Calls `write_item` with each index of a sequence, and keeps `loops` up to date for it.
    pub fn for_each_item(
        &mut self,
        length: i128,
        mut write_item: impl FnMut(&mut Self, usize) -> DrawResult,
    ) -> DrawResult {
        self.check_length(length)?;
        let outer = self.loops;
        for index in 0..length as usize {
            self.loops = Loops {
                index,
                length: length as usize,
                total: outer.total * length,
                remaining: outer.remaining * length + length - 1 - index as i128,
            };
            let result = write_item(self, index);
            self.loops = outer;
            result?;
        }
        Ok(())
    }

    /// Writes a sequence whose items are distinct, sorted or both, and returns their keys.
    /// `write_item` is given the item's index and the keys that it must avoid.
    pub fn ordered_items(
        &mut self,
        length: i128,
        order: Order,
        separator: &str,
        mut write_item: impl FnMut(&mut Self, usize, &HashSet<Key>) -> DrawResult<Key>,
    ) -> DrawResult<Vec<Key>> {
        // Each item's text is taken out as soon as it is written, and all go back in their order.
        let start = self.text.len();
        let mut taken = HashSet::new();
        let mut items = Vec::new();
        self.for_each_item(length, |draft, index| {
            let key = write_item(draft, index, &taken)?;
            if order.distinct {
                taken.insert(key.clone());
            }
            items.push((key, draft.text.split_off(start)));
            Ok(())
        })?;

        if order.sorted {
            items.sort();
        }
        let (keys, texts): (_, Vec<_>) = items.into_iter().unzip();
        self.text += &texts.join(separator);
        Ok(keys)
    }

    /// Calls `attempt` until it succeeds, and undoes its text and its sums after each failure. It
    /// gives up with the last error when the retries or the discarded values reach their limits.
    pub fn retry<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> DrawResult<T>,
    ) -> DrawResult<T> {
        let Self { retries, drawn, has_sum_limit, .. } = *self;
        let text_length = self.text.len();
        // This runs for every line, so the sums are saved only if something limits them.
        let sums = if has_sum_limit { self.sums.clone() } else { Vec::new() };

        let mut result = attempt(self);
        while result.is_err() {
            self.discarded += self.drawn - drawn + 1;
            self.drawn = drawn;
            self.retries += 1;
            if self.retries >= MAX_RETRIES || self.discarded > MAX_DISCARDED + 8 * drawn {
                break;
            }
            self.text.truncate(text_length);
            if has_sum_limit {
                self.sums.clone_from(&sums);
            }
            result = attempt(self);
        }
        self.retries = retries;
        result
    }
}
