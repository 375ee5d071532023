// Mistake: floods in eight directions, so cells that touch only at a corner share a region.
fn count(text: &str) -> usize {
    let mut picture: Vec<Vec<u8>> = text.split_whitespace().skip(1).map(Vec::from).collect();
    let n = picture.len();
    let mut regions = 0;
    for first in 0..n * n {
        let color = picture[first / n][first % n];
        if color == 0 {
            continue;
        }
        regions += 1;
        let mut stack = vec![(first / n, first % n)];
        while let Some((row, column)) = stack.pop() {
            for r in row.saturating_sub(1)..n.min(row + 2) {
                for c in column.saturating_sub(1)..n.min(column + 2) {
                    if picture[r][c] == color {
                        picture[r][c] = 0;
                        stack.push((r, c));
                    }
                }
            }
        }
    }
    regions
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{} {}", count(&text), count(&text.replace('G', "R")));
}
