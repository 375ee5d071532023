//! The fast pass: cuts a few kilobytes into runs, and compares short runs without a loop.
//!
//! It never finds fault. Whatever it cannot confirm is left to a careful step.

use std::ops::Range;

/// How many bytes are cut into runs in one go.
const BATCH: usize = 4096;
/// A batch and room to read whole words past any index in it, so that no read needs a check.
pub const VIEW: usize = BATCH + 40;

/// Where a run starts and ends.
pub type Run = [u16; 2];

/// The start of a stream, of which a batch is compared.
#[derive(Clone, Copy)]
pub struct View<'a>(&'a [u8; VIEW]);

impl<'a> View<'a> {
    /// `None` near the end of a stream.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        bytes.first_chunk().map(Self)
    }

    #[inline(always)]
    pub fn at(self, index: usize) -> &'a [u8; 40] {
        self.0[index % BATCH..].first_chunk().expect("a view reaches past its batch")
    }
}

/// The first `length` bytes, up to 16, and zeros after them.
#[inline(always)]
pub fn first_bytes(word: u128, length: usize) -> u128 {
    static MASKS: [u128; 17] = {
        let (mut masks, mut length) = ([0; 17], 1);
        while length <= 16 {
            masks[length] = u128::MAX >> (128 - 8 * length);
            length += 1;
        }
        masks
    };
    word & MASKS[length]
}

/// Whether two runs are short and identical.
#[inline(always)]
pub fn identical(answer: View, left: Run, output: View, right: Run) -> bool {
    let length = |[start, end]: Run| usize::from(end.wrapping_sub(start));
    let word =
        |view: View, [start, _]: Run| u128::from_le_bytes(view.at(start.into()).as_chunks().0[0]);
    length(left) == length(right)
        && length(left) <= 16
        && first_bytes(word(answer, left) ^ word(output, right), length(left)) == 0
}

/// For each byte, the places of its set bits and their number.
static SET_BITS: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut places, mut counts, mut turn) = ([[0; 8]; 256], [0; 256], 0);
    while turn < 256 * 8 {
        let (byte, bit) = (turn / 8, turn % 8);
        if byte >> bit & 1 == 1 {
            places[byte][counts[byte] as usize] = bit as u16;
            counts[byte] += 1;
        }
        turn += 1;
    }
    (places, counts)
};

/// Finds the runs of a kind of byte, a batch at a time. Listing them before they are compared
/// spares the branch that would be mispredicted at the end of each.
#[derive(Default)]
pub struct Runs {
    /// Where runs start and end, in turn.
    edges: Vec<u16>,
}

impl Runs {
    /// The runs that end within the whole blocks of the first batch. `bytes` does not start in
    /// the middle of a run.
    #[inline(never)]
    pub fn find(&mut self, bytes: &[u8], kind: impl Fn(u8) -> bool + Copy) -> &[Run] {
        let blocks = bytes[..bytes.len().min(BATCH)].as_chunks::<64>().0;
        self.edges.resize(BATCH + 8, 0);
        let slots = &mut self.edges[..BATCH + 8];
        let (mut count, mut inside, mut base) = (0, 0, [0_u16; 8]);
        for block in blocks {
            let mask = mask(block, kind);
            let edges = mask ^ (mask << 1 | inside);
            inside = mask >> 63;
            for bits in edges.to_le_bytes() {
                // Eight slots are filled each time, and the next turn overwrites the spare ones.
                let (places, found) =
                    (&SET_BITS.0[usize::from(bits)], SET_BITS.1[usize::from(bits)]);
                let places: [u16; 8] = std::array::from_fn(|at| places[at] + base[at]);
                slots[count % BATCH..][..8].copy_from_slice(&places);
                count += usize::from(found);
                base = base.map(|base| base + 8);
            }
        }
        self.edges[..count].as_chunks().0
    }
}

#[inline(always)]
pub fn range([start, end]: Run) -> Range<usize> {
    start.into()..end.into()
}

/// One bit for each byte of a kind.
#[inline]
fn mask(block: &[u8; 64], kind: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(kind(byte));
    }
    // Otherwise the compiler merges the two steps into one that handles a byte at a time.
    let flags = std::hint::black_box(&flags);
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |flags| u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, &flags| mask << 8 | gather(flags))
}
