//! Kinds of byte, and fast searches over slices.
//!
//! The loops work on whole blocks without branches, in forms that the compiler vectorises.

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
    for step in [2048, 128, 16] {
        while at + step <= length && left[at..at + step] == right[at..at + step] {
            at += step;
        }
    }
    at + left[at..].iter().zip(&right[at..]).take_while(|(left, right)| left == right).count()
}

/// The digit 0 in each byte of a word.
pub const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// How many bytes of a word, from the lowest, are digits.
#[inline(always)]
pub fn leading_digits(word: u64) -> usize {
    not_digits(word ^ ZEROS).trailing_zeros() as usize / 8
}

/// Zero if every byte is from 0 to 9. Otherwise its lowest set bit is in the first that is not.
#[inline(always)]
pub fn not_digits(values: u64) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    (values.wrapping_add(ONES * 0x76) | values) & (ONES * 0x80)
}
