// Fills one triangular ring at a time; each ring's side is three cells shorter than the last.
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: usize = text.trim().parse().unwrap();
    let mut cells = vec![String::new(); n * (n + 1) / 2];
    let mut number = 0;
    for ring in 0..(n + 2) / 3 {
        let (top, last) = (2 * ring, n - 3 * ring - 1);
        let down = (0..=last).map(|i| (top + i, ring));
        let along = (1..=last).map(|i| (top + last, ring + i));
        let up = (1..last).rev().map(|i| (top + i, ring + i));
        for (row, column) in down.chain(along).chain(up) {
            number += 1;
            cells[row * (row + 1) / 2 + column] = number.to_string();
        }
    }
    println!("[{}]", cells.join(","));
}
