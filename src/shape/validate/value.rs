//! The validator's reading of one value on a line: a number, a word, a string or a list, written
//! plainly or as JSON. Each value goes to `bounds.rs`, which checks and records it.

use std::ops::Range;

use super::error::{ReadResult, mismatch};
use super::order::OrderCheck;
use super::reader::Reader;
use super::trace::{Mode, Sequence};
use crate::shape::model::{Key, List, Number, Value, Variable, VariableId};

/// A letter of a string, and the bytes that spell it in the input.
type Letter = (char, Range<usize>);

impl Reader<'_> {
    /// Reads a value, and returns the key by which `distinct` and `sorted` compare it. A list's key
    /// is left empty unless `needs_key` is set.
    pub fn value(&mut self, value: &Value, needs_key: bool) -> ReadResult<Key> {
        match *value {
            Value::Number(id) => self.number(id).map(Key::Number),
            Value::Word(id) => self.word(id).map(Key::Text),
            Value::String { length, letter } => self.string(length, letter).map(Key::Text),
            Value::List(ref list) => self.list(list, needs_key).map(Key::List),
        }
    }

    fn number(&mut self, id: VariableId) -> ReadResult<i128> {
        let variable = &self.variables[id];
        let start = self.skip_separator();
        let token = self.token();
        if is_well_spelled(token, variable)
            && let Some(number) = Number::parse(token)
        {
            return self.bind(id, number, start..self.offset);
        }

        let kind = match variable.decimals {
            _ if variable.is_float => "a number",
            0 => "an integer",
            decimals => &format!("a number with at most {decimals} decimals"),
        };
        self.expected(start, &format!("{kind} for {}", variable.name))
    }

    fn word(&mut self, id: VariableId) -> ReadResult<String> {
        let Variable { words, quoted, .. } = &self.variables[id];
        let start = self.skip_separator();
        let word = if *quoted {
            self.json_string()?.into_iter().map(|(letter, _)| letter).collect()
        } else {
            self.token().to_owned()
        };
        let Some(index) = words.iter().position(|allowed| *allowed == word) else {
            return self.expected(start, &format!("`{}`", words.join("` or `")));
        };
        self.bind(id, Number::integer(index as i128), start..self.offset)?;
        Ok(word)
    }

    fn string(&mut self, length: VariableId, letter_id: VariableId) -> ReadResult<String> {
        let Variable { name, alphabet, .. } = &self.variables[letter_id];
        let start = self.skip_separator();
        let letters: Box<dyn Iterator<Item = Letter>> = if self.json {
            Box::new(self.json_string()?.into_iter())
        } else {
            // A string that may hold spaces takes the rest of its line.
            let written = if alphabet.contains(&' ') { self.rest_of_line() } else { self.token() };
            self.offset = start + written.len();
            Box::new(
                written.char_indices().map(|(index, letter)| {
                    (letter, start + index..start + index + letter.len_utf8())
                }),
            )
        };

        let mut string = String::new();
        let mut sequence = Sequence::default();
        for (letter, span) in letters {
            let Some(index) = alphabet.iter().position(|&allowed| allowed == letter) else {
                let letter = letter.escape_debug();
                return mismatch(
                    span.start,
                    format!("`{letter}` is not among the letters of {name}"),
                );
            };
            // A letter of the alphabet is always within bounds, so `bind` serves only the trace.
            if self.is_tracing() {
                self.bind(letter_id, Number::integer(index as i128), span.clone())?;
            }
            self.add_item(&mut sequence, span);
            string.push(letter);
        }
        self.finish_sequence(length, sequence, start)?;
        Ok(string)
    }

    /// Reads a JSON string with its quotes, and returns the letters between them.
    fn json_string(&mut self) -> ReadResult<Vec<Letter>> {
        if !self.eat('"') {
            return self.expected(self.offset, "a string in quotes");
        }
        let mut letters = Vec::new();
        while !self.rest_of_line().starts_with('"') {
            let start = self.offset;
            let Some((letter, length)) = first_json_letter(self.rest_of_line()) else {
                return self.expected(start, "a printable letter or `\"`");
            };
            self.offset += length;
            letters.push((letter, start..self.offset));
        }
        self.offset += 1;
        Ok(letters)
    }

    fn list(&mut self, list: &List, needs_key: bool) -> ReadResult<Vec<Key>> {
        if self.json && !self.eat('[') {
            return self.expected(self.offset, "`[`");
        }
        let exact_length = self.exact_length(list.length);
        let checks_order = list.order.is_constrained() && self.mode != Mode::Repair;
        let element_id = list.element.variable();
        let element = &self.variables[element_id];

        let mut keys = Vec::new();
        let mut sequence = Sequence::default();
        let mut order_check = OrderCheck::default();
        let mut first_width = None;
        while self.has_next_element(sequence.count, exact_length)? {
            let separator_start = self.offset;
            let start = self.next_value_offset();
            let key = self.value(&list.element, needs_key || checks_order)?;

            if element.is_row_width {
                let width = self.bindings[element_id].units;
                let first = *first_width.get_or_insert(width);
                if width != first {
                    let name = &element.name;
                    let message =
                        format!("{name} is {width}, but the first row's length is {first}");
                    return mismatch(separator_start, message);
                }
            }
            // An element that consumes nothing would let this loop run for ever.
            if self.offset == start {
                return self.expected(start, "a value");
            }

            if needs_key {
                keys.push(key.clone());
            }
            if checks_order {
                order_check.check(list.order, key, start, "the elements")?;
            }
            self.add_item(&mut sequence, start..self.offset);
        }
        self.finish_sequence(list.length, sequence, self.offset)?;
        Ok(keys)
    }

    /// Returns whether a list goes on after `count` elements. In JSON, it consumes the `,` or `]`.
    fn has_next_element(&mut self, count: i128, exact_length: Option<i128>) -> ReadResult<bool> {
        if !self.json {
            return Ok(
                self.offset < self.line_end && exact_length.is_none_or(|length| count < length)
            );
        }
        if self.eat(']') {
            return Ok(false);
        }
        if count > 0 && !self.eat(',') {
            return self.expected(self.offset, "`,` or `]`");
        }
        Ok(true)
    }
}

/// Refuses spellings that [`Number::parse`] would take: `+7`, `07`, an integer's `-0`, and, for all
/// but a function's `float`, an exponent or too many decimals.
fn is_well_spelled(token: &str, variable: &Variable) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token).as_bytes();
    if matches!(digits, [b'+', ..] | [b'0', b'0'..=b'9', ..]) {
        return false;
    }
    if token == "-0" && variable.decimals == 0 {
        return false;
    }
    let has_exponent = digits.iter().any(u8::is_ascii_alphabetic);
    let decimals = digits.iter().rev().position(|&byte| byte == b'.').unwrap_or(0);
    variable.is_float || (!has_exponent && decimals <= variable.decimals as usize)
}

/// Decodes the first letter of some text within a JSON string, and returns it with the number of
/// bytes that spell it. Escapes such as `\n` are refused, since no alphabet has control characters.
fn first_json_letter(text: &str) -> Option<(char, usize)> {
    match *text.as_bytes() {
        [b'\\', escaped @ (b'"' | b'\\' | b'/'), ..] => Some((escaped.into(), 2)),
        [b'\\', ..] => {
            // A letter is one `\uXXXX` of six bytes, or a surrogate pair of two.
            let code_unit_at = |start: usize| {
                let hex = text.get(start..start + 6)?.strip_prefix("\\u")?;
                u16::from_str_radix(hex, 16).ok()
            };
            let code_units = [0, 6].into_iter().map_while(code_unit_at);
            let letter = char::decode_utf16(code_units).next()?.ok()?;
            Some((letter, 6 * letter.len_utf16()))
        }
        _ => text.chars().next().map(|letter| (letter, letter.len_utf8())),
    }
}
