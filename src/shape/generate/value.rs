//! The generator's writing of one value on a line: a number, a word, a string or a list, plainly or
//! as JSON.
//!
//! Any change to the draws or to their order changes the bytes that seeds generate. Values are
//! handled in units, which `model/variable.rs` explains.

use std::fmt::Write;

use super::draft::{Draft, DrawResult};
use super::sample;
use crate::shape::model::{Key, List, Order, Value, VariableId, quote};

impl Draft<'_> {
    /// Draws and writes a value, and returns the key by which `distinct` and `sorted` compare it. A
    /// list's key may be left empty unless `needs_key` is set.
    ///
    /// `row_width` gives the value's length, for a row that must be as long as the rows before it.
    pub fn value(
        &mut self,
        value: &Value,
        needs_key: bool,
        row_width: Option<i128>,
    ) -> DrawResult<Key> {
        let id = value.variable();
        let units = match row_width {
            Some(width) => {
                self.bind(id, width)?;
                width
            }
            None => self.draw(id)?,
        };

        Ok(match value {
            Value::Number(_) => {
                self.write_binding(id);
                Key::Number(units)
            }
            Value::Word(_) => {
                let variable = &self.variables[id];
                let word = &variable.words[units as usize];
                self.text += &quote(word, variable.quoted);
                Key::Text(word.clone())
            }
            Value::String { letter, .. } => {
                let string = self.draw_string(*letter, units)?;
                self.text += &quote(&string, self.json);
                Key::Text(string)
            }
            Value::List(list) if self.json => {
                self.text.push('[');
                let keys = self.elements(list, units, ", ", needs_key)?;
                self.text.push(']');
                Key::List(keys)
            }
            Value::List(list) => Key::List(self.elements(list, units, " ", needs_key)?),
        })
    }

    /// Binds and writes a number that has already been chosen.
    pub fn number(&mut self, id: VariableId, units: i128) -> DrawResult {
        self.bind(id, units)?;
        self.write_binding(id);
        Ok(())
    }

    fn write_binding(&mut self, id: VariableId) {
        // Writing to a `String` cannot fail.
        _ = write!(self.text, "{}", self.bindings[id]);
    }

    /// Draws the letters of a string, without writing them.
    fn draw_string(&mut self, letter: VariableId, length: i128) -> DrawResult<String> {
        let alphabet = &self.variables[letter].alphabet;
        let mut string = String::new();
        self.for_each_item(length, |draft, index| {
            let mut choice = draft.draw(letter)? as usize;
            // Without quotes, a space at either end would not be read as part of the string.
            let is_at_end = index == 0 || index as i128 == length - 1;
            if !draft.json && is_at_end && alphabet[choice] == ' ' {
                choice = (choice + 1) % alphabet.len();
            }
            string.push(alphabet[choice]);
            Ok(())
        })?;
        Ok(string)
    }

    /// Writes the elements of a list, and returns their keys if `needs_key` is set.
    fn elements(
        &mut self,
        List { order, element, .. }: &List,
        length: i128,
        separator: &str,
        needs_key: bool,
    ) -> DrawResult<Vec<Key>> {
        let id = element.variable();
        if order.distinct && matches!(**element, Value::Number(_)) {
            return self.distinct_numbers(id, length, *order, separator);
        }

        // In a rectangular array, the first row that is drawn fixes the width of the others.
        let mut row_width = None;
        let mut write_element = |draft: &mut Self| -> DrawResult<Key> {
            let key = draft.value(element, needs_key || order.is_constrained(), row_width)?;
            if draft.variables[id].is_row_width {
                row_width = Some(draft.bindings[id].units);
            }
            Ok(key)
        };

        if order.is_constrained() {
            return self.ordered_items(length, *order, separator, |draft, _, taken| {
                draft.retry(|draft| {
                    let key = write_element(draft)?;
                    if taken.contains(&key) {
                        return Err("too few elements are distinct".into());
                    }
                    Ok(key)
                })
            });
        }

        let mut keys = Vec::new();
        self.for_each_item(length, |draft, index| {
            if index > 0 {
                draft.text += separator;
            }
            let key = write_element(draft)?;
            if needs_key {
                keys.push(key);
            }
            Ok(())
        })?;
        Ok(keys)
    }

    /// Writes `count` different values of one variable, and returns their keys. They are drawn
    /// together, since drawing them one by one would mostly give duplicates in a crowded range.
    pub fn distinct_numbers(
        &mut self,
        id: VariableId,
        count: i128,
        order: Order,
        separator: &str,
    ) -> DrawResult<Vec<Key>> {
        let mut keys = Vec::new();
        if count == 0 {
            return Ok(keys);
        }
        let range = self.feasible_range(id)?;
        if count > range.count() {
            let name = &self.variables[id].name;
            return Err(format!("{name} has fewer than {count} distinct values"));
        }
        self.check_length(count)?;

        let mut values = sample::distinct(self.random, range, count as usize);
        if order.sorted {
            values.sort_unstable();
        }
        for units in values {
            if !keys.is_empty() {
                self.text += separator;
            }
            self.number(id, units)?;
            keys.push(Key::Number(units));
        }
        Ok(keys)
    }
}
