fn triangle(n: usize, first: usize) -> Vec<Vec<usize>> {
    if n == 0 {
        return vec![];
    }
    let mut inner = triangle(n.saturating_sub(3), first + 3 * (n - 1)).into_iter();
    let mut rows = vec![];
    for y in 0..n - 1 {
        let mut row = vec![first + y];
        if y >= 2 {
            row.extend(inner.next().unwrap());
        }
        if y >= 1 {
            row.push(first + 3 * (n - 1) - y);
        }
        rows.push(row);
    }
    rows.push((first + n - 1..first + 2 * n - 1).collect());
    rows
}

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let rows = triangle(line.trim().parse().unwrap(), 1);
    println!("{}", format!("{:?}", rows.concat()).replace(' ', ""));
}
