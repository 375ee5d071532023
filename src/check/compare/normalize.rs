//! Rewrites a stream so that texts which count as equal have the same bytes.
//!
//! Text is brought into Unicode's normal form C, in which an `e` and a combining accent become `é`.
//! A [`NormalForm`] can also ask for plain minus signs and decimal points. Bytes that are not UTF-8
//! stay as they are.
//!
//! A "cluster" is a character with the later ones that may combine with it. Each is rewritten by
//! itself, and the last one read is held back, so the result never depends on the sizes of reads.

use std::io::{self, Cursor, Read};

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::check::minus::is_typographic_minus;

/// A cluster is cut once it has this many bytes, which bounds memory. No language comes near it.
const MAX_CLUSTER_LEN: usize = 1024;

/// What is rewritten besides the Unicode form.
#[derive(Clone, Copy, Debug, Default)]
pub struct NormalForm {
    /// Whether a typographic minus becomes `-`.
    pub plain_minus: bool,
    /// Whether a comma between digits becomes `.`.
    pub decimal_point: bool,
}

/// A reader that yields its source in a normal form, or unchanged while it has none.
pub struct Normalized<R> {
    source: R,
    source_ended: bool,
    form: Option<NormalForm>,
    /// Bytes that have been read, but not yet rewritten.
    pending: Vec<u8>,
    /// Whether the byte before `pending` is a digit. Only `decimal_point` needs this.
    follows_digit: bool,
    /// Rewritten bytes that are being handed out.
    ready: Cursor<Vec<u8>>,
}

impl<R: Read> Normalized<R> {
    pub fn new(source: R, form: Option<NormalForm>) -> Self {
        Self {
            source,
            source_ended: false,
            form,
            pending: Vec::new(),
            follows_digit: false,
            ready: Cursor::default(),
        }
    }

    /// Gives a form to a reader that had none. It hands out `unused` again, which must be the last
    /// bytes that were read from it.
    pub fn start(&mut self, form: NormalForm, unused: &[u8]) {
        self.form = Some(form);
        self.pending = unused.to_vec();
        self.rewrite_pending(form);
    }

    /// Moves all of `pending` that later bytes cannot change to `ready`, which must be used up.
    fn rewrite_pending(&mut self, form: NormalForm) {
        if form.decimal_point {
            replace_decimal_commas(&mut self.pending, self.follows_digit);
        }
        self.ready.set_position(0);
        let ready = self.ready.get_mut();
        ready.clear();
        let used = rewrite(&self.pending, self.source_ended, form, ready);
        if used > 0 {
            self.follows_digit = self.pending[used - 1].is_ascii_digit();
        }
        self.pending.drain(..used);
    }
}

impl<R: Read> Read for Normalized<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.ready.read(buffer)?;
            if length > 0 || self.source_ended || buffer.is_empty() {
                return Ok(length);
            }

            // ASCII is handed out where it was read, so room is left for the byte that is pending.
            let follows_ascii = self.pending.len() == 1 && self.pending.is_ascii();
            let start = usize::from(follows_ascii && buffer.len() > 1);
            let length = self.source.read(&mut buffer[start..])?;
            self.source_ended = length == 0;
            let Some(form) = self.form else { return Ok(length) };

            let chunk = &buffer[start..start + length];
            if start == 1 && length > 0 && !form.decimal_point && chunk.is_ascii() {
                buffer[0] = std::mem::replace(&mut self.pending[0], buffer[length]);
                return Ok(length);
            }
            self.pending.extend_from_slice(chunk);
            self.rewrite_pending(form);
        }
    }
}

fn replace_decimal_commas(text: &mut [u8], mut follows_digit: bool) {
    for index in 1..text.len() {
        let byte = text[index - 1];
        if byte == b',' && follows_digit && text[index].is_ascii_digit() {
            text[index - 1] = b'.';
        }
        follows_digit = byte.is_ascii_digit();
    }
}

/// Returns a whole text in Unicode's normal form C.
pub fn composed(text: &[u8]) -> Vec<u8> {
    let mut result = Vec::new();
    rewrite(text, /* is_complete */ true, NormalForm::default(), &mut result);
    result
}

/// Appends the clusters of `text` to `result` in the normal form, apart from decimal points, and
/// returns how many bytes it used. Unless `is_complete`, it leaves the last cluster unused.
pub fn rewrite(text: &[u8], is_complete: bool, form: NormalForm, result: &mut Vec<u8>) -> usize {
    let mut used = 0;
    for chunk in text.utf8_chunks() {
        let valid = chunk.valid();
        let chunk_len = valid.len() + chunk.invalid().len();
        // Invalid bytes at the very end may be the start of a character.
        let may_continue = !is_complete && used + chunk_len == text.len();
        let valid_used = rewrite_clusters(valid, may_continue, form, result);
        if may_continue {
            return used + valid_used;
        }
        result.extend_from_slice(chunk.invalid());
        used += chunk_len;
    }
    used
}

/// Does what [`rewrite`] does for valid text.
fn rewrite_clusters(
    text: &str,
    may_continue: bool,
    form: NormalForm,
    result: &mut Vec<u8>,
) -> usize {
    if text.is_ascii() {
        let used = text.len().saturating_sub(may_continue.into());
        result.extend_from_slice(&text.as_bytes()[..used]);
        return used;
    }

    let is_replaced = |character| form.plain_minus && is_typographic_minus(character);
    // Text that needs no change is copied in bulk, and `copied` is where such text starts.
    let mut copied = 0;
    let mut cluster_start = 0;
    let mut may_change = false;
    // A space after the text ends its last cluster.
    let end = (!may_continue).then_some((text.len(), ' '));
    for (index, character) in text.char_indices().chain(end) {
        let is_stable = is_stable(character);
        if is_stable || index - cluster_start >= MAX_CLUSTER_LEN {
            if may_change {
                result.extend_from_slice(&text.as_bytes()[copied..cluster_start]);
                for composed in text[cluster_start..index].nfc() {
                    let plain = if is_replaced(composed) { '-' } else { composed };
                    result.extend_from_slice(plain.encode_utf8(&mut [0; 4]).as_bytes());
                }
                copied = index;
            }
            cluster_start = index;
            may_change = false;
        }
        may_change |= !is_stable || is_replaced(character);
    }
    result.extend_from_slice(&text.as_bytes()[copied..cluster_start]);
    cluster_start
}

/// Returns whether a character is in the normal form by itself, and never combines with an earlier
/// one or changes places with it.
fn is_stable(character: char) -> bool {
    // The combining marks start at U+0300.
    character < '\u{300}'
        || (canonical_combining_class(character) == 0
            && is_nfc_quick(std::iter::once(character)) == IsNormalized::Yes)
}
