//! Finds the *gaps* in a problem's cases: the features that some valid input has, and no case.
//!
//! The shape names the features of an input. This file adds those of its answer and its group.

use std::collections::{BTreeSet, HashMap, HashSet};

use regex::bytes::regex;

use crate::runner::start_of_answer;
use crate::shape::Feature;
use crate::stress::{StressError, StressProblem};
use crate::text::clip;

/// If inputs have at most this many different answers, each answer is a feature.
const MAX_KINDS_OF_ANSWER: usize = 8;
/// Only an answer of at most this size is looked at.
const MAX_ANSWER_BYTES: usize = 200;
const MAX_SHOWN_CHARS: usize = 60;

pub struct Gaps<'a> {
    problem: &'a StressProblem<'a>,
    /// The features of the problem's cases.
    covered: HashSet<Feature>,
    /// The largest number in the answer of any case.
    largest_covered: f64,
    empty_groups: Vec<&'a str>,
    /// The bounds of each group that none of its cases reaches, if there are any.
    unreached_bounds: HashMap<&'a str, Vec<String>>,
    /// The different answers that new inputs have had, up to one more than [`MAX_KINDS_OF_ANSWER`].
    answers: HashSet<blake3::Hash>,
    /// The largest number in those answers. It is infinite once one has been too long to look at.
    largest_answer: f64,
}

impl<'a> Gaps<'a> {
    pub fn of(problem: &'a StressProblem<'a>) -> Result<Self, StressError> {
        let spec = &problem.prepared.spec;
        let mut gaps = Self {
            problem,
            covered: HashSet::new(),
            largest_covered: 0.0,
            empty_groups: Vec::new(),
            unreached_bounds: HashMap::new(),
            answers: HashSet::new(),
            largest_answer: 0.0,
        };
        for case in spec.input_cases() {
            let answer = start_of_answer(spec, case, MAX_ANSWER_BYTES)?;
            // What a case would fill, if it were new, is what it covers.
            gaps.covered.extend(gaps.of_input(&problem.input_of(case)?));
            gaps.covered.extend(gaps.of_answer(&answer));
            gaps.largest_covered = gaps.largest_covered.max(largest_number(&answer));
        }

        let empty = spec.scoring.root.groups.iter().filter(|group| group.cases.is_empty());
        gaps.empty_groups.extend(empty.map(|group| &*group.name));
        for (group, shape) in &problem.prepared.authoring.group_shapes {
            let cases = spec.input_cases().filter(|case| case.group == *group);
            let bounds = shape.unreached_bounds(&mut cases.flat_map(|case| problem.input_of(case)));
            if !bounds.is_empty() {
                gaps.unreached_bounds.insert(group, bounds);
            }
        }
        Ok(gaps)
    }

    /// Takes note of a new input's answer, and returns whether it is a new kind or the largest so far.
    pub fn note_answer(&mut self, answer: &[u8]) -> bool {
        let is_new_kind =
            self.answers.len() <= MAX_KINDS_OF_ANSWER && self.answers.insert(blake3::hash(answer));
        let is_largest = largest_number(answer) > self.largest_answer;
        self.largest_answer = self.largest_answer.max(largest_number(answer));
        is_new_kind || is_largest
    }

    /// Returns the gaps that an input fills, whatever its answer.
    pub fn of_input(&self, input: &[u8]) -> BTreeSet<Feature> {
        let shape = &self.problem.prepared.authoring.shape;
        let mut features = shape.as_ref().map(|shape| shape.features(input)).unwrap_or_default();
        features.retain(|feature| !self.covered.contains(feature));
        let has_group_gaps = !self.empty_groups.is_empty() || !self.unreached_bounds.is_empty();
        if has_group_gaps && let Some(group) = self.problem.group_for(input) {
            features.extend(self.in_group(group, input));
        }
        features
    }

    /// Returns the gaps of a group that an input fills, if it is put there.
    fn in_group(&self, group: &str, input: &[u8]) -> Vec<Feature> {
        let mut features = Vec::new();
        if self.empty_groups.contains(&group) {
            features.push(Feature::small(format!("a place in the empty group {group}")));
        }
        if let Some(unreached) = self.unreached_bounds.get(group) {
            let reached = self.problem.prepared.authoring.group_shapes[group].reached_bounds(input);
            let new = reached.into_iter().filter(|bound| unreached.contains(&bound.text));
            features.extend(new.map(|bound| Feature {
                text: format!("{} in group {group}", bound.text),
                ..bound
            }));
        }
        features
    }

    /// Returns the gaps that an answer fills. They are final once every answer has been noted.
    pub fn of_answer(&self, answer: &[u8]) -> BTreeSet<Feature> {
        let mut features = BTreeSet::new();
        // Under a checker, an answer is only one of many.
        if answer.len() > MAX_ANSWER_BYTES || self.problem.prepared.spec.check.checker.is_some() {
            return features;
        }
        if self.answers.len() <= MAX_KINDS_OF_ANSWER {
            let words = Vec::from_iter(
                answer.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()),
            );
            let text = words.join(&b' ');
            // Prompts come first, so the end tells answers apart.
            let end = &text[text.len().saturating_sub(MAX_SHOWN_CHARS)..];
            features
                .insert(Feature::small(format!("the answer `{}`", clip(end, 1, MAX_SHOWN_CHARS))));
        }
        if numbers(answer).any(|number| number == 0.0) {
            features.insert(Feature::small("a 0 in its answer".to_owned()));
        }
        if numbers(answer).any(|number| number < 0.0) {
            features.insert(Feature::small("a negative number in its answer".to_owned()));
        }
        let largest = largest_number(answer);
        if largest > 2.0 * self.largest_covered
            && largest > 0.9 * self.largest_answer
            && self.largest_answer > 0.0
        {
            features.insert(Feature::large("one of the largest answers".to_owned()));
        }
        features.retain(|feature| !self.covered.contains(feature));
        features
    }
}

fn numbers(answer: &[u8]) -> impl Iterator<Item = f64> {
    let found = regex!(r"(?-u)-?\d+(\.\d+)?").find_iter(answer);
    found.filter_map(|number| str::from_utf8(number.as_bytes()).ok()?.parse().ok())
}

fn largest_number(answer: &[u8]) -> f64 {
    if answer.len() > MAX_ANSWER_BYTES {
        f64::INFINITY
    } else {
        numbers(answer).fold(0.0, f64::max)
    }
}
