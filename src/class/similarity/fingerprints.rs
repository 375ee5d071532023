//! Hashes of short runs of an outline. A hash records which names within its run are the same
//! name, but not what they are called.

use super::outline::{Mark, mix};

/// Short runs survive edits to every other statement; long ones seldom agree by chance.
const LENGTHS: [usize; 2] = [5, 10];
/// Of this many runs in a row, the one with the least hash is kept.
const WINDOW: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    pub hash: u64,
    /// Its run, as indices of marks.
    pub start: usize,
    pub length: usize,
}

/// The fingerprints of every run.
pub fn all(marks: &[Mark]) -> Vec<Fingerprint> {
    rows(marks).into_iter().flatten().collect()
}

/// The fingerprints that winnowing keeps, sorted by hash. Outlines that share a stretch of
/// `WINDOW` runs share one of them.
pub fn winnowed(marks: &[Mark]) -> Vec<Fingerprint> {
    let mut kept = Vec::new();
    for row in rows(marks) {
        let windows = row.windows(WINDOW.min(row.len()).max(1));
        kept.extend(windows.filter_map(|window| window.iter().min().copied()));
    }
    kept.sort_unstable();
    kept.dedup();
    kept
}

/// For each part and length, the runs in order.
fn rows(marks: &[Mark]) -> Vec<Vec<Fingerprint>> {
    let mut rows = Vec::new();
    let mut offset = 0;
    for part in marks.chunk_by(|a, b| a.part == b.part) {
        rows.extend(LENGTHS.map(|length| {
            let runs = part.windows(length).zip(offset..);
            runs.map(|(run, start)| Fingerprint { hash: hash(run), start, length }).collect()
        }));
        offset += part.len();
    }
    rows
}

fn hash(run: &[Mark]) -> u64 {
    run.iter().enumerate().fold(run.len() as u64, |hash, (index, mark)| {
        let echo = if mark.echo <= index { mark.echo } else { 0 };
        mix(mix(hash, mark.shape), echo as u64)
    })
}
