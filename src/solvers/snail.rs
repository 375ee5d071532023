//! The case format that both snail problems use: one JSON integer in, one JSON array out.

use super::input::{Input, InvalidInput};

const MAX_SIDE: usize = 1_000;

/// Reads the whole input, which is the length of a side.
pub fn read_side(text: &str) -> Result<usize, InvalidInput> {
    let mut input = Input::new(text);
    let side = input.line(1, "one integer, n")?.integer(0, "an integer", 1..=MAX_SIDE)?;
    input.finish()?;
    Ok(side)
}

/// Writes the rows as one flat JSON array without spaces, followed by a newline.
pub fn format_rows(rows: &[Vec<usize>]) -> String {
    serde_json::to_string(&rows.concat()).expect("integers are valid JSON") + "\n"
}
