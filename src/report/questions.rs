//! Writes the questions to the teacher as plain text, for the terminal and for questions.txt.
//!
//! Everything but an answer's own lines is a comment of TOML, so that a whole block can be copied.

use super::wording::{counted, escape_line};
use crate::model::OpenQuestion;

/// Returns all questions with all their answers.
pub fn questions_text(questions: &[OpenQuestion]) -> String {
    let mut text = format!(
        "# {}. For each, add the lines of ONE answer to the end of review.toml, and grade again.\n",
        counted(questions.len(), "open question")
    );
    for (number, open) in (1..).zip(questions) {
        text += &format!("\n\n{}", question_text(number, open));
    }
    text
}

pub fn question_text(number: usize, OpenQuestion { question, .. }: &OpenQuestion) -> String {
    let mut text = format!("# {number}. {}\n", escape_line(&question.text));
    for answer in &question.answers {
        text += &format!("\n# {}:\n{}", escape_line(&answer.meaning), answer.lines);
    }
    text
}
