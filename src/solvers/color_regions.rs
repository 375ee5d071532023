//! Solves `color-regions`: how many regions a picture has, with and without telling red from green.
//!
//! The flood fill keeps its own stack, because one region can cover all 10,000 cells.

use super::input::{Input, InvalidInput, quote};

const MAX_SIDE: usize = 100;

pub fn solve(text: &str) -> Result<String, InvalidInput> {
    let picture = read_picture(text)?;
    let red_for_green: Vec<_> = picture.iter().map(|row| row.replace('G', "R")).collect();
    Ok(format!("{} {}\n", count_regions(&picture), count_regions(&red_for_green)))
}

/// Reads the rows of a square picture, in which each cell is `R`, `G` or `B`.
fn read_picture(text: &str) -> Result<Vec<String>, InvalidInput> {
    let mut input = Input::new(text);
    let side = input.line(1, "the size N")?.integer(0, "a size", 1..=MAX_SIDE)?;
    let expected_row = format!("a row of length {side} with no spaces");
    let mut picture = Vec::with_capacity(side);
    for _ in 0..side {
        let line = input.line(1, &expected_row)?;
        if let Some(other) = line.text.matches(|c| !matches!(c, 'R' | 'G' | 'B')).next() {
            return Err(line.invalid("`R`, `G` or `B`", quote(other)));
        }
        if line.text.len() != side {
            return Err(line.invalid(expected_row, format!("length {}", line.text.len())));
        }
        picture.push(line.text.to_owned());
    }
    input.finish()?;
    Ok(picture)
}

fn count_regions(picture: &[String]) -> usize {
    let side = picture.len();
    let mut seen = vec![vec![false; side]; side];
    let mut regions = 0;
    for row in 0..side {
        for column in 0..side {
            if !seen[row][column] {
                regions += 1;
                flood(picture, &mut seen, row, column);
            }
        }
    }
    regions
}

/// Marks the whole region around one cell as seen.
fn flood(picture: &[String], seen: &mut [Vec<bool>], row: usize, column: usize) {
    let color = picture[row].as_bytes()[column];
    let mut stack = vec![(row, column)];
    while let Some((row, column)) = stack.pop() {
        let cell = picture.get(row).and_then(|cells| cells.as_bytes().get(column));
        if cell == Some(&color) && !seen[row][column] {
            seen[row][column] = true;
            // A step off the top or left edge wraps to an index that `get` refuses.
            stack.extend([
                (row.wrapping_sub(1), column),
                (row + 1, column),
                (row, column.wrapping_sub(1)),
                (row, column + 1),
            ]);
        }
    }
}
