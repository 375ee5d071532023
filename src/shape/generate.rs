//! The generator. It drafts an input in one pass, redraws a line whose conditions fail, and starts
//! afresh at another scale when it is stuck. All of that draws on one budget, so it always ends.

use std::collections::HashSet;
use std::fmt::Write;

use super::number::Number;
use super::plan::{Graph, Key, Line, List, Order, Repeat, Role, Slot, Statement, Value};
use super::random::Random;
use super::style::{self, Place, Style};
use super::{MAX_VALUES, Shape, graph, read};

const DRAFTS: usize = 60;
const REDRAWS: usize = 200;
/// The values that may be drawn and thrown away, beyond a few for each that is kept.
const WASTE: i128 = 200_000;

/// The error says what could not be met.
type Drawn<T> = Result<T, String>;

struct Draft<'a> {
    shape: &'a Shape,
    random: &'a mut Random,
    scale: u8,
    text: String,
    known: Vec<Number>,
    totals: Vec<i128>,
    styles: Vec<Option<Style>>,
    /// How often the current line is written, and how many of those times are still to come.
    times: i128,
    later: i128,
    place: Place,
    /// How often the current line or element has been redrawn.
    redraws: usize,
    drawn: i128,
    wasted: i128,
}

pub fn input(shape: &Shape, seed: u64, scale: u8) -> Drawn<Vec<u8>> {
    search(shape, seed, scale, DRAFTS)
}

/// Shows that the shape can be satisfied.
pub fn any_input(shape: &Shape) -> Drawn<()> {
    search(shape, 0, 0, 10 * DRAFTS).map(drop)
}

fn search(shape: &Shape, seed: u64, wanted: u8, drafts: usize) -> Drawn<Vec<u8>> {
    let (mut random, slots) = (Random::new(seed), shape.variables.len());
    let (mut reason, mut spent) = (String::new(), 0);
    let patience = if wanted == 0 { 5 * WASTE } else { 3 * MAX_VALUES };
    for attempt in 0..drafts {
        let drift = (attempt.saturating_sub(2) * 2) as i128;
        let scale = random
            .between((i128::from(wanted) - drift).max(0), (i128::from(wanted) + drift).min(100))
            as u8;
        let mut draft = Draft {
            shape,
            random: &mut random,
            scale,
            text: String::new(),
            known: vec![Number::default(); slots],
            totals: vec![0; slots],
            styles: (0..slots).map(|_| None).collect(),
            times: 1,
            later: 0,
            place: Place { index: 0, count: 1 },
            redraws: 0,
            drawn: 0,
            wasted: 0,
        };
        let drafted = draft.block(&shape.body);
        match drafted.and_then(|()| {
            read::validate(shape, draft.text.as_bytes()).map_err(|misfit| misfit.message)
        }) {
            Ok(()) => return Ok(draft.text.into_bytes()),
            Err(fault) if attempt == 0 => reason = fault,
            Err(_) => {}
        }
        spent += draft.drawn + draft.wasted;
        if spent > patience {
            break;
        }
    }
    Err(reason)
}

pub fn write_letter(text: &mut String, letter: char, json: bool) {
    if json && matches!(letter, '"' | '\\') {
        text.push('\\');
    }
    text.push(letter);
}

pub fn write_word(text: &mut String, word: &str, quoted: bool) {
    text.extend(quoted.then_some('"'));
    word.chars().for_each(|letter| write_letter(text, letter, quoted));
    text.extend(quoted.then_some('"'));
}

fn too_large() -> String {
    format!("the input would hold more than {MAX_VALUES} values")
}

impl Draft<'_> {
    fn block(&mut self, body: &[Statement]) -> Drawn<()> {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(kinds) => self.any_line(kinds, None).map(drop),
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::Graph(graph) => self.graph(graph),
        })
    }

    fn range(&self, slot: Slot) -> Drawn<(i128, i128)> {
        let variable = &self.shape.variables[slot];
        let (low, mut high) = variable.useful_range(&self.known);
        if let Some(limit) = variable.total {
            let reserved = self.later.saturating_mul(variable.least.units.max(0));
            let left = limit.saturating_sub(self.totals[slot]).saturating_sub(reserved);
            high = high.min(left);
        }
        if variable.size && self.times > 1 {
            high = high.min((MAX_VALUES / 2 / self.times).max(low));
        }
        if low > high {
            let (low, high) = (variable.number(low), variable.number(high));
            return Err(format!(
                "{} would have to be at least {low} and at most {high}",
                variable.name
            ));
        }
        Ok((low, high))
    }

    fn set(&mut self, slot: Slot, units: i128) -> Drawn<i128> {
        self.known[slot] = self.shape.variables[slot].number(units);
        self.totals[slot] = self.totals[slot].saturating_add(units);
        self.drawn += 1;
        if self.drawn > 3 * MAX_VALUES { Err(too_large()) } else { Ok(units) }
    }

    fn draw(&mut self, slot: Slot) -> Drawn<i128> {
        let (variable, range) = (&self.shape.variables[slot], self.range(slot)?);
        let units = if range.0 == range.1 {
            range.0
        } else if variable.size {
            let drift = 3 * self.redraws as i128;
            let scale = i128::from(self.scale);
            let scale = self.random.between((scale - drift).max(0), (scale + drift / 4).min(100));
            style::size(self.random, range, scale as u8)
        } else if self.redraws > 2 {
            self.random.between(range.0, range.1)
        } else if self.times == 1 || self.redraws > 0 {
            // Equal values are a boundary too.
            let earlier = self.known[self.random.below(slot + 1)].floor(variable.places);
            let echo = self.random.one_in(8) && (range.0..=range.1).contains(&earlier);
            if echo { earlier } else { style::notable(self.random, range) }
        } else {
            let style = self.styles[slot].get_or_insert_with(|| {
                Style::new(self.random, range, variable.role != Role::Single)
            });
            style.next(self.random, range, self.place)
        };
        self.set(slot, units)
    }

    /// Runs `each` for every position of a sequence.
    fn each(
        &mut self,
        count: i128,
        mut each: impl FnMut(&mut Self, usize) -> Drawn<()>,
    ) -> Drawn<()> {
        if count > MAX_VALUES || count * self.times > 2 * MAX_VALUES {
            return Err(too_large());
        }
        let outside = (self.times, self.later, self.place);
        self.times *= count.max(1);
        let outcome = (0..count as usize).try_for_each(|index| {
            self.later = outside.1 * count + count - 1 - index as i128;
            self.place = Place { index, count: count as usize };
            each(self, index)
        });
        (self.times, self.later, self.place) = outside;
        outcome
    }

    /// Repeats `attempt`, undoing what it wrote, until it succeeds.
    fn insist<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Drawn<T>) -> Drawn<T> {
        let (length, redraws, drawn) = (self.text.len(), self.redraws, self.drawn);
        let summed = self.shape.variables.iter().any(|variable| variable.total.is_some());
        let totals = summed.then(|| self.totals.clone());
        let outcome = loop {
            let outcome = attempt(self);
            if outcome.is_ok() {
                break outcome;
            }
            self.wasted += self.drawn - drawn + 1;
            self.drawn = drawn;
            self.redraws += 1;
            if self.redraws >= REDRAWS || self.wasted > WASTE + 8 * drawn {
                break outcome;
            }
            self.text.truncate(length);
            if let Some(totals) = &totals {
                self.totals.clone_from(totals);
            }
        };
        self.redraws = redraws;
        outcome
    }

    /// Writes a line whose key is not among `seen`. Keys are made only where `seen` is given.
    fn any_line(&mut self, kinds: &[Line], seen: Option<&HashSet<Key>>) -> Drawn<Key> {
        self.insist(|draft| {
            // One kind, which the scale picks, is the most frequent.
            let favourite = kinds.len() > 1 && draft.random.one_in(3);
            let kind = if favourite {
                usize::from(draft.scale) % kinds.len()
            } else {
                draft.random.below(kinds.len())
            };
            let key = draft.line(&kinds[kind], 0, seen.is_some())?;
            if seen.is_some_and(|seen| seen.contains(&key)) {
                Err("too few lines are distinct".into())
            } else {
                Ok(key)
            }
        })
    }

    /// Writes all but the first `given` values.
    fn line(&mut self, line: &Line, given: usize, keyed: bool) -> Drawn<Key> {
        let (start, mut keys) = (self.text.len(), Vec::new());
        for value in &line.values[given..] {
            let before = self.text.len();
            self.text.extend((given > 0 || before > start).then_some(' '));
            let gap = self.text.len();
            let key = self.value(value, keyed, None)?;
            keys.extend(keyed.then_some(key));
            if self.text.len() == gap {
                self.text.truncate(before);
            }
        }
        self.text.push('\n');
        match line.conditions.iter().find(|condition| !condition.holds(&self.known)) {
            Some(condition) => Err(format!("`{}` did not hold", condition.text)),
            None => Ok(Key::List(keys)),
        }
    }

    fn write_number(&mut self, slot: Slot) {
        // Writing to a `String` cannot fail.
        let _ = write!(self.text, "{}", self.known[slot]);
    }

    fn value(&mut self, value: &Value, keyed: bool, width: Option<i128>) -> Drawn<Key> {
        let (slot, json) = (value.slot(), self.shape.json);
        let units = match width {
            Some(width) => self.set(slot, width)?,
            None => self.draw(slot)?,
        };
        Ok(match value {
            Value::Number(_) => {
                self.write_number(slot);
                Key::Number(units)
            }
            Value::Word { words, quoted, .. } => {
                write_word(&mut self.text, &words[units as usize], *quoted);
                Key::Text(words[units as usize].clone())
            }
            Value::Text { letter, alphabet, .. } => {
                let mut word = String::new();
                self.each(units, |draft, index| {
                    let mut choice = draft.draw(*letter)? as usize;
                    if !json
                        && alphabet[choice] == ' '
                        && (index == 0 || index as i128 == units - 1)
                    {
                        choice = (choice + 1) % alphabet.len();
                    }
                    word.push(alphabet[choice]);
                    Ok(())
                })?;
                write_word(&mut self.text, &word, json);
                Key::Text(word)
            }
            Value::List(list) => {
                self.text.extend(json.then_some('['));
                let keys = self.list(list, units, keyed)?;
                self.text.extend(json.then_some(']'));
                Key::List(keys)
            }
        })
    }

    fn list(&mut self, list: &List, count: i128, keyed: bool) -> Drawn<Vec<Key>> {
        let separator = if self.shape.json { ", " } else { " " };
        let (mut width, slot) = (None, list.element.slot());
        if let (true, Value::Number(_)) = (list.order.distinct, &*list.element) {
            return self.distinct_numbers(slot, count, list.order, separator);
        }
        let mut element = |draft: &mut Self, keyed| {
            let key = draft.value(&list.element, keyed, width)?;
            width = list.rectangular.then(|| draft.known[slot].units);
            Ok(key)
        };
        if list.order.any() {
            return self.ordered(count, list.order, separator, |draft, seen| {
                draft.insist(|draft| match element(draft, true)? {
                    key if seen.contains(&key) => Err("too few elements are distinct".into()),
                    key => Ok(key),
                })
            });
        }
        let mut keys = Vec::new();
        self.each(count, |draft, index| {
            draft.text.push_str(if index > 0 { separator } else { "" });
            element(draft, keyed).map(|key| keys.extend(keyed.then_some(key)))
        })?;
        Ok(keys)
    }

    fn distinct_numbers(
        &mut self,
        slot: Slot,
        count: i128,
        order: Order,
        separator: &str,
    ) -> Drawn<Vec<Key>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let range = self.range(slot)?;
        if count > range.1 - range.0 + 1 {
            return Err(format!(
                "{} has fewer than {count} distinct values",
                self.shape.variables[slot].name
            ));
        }
        let mut values = Vec::new();
        self.each(count, |draft, index| {
            if index == 0 {
                values = style::distinct(draft.random, range, count as usize);
                if order.sorted {
                    values.sort_unstable();
                }
            } else {
                draft.text.push_str(separator);
            }
            draft.set(slot, values[index]).map(|_| draft.write_number(slot))
        })?;
        Ok(values.into_iter().map(Key::Number).collect())
    }

    /// Writes items that are distinct, sorted or both. `item` is told which keys to avoid.
    fn ordered(
        &mut self,
        count: i128,
        order: Order,
        separator: &str,
        mut item: impl FnMut(&mut Self, &HashSet<Key>) -> Drawn<Key>,
    ) -> Drawn<Vec<Key>> {
        let (start, mut seen, mut items) = (self.text.len(), HashSet::new(), Vec::new());
        self.each(count, |draft, _| {
            let key = item(draft, &seen)?;
            seen.extend(order.distinct.then(|| key.clone()));
            items.push((key, draft.text.split_off(start)));
            Ok(())
        })?;
        if order.sorted {
            items.sort();
        }
        let (keys, texts): (_, Vec<_>) = items.into_iter().unzip();
        self.text.push_str(&texts.join(separator));
        Ok(keys)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Drawn<()> {
        let count = self.draw(repeat.count)?;
        let enter = |draft: &mut Self| draft.set(repeat.round, draft.place.index as i128 + 1);
        let lone = repeat
            .line()
            .filter(|line| line.conditions.is_empty())
            .map(|line| line.values.as_slice());
        match (lone, repeat.body.as_slice()) {
            (Some([Value::Number(slot)]), _)
                if repeat.order.distinct && self.shape.variables[repeat.round].name.is_empty() =>
            {
                self.distinct_numbers(*slot, count, repeat.order, "\n")?;
                self.text.extend((count > 0).then_some('\n'));
            }
            (_, [Statement::Line(kinds)]) if repeat.order.any() => {
                self.ordered(count, repeat.order, "", |draft, seen| {
                    enter(draft).and_then(|_| draft.any_line(kinds, Some(seen)))
                })?;
            }
            (_, body) => self.each(count, |draft, _| {
                enter(draft)?;
                draft.insist(|draft| {
                    let start = draft.text.len();
                    draft.block(body)?;
                    let closes = repeat
                        .until
                        .as_deref()
                        .is_some_and(|last| draft.text[start..].lines().next() == Some(last));
                    if closes { Err("a repeat began with the closing line".into()) } else { Ok(()) }
                })
            })?,
        }
        if let Some(last) = &repeat.until {
            self.text.extend([last, "\n"]);
        }
        Ok(())
    }

    fn graph(&mut self, graph: &Graph) -> Drawn<()> {
        let count = self.draw(graph.count)?;
        let (first, last) = self.shape.variables[graph.ends[0]].range(&self.known);
        let vertices = (last - first + 1).max(0);
        if count.max(vertices) * self.times > MAX_VALUES {
            return Err(too_large());
        }
        self.drawn += vertices;
        let plain = graph.ends.iter().any(|&end| self.shape.variables[end].conditioned);
        let edges = graph::build(self.random, graph.kind, vertices as usize, count as usize, plain)
            .ok_or_else(|| format!("no such graph has {vertices} vertices and {count} edges"))?;
        self.each(count, |draft, index| {
            draft.insist(|draft| {
                let mut edge = edges[index];
                if plain && draft.redraws % 2 == 1 {
                    edge.reverse();
                }
                for (side, end) in graph.ends.into_iter().enumerate() {
                    draft.text.extend((side == 1).then_some(' '));
                    draft.set(end, first + edge[side] as i128)?;
                    draft.write_number(end);
                }
                draft.line(&graph.edge, 2, false).map(drop)
            })
        })
    }
}
