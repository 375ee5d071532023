//! Gathers rows by problem or student, and cases by group, without disturbing their order.

use std::collections::HashMap;

/// The items of each key, with keys in order of first appearance.
pub(super) fn grouped<'a, T>(
    items: &'a [T],
    key: impl Fn(&'a T) -> &'a str,
) -> Vec<(&'a str, Vec<&'a T>)> {
    let mut places = HashMap::new();
    let mut groups = Vec::new();
    for item in items {
        let key = key(item);
        let place = *places.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}
