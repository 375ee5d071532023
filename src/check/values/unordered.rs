//! Compares the outermost arrays as multisets.
//!
//! Sorting pairs the elements where equality is exact, and where they are single floats. Arrays
//! of floats under a tolerance have no such order, and go on to [`matching`].

use std::ops::Range;

use super::reader::{Reader, Token};
use super::{ValueComparer, describe, matching};
use crate::check::Difference;
use crate::model::Scalar;

/// The elements of an array, as runs of one list of tokens.
struct Elements<'a> {
    text: &'a [u8],
    tokens: Vec<Token<'a>>,
    /// In the order of their values.
    sorted: Vec<Element>,
}

struct Element {
    index: usize,
    tokens: Range<usize>,
    bytes: Range<usize>,
}

impl<'a> Elements<'a> {
    /// The reader's text is known to be valid.
    fn read(mut reader: Reader<'a>) -> Self {
        let (mut tokens, mut sorted) = (Vec::new(), Vec::new());
        let (mut first_token, mut first_byte) = (0, 0);
        while let Some(token) = reader.token().ok().filter(|token| *token != Token::End) {
            if reader.level == 1 && token != Token::Close {
                (first_token, first_byte) = (tokens.len(), reader.start);
            }
            tokens.push(token);
            if reader.level == 1 && reader.depth == 1 {
                let (tokens, bytes) = (first_token..tokens.len(), first_byte..reader.at);
                sorted.push(Element { index: sorted.len(), tokens, bytes });
            }
        }
        sorted.sort_by_key(|element| &tokens[element.tokens.clone()]);
        Self { text: reader.text, tokens, sorted }
    }

    fn values(&self) -> Vec<&[Token<'a>]> {
        self.sorted.iter().map(|element| &self.tokens[element.tokens.clone()]).collect()
    }

    /// The index, the value and the excerpt of an element.
    fn show(&self, rank: usize) -> (usize, String, String) {
        let Element { index, bytes, .. } = &self.sorted[rank];
        let value = describe::value(&self.text[bytes.clone()]);
        (*index, value, describe::around(self.text, bytes.start))
    }
}

/// The answer is known to be valid.
pub fn compare(comparer: &ValueComparer, answer: &[u8], output: &[u8]) -> Option<Difference> {
    let (mut left, mut right) = (comparer.reader(answer), comparer.reader(output));
    let starts = describe::excerpts(&left, &right);
    let (wanted, found) = match (left.finish(), right.finish()) {
        (Ok(wanted), Ok(found)) => (wanted, found),
        (_, Err(fault)) | (Err(fault), _) => {
            let output = describe::around(right.text, right.start);
            return Some(Difference { message: describe::fault(&right, fault), output, ..starts });
        }
    };
    if left.counts[0] != right.counts[0] {
        let message = describe::lengths(left.counts[0], right.counts[0]);
        return Some(Difference { message, ..starts });
    }
    // The answer, and not the submission, decides how much memory the tokens take.
    if found > 2 * wanted + 1000 {
        let message = "the inner arrays hold far more elements than expected".to_owned();
        return Some(Difference { message, ..starts });
    }

    let answer = Elements::read(comparer.reader(answer));
    let output = Elements::read(comparer.reader(output));
    let (expected, got) = (answer.values(), output.values());
    let same = |expected: &[Token<'_>], got: &[Token<'_>]| {
        expected.len() == got.len() && expected.iter().zip(got).all(|(a, b)| comparer.same(a, b))
    };
    let mut unpaired = merge(&expected, &got, same)?;
    // Above a relative tolerance of 1, a larger answer can allow a smaller output.
    if let Some(tolerance) = comparer.tolerance
        && comparer.kind.scalar == Scalar::Float
        && (comparer.kind.depth > 1 || tolerance.relative > 1.0)
    {
        unpaired = matching::unpaired(&expected, &got, tolerance, same)?;
    }
    let ((_, missing, answer), (index, extra, output)) =
        (answer.show(unpaired.0), output.show(unpaired.1));
    let message = format!("in any order, {missing} is missing, and {extra} at [{index}] is extra");
    Some(Difference { message, answer, output, ..starts })
}

/// Walks two sorted lists of one length, and returns a position in each that found no partner.
fn merge<T: Ord + Copy>(
    expected: &[T],
    got: &[T],
    same: impl Fn(T, T) -> bool,
) -> Option<(usize, usize)> {
    let (mut left, mut right, mut missing, mut extra) = (0, 0, None, None);
    while left < expected.len() && right < got.len() {
        if same(expected[left], got[right]) {
            (left, right) = (left + 1, right + 1);
        } else if expected[left] < got[right] {
            (missing, left) = (missing.or(Some(left)), left + 1);
        } else {
            (extra, right) = (extra.or(Some(right)), right + 1);
        }
    }
    missing.or(extra).map(|_| (missing.unwrap_or(left), extra.unwrap_or(right)))
}
