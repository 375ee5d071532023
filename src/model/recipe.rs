//! How the cases of a bank's problem are made, and what users are told about them.
//!
//! A *bank* is a large set of problems that have programs to make inputs, and none of the original
//! judge's cases. Nobody knows beforehand which inputs will be sound, so the cases are listed only
//! when the problem is prepared.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Case, Group, RunSpec, ScoreRule, Solution, Tool};

/// All that a problem's cases come from, besides its validators.
#[derive(Clone, Debug)]
pub struct CaseRecipe {
    pub given: Vec<GivenInput>,
    /// Programs that print an input, given a seed.
    pub generators: Vec<Tool>,
    /// The right solutions, which must all agree on an input.
    pub solutions: Vec<Solution>,
    /// The problem's own limits, which flags do not change.
    pub run: RunSpec,
}

/// One input that a problem has, or has a program for.
#[derive(Clone, Debug)]
pub struct GivenInput {
    pub name: String,
    pub source: GivenSource,
    pub answer: Option<PathBuf>,
    pub is_sample: bool,
}

#[derive(Clone, Debug)]
pub enum GivenSource {
    File(PathBuf),
    Program(Tool),
    /// The problem has no input.
    Empty,
}

/// Where the cases come from, for a problem that lacks the original judge's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CaseOrigin {
    /// The cases are still to be generated.
    Pending,
    /// The only cases are the examples in the statement.
    Examples,
    /// The one case has no input, so it is as good as the original.
    NoInput,
    /// The sizes are those of the inputs that were made from the validator, the main one first.
    Generated { sizes: Vec<ReachedSize> },
}

/// How large the cases make one of the sizes in an input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReachedSize {
    pub name: String,
    pub largest: i64,
    /// The validator's upper bound, if it has one.
    pub bound: Option<i64>,
}

/// What a report says about one problem's cases.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseNotice {
    pub problem: String,
    pub origin: CaseOrigin,
}

impl CaseRecipe {
    pub const SAMPLE: &str = "sample";
    pub const SMALL: &str = "small";
    pub const LARGE: &str = "large";

    pub fn case(group: &str, name: &str, input: PathBuf, answer: PathBuf) -> Case {
        Case {
            name: format!("{group}/{name}"),
            group: group.to_owned(),
            sample: group == Self::SAMPLE,
            input,
            answer,
            ..Case::default()
        }
    }

    /// Returns the scoring of cases that lie in these groups, one name for each case. As on the original
    /// judges, only a program that passes every case gets points.
    pub fn scoring<'a>(group_names: impl Iterator<Item = &'a str>) -> Group {
        let mut groups = Vec::<Group>::new();
        for (index, name) in group_names.enumerate() {
            match groups.last_mut() {
                Some(group) if group.name == name => group.cases.push(index),
                earlier => {
                    let group = Group {
                        name: name.to_owned(),
                        cases: vec![index],
                        requires: Vec::from_iter(earlier.map(|group| group.name.clone())),
                        stops_at_failure: name == Self::LARGE,
                        score_rule: ScoreRule::All,
                        ..Group::default()
                    };
                    groups.push(group);
                }
            }
        }
        let mut root = Group { groups, ..Group::default() };
        match root.groups.last_mut() {
            Some(last) => last.points = 100.0,
            None => root.points = 100.0,
        }
        root
    }
}

impl ReachedSize {
    pub fn is_at_bound(&self) -> bool {
        self.bound == Some(self.largest)
    }
}

impl CaseOrigin {
    /// Whether some case has the main size at its bound.
    pub fn reaches_bound(&self) -> bool {
        match self {
            Self::Pending | Self::Examples => false,
            Self::NoInput => true,
            Self::Generated { sizes } => sizes.first().is_some_and(ReachedSize::is_at_bound),
        }
    }
}

/// Writes whole sentences.
impl fmt::Display for CaseOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const GENERATED: &str = "The cases are generated, and are not the original judge's.";
        let sizes = match self {
            Self::Pending => return write!(f, "{GENERATED} They are made on first use."),
            Self::Examples => {
                return f.write_str(
                    "The only cases are the statement's examples, and not the original judge's. \
                     They do not reach the problem's bounds, so a wrong or slow program may pass.",
                );
            }
            Self::NoInput => {
                return f.write_str("The problem has no input. A right solution gave its answer.");
            }
            Self::Generated { sizes } => sizes,
        };
        f.write_str(GENERATED)?;
        let (reached, short): (Vec<_>, Vec<_>) = sizes.iter().partition(|size| size.is_at_bound());
        let list = |sizes: &[&ReachedSize]| {
            Vec::from_iter(sizes.iter().map(ToString::to_string)).join(", ")
        };
        if !reached.is_empty() {
            write!(f, " They reach the problem's bounds for {}.", list(&reached))?;
        }
        if !short.is_empty() {
            write!(f, " They stop short at {}, so a slow program may pass.", list(&short))?;
        }
        if sizes.is_empty() {
            f.write_str(" They may not reach the problem's bounds, so a slow program may pass.")?;
        }
        Ok(())
    }
}

impl fmt::Display for ReachedSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.largest)?;
        match self.bound {
            _ if self.is_at_bound() => Ok(()),
            Some(bound) => write!(f, " (of {bound})"),
            None => f.write_str(" (its bound is unknown)"),
        }
    }
}

impl fmt::Display for CaseNotice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.problem, self.origin)
    }
}
