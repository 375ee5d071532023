//! Proposes smaller forms of an input for a problem that has a validator and no shape.
//!
//! Nothing is known of the input but its lines and words. So most proposals are invalid, and the
//! validator weeds those out. Each proposal is shorter than the input, or has a lower number.

/// A count of lines or words is looked for among this many numbers at the start of a line.
const MAX_COUNTS: usize = 4;

type Lines<'a> = Vec<Vec<&'a str>>;

/// The place of a word, as the indices of its line and of the word in that line.
type Place = (usize, usize);

/// Yields the proposals, those that remove the most first.
pub fn reductions(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + Send {
    let text = str::from_utf8(input).unwrap_or_default();
    let lines: Lines = text.lines().map(|line| line.split(' ').collect()).collect();

    let mut edits: Vec<Box<dyn Iterator<Item = Edit> + Send>> = Vec::new();
    let line_count = lines.len();
    edits.push(Box::new(stretches(line_count).map(|(start, count)| Edit::Lines { start, count })));
    let lengths = Vec::from_iter(lines.iter().map(Vec::len));
    let places = Vec::from_iter(
        (0..line_count).flat_map(|line| (0..lengths[line]).map(move |word| (line, word))),
    );
    edits.push(Box::new(lengths.into_iter().enumerate().flat_map(|(line, length)| {
        stretches(length).map(move |(start, count)| Edit::Words { line, start, count })
    })));
    edits.push(Box::new(places.into_iter().map(Edit::Word)));
    edits.into_iter().flatten().flat_map(move |edit| edit.results(&lines))
}

/// Yields the start and the length of each half of a list, then of each quarter, and so on.
fn stretches(length: usize) -> impl Iterator<Item = (usize, usize)> + Send {
    let counts = std::iter::successors(Some(length / 2), |count| Some(count / 2));
    counts.take_while(|&count| count > 0).flat_map(move |count| {
        (0..length / count).map(move |index| (length - (index + 1) * count, count))
    })
}

#[derive(Clone, Copy)]
enum Edit {
    Lines {
        start: usize,
        count: usize,
    },
    Words {
        line: usize,
        start: usize,
        count: usize,
    },
    /// Lowers a number, or shortens a word.
    Word(Place),
}

impl Edit {
    fn results(self, lines: &Lines) -> Vec<Vec<u8>> {
        let mut edited = lines.clone();
        match self {
            Self::Lines { start, count } => {
                edited.drain(start..start + count);
                with_lower_counts(&edited, start, count)
            }
            Self::Words { line, start, count } => {
                edited[line].drain(start..start + count);
                with_lower_counts(&edited, line + 1, count)
            }
            Self::Word(place @ (line, index)) => {
                let word = lines[line][index];
                if let Ok(number) = word.parse::<i64>() {
                    let mut lower = vec![0, 1, number / 2, number - number.signum()];
                    lower.retain(|other| other.unsigned_abs() < number.unsigned_abs());
                    return lower.iter().map(|other| join(lines, Some((place, *other)))).collect();
                }
                let length = if word.is_ascii() { word.len() } else { 0 };
                let halves_and_ends =
                    [length / 2, 1].into_iter().filter(|&count| count > 0 && count < length);
                let mut results = Vec::new();
                for count in halves_and_ends {
                    for rest in [&word[count..], &word[..length - count]] {
                        edited[line][index] = rest;
                        results.extend(with_lower_counts(&edited, line, count));
                    }
                }
                results
            }
        }
    }
}

/// Returns the lines as they are, and with each number that may have counted what was removed lowered by
/// `removed`. Such a number lies before the line `end`: on the first line, or on the nearest shorter ones.
fn with_lower_counts(lines: &Lines, end: usize, removed: usize) -> Vec<Vec<u8>> {
    let mut heading_lines = vec![0];
    let changes_length =
        |&line: &usize| line + 1 >= lines.len() || lines[line].len() != lines[line + 1].len();
    heading_lines.extend((1..end).rev().filter(changes_length).take(2));

    let mut results = Vec::new();
    for line in heading_lines.into_iter().filter(|&line| line < end) {
        for (index, word) in lines[line].iter().enumerate().take(MAX_COUNTS) {
            if let Some(rest) =
                word.parse::<usize>().ok().and_then(|count| count.checked_sub(removed))
            {
                results.push(join(lines, Some(((line, index), rest as i64))));
            }
        }
    }
    results.push(join(lines, None));
    results
}

/// Writes the lines, with one word replaced by a number if that is given.
fn join(lines: &Lines, replacement: Option<(Place, i64)>) -> Vec<u8> {
    let mut text = String::new();
    for (line, words) in lines.iter().enumerate() {
        for (index, word) in words.iter().enumerate() {
            if index > 0 {
                text.push(' ');
            }
            match replacement {
                Some((place, number)) if place == (line, index) => text += &number.to_string(),
                _ => text += word,
            }
        }
        text.push('\n');
    }
    text.into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proposes(input: &str, smaller: &str) -> bool {
        reductions(input.as_bytes()).any(|proposal| proposal == smaller.as_bytes())
    }

    #[test]
    fn a_count_falls_with_the_lines_words_or_letters_that_go() {
        assert!(proposes("9 3\n1 2\n3 4\n5 6\n", "9 2\n1 2\n5 6\n"));
        assert!(proposes("1\n4\n5 6 7 8\n", "1\n2\n5 6\n"));
        assert!(proposes("4\nabcd\n", "2\ncd\n"));
    }

    #[test]
    fn a_number_moves_towards_zero_and_stops_there() {
        assert!(proposes("-8\n", "-4\n"));
        assert_eq!(reductions(b"0\n").count(), 0);
    }
}
