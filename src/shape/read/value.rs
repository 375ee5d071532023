//! Reads one value: a number, a word, a string or a list, written plainly or as JSON.

use std::ops::Range;

use super::super::number::Number;
use super::super::plan::{Key, List, Slot, Value};
use super::{Orderly, Read, Reader};

impl Reader<'_> {
    /// `width` is the length that a row shares with those before it.
    pub(super) fn value(&mut self, value: &Value, keyed: bool, width: Option<i128>) -> Read<Key> {
        let name = &self.shape.variables[value.slot()].name;
        let start = self.at;
        let key = match value {
            Value::Number(slot) => Key::Number(self.number(*slot)?),
            Value::Word { choice, words, quoted } => {
                self.gap();
                let start = self.at;
                let word = if *quoted {
                    self.quoted()?.into_iter().map(|it| it.0).collect()
                } else {
                    self.token().to_owned()
                };
                let Some(index) = words.iter().position(|known| *known == word) else {
                    return self.expected(start, &format!("`{}`", words.join("` or `")));
                };
                self.accept(*choice, Number::whole(index as i128), start..self.at)?;
                Key::Text(word)
            }
            Value::Text { length, letter, alphabet } => {
                Key::Text(self.string(*length, *letter, alphabet)?)
            }
            Value::List(list) => Key::List(self.list(list, keyed)?),
        };
        match (width, self.known[value.slot()].units) {
            (Some(width), found) if found != width => {
                Err((start, format!("{name} is {found}, but the first row's length is {width}")))
            }
            _ => Ok(key),
        }
    }

    fn number(&mut self, slot: Slot) -> Read<i128> {
        self.gap();
        let (variable, start) = (&self.shape.variables[slot], self.at);
        let token = self.token();
        let digits = token.strip_prefix('-').unwrap_or(token).as_bytes();
        let plain = !matches!(digits, [b'+', ..] | [b'0', b'0'..=b'9', ..])
            && (variable.loose || !digits.iter().any(u8::is_ascii_alphabetic))
            && (variable.places > 0 || token != "-0");
        let places = digits
            .iter()
            .position(|&byte| byte == b'.')
            .map_or(0, |point| digits.len() - point - 1);
        match Number::parse(token) {
            Some(number) if plain && (variable.loose || places <= variable.places as usize) => {
                self.accept(slot, number, start..self.at)
            }
            _ if variable.loose => self.expected(start, &format!("a number for {}", variable.name)),
            _ if variable.places == 0 => {
                self.expected(start, &format!("an integer for {}", variable.name))
            }
            _ => self.expected(
                start,
                &format!(
                    "a number with at most {} decimals for {}",
                    variable.places, variable.name
                ),
            ),
        }
    }

    /// The letters of a JSON string, and where each is written.
    fn quoted(&mut self) -> Read<Vec<(char, Range<usize>)>> {
        if !self.sign('"') {
            return self.expected(self.at, "a string in quotes");
        }
        let mut letters = Vec::new();
        loop {
            let (start, rest) = (self.at, self.rest_of_line());
            let unit = |from: usize| {
                u16::from_str_radix(rest.get(from..from + 6)?.strip_prefix("\\u")?, 16).ok()
            };
            let letter = match rest.as_bytes() {
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(letters);
                }
                [b'\\', plain @ (b'"' | b'\\' | b'/'), ..] => Some((char::from(*plain), 2)),
                [b'\\', ..] => char::decode_utf16([0, 6].into_iter().map_while(unit))
                    .next()
                    .and_then(Result::ok)
                    .map(|letter| (letter, 6 * letter.len_utf16())),
                _ => rest.chars().next().map(|letter| (letter, letter.len_utf8())),
            };
            let Some((letter, length)) = letter else {
                return self.expected(start, "a printable letter or `\"`");
            };
            self.at += length;
            letters.push((letter, start..self.at));
        }
    }

    fn string(&mut self, length: Slot, letter: Slot, alphabet: &[char]) -> Read<String> {
        let (mut text, mut count, mut elements) = (String::new(), 0, Vec::new());
        self.gap();
        let start = self.at;
        let letters: Box<dyn Iterator<Item = (char, Range<usize>)>> = if self.shape.json {
            Box::new(self.quoted()?.into_iter())
        } else {
            let word = if alphabet.contains(&' ') { self.rest_of_line() } else { self.token() };
            self.at = start + word.len();
            Box::new(
                word.char_indices()
                    .map(|(at, found)| (found, start + at..start + at + found.len_utf8())),
            )
        };
        for (found, span) in letters {
            let Some(index) = alphabet.iter().position(|&known| known == found) else {
                let name = &self.shape.variables[letter].name;
                return Err((
                    span.start,
                    format!("`{}` is not among the letters of {name}", found.escape_debug()),
                ));
            };
            if self.trace.is_some() {
                self.accept(letter, Number::whole(index as i128), span.clone())?;
                elements.push(span);
            }
            text.push(found);
            count += 1;
        }
        self.close_run(length, count, start, elements).map(|()| text)
    }

    fn list(&mut self, list: &List, keyed: bool) -> Read<Vec<Key>> {
        let (json, variable) = (self.shape.json, &self.shape.variables[list.length]);
        let exact = variable.exact().map(|count| count.value(&self.known).floor(0));
        if json && !self.sign('[') {
            return self.expected(self.at, "`[`");
        }
        let (mut keys, mut count, mut elements, mut width) = (Vec::new(), 0, Vec::new(), None);
        let mut orderly = Orderly::default();
        while if json {
            !self.sign(']')
        } else {
            self.at < self.end && exact.is_none_or(|exact| (count as i128) < exact)
        } {
            if json && count > 0 && !self.sign(',') {
                return self.expected(self.at, "`,` or `]`");
            }
            let before = self.at;
            self.gap();
            let start = std::mem::replace(&mut self.at, before);
            let key = self.value(&list.element, keyed || list.order.any(), width)?;
            if self.at == start {
                return self.expected(start, "a value");
            }
            width = list.rectangular.then(|| self.known[list.element.slot()].units);
            keys.extend(keyed.then(|| key.clone()));
            if list.order.any() && !self.lenient {
                orderly.admit(list.order, key, start, "the elements")?;
            }
            self.note(&mut elements, start..self.at);
            count += 1;
        }
        self.close_run(list.length, count, self.at, elements).map(|()| keys)
    }
}
