//! Kinds of byte, and fast searches over slices.
//!
//! The loops work on whole blocks without branches, in forms that the compiler vectorises.

use std::ops::Range;

/// Bytes 09 to 0D and 20. The standard library's test leaves out the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(9) < 5)
}

/// Whitespace within a line.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) & (byte != b'\n')
}

#[inline]
pub fn in_token(byte: u8) -> bool {
    !is_space(byte)
}

#[inline]
pub fn is_digit(byte: u8) -> bool {
    byte.is_ascii_digit()
}

pub fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The start of the UTF-8 character that `index` lies in, or `index` itself if there is none.
pub fn char_start(bytes: &[u8], index: usize) -> usize {
    if !bytes.get(index).is_some_and(|&byte| is_continuation(byte)) {
        return index;
    }
    let lead = (index.saturating_sub(3)..index).rfind(|&at| !is_continuation(bytes[at]));
    lead.filter(|&at| bytes[at] >= 0xC0).unwrap_or(index)
}

#[inline]
fn all(block: &[u8; 32], kind: impl Fn(u8) -> bool) -> bool {
    block.iter().fold(true, |all, &byte| all & kind(byte))
}

/// How many bytes at the start are of a kind.
#[inline]
pub fn run(bytes: &[u8], kind: impl Fn(u8) -> bool + Copy) -> usize {
    if !bytes.first().is_some_and(|&byte| kind(byte)) {
        return 0;
    }
    let whole = 32 * bytes.as_chunks().0.iter().take_while(|block| all(block, kind)).count();
    whole + bytes[whole..].iter().take_while(|&&byte| kind(byte)).count()
}

/// What remains without the bytes of a kind at the end.
pub fn trim_end(bytes: &[u8], kind: impl Fn(u8) -> bool + Copy) -> &[u8] {
    let whole = bytes.as_rchunks().1.iter().rev().take_while(|block| all(block, kind)).count();
    let bytes = &bytes[..bytes.len() - 32 * whole];
    &bytes[..bytes.iter().rposition(|&byte| !kind(byte)).map_or(0, |last| last + 1)]
}

/// How many bytes two slices share at their start.
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let length = left.len().min(right.len());
    let mut at = 0;
    for step in [2048, 64] {
        while at + step <= length && left[at..at + step] == right[at..at + step] {
            at += step;
        }
    }
    at + left[at..].iter().zip(&right[at..]).take_while(|(left, right)| left == right).count()
}

/// Whether two ranges hold the same bytes. Short ones are compared without a call or a loop.
#[inline(always)]
pub fn same_bytes(
    left: &[u8],
    in_left: Range<usize>,
    right: &[u8],
    in_right: Range<usize>,
) -> bool {
    let length = in_left.end - in_left.start;
    if length != in_right.end - in_right.start {
        return false;
    }
    match (left[in_left.start..].first_chunk(), right[in_right.start..].first_chunk()) {
        (Some(&left), Some(&right)) if length <= 16 => {
            let unequal = u128::from_le_bytes(left) ^ u128::from_le_bytes(right);
            unequal.trailing_zeros() as usize >= 8 * length
        }
        _ => left[in_left] == right[in_right],
    }
}

/// The runs of a kind of byte in a slice that starts outside one or at its start. It stops
/// short of the last partial block, and never yields a run whose end it has not seen.
pub struct Runs<'a, K> {
    blocks: std::slice::Iter<'a, [u8; 64]>,
    kind: K,
    /// Where the current block ends.
    end: usize,
    /// One bit for each place in the block where a run starts or ends, and that is still to come.
    edges: u64,
    /// 1 if the block ends inside a run.
    inside: u64,
}

impl<'a, K: Fn(u8) -> bool + Copy> Runs<'a, K> {
    pub fn new(bytes: &'a [u8], kind: K) -> Self {
        Self { blocks: bytes.as_chunks().0.iter(), kind, end: 0, edges: 0, inside: 0 }
    }

    #[inline(always)]
    fn next_edge(&mut self) -> Option<usize> {
        while self.edges == 0 {
            let mask = mask(self.blocks.next()?, self.kind);
            self.edges = mask ^ (mask << 1 | self.inside);
            self.inside = mask >> 63;
            self.end += 64;
        }
        let edge = self.end - 64 + self.edges.trailing_zeros() as usize;
        self.edges &= self.edges - 1;
        Some(edge)
    }
}

impl<K: Fn(u8) -> bool + Copy> Iterator for Runs<'_, K> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        Some(self.next_edge()?..self.next_edge()?)
    }
}

/// One bit for each byte of a kind.
#[inline(never)]
fn mask(block: &[u8; 64], kind: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(kind(byte));
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |flags| u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, &flags| mask << 8 | gather(flags))
}
