//! Compares two JSON arrays whose elements may come in any order.
//!
//! Only the order of the outermost array is ignored, and an element that the answer repeats must be
//! repeated as often. This file splits both arrays into sorted elements and describes a difference.
//! [`matching`] pairs the elements.

use std::ops::Range;

use super::reader::Reader;
use super::token::Token;
use super::{describe, matching};
use crate::check::Difference;
use crate::check::tolerance::Tolerance;
use crate::model::{Scalar, ValueType};

/// Returns a difference, or `None` if the arrays have the same elements. Both readers must be at
/// their start, and the answer must be a valid array.
pub fn compare(answer: Reader, output: Reader, tolerance: Option<Tolerance>) -> Option<Difference> {
    if let Some(difference) = compare_sizes(answer.clone(), output.clone()) {
        return Some(difference);
    }

    let answer_array = SortedArray::read(answer.clone());
    let output_array = SortedArray::read(output.clone());
    let expected = answer_array.values();
    let actual = output_array.values();

    // Each `?` below returns `None` because all the elements have been paired.
    let mut unpaired = matching::pair_sorted(&expected, &actual, tolerance)?;
    // Sorting can miss a pairing of inexact floats in two cases. Arrays of them have no order that
    // keeps close ones together. And with a relative tolerance above 1, a larger answer can accept
    // a smaller output.
    let ValueType { scalar, depth } = answer.value_type;
    if let Some(tolerance) = tolerance
        && scalar == Scalar::Float
        && (depth > 1 || tolerance.relative > 1.0)
    {
        unpaired = matching::pair_within_tolerance(&expected, &actual, tolerance)?;
    }

    let missing = &answer_array.elements[unpaired.missing];
    let extra = &output_array.elements[unpaired.extra];
    Some(Difference {
        message: format!(
            "in any order, {} is missing, and {} at [{}] is extra",
            describe::value(&answer.text[missing.bytes.clone()]),
            describe::value(&output.text[extra.bytes.clone()]),
            extra.index
        ),
        answer: describe::excerpt(answer.text, missing.bytes.start),
        output: describe::excerpt(output.text, extra.bytes.start),
        diff: String::new(),
    })
}

/// Reads both arrays without storing them. Returns a difference if the output is malformed, has
/// the wrong length, or has too many tokens to store.
fn compare_sizes(mut answer: Reader, mut output: Reader) -> Option<Difference> {
    let mut difference = describe::excerpts(&answer, &output);
    let expected_tokens = answer.read_to_end().expect("the answer is valid");
    difference.message = match output.read_to_end() {
        Err(error) => {
            difference.output = describe::excerpt(output.text, output.token_start);
            describe::read_error(&output, error)
        }
        Ok(_) if answer.element_counts[0] != output.element_counts[0] => {
            describe::wrong_length(answer.element_counts[0], output.element_counts[0])
        }
        // This limit lets the answer, and not the submission, decide how much memory tokens take.
        Ok(actual_tokens) if actual_tokens > 2 * expected_tokens + 1000 => {
            "the inner arrays hold far more elements than expected".to_owned()
        }
        Ok(_) => return None,
    };
    Some(difference)
}

/// An array that has been read into memory.
struct SortedArray<'a> {
    /// All the tokens, in the order in which they were written.
    tokens: Vec<Token<'a>>,
    /// The elements of the outermost array, sorted by value.
    elements: Vec<Element>,
}

struct Element {
    /// The element's index in the array as it was written.
    index: usize,
    /// The element's range in [`SortedArray::tokens`].
    tokens: Range<usize>,
    /// The element's range in the JSON text.
    bytes: Range<usize>,
}

impl<'a> SortedArray<'a> {
    /// Reads an array that is known to be valid.
    fn read(mut reader: Reader<'a>) -> Self {
        let mut tokens = Vec::new();
        let mut elements = Vec::new();
        let mut first_token = 0;
        let mut first_byte = 0;
        while let Ok(token) = reader.next_token()
            && token != Token::End
        {
            // At depth 1 there are only whole scalars and the brackets of inner arrays.
            let starts_element = reader.token_depth == 1 && token != Token::Close;
            let ends_element = reader.token_depth == 1 && reader.open_arrays == 1;
            if starts_element {
                first_token = tokens.len();
                first_byte = reader.token_start;
            }
            tokens.push(token);
            if ends_element {
                elements.push(Element {
                    index: elements.len(),
                    tokens: first_token..tokens.len(),
                    bytes: first_byte..reader.position,
                });
            }
        }

        let value = |element: &Element| &tokens[element.tokens.clone()];
        elements.sort_by(|a, b| value(a).partial_cmp(value(b)).expect("no float is NaN"));
        Self { tokens, elements }
    }

    /// Returns the tokens of each element, in sorted order.
    fn values(&self) -> Vec<&[Token<'a>]> {
        self.elements.iter().map(|element| &self.tokens[element.tokens.clone()]).collect()
    }
}
