//! Solves `square-snail`: numbers a square's cells along an anticlockwise spiral.
//!
//! The spiral is 2n − 1 straight legs, of n, n − 1, n − 1, …, 1, 1 cells, that go down, right, up
//! and left in turn.

use super::input::InvalidInput;
use super::snail;

pub fn solve(text: &str) -> Result<String, InvalidInput> {
    let side = snail::read_side(text)?;
    let mut rows = vec![vec![0; side]; side];
    // Rows and columns count from 1, so the walk can start just above the top left corner.
    let mut row = 0;
    let mut column = 1;
    let mut number = 0;
    for leg in 0..2 * side - 1 {
        for _ in leg.div_ceil(2)..side {
            match leg % 4 {
                0 => row += 1,
                1 => column += 1,
                2 => row -= 1,
                _ => column -= 1,
            }
            number += 1;
            rows[row - 1][column - 1] = number;
        }
    }
    Ok(snail::format_rows(&rows))
}
