//! Classes of bytes, and fast searches for them in slices.
//!
//! Nearly every byte of a comparison passes through these functions. They use `|` and `&` in place
//! of `||` and `&&`, and work on whole blocks, so that the compiler can vectorise them.
//! `compare/mod.rs` defines "token" and "run".

/// How many bytes are tested at once.
const BLOCK_LEN: usize = 32;

/// A test for whether a byte belongs to a class, such as [`is_space`].
pub trait ByteClass: Fn(u8) -> bool + Copy {}

impl<F: Fn(u8) -> bool + Copy> ByteClass for F {}

/// Returns whether a byte is a space, or one of the five from tab to carriage return. The standard
/// library's test leaves out the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

/// Returns whether a byte is whitespace other than a line feed.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) & (byte != b'\n')
}

/// Returns whether a byte can be part of a token, which all but whitespace can.
#[inline]
pub fn in_token(byte: u8) -> bool {
    !is_space(byte)
}

#[inline]
pub fn is_digit(byte: u8) -> bool {
    byte.is_ascii_digit()
}

/// Returns whether a byte continues a UTF-8 character.
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// Returns the start of the UTF-8 character that `index` lies in, or `index` if it lies in none.
pub fn char_start(bytes: &[u8], index: usize) -> usize {
    if !bytes.get(index).copied().is_some_and(is_continuation) {
        return index;
    }
    // A character has up to three continuation bytes, after a leading byte of 0xC0 or more.
    match (index.saturating_sub(3)..index).rfind(|&start| !is_continuation(bytes[start])) {
        Some(start) if bytes[start] >= 0xC0 => start,
        _ => index,
    }
}

/// Tests a whole block. It does not stop early, because that would prevent vectorisation.
#[inline]
fn all_in(block: &[u8; BLOCK_LEN], class: impl ByteClass) -> bool {
    block.iter().fold(true, |all, &byte| all & class(byte))
}

/// Returns how many bytes at the start belong to `class`.
#[inline]
pub fn run_len(bytes: &[u8], class: impl ByteClass) -> usize {
    if !bytes.first().is_some_and(|&byte| class(byte)) {
        return 0;
    }
    let (blocks, _) = bytes.as_chunks();
    let in_blocks = BLOCK_LEN * blocks.iter().take_while(|block| all_in(block, class)).count();
    in_blocks + bytes[in_blocks..].iter().take_while(|&&byte| class(byte)).count()
}

/// Removes the bytes at the end that belong to `class`.
pub fn trim_end(bytes: &[u8], class: impl ByteClass) -> &[u8] {
    let (_, blocks) = bytes.as_rchunks();
    let block_count = blocks.iter().rev().take_while(|block| all_in(block, class)).count();
    let rest = &bytes[..bytes.len() - BLOCK_LEN * block_count];
    &rest[..rest.iter().rposition(|&byte| !class(byte)).map_or(0, |last| last + 1)]
}

/// Returns how many bytes two slices share at their start.
pub fn common_prefix_len(left: &[u8], right: &[u8]) -> usize {
    let max = left.len().min(right.len());
    let mut shared = 0;
    // Comparing slices is fast but does not say where they differ, so the steps get smaller.
    for step in [2048, 128, 16] {
        while shared + step <= max && left[shared..shared + step] == right[shared..shared + step] {
            shared += step;
        }
    }
    let rest = left[shared..].iter().zip(&right[shared..]);
    shared + rest.take_while(|(left, right)| left == right).count()
}

/// Eight ASCII zeros. XOR with this turns each digit of a word into its value, from 0 to 9.
pub const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Returns how many digits there are at the start of eight bytes, given as a little-endian word.
#[inline(always)]
pub fn leading_digits(word: u64) -> usize {
    bytes_above_nine(word ^ ASCII_ZEROS).trailing_zeros() as usize / 8
}

/// Returns zero if every byte of a word is from 0 to 9. Otherwise the lowest set bit of the result
/// lies in the lowest byte that is larger.
#[inline(always)]
pub fn bytes_above_nine(word: u64) -> u64 {
    // Adding 0x76 sets the top bit of a byte from 10 to 0x7F. A larger byte has it set already.
    (word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080
}
