//! Advice says why a submission failed, and what to do about it. It never changes a verdict or a
//! score. `runner::explanation` finds what one run shows, and `judge::advice` makes experiments.
//!
//! What comes from a run may hold text that the program chose, and so may give a hidden input away.
//! [`Advice::brief`] has only the kind and the line.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One piece of advice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub kind: AdviceKind,
    /// The line of the submission that the advice is about.
    pub line: Option<SourceLine>,
    /// The particulars, such as a sanitizer's or a hint's own words. It may be empty.
    pub detail: String,
}

/// A line of one of a submission's own files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    /// The line's number, counted from 1.
    pub number: u32,
}

/// What a piece of advice is about. The serialized names are stored, and are the `kind` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AdviceKind {
    Whitespace,
    LetterCase,
    NumberFormat,
    DecimalComma,
    LineOrder,
    Prompts,
    Wording,
    OtherPrompts,
    EchoedInput,
    TypedInput,
    FinalNewline,
    ExitCode,
    LateFailure,
    Crash,
    Sanitizer,
    Optimisation,
    Warning,
    OutputFile,
    Hint,
    LeadingZeros,
    PrintedEof,
    EndlessLoop,
}

/// What is known about why one case failed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    pub advice: Vec<Advice>,
    /// The kinds whose [`AdviceKind::setting`] would have made the case pass.
    pub near_misses: Vec<AdviceKind>,
    /// Whether the experiments have been made on this case. A job makes them on only one.
    pub is_complete: bool,
}

impl Advice {
    pub fn new(kind: AdviceKind) -> Self {
        Self { kind, line: None, detail: String::new() }
    }

    pub fn hint(text: impl Into<String>) -> Self {
        Self { detail: text.into(), ..Self::new(AdviceKind::Hint) }
    }

    /// Returns this advice without anything but its kind and its line.
    pub fn brief(&self) -> Self {
        Self { kind: self.kind, line: self.line.clone(), detail: String::new() }
    }

    /// Returns the whole advice as sentences for the program's author.
    pub fn text(&self) -> String {
        if self.kind == AdviceKind::Hint && !self.detail.is_empty() {
            return self.detail.clone();
        }
        let sentence = self.kind.sentence();
        match (&self.line, self.detail.trim_end_matches('.')) {
            (None, "") => sentence.to_owned(),
            (None, detail) => format!("{sentence} The report says: {detail}."),
            (Some(line), "") => format!("{sentence} See {line}."),
            (Some(line), detail) => format!("{sentence} See {line}: {detail}."),
        }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {} of {}", self.number, self.file)
    }
}

impl AdviceKind {
    /// Returns what the program's author reads.
    fn sentence(self) -> &'static str {
        match self {
            Self::Whitespace => "The output is right apart from its spaces and line breaks.",
            Self::LetterCase => "The output is right apart from upper and lower case.",
            Self::NumberFormat => {
                "The values are right, but are written differently, as 2.5 is from 2.50 and -0.00 from 0.00. Check the number of decimal places."
            }
            Self::LeadingZeros => {
                "The output is right apart from the zeros in front of its numbers, as 07 is from 7."
            }
            Self::PrintedEof => {
                "The output is right apart from the byte \\xFF, which is EOF printed as a character. Check for the end of input before printing."
            }
            Self::EndlessLoop => {
                "A loop seems never to end, since a number in it overflows. Check its condition, and that it stops at the end of input."
            }
            Self::DecimalComma => {
                "The values are right, but a decimal comma differs from a decimal point."
            }
            Self::LineOrder => "The output has the right lines, in another order.",
            Self::Prompts => {
                "The right result is in the output, with prompts or other text around it. Print only what is asked for."
            }
            Self::Wording => {
                "The numbers in the output are right, but the text around them differs."
            }
            Self::OtherPrompts => {
                "The result is right, and the prompts differ. The answer has its own prompts, each followed by the typed input."
            }
            Self::EchoedInput => {
                "The result and the prompts are right. The answer also holds the input, as a terminal shows it when it is typed."
            }
            Self::TypedInput => {
                "It passes when the input is typed line by line. From a file all lines arrive at once, so a second \
                 reader finds them gone, and rewinding starts over. Read all input through one reader, and do not rewind it."
            }
            Self::FinalNewline => {
                "It passes when a newline is added to the end of the input. The last line has none, so check for the end of input too."
            }
            Self::ExitCode | Self::LateFailure => {
                "The output was right, and the program failed afterwards. It must end with exit code 0, and not wait for more input."
            }
            Self::Crash => "The program crashed.",
            Self::Sanitizer => "The program does something that its language does not allow.",
            Self::Optimisation => {
                "It passes without optimisation, so it relies on chance. Look for a variable that is read before it is set."
            }
            Self::Warning => "A warning from the compiler may be the cause.",
            Self::OutputFile => {
                "The output file counts as memory, and without it the program would be within the limit."
            }
            Self::Hint => "The program makes a well-known mistake, which its error output names.",
        }
    }

    /// Returns the words that follow "because of" in a summary for the teacher.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Whitespace => "their spaces and line breaks",
            Self::LetterCase => "upper and lower case",
            Self::NumberFormat => "how they write numbers",
            Self::LeadingZeros => "the zeros in front of their numbers",
            Self::PrintedEof => "printing EOF",
            Self::EndlessLoop => "a loop that never ends",
            Self::DecimalComma => "a decimal comma",
            Self::LineOrder => "the order of their lines",
            Self::Prompts => "their prompts or labels",
            Self::Wording => "the text around their numbers",
            Self::OtherPrompts => "prompts that differ from the answer's",
            Self::EchoedInput => "the typed input in the answer",
            Self::TypedInput => "input that comes from a file",
            Self::FinalNewline => "an input with no final newline",
            Self::ExitCode => "an exception or an exit code after the right output",
            Self::LateFailure => "a failure after the right output",
            Self::Crash => "a crash",
            Self::Sanitizer | Self::Optimisation => "undefined behaviour",
            Self::Warning => "what the compiler warns of",
            Self::OutputFile => "an output file that counts as memory",
            Self::Hint => "a well-known mistake",
        }
    }

    /// Returns the setting of problem.toml that tolerates this cause, if there is one.
    pub fn setting(self) -> Option<&'static str> {
        Some(match self {
            Self::Whitespace => "`mode = \"tokens\"` under [checker]",
            Self::LetterCase => "`ignore_case = true` under [checker]",
            Self::NumberFormat => "`mode = \"tokens\"` and `abs_tolerance = 0` under [checker]",
            Self::DecimalComma => "`decimal_comma = true` under [checker]",
            Self::LineOrder => "`ignore_order = true` under [checker]",
            Self::Prompts => "`mode = \"contains\"` under [checker]",
            Self::Wording | Self::LeadingZeros => "`mode = \"numbers\"` under [checker]",
            Self::EchoedInput | Self::TypedInput => "`typed = true` under [run]",
            Self::ExitCode => "`any_exit_code = true`",
            Self::OutputFile => "a `memory_limit` with room for the output",
            _ => return None,
        })
    }
}
