// Mistake: the table is sized for n up to 100, so a larger n indexes past its end.
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: usize = text.trim().parse().unwrap();
    let mut table = [[0; 100]; 100];
    let mut number = 0;
    for low in 0..(n + 1) / 2 {
        let high = n - 1 - low;
        let down = (low..=high).map(|row| (row, low));
        let right = (low + 1..=high).map(|column| (high, column));
        let up = (low..high).rev().map(|row| (row, high));
        let left = (low + 1..high).rev().map(|column| (low, column));
        for (row, column) in down.chain(right).chain(up).chain(left) {
            number += 1;
            table[row][column] = number;
        }
    }
    let cells: Vec<String> = (0..n * n)
        .map(|i| table[i / n][i % n].to_string())
        .collect();
    println!("[{}]", cells.join(","));
}
