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

/// Returns, by the id of each account that may have a twin, that twin.
pub fn find_twins<'a>(
    accounts: impl IntoIterator<Item = &'a Account>,
) -> HashMap<i64, &'a Account> {
    let students = Vec::from_iter(accounts.into_iter().filter(|it| it.role == Role::Student));
    let mut by_number = HashMap::new();
    let mut by_name = HashMap::new();
    for &account in &students {
        by_number.entry(number_key(&account.number)).or_insert(account);
        by_name.entry(name_key(&account.name)).or_insert(account);
    }

    let mut twins = HashMap::new();
    for &account in &students {
        let number = number_key(&account.number);
        let without_digits = account.name.trim_end_matches(|c: char| c.is_ascii_digit());
        let namesakes = [&account.name, without_digits].map(|name| by_name.get(&name_key(name)));
        let lacks_number = |other: &&&Account| number.is_none() || other.number.is_empty();
        let with_number = by_number.get(&number).filter(|_| number.is_some());
        for &other in
            with_number.into_iter().chain(namesakes.into_iter().flatten().filter(lacks_number))
        {
            if other.id != account.id {
                twins.insert(account.id, other);
                twins.insert(other.id, account);
            }
        }
    }
    twins
}

fn name_key(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words = Vec::from_iter(words.map(fold_name));
    words.sort();
    words
}
