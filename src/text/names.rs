//! Sorts and matches the names of files, problems and students the way people read them.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// Longer names get no suggestion, since an edit distance takes quadratic time.
const MAX_SUGGESTION_CHARS: usize = 100;

/// Orders numbers within names by value, as in `t1`, `t2`, `t10`. Letter case and leading zeros
/// only break ties, so two names compare as equal only when they are identical.
pub fn natural_cmp(a: &str, b: &str) -> Ordering {
    let a = a.as_bytes();
    let b = b.as_bytes();
    // Names often start alike. That part is skipped, except for a number that it may end in.
    let alike = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let start = a[..alike].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1);
    sort_keys(&a[start..]).cmp(sort_keys(&b[start..])).then_with(|| a.cmp(b))
}

/// Returns a key for each run of digits in `name`, and for each other byte.
///
/// A key is a byte, a count of digits and those digits. Every number has the byte `0`, which sorts
/// it where digits belong, and of two numbers the one with fewer digits is the smaller.
fn sort_keys(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
    let runs = name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| {
        if run[0].is_ascii_digit() {
            let leading_zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            let digits = &run[leading_zeros..];
            (b'0', digits.len(), digits)
        } else {
            (run[0].to_ascii_lowercase(), 0, &[][..])
        }
    })
}

/// Returns the form in which names are compared: normalised Unicode, in lower case and without
/// separators. So `Square Snail` matches `square-snail`, and decomposed Hangul matches composed.
/// A separator between two digits becomes `-`, so that `1-11` differs from `11-1`.
pub fn fold_name(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    let mut follows_separator = false;
    for c in name.nfkc().flat_map(char::to_lowercase) {
        // The range holds Unicode's zero-width characters, hyphens and dashes.
        if c.is_whitespace() || matches!(c, '-' | '_' | '.' | ',' | '\u{200B}'..='\u{2015}') {
            follows_separator = true;
            continue;
        }
        let follows_digit = folded.ends_with(|last: char| last.is_ascii_digit());
        if follows_separator && follows_digit && c.is_ascii_digit() {
            folded.push('-');
        }
        folded.push(c);
        follows_separator = false;
    }
    folded
}

/// Splits a name into lower-case words: at punctuation, before a capital that starts a word, and
/// between letters and digits. `hw3_BFSTest` gives `hw`, `3`, `bfs` and `test`.
pub fn split_words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    let mut characters = name.nfkc().peekable();
    while let Some(c) = characters.next() {
        let precedes_lower_case = characters.peek().is_some_and(|next| next.is_lowercase());
        let is_initial = c.is_uppercase() && (previous.is_lowercase() || precedes_lower_case);
        let continues_word =
            previous.is_alphanumeric() && previous.is_numeric() == c.is_numeric() && !is_initial;
        if c.is_alphanumeric() {
            match words.last_mut() {
                Some(word) if continues_word => word.extend(c.to_lowercase()),
                _ => words.push(c.to_lowercase().collect()),
            }
        }
        previous = c;
    }
    words
}

/// Returns the candidate to suggest for a mistyped `word`, if any is close enough. That means
/// that at most a third of the characters differ, or that one of the two contains the other.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = fold_name(word);
    let word_length = word.chars().count();
    let close_candidates = candidates.into_iter().filter_map(|candidate| {
        let folded = fold_name(candidate);
        let length = folded.chars().count();
        let max_length = word_length.max(length);
        if max_length > MAX_SUGGESTION_CHARS {
            return None;
        }
        let distance = strsim::osa_distance(&word, &folded);
        let one_contains_other =
            word_length.min(length) >= 3 && (folded.contains(&word) || word.contains(&folded));
        (distance * 3 <= max_length || one_contains_other).then_some((distance, candidate))
    });
    let (_, closest) = close_candidates.min_by_key(|&(distance, _)| distance)?;
    Some(closest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_order_by_value_and_every_pair_has_one_order() {
        let names = [
            "",
            "01",
            "1",
            "1a",
            "2",
            "99999999999999999999999",
            "t1",
            "t1a",
            "T2",
            "t2",
            "t10",
            "t19",
            "t100",
        ];
        for (i, a) in names.iter().enumerate() {
            for (j, b) in names.iter().enumerate() {
                assert_eq!(natural_cmp(a, b), i.cmp(&j), "{a} {b}");
            }
        }
    }

    #[test]
    fn folding_ignores_case_separators_and_unicode_form() {
        assert_eq!(fold_name("Square\u{2005}Snail"), fold_name("square_snail"));
        assert_eq!(fold_name(&"로봇".nfd().collect::<String>()), "로봇");
        assert_eq!(fold_name("Lab 1.2"), fold_name("lab1_2"));
        assert_ne!(fold_name("lab1-11"), fold_name("lab11-1"));
    }

    #[test]
    fn only_a_close_candidate_is_suggested() {
        let keys = ["title", "time_limit", "memory_limit"];
        assert_eq!(suggest("time_limt", keys), Some("time_limit"));
        assert_eq!(suggest("Memory", keys), Some("memory_limit"));
        assert_eq!(suggest("author", keys), None);
    }
}
