//! Makes inputs from a problem's testlib validator, by running it as a *chooser* (see
//! `language/testlib.rs`). Each input is only a proposal, which the real validator must accept.

use std::io::Read;

use crate::language::{BuildError, Builder, Program};
use crate::model::{Authoring, ReachedSize};
use crate::runner::{RunError, file_error, tool};
use crate::sandbox::sealed_file;
use crate::text::{WithFinalNewline, open_case, visible_line};

/// The chooser learns from this many known inputs, of at most this size.
const MAX_KNOWN_INPUTS: usize = 40;
const MAX_KNOWN_BYTES: u64 = 20_000;

/// The kinds of input that a chooser makes. `adapters/chooser/plan.h` describes them.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Least,
    Varied,
    Random,
    Highest,
    Ordered,
    Inner,
}

impl Style {
    /// The styles whose sizes are as large as they can be.
    pub const LARGE: [Self; 4] = [Self::Random, Self::Highest, Self::Ordered, Self::Inner];

    pub fn name(self) -> &'static str {
        match self {
            Self::Least => "least",
            Self::Varied => "varied",
            Self::Random => "random",
            Self::Highest => "highest",
            Self::Ordered => "ordered",
            Self::Inner => "inner",
        }
    }
}

#[derive(Clone)]
pub struct Chooser<'a> {
    program: Program<'a>,
    /// The inputs that it learns from, each ended by a zero byte.
    known: Vec<u8>,
    known_count: usize,
}

pub struct Chosen {
    pub input: Vec<u8>,
    /// The main size comes first.
    pub sizes: Vec<ReachedSize>,
}

impl<'a> Chooser<'a> {
    /// Returns `None` if the problem has no such validator, or if that uses more of testlib than the
    /// stand-in has.
    pub fn build(builder: &'a Builder, authoring: &Authoring) -> Result<Option<Self>, BuildError> {
        match authoring.generating_validator().and_then(|tool| builder.build_chooser(tool)) {
            Some(Ok(program)) => Ok(Some(Self { program, known: Vec::new(), known_count: 0 })),
            None | Some(Err(BuildError::Rejected(_))) => Ok(None),
            Some(Err(error)) => Err(error),
        }
    }

    /// Has the chooser keep to what this input has in common with the others that it is given.
    pub fn learn_from(&mut self, input: &std::path::Path) {
        let is_small = input.metadata().is_ok_and(|file| file.len() <= MAX_KNOWN_BYTES);
        let raw = false;
        let mut bytes = Vec::new();
        if is_small
            && self.known_count < MAX_KNOWN_INPUTS
            && open_case(input, raw)
                .and_then(|file| WithFinalNewline::new(file).read_to_end(&mut bytes))
                .is_ok()
        {
            self.known.extend(bytes);
            self.known.push(0);
            self.known_count += 1;
        }
    }

    /// Returns an input in which no size is above `max_size`, if the chooser finds one.
    pub fn choose(
        &self,
        style: Style,
        seed: u64,
        max_size: i64,
    ) -> Result<Option<Chosen>, RunError> {
        let unreadable = || file_error("the chosen input".as_ref());
        let known = sealed_file(self.known.as_slice()).map_err(unreadable())?;
        let mut execution = tool::execution(&self.program, &tool::LIMITS);
        execution.add_arguments([style.name(), &seed.to_string(), &max_size.to_string()]);
        execution.stdin = Some(&known);
        let finished = self.program.sandbox().run(&execution)?;
        let any_exit_code = false;
        if tool::failure(&finished.facts, &tool::LIMITS, any_exit_code).is_some() {
            return Ok(None);
        }
        let sizes = finished.stderr.split(|&byte| byte == b'\n').filter_map(parse_size).collect();
        Ok(Some(Chosen { input: finished.stdout_bytes().map_err(unreadable())?, sizes }))
    }
}

/// Parses a line "VALUE BOUND NAME", in which an unknown bound is 0.
fn parse_size(line: &[u8]) -> Option<ReachedSize> {
    let line = visible_line(line);
    let mut words = line.splitn(3, ' ');
    let largest = words.next()?.parse().ok()?;
    let bound = words.next()?.parse().ok().filter(|&bound| bound != 0);
    Some(ReachedSize { name: words.next()?.to_owned(), largest, bound })
}
