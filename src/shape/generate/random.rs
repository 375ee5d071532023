//! The SplitMix64 random number generator, and the uniform draws that are built on it.
//!
//! It is written out here because a library may change its streams between versions, and any change
//! to this file changes every generated input.

use crate::shape::model::Interval;

pub struct Random {
    state: u64,
}

impl Random {
    /// Scrambles the seed first, so that related seeds give unrelated streams.
    pub fn new(seed: u64) -> Self {
        let state = Self { state: seed }.next();
        Self { state }
    }

    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut mixed = self.state;
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Draws an index in `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next()) * count as u128) >> 64) as usize
    }

    /// Returns true with a probability of `1 / count`.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Draws a value in `low..=high`. If that is empty, the result is `low`.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let count = (high - low).max(0) as u128 + 1;
        let bits = u128::from(self.next());
        let offset = if count < 1 << 48 {
            (bits * count) >> 64
        } else {
            // So wide a range needs more than 64 bits to be drawn evenly.
            (bits << 64 | u128::from(self.next())) % count
        };
        low + offset as i128
    }

    pub fn within(&mut self, range: Interval) -> i128 {
        self.between(range.low, range.high)
    }

    /// Returns `value` if it is in `range`, and otherwise draws one that is.
    pub fn keep_within(&mut self, range: Interval, value: i128) -> i128 {
        if range.contains(value) { value } else { self.within(range) }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
