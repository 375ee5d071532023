//! The server's stated limits, and the meter that enforces those on rate.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use super::lock;

pub const SOURCE_BYTES: usize = 256 << 10;
pub const INPUT_BYTES: usize = 1 << 20;
/// A form or JSON may spell each byte of a source and an input with several.
pub const CODE_BODY_BYTES: usize = 8 << 20;
pub const FORM_BODY_BYTES: usize = 16 << 10;
pub const NAME_CHARACTERS: usize = 60;
pub const PASSWORD_CHARACTERS: std::ops::RangeInclusive<usize> = 8..=256;
pub const ACCOUNTS: usize = 10_000;
pub const CONNECTIONS: usize = 8192;

/// Of one student.
pub const WAITING_SUBMISSIONS: usize = 100;
/// Of one account. Each holds its input in memory.
pub const WAITING_RUNS: usize = 4;
/// Of one student, submissions and runs together.
pub const PROGRAMS_A_MINUTE: u32 = 120;
/// Of one student, which bounds what they can put on the disk.
pub const SUBMISSIONS_A_DAY: i64 = 1000;
/// For one name from one address, apart from browsers that have logged in under it.
pub const GUESSES_A_MINUTE: u32 = 10;
/// Logins and joins from one address, behind which a whole school may sit.
pub const LOGINS_A_MINUTE: u32 = 1200;

/// For a request's headers, for its body, and between requests.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const LONGEST_WAIT: Duration = Duration::from_secs(30);

const MINUTE: Duration = Duration::from_secs(60);

/// Where costly requests wait their turn, holding neither a thread nor a body.
#[derive(Debug)]
pub struct Gates {
    pub hashing: Semaphore,
    large_bodies: Semaphore,
    /// Each account has one of these, so that it cannot take all of `large_bodies`.
    senders: [Semaphore; 64],
}

impl Default for Gates {
    fn default() -> Self {
        let senders = std::array::from_fn(|_| Semaphore::new(1));
        Self { hashing: Semaphore::new(2), large_bodies: Semaphore::new(16), senders }
    }
}

impl Gates {
    pub async fn large_body(&self, account: i64) -> impl Send {
        let own = &self.senders[account as usize % self.senders.len()];
        (own.acquire().await, self.large_bodies.acquire().await)
    }
}

/// Lets each key do a number of things a minute, even all at once.
#[derive(Debug)]
pub struct Meter<K> {
    cost: Duration,
    /// When each key has its whole allowance back.
    rested: Mutex<HashMap<K, Instant>>,
}

impl<K: Eq + Hash> Meter<K> {
    pub fn new(a_minute: u32) -> Self {
        Self { cost: MINUTE / a_minute, rested: Mutex::default() }
    }

    /// Counts one thing, or says how long to wait.
    pub fn take(&self, key: K, now: Instant) -> Result<(), Duration> {
        let mut rested = lock(&self.rested);
        if rested.len() == rested.capacity() {
            rested.retain(|_, at| *at > now);
        }
        let at = rested.entry(key).or_insert(now);
        let next = (*at).max(now) + self.cost;
        match (next - now).saturating_sub(MINUTE) {
            Duration::ZERO => *at = next,
            wait => return Err(wait),
        }
        Ok(())
    }

    pub fn forget(&self, key: &K) {
        lock(&self.rested).remove(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_the_rate_holds_for_that_key_alone() {
        let (meter, now) = (Meter::new(3), Instant::now());
        assert!((0..3).all(|_| meter.take('a', now).is_ok()));
        assert_eq!(meter.take('a', now), Err(Duration::from_secs(20)));
        assert_eq!(meter.take('b', now), Ok(()));
        let later = now + Duration::from_secs(20);
        assert!(meter.take('a', later).is_ok() && meter.take('a', later).is_err());
    }
}
