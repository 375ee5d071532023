//! Finds the students' accounts that may be one person's.
//!
//! Somebody who has forgotten a password tends to join again. They give the same number, or else the
//! same name in another order or with a digit added.

use std::collections::HashMap;

use super::{Account, Role};
use crate::text::fold_name;

/// Returns the form in which student numbers are compared, unless there is no number.
pub fn number_key(number: &str) -> Option<String> {
    let folded = fold_name(number);
    let key = folded.trim_start_matches('0');
    (!key.is_empty()).then(|| key.to_owned())
}

/// Returns, by the id of each account that may have a duplicate, that duplicate.
pub fn possible_duplicates<'a>(
    accounts: impl IntoIterator<Item = &'a Account>,
) -> HashMap<i64, &'a Account> {
    let students = Vec::from_iter(accounts.into_iter().filter(|it| it.role == Role::Student));
    let mut duplicates = HashMap::new();
    let mut pair = |one: &'a Account, other: &'a Account| {
        if one.id != other.id {
            duplicates.insert(one.id, other);
            duplicates.insert(other.id, one);
        }
    };

    let by_name: HashMap<_, _> = students.iter().map(|&it| (name_key(&it.name), it)).collect();
    for &account in &students {
        let without_digits = account.name.trim_end_matches(|c: char| c.is_ascii_digit());
        for name in [&account.name, without_digits] {
            // Namesakes who each have a number are told apart by those.
            if let Some(other) = by_name.get(&name_key(name))
                && (account.number.is_empty() || other.number.is_empty())
            {
                pair(account, other);
            }
        }
    }
    let mut by_number = HashMap::new();
    for &account in &students {
        if let Some(number) = number_key(&account.number) {
            pair(account, by_number.entry(number).or_insert(account));
        }
    }
    duplicates
}

fn name_key(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words = Vec::from_iter(words.map(fold_name));
    words.sort();
    words
}
