//! Groups items, such as rows by problem or cases by group, without disturbing their order.

use std::collections::HashMap;
use std::hash::Hash;

/// Returns each key with its items. The keys are in the order in which they first appear.
pub fn group_by<T, K: Clone + Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let mut index_by_key = HashMap::new();
    let mut groups = Vec::new();
    for item in items {
        let key = key_of(&item);
        let index = *index_by_key.entry(key.clone()).or_insert(groups.len());
        if index == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[index].1.push(item);
    }
    groups
}
