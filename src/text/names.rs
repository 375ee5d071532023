//! Orders and matches names the way people read them.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// Orders `t1`, `t2`, `t10`. Letter case and leading zeros only break ties, so two names are
/// equal only when they are the same.
pub fn natural_cmp(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// Each byte, or each whole number as the byte `0`, its length and its digits.
fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        } else {
            (run[0].to_ascii_lowercase(), 0, &[][..])
        }
    })
}

/// Drops letter case and separators, so that `Square Snail` matches `square-snail` and
/// decomposed Hangul matches composed. Numbers stay apart: `1-11` is not `11-1`.
pub fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    let mut separated = false;
    for c in name.nfkc().flat_map(char::to_lowercase) {
        if c.is_whitespace() || matches!(c, '-' | '_' | '.' | ',' | '\u{200B}'..='\u{2015}') {
            separated = true;
            continue;
        }
        if separated && c.is_ascii_digit() && folded.ends_with(|c: char| c.is_ascii_digit()) {
            folded.push('-');
        }
        folded.push(c);
        separated = false;
    }
    folded
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = fold(word);
    let length = word.chars().count();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let other = fold(candidate);
        let other_length = other.chars().count();
        let (shorter, longer) = (length.min(other_length), length.max(other_length));
        if longer > 100 {
            return None;
        }
        let distance = strsim::osa_distance(&word, &other);
        let is_part = shorter >= 3 && (other.contains(&word) || word.contains(&other));
        (distance * 3 <= longer || is_part).then_some((distance, candidate))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_order_by_value_and_every_pair_has_one_order() {
        let names = ["", "01", "1", "1a", "2", "99999999999999999999999", "t1", "T2", "t2", "t10"];
        for (i, a) in names.iter().enumerate() {
            for (j, b) in names.iter().enumerate() {
                assert_eq!(natural_cmp(a, b), i.cmp(&j), "{a} {b}");
            }
        }
    }

    #[test]
    fn folding_ignores_case_separators_and_unicode_form() {
        assert_eq!(fold("Square\u{2005}Snail"), fold("square_snail"));
        assert_eq!(fold(&"로봇".nfd().collect::<String>()), "로봇");
        assert_eq!(fold("Lab 1.2"), fold("lab1_2"));
        assert_ne!(fold("lab1-11"), fold("lab11-1"));
    }

    #[test]
    fn only_a_close_candidate_is_suggested() {
        let keys = ["title", "time_limit", "memory_limit"];
        assert_eq!(nearest("time_limt", keys), Some("time_limit"));
        assert_eq!(nearest("Memory", keys), Some("memory_limit"));
        assert_eq!(nearest("author", keys), None);
    }
}
