//! Compares text without regard to letter case, for the `ignore_case` setting.
//!
//! Text is compared one character at a time, so `ß` does not equal `SS`. The text need not be
//! valid UTF-8: a byte that belongs to no character equals only itself.

/// Returns whether two texts differ at most in letter case.
pub fn eq_ignore_case(mut left: &[u8], mut right: &[u8]) -> bool {
    if left.eq_ignore_ascii_case(right) {
        return true;
    }
    while let Some((left_len, right_len)) = match_first_letter(left, right) {
        left = &left[left_len..];
        right = &right[right_len..];
    }
    left.is_empty() && right.is_empty()
}

/// If the first characters of two texts differ at most in case, returns the length of each in
/// bytes. The two cases of a letter can have different lengths.
pub fn match_first_letter(left: &[u8], right: &[u8]) -> Option<(usize, usize)> {
    let left_byte = left.first()?;
    let right_byte = right.first()?;
    if left_byte.is_ascii() && right_byte.is_ascii() {
        return left_byte.eq_ignore_ascii_case(right_byte).then_some((1, 1));
    }

    match (first_char(left), first_char(right)) {
        (Some(left), Some(right)) if fold_case(left) == fold_case(right) => {
            Some((left.len_utf8(), right.len_utf8()))
        }
        (None, None) if left_byte == right_byte => Some((1, 1)),
        _ => None,
    }
}

/// Returns the first character, or `None` if the bytes do not start with valid UTF-8.
fn first_char(bytes: &[u8]) -> Option<char> {
    let start = &bytes[..bytes.len().min(4)];
    start.utf8_chunks().next()?.valid().chars().next()
}

/// Appends a form of `text` that all the texts which equal it by [`eq_ignore_case`] share.
pub fn push_folded(text: &[u8], folded: &mut Vec<u8>) {
    if text.is_ascii() {
        folded.extend(text.iter().map(u8::to_ascii_lowercase));
        return;
    }
    for chunk in text.utf8_chunks() {
        let letters: String = chunk.valid().chars().map(fold_case).collect();
        folded.extend_from_slice(letters.as_bytes());
        folded.extend_from_slice(chunk.invalid());
    }
}

/// Maps all the cases of a letter to one character.
pub fn fold_case(letter: char) -> char {
    // The dotless ı is a letter of its own, although its upper case is I.
    if letter == 'ı' {
        return letter;
    }
    // Going through the upper case unites letters that have two lower cases, such as σ and ς.
    let upper = only_char(letter.to_uppercase()).unwrap_or(letter);
    only_char(upper.to_lowercase()).unwrap_or(upper)
}

fn only_char(mut chars: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if chars.len() == 1 { chars.next() } else { None }
}
