//! Solves `triangle-snail`: numbers a triangle's cells along an anticlockwise spiral.
//!
//! The spiral is n straight legs, of n, n − 1, …, 1 cells, that go down, right and up in turn.

use super::input::InvalidInput;
use super::snail;

pub fn solve(text: &str) -> Result<String, InvalidInput> {
    let side = snail::read_side(text)?;
    let mut rows: Vec<Vec<usize>> = (1..=side).map(|length| vec![0; length]).collect();
    // Rows and columns count from 1, so the walk can start just above the top corner.
    let mut row = 0;
    let mut column = 1;
    let mut number = 0;
    for leg in 0..side {
        for _ in leg..side {
            match leg % 3 {
                0 => row += 1,
                1 => column += 1,
                _ => {
                    row -= 1;
                    column -= 1;
                }
            }
            number += 1;
            rows[row - 1][column - 1] = number;
        }
    }
    Ok(snail::format_rows(&rows))
}
