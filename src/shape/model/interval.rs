//! A pair of inclusive limits, such as the values that a variable may take.

/// The values from `low` to `high`, both included. It is empty if `low` is above `high`.
#[derive(Clone, Copy)]
pub struct Interval<T = i128> {
    pub low: T,
    pub high: T,
}

impl Interval {
    /// Returns how many integers the interval holds. The result is zero or negative if it is empty.
    pub fn count(self) -> i128 {
        self.high - self.low + 1
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// Returns the member that is nearest to `value`. The interval must not be empty.
    pub fn nearest_to(self, value: i128) -> i128 {
        value.clamp(self.low, self.high)
    }
}
