//! The generator's distributions for sizes, for lone values and for sets of distinct values. They
//! favour the values at which programs tend to fail.
//!
//! Every range that is passed in holds at least one value. Any change to the draws or to their
//! order changes the bytes that seeds generate.

use std::collections::HashSet;

use super::random::Random;
use crate::shape::model::Interval;

/// The scale at which sizes reach their upper bounds. The smallest scale is 0.
pub const MAX_SCALE: i128 = 100;

/// Draws a size that is often the largest that `scale` allows, and otherwise below that.
pub fn size(random: &mut Random, range: Interval, scale: i128) -> i128 {
    let max_offset = max_size_offset(range.count(), scale);
    let outcomes = if scale == MAX_SCALE { 24 } else { 12 };
    let offset = match random.below(outcomes) {
        0 => random.between(0, max_offset.min(1)),
        1..=3 => random.between(0, max_offset),
        4..=7 => random.between(max_offset / 2, max_offset),
        _ => max_offset,
    };
    range.low + offset
}

/// Returns how far a size may exceed its lower bound, in a range of `count` values. That is about
/// `count` to the power of `scale / 100`, so it grows geometrically with the scale.
fn max_size_offset(count: i128, scale: i128) -> i128 {
    match scale {
        0 => 0,
        MAX_SCALE => count - 1,
        _ => {
            // Logarithms are in 256ths, and are interpolated linearly between powers of two.
            let whole_log = count.ilog2();
            let fraction = ((count - (1 << whole_log)) << 8) >> whole_log;
            let log = i128::from(whole_log) * 256 + fraction;
            let scaled_log = log * scale / MAX_SCALE;
            let power = ((256 + scaled_log % 256) << (scaled_log / 256)) >> 8;
            power.min(count - 1)
        }
    }
}

/// Draws a value that is often at or beside a bound, zero or a power of two.
pub fn edge_case(random: &mut Random, range: Interval) -> i128 {
    if range.count() <= 4 {
        return random.within(range);
    }
    let Interval { low, high } = range;
    let zero = range.nearest_to(0);
    let is_negative = low < 0 && (high <= 0 || random.one_in(2));
    let sign = if is_negative { -1 } else { 1 };
    let power_of_two = 1 << random.below((high - low).ilog2() as usize + 1);
    let value = match random.below(12) {
        0 | 1 => low,
        2 | 3 => high,
        4 => random.pick(&[low + 1, high - 1, zero]),
        5 => zero + sign * random.between(0, 9),
        6 => zero + sign * random.between(0, power_of_two),
        7 => sign * power_of_two + random.between(-1, 1),
        _ => random.within(range),
    };
    random.keep_within(range, value)
}

/// Draws `count` different values. The count must be from 1 to the number of values in the range.
pub fn distinct(random: &mut Random, range: Interval, count: usize) -> Vec<i128> {
    // The values are often crowded into a narrow window: at the bottom, at the top or around zero.
    let Interval { mut low, mut high } = range;
    let width = range.count().min(count as i128 * random.pick(&[1, 2, 4]));
    match random.below(5) {
        0 => high = low + width - 1,
        1 => low = high - width + 1,
        2 => {
            low = (-width / 2).clamp(low, high - width + 1);
            high = low + width - 1;
        }
        _ => {}
    }

    // Floyd's algorithm needs one draw for each value, however crowded they are.
    let mut taken = HashSet::with_capacity(count);
    let mut values = Vec::new();
    for top in high - count as i128 + 1..=high {
        let drawn = random.between(low, top);
        let value = if taken.contains(&drawn) { top } else { drawn };
        taken.insert(value);
        values.push(value);
    }

    // The order is rising, falling, rising but for one swap, or random.
    match random.below(8) {
        0 => values.sort_unstable(),
        1 => values.sort_unstable_by(|a, b| b.cmp(a)),
        2 => {
            values.sort_unstable();
            values.swap(random.below(count), random.below(count));
        }
        _ => random.shuffle(&mut values),
    }
    values
}
