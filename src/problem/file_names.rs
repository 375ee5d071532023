//! Reads a file's name to tell whether the file is an input or an answer, and of which case.
//!
//! A name is *bare* if it has no word for a role, as `01` has none. It is *certain* if it can only
//! be a case's file, as `1.in` can. `pairing.rs` matches the parsed names with each other.
//!
//! Names are handled as bytes, so that a name which is not UTF-8 still pairs with its answer.

use std::ops::Range;

/// The stems of files that build tools and shells also end with `.in` or `.out`.
const TOOL_FILE_STEMS: [&[u8]; 6] =
    [b"makefile", b"manifest", b"requirements", b"configure", b"config.h", b"nohup"];

/// The part that a file plays in its case.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Input,
    Answer,
}

impl Role {
    /// Returns the role that a word such as `in` or `Output` stands for.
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

/// What a file's name says about the file.
pub struct ParsedName {
    pub role: Role,
    /// The name without the word for the role. An input and its answer share it.
    pub case: Vec<u8>,
    /// Whether the name alone makes this a case's file. A file with an uncertain name needs a
    /// matching input or answer, or one of the exceptions in `candidates.rs`.
    pub is_certain: bool,
    /// Where the word for the role is in the name. A bare name such as `01` has none.
    role_word: Option<Range<usize>>,
}

/// Parses the name of a file, unless it cannot be part of a case. `folder_role` is the role of
/// the file's folder, if that is a folder such as `in/`. The folder's role overrules the name's.
pub fn parse(name: &[u8], folder_role: Option<Role>) -> Option<ParsedName> {
    let name = without_txt(name);
    let mut parsed = match parse_by_extension(name).or_else(|| parse_by_word(name)) {
        Some(parsed) => parsed,
        None if folder_role.is_none() && name.contains(&b'.') => return None,
        // A bare name is uncertain. Polygon's inputs are bare numbers, but so is the program that
        // was built from `1000.cpp`.
        None => {
            ParsedName { role: Role::Input, case: name.into(), is_certain: false, role_word: None }
        }
    };
    if let Some(role) = folder_role {
        parsed.role = role;
        parsed.is_certain = true;
    }
    Some(parsed)
}

impl ParsedName {
    /// Whether the name has no word for its role.
    pub fn is_bare(&self) -> bool {
        self.role_word.is_none()
    }

    /// Returns the usual name for the answer to the input `name`, which this was parsed from.
    pub fn answer_name(&self, name: &[u8]) -> Vec<u8> {
        match self.role_word {
            Some(Range { start, end }) => {
                [&name[..start], &answer_word(&name[start..end]), &name[end..]].concat()
            }
            None => [&self.case[..], b".a"].concat(),
        }
    }
}

/// Returns `out` for `in` or `inp`, `Output` for `Input`, `OUTPUTS` for `INPUTS`, and so on.
pub fn answer_word(input_word: &[u8]) -> Vec<u8> {
    let start: &[u8] = match input_word {
        [b'I', b'N', ..] => b"OUT",
        [b'I', ..] => b"Out",
        _ => b"out",
    };
    let rest = if input_word.len() > 3 { &input_word[2..] } else { b"" };
    [start, rest].concat()
}

/// Removes every `.txt` from the end of a name, since editors add it by themselves.
fn without_txt(mut name: &[u8]) -> &[u8] {
    while let Some((stem @ [_, ..], ending)) = name.split_last_chunk::<4>()
        && ending.eq_ignore_ascii_case(b".txt")
    {
        name = stem;
    }
    name
}

/// Parses names such as `1.in`, `1.ans` and `01.a`.
fn parse_by_extension(name: &[u8]) -> Option<ParsedName> {
    let dot = memchr::memrchr(b'.', name)?;
    let case = name[..dot].to_vec();
    let extension = &name[dot + 1..];
    // `.a` ends Polygon's answers, which are numbered, but also static libraries.
    let (role, is_certain) = if extension.eq_ignore_ascii_case(b"a") {
        (Role::Answer, case.iter().all(u8::is_ascii_digit))
    } else {
        (Role::of(extension)?, !TOOL_FILE_STEMS.contains(&&*case.to_ascii_lowercase()))
    };
    Some(ParsedName { role, case, is_certain, role_word: Some(dot + 1..name.len()) })
}

/// Parses names such as `input1`, `input.1`, `test1_out` and `expected_output_1`.
fn parse_by_word(name: &[u8]) -> Option<ParsedName> {
    // A name such as `input.py` has a real extension.
    if let Some(dot) = memchr::memrchr(b'.', name)
        && !name.get(dot + 1).is_some_and(u8::is_ascii_digit)
    {
        return None;
    }
    let (role, word) = find_role_word(name)?;

    // The role's word is removed, together with the separators that join it to the case's name.
    let is_separator = |byte: &&u8| b"._- ".contains(byte);
    let before = &name[..word.start];
    let after = &name[word.end..];
    let case = if before.is_empty() {
        after.iter().skip_while(is_separator).copied().collect()
    } else {
        let separators = before.iter().rev().take_while(is_separator).count();
        [&before[..before.len() - separators], after].concat()
    };
    let is_certain = case.iter().any(u8::is_ascii_digit);
    Some(ParsedName { role, case, is_certain, role_word: Some(word) })
}

/// Finds the first run of letters that names a role. `expected_output` counts as one word.
fn find_role_word(name: &[u8]) -> Option<(Role, Range<usize>)> {
    let mut found = None;
    let mut start = 0;
    for run in name.chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic()) {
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
    found
}
