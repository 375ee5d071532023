//! The forms of input that drawing value by value seldom gives: one large test where many share a
//! `sum`, and graphs that are paths or stars.

use super::sample::MAX_SCALE;
use crate::shape::model::{Expr, Shape, Statement, Value, VariableId};

impl Shape {
    /// Does what [`Shape::generate`] does, unless repeats share a `sum`. Many repeats leave little of it
    /// to each, so then one seed in three gives the fewest repeats, and another only a few.
    pub fn generate_varied(&self, seed: u64, scale: u8) -> Result<Vec<u8>, String> {
        let counts = self.sharing_counts();
        if counts.is_empty() || seed.is_multiple_of(3) {
            return self.generate(seed, scale);
        }
        let mut fewer = self.clone();
        for id in counts {
            let count = &mut fewer.variables[id];
            let least = count.min.units.max(1);
            let most = if seed % 3 == 1 { least } else { least + count.max.units.isqrt().min(8) };
            count.implied_upper.push(Expr::integer(most));
        }
        let is_largest = seed % 3 == 1 && i128::from(scale) >= MAX_SCALE;
        let filled = is_largest.then(|| fewer.filling_sums());
        let mut inputs =
            filled.iter().chain([&fewer]).flat_map(|shape| shape.generate(seed, scale));
        inputs.next().map_or_else(|| self.generate(seed, scale), Ok)
    }

    /// Returns this shape with each summed number as large as its bound and its sum allow.
    fn filling_sums(&self) -> Self {
        let mut filled = self.clone();
        for variable in filled.variables.iter_mut().filter(|it| it.is_scalar_or_length()) {
            if let Some(max_sum) = variable.max_sum {
                let largest = variable.number(variable.max.units.min(max_sum));
                variable.implied_lower.push(Expr::Constant(largest));
            }
        }
        filled
    }

    /// Returns this shape with paths for graphs, and with stars, where it allows them.
    pub fn worst_forms(&self) -> Vec<Shape> {
        ["path", "star"].into_iter().flat_map(|form| self.with_bounds(form)).collect()
    }

    /// Returns the variable that decides the count of each outermost repeat around a summed
    /// variable.
    fn sharing_counts(&self) -> Vec<VariableId> {
        let mut counts = Vec::new();
        for statement in &self.body {
            if let Statement::Repeat(repeat) = statement
                && self.has_summed_variable(&repeat.body)
            {
                let mut count = repeat.count;
                while let Some(&Expr::Variable(source)) = self.variables[count].exact() {
                    count = source;
                }
                counts.push(count);
            }
        }
        counts
    }

    fn has_summed_variable(&self, body: &[Statement]) -> bool {
        let is_summed = |value: &Value| self.is_summed(value.variable());
        body.iter().any(|statement| match statement {
            Statement::Line(lines) => lines.iter().flat_map(|line| &line.values).any(is_summed),
            Statement::Repeat(repeat) => self.has_summed_variable(&repeat.body),
            Statement::Graph(_, line) => line.values.iter().any(is_summed),
        })
    }
}
