fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let n: isize = line.trim().parse().unwrap();
    let mut cells = vec![0; (n * n) as usize];
    let (mut at, mut value) = (-n, 0);
    for (turn, step) in (0..2 * n - 1).zip([n, 1, -n, -1].iter().cycle()) {
        for _ in (turn + 1) / 2..n {
            at += step;
            value += 1;
            cells[at as usize] = value;
        }
    }
    println!("{}", format!("{cells:?}").replace(' ', ""));
}
