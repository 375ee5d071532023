//! How the generator picks values. Each variable keeps one style for a whole input, since bugs hide
//! in inputs that are all alike in some way, and uniform noise is never that.

use std::collections::HashSet;

use super::random::Random;

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Uniform,
    Notable,
    Small,
    Large,
    Few,
    Runs,
    Rising,
    Falling,
    /// One value, with others scattered at some density.
    Scattered,
    Stripes,
    Checkers,
    Snake,
    Blobs,
}

pub struct Style {
    pattern: Pattern,
    /// The background comes first.
    pool: [i128; 3],
    /// Out of 64.
    density: usize,
    upright: bool,
    last: Option<i128>,
    row: usize,
    above: Vec<i128>,
}

/// Where a value stands in its list or repeat.
#[derive(Clone, Copy)]
pub struct Place {
    pub index: usize,
    pub count: usize,
}

/// A size for `scale`: its ceiling grows geometrically from `low` to `high`.
pub fn size(random: &mut Random, (low, high): (i128, i128), scale: u8) -> i128 {
    let count = high - low + 1;
    let bits = count.ilog2();
    // Logarithms in 256ths, straight between powers of two.
    let log =
        (i128::from(bits) * 256 + (((count - (1 << bits)) << 8) >> bits)) * i128::from(scale) / 100;
    let reach = match scale {
        0 => 0,
        100 => count - 1,
        _ => (((256 + log % 256) << (log / 256)) >> 8).min(count - 1),
    };
    low + match random.below(if scale == 100 { 24 } else { 12 }) {
        0 => random.between(0, reach.min(1)),
        1..=3 => random.between(0, reach),
        4..=7 => random.between(reach / 2, reach),
        _ => reach,
    }
}

/// A value that is often at or beside a bound, zero or a power of two.
pub fn notable(random: &mut Random, (low, high): (i128, i128)) -> i128 {
    if high - low < 4 {
        return random.between(low, high);
    }
    let (zero, sign) =
        (0.clamp(low, high), if low < 0 && (high <= 0 || random.one_in(2)) { -1 } else { 1 });
    let power = 1 << random.below((high - low).ilog2() as usize + 1);
    let value = match random.below(12) {
        0 | 1 => low,
        2 | 3 => high,
        4 => random.pick(&[low + 1, high - 1, zero]),
        5 => zero + sign * random.between(0, 9),
        6 => zero + sign * random.between(0, power),
        7 => sign * power + random.between(-1, 1),
        _ => random.between(low, high),
    };
    if (low..=high).contains(&value) { value } else { random.between(low, high) }
}

impl Style {
    pub fn new(random: &mut Random, range: (i128, i128), in_list: bool) -> Self {
        use Pattern::*;
        let (low, high) = range;
        let pattern = match (in_list, high - low < 4) {
            (true, true) if random.one_in(2) => Scattered,
            (true, true) => random.pick(&[
                Uniform, Uniform, Few, Runs, Rising, Falling, Stripes, Checkers, Snake, Blobs,
                Blobs,
            ]),
            (true, false) if random.one_in(6) => random.pick(&[Stripes, Checkers, Snake, Blobs]),
            _ => random.pick(&[
                Uniform, Uniform, Notable, Notable, Small, Small, Large, Few, Runs, Rising,
                Falling, Scattered,
            ]),
        };
        let mut pool = [(); 3].map(|()| notable(random, range));
        if random.one_in(2) {
            pool[0] = 0.clamp(low, high);
        }
        if pool[1] == pool[0] {
            pool[1] = if pool[0] == high { low } else { high };
        }
        let density = random.pick(&[0, 2, 6, 12, 12, 20, 28, 40]);
        Self {
            pattern,
            pool,
            density,
            upright: random.one_in(2),
            last: None,
            row: 0,
            above: Vec::new(),
        }
    }

    pub fn next(
        &mut self,
        random: &mut Random,
        (low, high): (i128, i128),
        Place { index, count }: Place,
    ) -> i128 {
        if index == 0 && self.last.is_some() {
            self.row += 1;
        }
        let (across, along) = if self.upright { (index, self.row) } else { (self.row, index) };
        let climb = |random: &mut Random, step: usize| {
            let share = (high - low + 1) / count.max(1) as i128;
            let rest = (high - low + 1) % count.max(1) as i128;
            low + share * step as i128
                + rest * step as i128 / count.max(1) as i128
                + random.between(0, share - 1)
        };
        let zero = 0.clamp(low, high);
        let value = match self.pattern {
            Pattern::Notable => notable(random, (low, high)),
            Pattern::Small => {
                let reach = 2 + self.density as i128 / 4;
                random.between(low.max(zero - reach), high.min(zero + reach))
            }
            Pattern::Large if self.upright && low < 0 => {
                low + random.between(0, self.density as i128 / 8)
            }
            Pattern::Large => high - random.between(0, self.density as i128 / 8),
            Pattern::Few => random.pick(&self.pool),
            Pattern::Runs if !random.one_in(4) => self.last.unwrap_or(self.pool[0]),
            Pattern::Rising => climb(random, index),
            Pattern::Falling => climb(random, count.saturating_sub(index + 1)),
            Pattern::Scattered if random.below(64) >= self.density => self.pool[0],
            Pattern::Scattered => match random.between(low, high - 1) {
                other if other >= self.pool[0] => other + 1,
                other => other,
            },
            Pattern::Stripes => self.pool[across % (2 + self.density % 3 / 2)],
            Pattern::Checkers => self.pool[(across + along) % 2],
            Pattern::Snake => {
                let door = if across % 4 == 1 { count.saturating_sub(1) } else { 0 };
                self.pool[usize::from(across % 2 == 1 && along != door)]
            }
            Pattern::Blobs if !random.one_in(4) => {
                let above =
                    self.above.get(index).copied().filter(|_| index == 0 || random.one_in(2));
                above.or(self.last).unwrap_or(self.pool[0])
            }
            Pattern::Uniform | Pattern::Runs | Pattern::Blobs => random.between(low, high),
        };
        let value = if (low..=high).contains(&value) { value } else { random.between(low, high) };
        if self.pattern == Pattern::Blobs {
            self.above.resize(self.above.len().max(index + 1), value);
            self.above[index] = value;
        }
        self.last = Some(value);
        value
    }
}

/// `count` different values of a range that has at least so many.
pub fn distinct(random: &mut Random, (low, high): (i128, i128), count: usize) -> Vec<i128> {
    let width = (count as i128 * random.pick(&[1, 2, 4])).min(high - low + 1);
    let (low, high) = match random.below(5) {
        0 => (low, low + width - 1),
        1 => (high - width + 1, high),
        2 => {
            let start = (-width / 2).clamp(low, high - width + 1);
            (start, start + width - 1)
        }
        _ => (low, high),
    };
    // Floyd's sampling: one draw for each value, however dense they are.
    let mut taken = HashSet::with_capacity(count);
    let mut draw = |top: i128| {
        let value =
            Some(random.between(low, top)).filter(|value| !taken.contains(value)).unwrap_or(top);
        taken.insert(value);
        value
    };
    let mut values: Vec<_> = (high - count as i128 + 1..=high).map(&mut draw).collect();
    match random.below(8) {
        0 => values.sort_unstable(),
        1 => values.sort_unstable_by(|a, b| b.cmp(a)),
        2 if count > 0 => {
            values.sort_unstable();
            values.swap(random.below(count), random.below(count));
        }
        _ => random.shuffle(&mut values),
    }
    values
}
