//! Undoes what a copier can do with variables: add some that nothing reads, give a name to a value that
//! is used once or to a constant, and wrap a value only to unwrap it again.
//!
//! This goes by tokens, in any language, and it need not keep a program's meaning. It only has to treat
//! an original and its copy alike.

use std::collections::HashMap;
use std::mem;

use foldhash::fast::RandomState;

use super::lexemes::{FunctionBoundaries, Lexeme};
use crate::model::TokenKind;

/// Keywords that start a statement which looks like a declaration, as `return x;` does.
const NO_TYPES: [&str; 16] = [
    "assert", "await", "break", "case", "class", "continue", "del", "delete", "do", "else",
    "global", "goto", "raise", "return", "throw", "yield",
];

/// A name with more mentions than this is left as it is, and a block is followed for at most this many
/// statements. Otherwise the time would grow with the square of a program's length.
const MAX_MENTIONS: usize = 1000;

pub struct Statement<'a> {
    pub lexemes: Vec<Lexeme<'a>>,
    /// The index of its source in the submission.
    pub source: usize,
    /// A number that changes at each new function and each new source.
    pub section: u32,
    /// The number of braces around it, without those of classes and namespaces.
    depth: usize,
}

/// A statement that gives a variable its type, its value or both.
struct Definition<'a> {
    name: &'a str,
    /// The index of the name in the statement. What comes before it is the type.
    name_index: usize,
    value: Vec<Lexeme<'a>>,
}

/// Where a name occurs.
#[derive(Clone, Copy)]
struct Occurrence {
    statement: usize,
    index: usize,
}

/// Returns the statements of a submission's sources, without the variables that make no difference.
pub fn simplified_statements<'a>(files: &[Vec<Lexeme<'a>>]) -> Vec<Statement<'a>> {
    let mut program = Program { statements: Vec::new(), mentions: HashMap::default() };
    for (source, lexemes) in files.iter().enumerate() {
        program.add_source(source, &without_wrappers(lexemes));
    }
    // A later variable may hold the only use of an earlier one.
    for index in (0..program.statements.len()).rev() {
        program.simplify(index);
    }
    program.statements
}

fn without_wrappers<'a>(mut rest: &[Lexeme<'a>]) -> Vec<Lexeme<'a>> {
    let mut kept = Vec::with_capacity(rest.len());
    while let [first, after @ ..] = rest {
        if let Some(length) = wrapper_length(rest) {
            rest = &rest[length..];
        } else {
            kept.push(*first);
            rest = after;
        }
    }
    kept
}

/// Returns the length of the wrapper that `lexemes` start with, if any. A wrapper only wraps or
/// unwraps a value, or says whose it is.
fn wrapper_length(lexemes: &[Lexeme]) -> Option<usize> {
    let text = |index: usize| lexemes.get(index).map_or("", |lexeme| lexeme.text);
    match [text(0), text(1), text(2), text(3)] {
        [".", "get", "(", ")"] => Some(4),
        ["Optional", ".", "of" | "ofNullable", _] | ["this", "-", ">", _] => Some(3),
        ["this", ".", ..] => Some(2),
        _ => is_qualified_constant(lexemes).then_some(2),
    }
}

/// Returns whether lexemes start as `Limits.MAX` does.
fn is_qualified_constant(lexemes: &[Lexeme]) -> bool {
    let [owner, dot, name, ..] = lexemes else { return false };
    dot.text == "."
        && owner.is_name()
        && name.text.len() > 1
        && name.text.starts_with(char::is_uppercase)
        && !name.text.contains(char::is_lowercase)
}

struct Program<'a> {
    /// A statement that is removed stays here without lexemes.
    statements: Vec<Statement<'a>>,
    /// The indices of the statements that have, or have had, each name.
    mentions: HashMap<&'a str, Vec<usize>, RandomState>,
}

impl<'a> Program<'a> {
    fn add_source(&mut self, source: usize, lexemes: &[Lexeme<'a>]) {
        let mut section = self.statements.last().map_or(0, |last| last.section + 1);
        let mut boundaries = FunctionBoundaries::default();
        let mut open_brackets = 0_usize;
        let mut previous: Option<&Lexeme> = None;
        for lexeme in lexemes {
            let depth = boundaries.depth;
            let is_boundary = boundaries.advance(lexeme);
            let is_new = previous.is_none_or(|previous| {
                matches!(previous.text, "{" | "}")
                    || (open_brackets == 0 && ends_statement(previous, lexeme))
            });
            if is_new {
                open_brackets = 0;
                self.statements.push(Statement { lexemes: Vec::new(), source, section, depth });
            }
            match lexeme.text {
                "(" | "[" => open_brackets += 1,
                ")" | "]" => open_brackets = open_brackets.saturating_sub(1),
                _ => {}
            }

            let index = self.statements.len() - 1;
            if is_boundary {
                section += 1;
                self.statements[index].section += u32::from(is_new);
            }
            self.statements[index].lexemes.push(*lexeme);
            self.note_mention(lexeme, index);
            previous = Some(lexeme);
        }
    }

    fn note_mention(&mut self, lexeme: &Lexeme<'a>, statement: usize) {
        if lexeme.is_name() {
            self.mentions.entry(lexeme.text).or_default().push(statement);
        }
    }

    /// Removes the variable that a statement defines, if it makes no difference, or else its type.
    fn simplify(&mut self, index: usize) {
        let Some(definition) = definition_in(&self.statements[index].lexemes) else { return };
        if self.mentions[definition.name].len() > MAX_MENTIONS {
            return;
        }
        let mut occurrences = Vec::new();
        let mut writes = 0;
        for place in self.occurrences(&definition, index) {
            occurrences.push(place);
            writes += usize::from(self.is_write(place));
            // A variable that is both written and read stays, so the search can stop here.
            let is_written_and_read = 0 < writes && writes < occurrences.len();
            if is_written_and_read {
                break;
            }
        }
        let is_unread = writes == occurrences.len()
            && !has_call(&definition.value)
            && occurrences.iter().all(|place| {
                place.index == 0 && !has_call(&self.statements[place.statement].lexemes)
            });
        let is_constant = matches!(&definition.value[..], [only] if only.is_literal());

        if is_unread {
            for place in occurrences {
                self.statements[place.statement].lexemes.clear();
            }
        } else if writes == 0 && (occurrences.len() == 1 || is_constant) {
            for &place in occurrences.iter().rev() {
                self.replace(place, &definition.value);
            }
        } else if !definition.value.is_empty() {
            self.statements[index].lexemes.drain(..definition.name_index);
            return;
        }
        self.statements[index].lexemes.clear();
    }

    /// Finds the name of the variable that is defined at `index`, in the other statements of its scope.
    /// A variable with a type inside a function ends with its block, and any other is taken as global.
    fn occurrences(
        &self,
        definition: &Definition,
        index: usize,
    ) -> impl Iterator<Item = Occurrence> {
        let depth = self.statements[index].depth;
        let mut mentions = self.mentions[definition.name].clone();
        if definition.name_index > 0 && depth > 0 {
            let block = self.statements[index..].iter().take_while(|it| it.depth >= depth);
            let scope = index..index + block.take(MAX_MENTIONS).count();
            mentions.retain(|statement| scope.contains(statement));
        }
        mentions.sort_unstable();
        mentions.dedup();

        let others = mentions.into_iter().filter(move |&other| other != index);
        others.flat_map(move |statement| {
            let lexemes = self.statements[statement].lexemes.iter().enumerate();
            let named = lexemes.filter(|(_, lexeme)| lexeme.text == definition.name);
            named.map(move |(index, _)| Occurrence { statement, index })
        })
    }

    fn is_write(&self, Occurrence { statement, index }: Occurrence) -> bool {
        let lexemes = &self.statements[statement].lexemes;
        let text = |offset: isize| {
            let lexeme = index.checked_add_signed(offset).and_then(|at| lexemes.get(at));
            lexeme.map_or("", |lexeme| lexeme.text)
        };
        let is_after_operator =
            matches!([text(-2), text(-1)], ["+", "+"] | ["-", "-"] | [">", ">"]);
        match [text(1), text(2)] {
            ["=", second] => second != "=",
            ["+" | "-" | "*" | "/" | "%", "="] | ["+", "+"] | ["-", "-"] => true,
            _ => is_after_operator,
        }
    }

    /// Puts a value in the place of a name. A variable without a value leaves its name there.
    fn replace(&mut self, place: Occurrence, value: &[Lexeme<'a>]) {
        if value.is_empty() {
            return;
        }
        let mut lexemes = mem::take(&mut self.statements[place.statement].lexemes);
        let line = lexemes[place.index].line;
        let moved = value.iter().map(|&lexeme| Lexeme { line, ..lexeme });
        lexemes.splice(place.index..=place.index, moved);
        self.statements[place.statement].lexemes = lexemes;
        for lexeme in value {
            self.note_mention(lexeme, place.statement);
        }
    }
}

/// Returns whether a statement ends between two lexemes that are in no brackets.
fn ends_statement(previous: &Lexeme, next: &Lexeme) -> bool {
    let can_end = previous.kind != TokenKind::Symbol || matches!(previous.text, ")" | "]" | ":");
    let can_start = next.kind != TokenKind::Symbol || next.text == "}";
    previous.text == ";" || (next.line > previous.line && can_end && can_start)
}

/// Recognises `name = value`, `Type name = value` and `Type name;`.
fn definition_in<'a>(statement: &[Lexeme<'a>]) -> Option<Definition<'a>> {
    let lexemes = match statement {
        [rest @ .., last] if last.text == ";" => rest,
        [.., last] if matches!(last.text, "{" | "}" | ":") => return None,
        _ => statement,
    };
    let equals = lexemes.iter().position(|lexeme| lexeme.text == "=");
    let head = &lexemes[..equals.unwrap_or(lexemes.len())];
    let value = equals.map_or(&[][..], |equals| &lexemes[equals + 1..]);
    let name_index = head.iter().rposition(|lexeme| !matches!(lexeme.text, "[" | "]"))?;
    let name = head[name_index];
    let is_definition = match &head[..name_index] {
        [] => head.len() == 1 && value.first().is_some_and(|first| first.text != "="),
        before => is_type(before),
    };
    (name.is_name() && is_definition).then(|| Definition {
        name: name.text,
        name_index,
        value: value.to_vec(),
    })
}

fn is_type(lexemes: &[Lexeme]) -> bool {
    let is_word = |lexeme: &Lexeme| matches!(lexeme.kind, TokenKind::Name | TokenKind::Keyword);
    let count = |text| lexemes.iter().filter(|lexeme| lexeme.text == text).count();
    let [first, ..] = lexemes else { return false };
    let last = &lexemes[lexemes.len() - 1];
    is_word(first)
        && !NO_TYPES.contains(&first.text)
        && (is_word(last) || matches!(last.text, ">" | "]" | "*" | "&" | ","))
        && (last.text != "," || lexemes.len() > 2 && is_word(&lexemes[1]))
        && count("<") == count(">")
        && lexemes.iter().all(|lexeme| is_word(lexeme) || "<>[]*&.:,".contains(lexeme.text))
}

fn has_call(lexemes: &[Lexeme]) -> bool {
    lexemes.iter().any(|lexeme| lexeme.text == "(")
}
