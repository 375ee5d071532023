//! The case format that both snail problems use: one JSON integer in, one JSON array out.

use super::input::{Input, InvalidInput};

const MAX_SIDE: usize = 1_000;

pub(super) fn read_side(text: &str) -> Result<usize, InvalidInput> {
    let mut input = Input::new(text);
    let side = input.line(1, "one integer, n")?.integer(0, "an integer", 1..=MAX_SIDE)?;
    input.finish()?;
    Ok(side)
}

/// The rows joined into one array without spaces, and a newline.
pub(super) fn format_rows(rows: &[Vec<usize>]) -> String {
    let mut json = String::from("[");
    for (index, value) in rows.iter().flatten().enumerate() {
        if index > 0 {
            json.push(',');
        }
        json.push_str(&value.to_string());
    }
    json + "]\n"
}
