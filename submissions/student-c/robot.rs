use std::collections::{HashSet, VecDeque};

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let v: Vec<i32> = text
        .split_whitespace()
        .map(|s| s.parse().unwrap())
        .collect();
    let (m, n) = (v[0], v[1]);
    let open =
        |y, x| y >= 1 && y <= m && x >= 1 && x <= n && v[((y - 1) * n + x + 1) as usize] == 0;
    let state = |i: usize| {
        (
            v[i],
            v[i + 1],
            [(0, 1), (0, -1), (1, 0), (-1, 0)][v[i + 2] as usize - 1],
        )
    };
    let (start, goal) = (state(v.len() - 6), state(v.len() - 3));

    let mut done = HashSet::new();
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((now, count)) = queue.pop_front() {
        if now == goal {
            println!("{count}");
            return;
        }
        if !done.insert(now) {
            continue;
        }
        let (y, x, (dy, dx)) = now;
        queue.push_back(((y, x, (dx, dy)), count + 1));
        queue.push_back(((y, x, (-dx, -dy)), count + 1));
        for k in (1..=3).take_while(|k| open(y + dy * k, x + dx * k)) {
            queue.push_back(((y + dy * k, x + dx * k, (dy, dx)), count + 1));
        }
    }
}
