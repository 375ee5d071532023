// Mistake: keeps a distance table the size of the whole picture for every region.
use std::collections::VecDeque;

const UNREACHED: u64 = u64::MAX;

fn regions(text: &str) -> Vec<Vec<u64>> {
    let rows: Vec<&str> = text.split_whitespace().skip(1).collect();
    let width = rows.len() + 1;
    let margin = " ".repeat(width);
    let mut cells = format!("{margin}{} {margin}", rows.join(" ")).into_bytes();
    let mut tables = Vec::new();
    for first in 0..cells.len() {
        let color = cells[first];
        if color == b' ' {
            continue;
        }
        let mut distance = vec![UNREACHED; cells.len()];
        let mut queue = VecDeque::from([(first, 0)]);
        while let Some((at, steps)) = queue.pop_front() {
            if cells[at] == color {
                cells[at] = b' ';
                distance[at] = steps;
                queue.extend([at - 1, at + 1, at - width, at + width].map(|to| (to, steps + 1)));
            }
        }
        tables.push(distance);
    }
    tables
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let exact = regions(&text).len();
    println!("{exact} {}", regions(&text.replace('G', "R")).len());
}
