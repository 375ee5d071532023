//! Names what is special about an input, in the ways that a tester would try by hand: values at their
//! bounds, zero and negative values, ties, repeated items, and graphs that are paths or stars.
//!
//! `strengthen` proposes cases with the features that no case has. They catch mistakes that no change to
//! a right solution would imitate, such as a chain of comparisons that forgets ties.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashSet};

use super::model::{CompactGraph, Role, Shape, Variable, degrees};
use super::validate::{Mode, Occurrence, Sequence, Trace};

/// Ties are looked for among at most this many numbers of one range.
const MAX_PEERS: usize = 6;
/// A size that may be tiny is also tried at this many values above its lower bound.
const SMALL_SIZES: i128 = 2;
/// A `float` holds every integer up to this, and no odd one beyond it.
const EXACT_IN_FLOAT: i128 = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature {
    /// Words that follow "a case with".
    pub text: String,
    /// Whether the feature is one of large inputs, whose worth shrinking would take away.
    pub is_large: bool,
}

impl Feature {
    pub fn small(text: String) -> Self {
        Self { text, is_large: false }
    }

    pub fn large(text: String) -> Self {
        Self { text, is_large: true }
    }
}

/// An input with its trace.
struct Traced<'a> {
    variables: &'a [Variable],
    input: &'a [u8],
    trace: Trace,
    /// The occurrences of each variable.
    by_variable: Vec<Vec<usize>>,
}

impl Shape {
    /// Returns the features of an input. An invalid input has none.
    pub fn features(&self, input: &[u8]) -> BTreeSet<Feature> {
        let trace = self.trace(input, Mode::Trace).unwrap_or_default();
        let mut by_variable = vec![Vec::new(); self.variables.len()];
        for (index, occurrence) in trace.occurrences.iter().enumerate() {
            by_variable[occurrence.variable].push(index);
        }
        let traced = Traced { variables: &self.variables, input, trace, by_variable };

        let mut features = BTreeSet::new();
        for (id, variable) in self.variables.iter().enumerate() {
            if variable.is_boundable() && variable.exact().is_none() && variable.min != variable.max
            {
                features.extend(edge_values(variable, &traced.occurrences_of(id)));
            }
        }
        features.extend(traced.all_sizes_largest());
        for peers in traced.peers() {
            features.extend(traced.relations(&peers));
        }
        for sequence in &traced.trace.sequences {
            features.extend(traced.form_of(sequence));
        }
        features
    }
}

/// Returns the features of a variable that is at or beside a bound, or zero or negative.
fn edge_values(variable: &Variable, occurrences: &[&Occurrence]) -> Vec<Feature> {
    let Variable { name, is_size, role, .. } = variable;
    let name = if *role == Role::Element { &format!("{name}[i]") } else { name };
    let has = |test: &dyn Fn(&Occurrence) -> bool| occurrences.iter().any(|it| test(it));
    let mut features = Vec::new();
    let mut add = |is_present: bool, text: String, is_large: bool| {
        if is_present {
            features.push(Feature { text, is_large });
        }
    };
    add(has(&|it| it.units == it.range.low), format!("{name} at its lower bound"), false);
    add(has(&|it| it.units == it.range.high), format!("{name} at its upper bound"), *is_size);
    if variable.min.units < 0 && variable.max.units > 0 {
        add(has(&|it| it.units == 0), format!("{name} = 0"), false);
        add(has(&|it| it.units < 0), format!("{name} < 0"), false);
    }
    if *is_size && variable.min.units <= SMALL_SIZES && variable.max.units > 3 * SMALL_SIZES {
        for size in (1..=SMALL_SIZES).map(|step| variable.min.units + step) {
            add(has(&|it| it.units == size), format!("{name} = {size}"), false);
        }
    }
    if variable.max.units > if *is_size { 2 * SMALL_SIZES } else { EXACT_IN_FLOAT } {
        let is_large_and_odd =
            |it: &Occurrence| it.units > variable.max.units / 2 && it.units % 2 == 1;
        add(has(&is_large_and_odd), format!("a large, odd {name}"), *is_size);
    }
    features
}

impl Traced<'_> {
    fn occurrences_of(&self, id: usize) -> Vec<&Occurrence> {
        self.by_variable[id].iter().map(|&index| &self.trace.occurrences[index]).collect()
    }

    fn all_sizes_largest(&self) -> Option<Feature> {
        let mut sizes = Vec::from_iter(0..self.variables.len());
        sizes.retain(|&id| self.variables[id].is_size && self.variables[id].exact().is_none());
        let is_largest =
            |&id: &usize| self.occurrences_of(id).iter().any(|it| it.units == it.range.high);
        (sizes.len() > 1 && sizes.iter().all(is_largest))
            .then(|| Feature::large("every size at its upper bound".to_owned()))
    }

    /// Returns the sets of numbers that occur once each and have one range, as `a, b, c: 1..9` do.
    fn peers(&self) -> Vec<Vec<&Occurrence>> {
        let mut sets: Vec<Vec<&Occurrence>> = Vec::new();
        for (variable, indices) in self.variables.iter().zip(&self.by_variable) {
            let [index] = indices[..] else { continue };
            if variable.role != Role::Scalar {
                continue;
            }
            let is_alike = |set: &&mut Vec<&Occurrence>| {
                let other = &self.variables[set[0].variable];
                (other.min, other.max, other.is_size)
                    == (variable.min, variable.max, variable.is_size)
            };
            let occurrence = &self.trace.occurrences[index];
            match sets.iter_mut().find(is_alike) {
                Some(set) => set.push(occurrence),
                None => sets.push(vec![occurrence]),
            }
        }
        sets.retain(|set| (2..=MAX_PEERS).contains(&set.len()));
        sets
    }

    /// Says which of some numbers are the least and which the greatest, if one or two are, or that all
    /// are equal.
    fn relations(&self, peers: &[&Occurrence]) -> Vec<Feature> {
        let names_where = |test: &dyn Fn(i128) -> bool| {
            let chosen = peers.iter().filter(|it| test(it.units));
            Vec::from_iter(chosen.map(|it| self.variables[it.variable].name.as_str()))
        };
        let least = peers.iter().fold(i128::MAX, |least, it| least.min(it.units));
        let greatest = peers.iter().fold(i128::MIN, |greatest, it| greatest.max(it.units));
        if least == greatest {
            return vec![Feature::small(names_where(&|_| true).join(" = "))];
        }

        let mut features = Vec::new();
        for (extreme, sign) in [(least, '<'), (greatest, '>')] {
            let at_extreme = names_where(&|units| units == extreme);
            let others = names_where(&|units| units != extreme).join(", ");
            // Of two numbers, the greatest says no more than the least.
            if at_extreme.len() <= 2 && (peers.len() > 2 || sign == '<') {
                features
                    .push(Feature::small(format!("{} {sign} {others}", at_extreme.join(" = "))));
            }
        }
        features
    }

    /// Returns the features of a list, a string, a repeat or a graph as a whole.
    fn form_of(&self, sequence: &Sequence) -> Vec<Feature> {
        let items =
            Vec::from_iter(sequence.items.iter().map(|span| self.input[span.clone()].trim_ascii()));
        if sequence.graph.is_some() {
            return Vec::from_iter(self.graph_form(sequence, &items));
        }
        let [_, _, ..] = items[..] else { return Vec::new() };
        // The length is recorded after the items, and so just after the last value in them.
        let Some(last_value) = self.trace.occurrences[..sequence.length_index].last() else {
            return Vec::new();
        };
        let name = &self.variables[last_value.variable].name;
        let is_list =
            matches!(self.variables[last_value.variable].role, Role::Element | Role::Letter);
        let subject = match self.variables[last_value.variable].role {
            _ if is_list => format!("elements of {name}"),
            Role::Scalar | Role::Word => format!("lines with {name}"),
            _ => return Vec::new(),
        };

        let mut texts = Vec::new();
        match items.iter().collect::<HashSet<_>>().len() {
            1 => texts.push(format!("all {subject} equal")),
            distinct if distinct < items.len() => texts.push(format!("some {subject} equal")),
            2 => {}
            _ => texts.push(format!("all {subject} different")),
        }
        let numbers: Option<Vec<_>> = items.iter().map(|item| integer(item)).collect();
        if let Some(numbers) = numbers.filter(|numbers| numbers.len() > 2) {
            for (ordering, word) in [(Ordering::Less, "rising"), (Ordering::Greater, "falling")] {
                if numbers.is_sorted_by(|a, b| a.cmp(b) == ordering) {
                    texts.push(format!("the {subject} {word}"));
                }
            }
        }
        texts.into_iter().map(Feature::small).collect()
    }

    /// Says whether a graph with at least half of the most vertices is a path or a star.
    fn graph_form(&self, sequence: &Sequence, edge_lines: &[&[u8]]) -> Option<Feature> {
        let vertex = &self.variables[sequence.graph?.ends[0]];
        let ends = edge_lines.iter().flat_map(|line| line.split(|&byte| byte == b' ').take(2));
        let graph = CompactGraph::new(ends.map(integer).collect::<Option<_>>()?);
        let vertex_count = graph.labels.len();
        if vertex_count != graph.edges.len() + 1 || (vertex_count as i128) < vertex.max.units / 2 {
            return None;
        }
        let form = match degrees(&graph.edges, vertex_count).into_iter().max()? {
            2 => "a long path",
            degree if degree == graph.edges.len() => "a large star",
            _ => return None,
        };
        Some(Feature::large(form.to_owned()))
    }
}

fn integer(text: &[u8]) -> Option<i128> {
    str::from_utf8(text).ok()?.parse().ok()
}
