//! Reads a file's name: whether it is an input or an answer, and of which case.
//!
//! Names are bytes, so that a name which is not UTF-8 still pairs and still leads to its answer.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Answer,
}

impl Role {
    /// The role that a word such as `in` or `Output` stands for, in a file's or folder's name.
    pub fn of(word: &[u8]) -> Option<Self> {
        match &*word.to_ascii_lowercase() {
            b"in" | b"inp" | b"input" | b"inputs" => Some(Self::Input),
            b"out" | b"output" | b"outputs" | b"ans" | b"answer" | b"answers" | b"expected" => {
                Some(Self::Answer)
            }
            _ => None,
        }
    }
}

/// What a file's name says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub role: Role,
    /// The name without its role, shared by an input and its answer.
    pub case: Vec<u8>,
    /// Whether the name alone makes this a case file. Others count only with a partner.
    pub firm: bool,
    /// Where the word for the role is.
    word: Option<Range<usize>>,
}

/// Reads the name of a file. `side` is the role of its folder, if that is one like `in/`.
pub fn read(name: &[u8], side: Option<Role>) -> Option<Reading> {
    let stem = without_txt(name);
    let reading = by_extension(stem).or_else(|| by_word(stem));
    let bare = |role, firm| Reading { role, case: stem.to_vec(), firm, word: None };
    match (side, reading) {
        (Some(role), Some(reading)) => Some(Reading { role, firm: true, ..reading }),
        (Some(role), None) => Some(bare(role, true)),
        (None, Some(reading)) => Some(reading),
        (None, None) if stem.contains(&b'.') => None,
        // Polygon's inputs are bare numbers, but so are many programs built from `1000.cpp`.
        (None, None) => Some(bare(Role::Input, false)),
    }
}

impl Reading {
    /// Whether the name is only a case's, with no word such as `in`.
    pub fn is_bare(&self) -> bool {
        self.word.is_none()
    }

    /// The usual name for the answer to the input `name`, which this was read from.
    pub fn answer_name(&self, name: &[u8]) -> Vec<u8> {
        match &self.word {
            Some(at) => [&name[..at.start], &opposite(&name[at.clone()]), &name[at.end..]].concat(),
            None => [&self.case[..], b".a"].concat(),
        }
    }
}

/// `out` for `in`, `Output` for `Input`, `OUTPUTS` for `INPUTS`.
pub fn opposite(word: &[u8]) -> Vec<u8> {
    let start: &[u8] = match word {
        [b'I', b'N', ..] => b"OUT",
        [b'I', ..] => b"Out",
        _ => b"out",
    };
    [start, if word.len() > 3 { &word[2..] } else { b"" }].concat()
}

fn without_txt(mut name: &[u8]) -> &[u8] {
    while name.len() > 4 && name[name.len() - 4..].eq_ignore_ascii_case(b".txt") {
        name = &name[..name.len() - 4];
    }
    name
}

/// `1.in`, `1.ans`, `01.a`.
fn by_extension(stem: &[u8]) -> Option<Reading> {
    let dot = stem.iter().rposition(|&byte| byte == b'.')?;
    let (case, extension) = (&stem[..dot], &stem[dot + 1..]);
    let (role, firm) = if extension.eq_ignore_ascii_case(b"a") {
        (Role::Answer, case.iter().all(u8::is_ascii_digit))
    } else {
        // Build tools and shells use the same two extensions.
        let lower = case.to_ascii_lowercase();
        let tools: [&[u8]; 6] =
            [b"makefile", b"manifest", b"requirements", b"configure", b"config.h", b"nohup"];
        (Role::of(extension)?, !tools.contains(&&*lower))
    };
    Some(Reading { role, case: case.to_vec(), firm, word: Some(dot + 1..stem.len()) })
}

/// `input1`, `input.1`, `test1_out`, `expected_output_1`, each perhaps with `.txt`.
fn by_word(stem: &[u8]) -> Option<Reading> {
    let is_digit = |byte: &u8| byte.is_ascii_digit();
    let dot = stem.iter().rposition(|&byte| byte == b'.');
    if dot.is_some_and(|dot| !stem.get(dot + 1).is_some_and(is_digit)) {
        return None;
    }
    let mut found: Option<(Role, Range<usize>)> = None;
    let mut start = 0;
    for run in stem.chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic()) {
        let end = start + run.len();
        match (&mut found, Role::of(run)) {
            (None, Some(role)) => found = Some((role, start..end)),
            (Some((Role::Answer, word)), Some(Role::Answer)) if word.end + 1 == start => {
                word.end = end;
            }
            _ => {}
        }
        start = end;
    }
    let (role, word) = found?;
    let is_separator = |byte: &&u8| b"._- ".contains(byte);
    let (before, after) = (&stem[..word.start], &stem[word.end..]);
    let case = if before.is_empty() {
        after[after.iter().take_while(is_separator).count()..].to_vec()
    } else {
        let kept = before.len() - before.iter().rev().take_while(is_separator).count();
        [&before[..kept], after].concat()
    };
    Some(Reading { role, firm: case.iter().any(is_digit), case, word: Some(word) })
}
