//! The parts of a comparison's fast step, which handles a few kilobytes of each stream at a time.
//! `compare/mod.rs` defines "fast step", "careful step", "batch", "run" and "item".
//!
//! [`RunFinder`] first lists where the tokens or numbers of a [`Batch`] start and end. Each can
//! then be compared as an [`Item`], with no loop over its bytes. Working in these two phases avoids
//! the branch that the processor would mispredict at the end of every token.
//!
//! Nothing here rejects an output. Items that are not certainly equal are left to the careful step.
//!
//! An index into a batch is always below [`BATCH_LEN`]. The `% BATCH_LEN` in this file therefore
//! changes no value: it lets the compiler drop a bounds check.

use std::ops::Range;

use super::scan::ByteClass;

/// How many bytes are split into runs in one go.
const BATCH_LEN: usize = 4096;
/// How many bytes can be read from the start of any item, however short the item is.
const PADDED_ITEM_LEN: usize = 40;
/// How many bytes of a stream must be in view to make a [`Batch`].
pub const PADDED_BATCH_LEN: usize = BATCH_LEN + PADDED_ITEM_LEN;

/// The start and the end, within a batch, of a run of bytes of one class.
pub type Run = [u16; 2];

#[inline(always)]
pub fn range([start, end]: Run) -> Range<usize> {
    start.into()..end.into()
}

/// The next [`BATCH_LEN`] bytes of a stream, and some more as padding.
#[derive(Clone, Copy)]
pub struct Batch<'a>(&'a [u8; PADDED_BATCH_LEN]);

impl<'a> Batch<'a> {
    /// Returns `None` if there are too few bytes, as happens near the end of a stream.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        bytes.first_chunk().map(Self)
    }

    #[inline(always)]
    pub fn item(self, [start, end]: Run) -> Item<'a> {
        let rest = &self.0[usize::from(start) % BATCH_LEN..];
        Item {
            padded: rest.first_chunk().expect("a batch is padded"),
            len: end.wrapping_sub(start).into(),
        }
    }
}

/// A token or a number in a batch, in a form that can be read in whole machine words.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    /// The bytes from the item's start on. They may run past its end, or stop short of it.
    pub padded: &'a [u8; PADDED_ITEM_LEN],
    pub len: usize,
}

impl Item<'_> {
    /// Returns whether both items have the same bytes, and no more than 16 of them.
    #[inline(always)]
    pub fn is_short_and_identical(self, other: Item) -> bool {
        let first_word = |item: Item| u128::from_le_bytes(item.padded.as_chunks().0[0]);
        self.len == other.len
            && self.len <= 16
            && keep_low_bytes(first_word(self) ^ first_word(other), self.len) == 0
    }
}

/// Keeps the lowest `count` bytes of a word, and clears the others. `count` is at most 16.
#[inline(always)]
pub fn keep_low_bytes(word: u128, count: usize) -> u128 {
    static MASKS: [u128; 17] = {
        let mut masks = [0; 17];
        let mut count = 1;
        while count <= 16 {
            masks[count] = u128::MAX >> (128 - 8 * count);
            count += 1;
        }
        masks
    };
    word & MASKS[count]
}

/// A table that describes the set bits of each of the 256 values of a byte.
struct SetBits {
    /// The positions of the set bits in ascending order, padded with zeros.
    positions: [[u16; 8]; 256],
    counts: [u8; 256],
}

static SET_BITS: SetBits = {
    let mut positions = [[0; 8]; 256];
    let mut counts = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let byte = index / 8;
        let bit = index % 8;
        if byte >> bit & 1 == 1 {
            positions[byte][counts[byte] as usize] = bit as u16;
            counts[byte] += 1;
        }
        index += 1;
    }
    SetBits { positions, counts }
};

/// Finds the runs in one batch after another, and reuses its memory for each.
#[derive(Default)]
pub struct RunFinder {
    /// The indices at which runs start and end, alternately.
    edges: Vec<u16>,
}

impl RunFinder {
    /// Returns the runs of `class` in the first [`BATCH_LEN`] bytes, which must not start in the
    /// middle of a run. Only whole blocks of 64 bytes are searched, and a run that does not end
    /// within them is left out.
    #[inline(never)]
    pub fn find(&mut self, bytes: &[u8], class: impl ByteClass) -> &[Run] {
        let (blocks, _) = bytes[..bytes.len().min(BATCH_LEN)].as_chunks();
        self.edges.resize(BATCH_LEN + 8, 0);
        let edges = &mut self.edges[..BATCH_LEN + 8];

        let mut edge_count = 0;
        let mut previous_bit = 0;
        // The index of the current group of eight bytes, repeated so that one vector adds it.
        let mut group_start = [0_u16; 8];
        for block in blocks {
            // An edge is a byte whose bit differs from that of the byte before it.
            let mask = class_mask(block, class);
            let edge_mask = mask ^ (mask << 1 | previous_bit);
            previous_bit = mask >> 63;

            for group in edge_mask.to_le_bytes() {
                // Eight edges are always written, and the next group overwrites the unused ones.
                let positions = &SET_BITS.positions[usize::from(group)];
                let found: [u16; 8] =
                    std::array::from_fn(|lane| positions[lane] + group_start[lane]);
                edges[edge_count % BATCH_LEN..][..8].copy_from_slice(&found);
                edge_count += usize::from(SET_BITS.counts[usize::from(group)]);
                group_start = group_start.map(|start| start + 8);
            }
        }
        self.edges[..edge_count].as_chunks().0
    }
}

/// Returns a word in which bit `n` is set if byte `n` of the block belongs to `class`.
#[inline]
fn class_mask(block: &[u8; 64], class: impl ByteClass) -> u64 {
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(class(byte));
    }
    // Without this barrier, the compiler merges both loops into one that takes a byte at a time.
    let flags = std::hint::black_box(&flags);

    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |group| u64::from_le_bytes(group).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (groups, _) = flags.as_chunks();
    groups.iter().rev().fold(0, |mask, &group| mask << 8 | gather(group))
}
