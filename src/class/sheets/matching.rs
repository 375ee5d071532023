//! Decides which student of a sheet each student of a download is. Two candidates are never
//! told apart by guess.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::layout::Entry;
use super::roster::Roster;
use crate::model::{Student, System};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// This entry, which no other student claims.
    Sure(usize),
    /// Perhaps one of these.
    Doubtful(Vec<usize>),
    /// The system's own id is not in the system's own sheet.
    Outsider,
    /// Nothing fits, so it could be anyone.
    Unknown,
}

/// Only the letters and digits, in lower case and without accents.
pub fn squeeze(text: &str) -> String {
    let plain = text.nfkd().filter(|c| !('\u{300}'..='\u{36F}').contains(c)).nfc();
    plain.flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()).collect()
}

/// A name squeezed, starting from each of its words, so that the family name may come first.
fn orders(name: &str) -> Vec<String> {
    let words: Vec<_> = name.split(|c: char| c.is_whitespace() || c == ',').map(squeeze).collect();
    let from = |start: usize| words[start..].concat() + &words[..start].concat();
    (0..words.len().min(8)).map(from).collect()
}

fn exact(id: &str) -> String {
    id.trim().nfkc().flat_map(char::to_lowercase).collect()
}

/// An id without leading zeros, or an address without its domain.
fn loose(id: &str) -> String {
    let id = exact(id);
    if id.bytes().all(|byte| byte.is_ascii_digit()) {
        return id.trim_start_matches('0').to_owned();
    }
    id.split('@').next().unwrap_or_default().to_owned()
}

/// Whether a teacher who writes `word` may mean this student.
pub fn is_called(student: &Student, word: &str) -> bool {
    let (id, name) = (exact(word), squeeze(word));
    let mut ids = student.ids.iter().chain([&student.key]);
    !name.is_empty()
        && (ids.any(|own| exact(own) == id || loose(own) == id)
            || orders(&student.name).contains(&name))
}

#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn of(entries: &[Entry], forms: impl Fn(&Entry) -> Vec<String>) -> Self {
        let mut index = Self::default();
        for (at, entry) in entries.iter().enumerate() {
            for form in forms(entry).into_iter().filter(|form| !form.is_empty()) {
                index.0.entry(form).or_default().push(at);
            }
        }
        index
    }

    fn find(&self, forms: impl IntoIterator<Item = String>) -> BTreeSet<usize> {
        forms.into_iter().filter_map(|form| self.0.get(&form)).flatten().copied().collect()
    }
}

/// A link for each student, who comes with whether they handed anything in.
pub fn link(roster: &Roster, system: System, students: &[(&Student, bool)]) -> Vec<Link> {
    let entries = &roster.entries;
    // Moodle numbers participants anew for each assignment, so the number means nothing elsewhere.
    let shared = |form: fn(&str) -> String| {
        let skipped = usize::from(roster.system == System::Moodle);
        Index::of(entries, |entry| entry.ids.iter().skip(skipped).map(|id| form(id)).collect())
    };
    let (by_id, by_loose_id, by_squeezed_id) = (shared(exact), shared(loose), shared(squeeze));
    let by_own_id =
        Index::of(entries, |entry| entry.ids.iter().take(1).map(|id| loose(id)).collect());
    let by_name = Index::of(entries, |entry| orders(&entry.name));
    let same_system = roster.system == system && matches!(system, System::Canvas | System::Moodle);

    let link_one = |&(student, handed): &(&Student, bool)| {
        let named = by_name.find([squeeze(&student.name)]);
        let own = by_own_id.find(student.ids.first().map(|id| loose(id)));
        let agrees = own
            .iter()
            .any(|&at| entries[at].ids == student.ids && entries[at].name == student.name);
        if agrees && own.len() == 1 || same_system && handed && !student.ids.is_empty() {
            return match (own.first(), own.len()) {
                (Some(&at), 1) => Link::Sure(at),
                (None, _) if named.is_empty() => Link::Outsider,
                _ => Link::Doubtful(own.union(&named).copied().collect()),
            };
        }
        let ids = student.ids.iter().skip(usize::from(handed && system == System::Moodle));
        let words: Vec<&String> = ids.chain([&student.name, &student.key]).collect();
        let numbers = student.name.split(|c: char| !c.is_alphanumeric());
        let numbers = numbers.filter(|word| word.bytes().filter(u8::is_ascii_digit).count() > 2);
        let steps = [
            by_id.find(words.iter().map(|word| exact(word))),
            by_loose_id
                .find(words.iter().filter(|word| !word.contains('@')).map(|word| loose(word))),
            named.clone(),
            by_squeezed_id.find([squeeze(&student.name)]),
            by_loose_id.find(numbers.map(loose)),
        ];
        let Some(mut found) = steps.into_iter().find(|found| !found.is_empty()) else {
            return Link::Unknown;
        };
        // One system's id can be another student's number by chance.
        if found.is_disjoint(&named) {
            found.extend(&named);
        }
        match Vec::from_iter(found)[..] {
            [at] => Link::Sure(at),
            ref several => Link::Doubtful(several.to_vec()),
        }
    };
    let mut links: Vec<_> = students.iter().map(link_one).collect();

    let mut claims = vec![0; entries.len()];
    for link in &links {
        if let Link::Sure(at) = *link {
            claims[at] += 1;
        }
    }
    for link in &mut links {
        if let Link::Sure(at) = *link
            && claims[at] > 1
        {
            *link = Link::Doubtful(vec![at]);
        }
    }
    links
}
