//! The forms in which students' names and ids are compared, so that two spellings of one student
//! match.

use unicode_normalization::UnicodeNormalization;

use crate::model::Student;

/// Only this many of a name's words are each tried as the first.
const MAX_ROTATIONS: usize = 8;

/// Returns only the letters and digits of a text, in lower case and without accents.
pub fn alphanumeric_key(text: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36F}').contains(c);
    let unaccented = text.nfkd().filter(|c| !is_accent(c)).nfc();
    unaccented.flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()).collect()
}

/// Returns a name's `alphanumeric_key` with each of its words first in turn, since the family name
/// may come first or last. `Sam Alpha` gives `samalpha` and `alphasam`.
pub fn name_rotations(name: &str) -> Vec<String> {
    let words: Vec<_> =
        name.split(|c: char| c.is_whitespace() || c == ',').map(alphanumeric_key).collect();
    (0..words.len().min(MAX_ROTATIONS))
        .map(|start| words[start..].concat() + &words[..start].concat())
        .collect()
}

/// Returns an id without its letter case, Unicode form and surrounding space.
pub fn exact_id(id: &str) -> String {
    id.trim().nfkc().flat_map(char::to_lowercase).collect()
}

/// Returns the `exact_id` of a number without its leading zeros, or of an email address without its
/// domain.
pub fn loose_id(id: &str) -> String {
    let id = exact_id(id);
    if id.bytes().all(|byte| byte.is_ascii_digit()) {
        return id.trim_start_matches('0').to_owned();
    }
    id.split('@').next().unwrap_or_default().to_owned()
}

/// Returns whether `text`, as a teacher would write it, may be this student's id, key or name.
pub fn refers_to(text: &str, student: &Student) -> bool {
    let as_id = exact_id(text);
    let as_name = alphanumeric_key(text);
    let mut ids = student.ids.iter().chain([&student.key]);
    !as_name.is_empty()
        && (ids.any(|id| exact_id(id) == as_id || loose_id(id) == as_id)
            || name_rotations(&student.name).contains(&as_name))
}
