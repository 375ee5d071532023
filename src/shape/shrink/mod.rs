//! The shrinker, which offers simpler versions of an input so that a failing case can be made
//! small.
//!
//! `input` holds the input with its trace, and `dimension` finds what depends on each count in it.
//! `remove` (with `vertices`) and `reduce` then propose edits to the text: the first takes items
//! out, and the second moves values towards zero. A proposal is only a guess. `candidates` applies
//! each one, and keeps the result if the validator accepts it and it is simpler.

mod candidates;
mod dimension;
mod input;
mod reduce;
mod remove;
mod vertices;
