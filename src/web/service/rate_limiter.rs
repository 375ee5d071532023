//! Limits how often something may be done, separately for each key, such as an account.
//!
//! A key may spend a whole minute's allowance at once. The allowance then comes back at an even
//! rate.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{ServiceError, ServiceResult};
use crate::locking::lock;

const MINUTE: Duration = Duration::from_secs(60);

pub struct RateLimiter<Key> {
    /// The time in which one use is earned back.
    interval: Duration,
    /// The sentence that tells a refused user which limit they have reached.
    reason: String,
    /// The moment at which each key has its whole allowance back.
    refilled_at: Mutex<HashMap<Key, Instant>>,
}

impl<Key: Eq + Hash> RateLimiter<Key> {
    pub fn new(per_minute: u32, reason: &str) -> Self {
        Self { interval: MINUTE / per_minute, reason: reason.into(), refilled_at: Mutex::default() }
    }

    /// Counts one use by `key`, or fails with the time to wait if its allowance is spent.
    pub fn count(&self, key: Key, now: Instant) -> ServiceResult<()> {
        let mut all = lock(&self.refilled_at);
        // Before the map grows, it drops the keys that have their whole allowance anyway.
        if all.len() == all.capacity() {
            all.retain(|_, refilled_at| *refilled_at > now);
        }

        let refilled_at = all.entry(key).or_insert(now);
        let debt = refilled_at.saturating_duration_since(now) + self.interval;
        if debt > MINUTE {
            let wait_seconds = (debt - MINUTE).as_secs() + 1;
            return Err(ServiceError::TooFrequent { reason: self.reason.clone(), wait_seconds });
        }
        *refilled_at = now + debt;
        Ok(())
    }

    /// Gives `key` its whole allowance back.
    pub fn reset(&self, key: &Key) {
        lock(&self.refilled_at).remove(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_the_rate_holds_for_that_key_alone() {
        let limiter = RateLimiter::new(3, "Slow down.");
        let now = Instant::now();
        for _ in 0..3 {
            limiter.count('a', now).unwrap();
        }
        let error = limiter.count('a', now).unwrap_err();
        assert_eq!(error.to_string(), "Slow down. Try again in 21 s.");
        assert!(limiter.count('b', now).is_ok());

        let later = now + Duration::from_secs(20);
        assert!(limiter.count('a', later).is_ok());
        assert!(limiter.count('a', later).is_err());
    }
}
