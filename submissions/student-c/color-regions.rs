use std::collections::BTreeMap;

fn regions(text: &str) -> u32 {
    let mut cells = BTreeMap::new();
    for (y, line) in (0i32..).zip(text.lines().skip(1)) {
        cells.extend((0i32..).zip(line.chars()).map(|(x, color)| ((y, x), color)));
    }
    let mut total = 0;
    while let Some((first, color)) = cells.pop_first() {
        total += 1;
        let mut todo = vec![first];
        while let Some((y, x)) = todo.pop() {
            for near in [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)] {
                if cells.get(&near) == Some(&color) {
                    cells.remove(&near);
                    todo.push(near);
                }
            }
        }
    }
    total
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{} {}", regions(&text), regions(&text.replace('R', "G")));
}
