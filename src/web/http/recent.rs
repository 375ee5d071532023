//! A small table in memory, whose entries are forgotten after a while.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::locking::lock;

const LIFETIME: Duration = Duration::from_mins(15);
const MAX_ENTRIES: usize = 20_000;

/// The oldest entry comes first.
pub struct Recent<Value>(Mutex<VecDeque<Entry<Value>>>);

struct Entry<Value> {
    key: blake3::Hash,
    made_at: Instant,
    value: Value,
}

impl<Value> Default for Recent<Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Value: Clone> Recent<Value> {
    pub fn get(&self, key: blake3::Hash) -> Option<Value> {
        find(&mut lock(&self.0), key)
    }

    /// Returns the key's value, which is `value` unless it has one already.
    pub fn get_or_insert(&self, key: blake3::Hash, value: Value) -> Value {
        let mut entries = lock(&self.0);
        find(&mut entries, key).unwrap_or_else(|| {
            entries.push_back(Entry { key, made_at: Instant::now(), value: value.clone() });
            value
        })
    }
}

/// Forgets the old entries first.
fn find<Value: Clone>(entries: &mut VecDeque<Entry<Value>>, key: blake3::Hash) -> Option<Value> {
    while entries.len() > MAX_ENTRIES
        || entries.front().is_some_and(|oldest| oldest.made_at.elapsed() > LIFETIME)
    {
        entries.pop_front();
    }
    // The bytes are compared, since hashes themselves are compared in constant time, which is slow.
    let entry = entries.iter().rfind(|entry| entry.key.as_bytes() == key.as_bytes())?;
    Some(entry.value.clone())
}
