//! The stretches of two submissions that their shared fingerprints come from, as lines.

use std::cmp::Reverse;

use super::fingerprints::Fingerprint;
use super::outline::Mark;
use super::scores::Profile;
use crate::model::Passage;

const MAX_PASSAGES: usize = 40;
/// A fingerprint is tried at this many of its places, since code can repeat one without end.
const MAX_PLACES: usize = 8;
/// In marks: the gap that a passage bridges, and the length under which it is only noise.
const MAX_GAP: usize = 6;
const MIN_LENGTH: usize = 8;

#[derive(Clone, Copy)]
struct Stretch {
    starts: [usize; 2],
    length: usize,
}

impl Stretch {
    fn shift(&self) -> isize {
        self.starts[0] as isize - self.starts[1] as isize
    }
}

/// In the order of the first submission. Longer stretches win the marks that several claim.
pub fn between(pair: [&Profile; 2]) -> Vec<[Passage; 2]> {
    let mut stretches = stretches(pair);
    stretches.sort_by_key(|stretch| (Reverse(stretch.length), stretch.starts));
    let mut taken = pair.map(|profile| vec![false; profile.marks.len()]);
    let mut chosen = Vec::new();
    for Stretch { starts, length } in stretches {
        let is_free = |at: &usize| !taken[0][starts[0] + at] && !taken[1][starts[1] + at];
        let Some(skipped) = (0..length).find(is_free) else { continue };
        let length = (skipped..length).take_while(is_free).count();
        if chosen.len() < MAX_PASSAGES && (length >= MIN_LENGTH || chosen.is_empty()) {
            chosen.push([0, 1].map(|side| {
                let range = starts[side] + skipped..starts[side] + skipped + length;
                taken[side][range.clone()].fill(true);
                lines(&pair[side].marks[range])
            }));
        }
    }
    chosen.sort_by_key(|sides| sides.map(|side| (side.source, side.first_line)));
    chosen
}

fn stretches(pair: [&Profile; 2]) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    for ours in pair[0].fingerprints.chunk_by(|a, b| a.hash == b.hash) {
        let hash = ours[0].hash;
        let theirs = &pair[1].fingerprints;
        let theirs = &theirs[theirs.partition_point(|other| other.hash < hash)..];
        for a in ours.iter().take(MAX_PLACES) {
            let same = |b: &&Fingerprint| b.hash == hash && b.length == a.length;
            let places = theirs.iter().take(MAX_PLACES).filter(same);
            stretches
                .extend(places.map(|b| Stretch { starts: [a.start, b.start], length: a.length }));
        }
    }
    stretches.sort_by_key(|stretch| (stretch.shift(), stretch.starts));
    let sources =
        |stretch: &Stretch| [0, 1].map(|side| pair[side].marks[stretch.starts[side]].source);
    stretches.dedup_by(|next, last| {
        let joins = next.shift() == last.shift()
            && next.starts[0] <= last.starts[0] + last.length + MAX_GAP
            && sources(next) == sources(last);
        if joins {
            last.length = last.length.max(next.starts[0] + next.length - last.starts[0]);
        }
        joins
    });
    stretches
}

fn lines(marks: &[Mark]) -> Passage {
    let lines = || marks.iter().map(|mark| mark.line);
    Passage {
        source: marks.first().map_or(0, |mark| mark.source),
        first_line: lines().min().unwrap_or(1),
        last_line: lines().max().unwrap_or(1),
    }
}
