//! How the generator draws the many values of one variable, such as the elements of a list or the
//! cells of a grid.
//!
//! A variable keeps one style for a whole input, because bugs show on inputs whose values are all
//! alike in some way, and uniform noise is never that. Any change to the draws or to their order
//! changes the bytes that seeds generate.

use super::random::Random;
use super::sample::edge_case;
use crate::shape::model::Interval;

use Pattern::*;

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Uniform,
    /// Each value is drawn by [`edge_case`].
    EdgeCases,
    NearZero,
    /// The values are near the upper bound, or in some inputs near a negative lower bound.
    NearBound,
    /// All values come from the palette.
    Few,
    /// Most values repeat the one before.
    Runs,
    Rising,
    Falling,
    /// Other values are scattered over the background.
    Scattered,
    Stripes,
    Checkers,
    /// Every second row is a wall with a gap at alternating ends, which leaves one winding path.
    Snake,
    /// Most values copy the one above them or the one before them.
    Blobs,
}

/// A pattern with its parameters, and its record of the values so far. It treats each list
/// or repeat that the variable occurs in as the next row of a grid.
pub struct Style {
    pattern: Pattern,
    /// The few values that patterns are painted with. The first is the background.
    palette: [i128; 3],
    /// How many values in 64 are scattered. It also varies the width of some other patterns.
    density: usize,
    /// Whether rows and columns swap parts. For `NearBound`, it chooses the lower bound instead.
    flipped: bool,
    previous: Option<i128>,
    row: usize,
    /// The latest value in each column. Only `Blobs` fills it.
    above: Vec<i128>,
}

impl Style {
    /// Draws a style. `in_list` is set unless the values are lone numbers, outside any list.
    pub fn new(random: &mut Random, range: Interval, in_list: bool) -> Self {
        let is_narrow = range.count() <= 4;
        let pattern = match (in_list, is_narrow) {
            (true, true) if random.one_in(2) => Scattered,
            (true, true) => random.pick(&[
                Uniform, Uniform, Few, Runs, Rising, Falling, Stripes, Checkers, Snake, Blobs,
                Blobs,
            ]),
            (true, false) if random.one_in(6) => random.pick(&[Stripes, Checkers, Snake, Blobs]),
            _ => random.pick(&[
                Uniform, Uniform, EdgeCases, EdgeCases, NearZero, NearZero, NearBound, Few, Runs,
                Rising, Falling, Scattered,
            ]),
        };

        let mut palette = std::array::from_fn(|_| edge_case(random, range));
        if random.one_in(2) {
            palette[0] = range.nearest_to(0);
        }
        if palette[1] == palette[0] {
            palette[1] = if palette[0] == range.high { range.low } else { range.high };
        }

        let density = random.pick(&[0, 2, 6, 12, 12, 20, 28, 40]);
        let flipped = random.one_in(2);
        Self { pattern, palette, density, flipped, previous: None, row: 0, above: Vec::new() }
    }

    /// Draws the value for one `column` of a row that has `width` values.
    pub fn next(
        &mut self,
        random: &mut Random,
        range: Interval,
        column: usize,
        width: usize,
    ) -> i128 {
        if column == 0 && self.previous.is_some() {
            self.row += 1;
        }

        // The range may have changed since the palette was drawn.
        let value = self.follow_pattern(random, range, column, width);
        let value = random.keep_within(range, value);

        if self.pattern == Blobs {
            if column >= self.above.len() {
                self.above.resize(column + 1, value);
            }
            self.above[column] = value;
        }
        self.previous = Some(value);
        value
    }

    /// Returns the value that the pattern puts here, which may be out of range.
    fn follow_pattern(
        &self,
        random: &mut Random,
        range: Interval,
        column: usize,
        width: usize,
    ) -> i128 {
        let Self { pattern, palette, density, flipped, previous, row, .. } = *self;
        let Interval { low, high } = range;
        let background = palette[0];
        let (stripe, along_stripe) = if flipped { (column, row) } else { (row, column) };
        match pattern {
            EdgeCases => edge_case(random, range),
            NearZero => {
                let zero = range.nearest_to(0);
                let spread = 2 + density as i128 / 4;
                random.between(low.max(zero - spread), high.min(zero + spread))
            }
            NearBound => {
                let distance = random.between(0, density as i128 / 8);
                if flipped && low < 0 { low + distance } else { high - distance }
            }
            Few => random.pick(&palette),
            Runs if !random.one_in(4) => previous.unwrap_or(background),
            Rising => draw_from_slice(random, range, column, width),
            Falling => draw_from_slice(random, range, width - 1 - column, width),
            Scattered if random.below(64) >= density => background,
            Scattered => {
                // This draws any value but the background.
                let other = random.between(low, high - 1);
                if other >= background { other + 1 } else { other }
            }
            Stripes => {
                let colors = if density % 3 == 2 { 3 } else { 2 };
                palette[stripe % colors]
            }
            Checkers => palette[(row + column) % 2],
            Snake => {
                let gap = if stripe % 4 == 1 { width - 1 } else { 0 };
                let is_wall = stripe % 2 == 1 && along_stripe != gap;
                palette[usize::from(is_wall)]
            }
            Blobs if !random.one_in(4) => match self.above.get(column) {
                Some(&above) if column == 0 || random.one_in(2) => above,
                _ => previous.unwrap_or(background),
            },
            Uniform | Runs | Blobs => random.within(range),
        }
    }
}

/// Divides the range into `count` equal slices, and draws a value from the one at `index`.
fn draw_from_slice(random: &mut Random, range: Interval, index: usize, count: usize) -> i128 {
    let index = index as i128;
    let count = count as i128;
    // Dividing before multiplying keeps the widest ranges from overflowing.
    let slice_width = range.count() / count;
    let remainder = range.count() % count;
    let slice_start = range.low + slice_width * index + remainder * index / count;
    slice_start + random.between(0, slice_width - 1)
}
