//! Checks each value that the reader finds against its variable's bounds and `sum` limit, and
//! records it in the reader's bindings and trace. `trace.rs` defines the trace and its sequences,
//! and `model/variable.rs` explains units.

use std::ops::Range;

use super::error::{ReadResult, describe_start, mismatch};
use super::reader::Reader;
use super::trace::{Mode, Occurrence, Sequence};
use crate::shape::model::{Bound, Expr, FormulaSum, Interval, Number, Variable, VariableId};

impl Reader<'_> {
    /// Checks and records a value that is written at `span`. Returns it in the variable's units.
    pub fn bind(
        &mut self,
        id: VariableId,
        mut number: Number,
        span: Range<usize>,
    ) -> ReadResult<i128> {
        let variable = &self.variables[id];
        let range = variable.range(&self.bindings);
        let mut units = number.floor(variable.decimals);
        if units < range.low || number.ceil(variable.decimals) > range.high {
            // A constant is not repaired, since it may select an alternative of a `one of`.
            let is_constant = variable.min == variable.max;
            let can_repair = !variable.is_size && !is_constant && range.count() > 0;
            if self.mode != Mode::Repair || !can_repair {
                let found = if span.is_empty() {
                    number.to_string()
                } else {
                    describe_start(&self.text[span.clone()]).replace('`', "")
                };
                let limit = self.describe_limit(variable, range, units < range.low);
                let message = format!("{} is {found}, but must be {limit}", variable.name);
                return mismatch(span.start, message);
            }
            units = range.nearest_to(units);
            number = variable.number(units);
        }
        self.bindings[id] = number;

        if let Some(max_sum) = variable.max_sum {
            let sum = self.sums[id].saturating_add(units);
            if sum > max_sum {
                let message = format!(
                    "the sum of {} reaches {}, but must be at most {}",
                    variable.name,
                    variable.number(sum),
                    variable.number(max_sum)
                );
                return mismatch(span.start, message);
            }
            self.sums[id] = sum;
        }
        self.add_to_formula_sums(id, span.start)?;

        if self.is_tracing() {
            self.trace.occurrences.push(Occurrence { variable: id, units, range, span });
        }
        Ok(units)
    }

    /// Adds each formula whose last variable is `id` to its sum. An error points at `offset`.
    fn add_to_formula_sums(&mut self, id: VariableId, offset: usize) -> ReadResult {
        for (limit, sum) in self.formula_sums.iter().zip(&mut self.sums[self.variables.len()..]) {
            if limit.variables.last() == Some(&id) {
                *sum = sum.saturating_add(limit.expr.evaluate(&self.bindings).ceil(0));
                if *sum > limit.max {
                    let FormulaSum { text, max, .. } = limit;
                    let message =
                        format!("the sum of {text} reaches {sum}, but must be at most {max}");
                    return mismatch(offset, message);
                }
            }
        }
        Ok(())
    }

    /// Describes the lower or the upper end of `range`, as in "at most N, which is 5".
    fn describe_limit(&self, variable: &Variable, range: Interval, is_lower: bool) -> String {
        let (bounds, limit, relation) = if is_lower {
            (&variable.lower_bounds, range.low, "at least ")
        } else {
            (&variable.upper_bounds, range.high, "at most ")
        };
        let relation = if range.count() == 1 { "" } else { relation };
        let limit = variable.number(limit);
        for Bound { expr, text } in bounds {
            let is_formula = !matches!(expr, Expr::Constant(_));
            if is_formula && expr.evaluate(&self.bindings).compare(limit).is_eq() {
                return format!("{relation}{text}, which is {limit}");
            }
        }
        format!("{relation}{limit}")
    }

    /// Returns the length that a list or a repeat must have, unless the shape gives it a range.
    pub fn exact_length(&self, length: VariableId) -> Option<i128> {
        Some(self.variables[length].exact()?.evaluate(&self.bindings).floor(0))
    }

    /// Counts one more item of a sequence, which is written at `span`.
    pub fn add_item(&self, sequence: &mut Sequence, span: Range<usize>) {
        sequence.count += 1;
        if self.is_tracing() {
            sequence.items.push(span);
        }
    }

    /// Checks a finished sequence against its `length` variable, and records both. An error points
    /// at `offset`.
    pub fn finish_sequence(
        &mut self,
        length: VariableId,
        mut sequence: Sequence,
        offset: usize,
    ) -> ReadResult {
        sequence.length_index = self.trace.occurrences.len();
        self.bind(length, Number::integer(sequence.count), offset..offset)?;
        if self.is_tracing() {
            self.trace.sequences.push(sequence);
        }
        Ok(())
    }
}
