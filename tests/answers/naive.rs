//! A second way to solve each problem, for well-formed input only.
//!
//! Each method differs from its solver's. The robot's costs are relaxed until none falls, regions
//! are found by merging labels, and each cell of a snail is computed from its position.

pub fn answer(problem: &str, input: &str) -> String {
    let side = || input.trim().parse().unwrap();
    match problem {
        "color-regions" => color_regions(input),
        "robot" => robot(input).expect("the goal is reachable"),
        "square-snail" => square_snail(side()),
        "triangle-snail" => triangle_snail(side()),
        _ => panic!("{problem} has no naive method"),
    }
}

/// Tries every command from every pose until none lowers a cost. Returns `None` if the goal is
/// walled off.
pub fn robot(input: &str) -> Option<String> {
    const UNREACHED: u32 = u32::MAX;
    // These run clockwise from north, so that a turn is one step along the list.
    const HEADINGS: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
    const HEADING_OF_DIRECTION: [usize; 4] = [1, 3, 2, 0];

    let numbers: Vec<i32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let rows = numbers[0];
    let columns = numbers[1];
    let (cells, ends) = numbers[2..].split_at((rows * columns) as usize);
    let cell = |row: i32, column: i32| ((row - 1) * columns + column - 1) as usize;
    let free = |row, column| {
        row >= 1 && row <= rows && column >= 1 && column <= columns && cells[cell(row, column)] == 0
    };
    let pose = |row, column, heading: usize| cell(row, column) * 4 + heading % 4;
    let read_pose =
        |line: &[i32]| pose(line[0], line[1], HEADING_OF_DIRECTION[line[2] as usize - 1]);

    let mut commands = Vec::new();
    for row in 1..=rows {
        for column in (1..=columns).filter(|&column| free(row, column)) {
            for (heading, (down, right)) in HEADINGS.into_iter().enumerate() {
                let from = pose(row, column, heading);
                commands.push((from, pose(row, column, heading + 1)));
                commands.push((from, pose(row, column, heading + 3)));
                for stride in 1..=3 {
                    if (1..=stride).all(|step| free(row + down * step, column + right * step)) {
                        let to = pose(row + down * stride, column + right * stride, heading);
                        commands.push((from, to));
                    }
                }
            }
        }
    }

    let mut cost = vec![UNREACHED; cells.len() * 4];
    cost[read_pose(&ends[..3])] = 0;
    loop {
        let before = cost.clone();
        for &(from, to) in &commands {
            if cost[from] != UNREACHED && cost[from] + 1 < cost[to] {
                cost[to] = cost[from] + 1;
            }
        }
        if cost == before {
            let fewest = cost[read_pose(&ends[3..])];
            return (fewest != UNREACHED).then(|| format!("{fewest}\n"));
        }
        // The order does not change the result; alternating it needs far fewer rounds.
        commands.reverse();
    }
}

fn color_regions(input: &str) -> String {
    let mut words = input.split_whitespace();
    let side: usize = words.next().unwrap().parse().unwrap();
    let cells: Vec<char> = words.flat_map(str::chars).collect();
    let exact = merged_labels(side, |a, b| cells[a] == cells[b]);
    let blue_or_not = merged_labels(side, |a, b| (cells[a] == 'B') == (cells[b] == 'B'));
    format!("{exact} {blue_or_not}\n")
}

/// Gives each cell a label, merges the labels of alike neighbours, and counts those left.
fn merged_labels(side: usize, alike: impl Fn(usize, usize) -> bool) -> usize {
    let mut merged_into: Vec<usize> = (0..side * side).collect();
    for cell in 0..side * side {
        let left = (cell % side > 0).then(|| cell - 1);
        let above = cell.checked_sub(side);
        for neighbour in left.into_iter().chain(above).filter(|&other| alike(cell, other)) {
            let a = final_label(&merged_into, cell);
            let b = final_label(&merged_into, neighbour);
            merged_into[a.max(b)] = a.min(b);
        }
    }
    (0..side * side).filter(|&label| merged_into[label] == label).count()
}

fn final_label(merged_into: &[usize], mut label: usize) -> usize {
    while merged_into[label] != label {
        label = merged_into[label];
    }
    label
}

/// A cell's number is the count of cells in all outer rings, plus its position along its own ring.
fn triangle_snail(n: usize) -> String {
    let area = |side: usize| side * (side + 1) / 2;
    let number = |row: usize, column: usize| {
        let ring = column.min(row - column).min(n - 1 - row);
        let side = n - 3 * ring;
        let row = row - 2 * ring;
        let column = column - ring;
        let position =
            if column == 0 || row == side - 1 { row + column } else { 3 * (side - 1) - row };
        area(n) - area(side) + position + 1
    };
    json((0..n).flat_map(|row| (0..=row).map(move |column| number(row, column))))
}

/// Numbers the cells ring by ring, as [`triangle_snail`] does.
fn square_snail(n: usize) -> String {
    let number = |row: usize, column: usize| {
        let ring = row.min(column).min(n - 1 - row).min(n - 1 - column);
        let side = n - 2 * ring;
        let from_corner = row + column - 2 * ring;
        let position = if row >= column { from_corner } else { 4 * (side - 1) - from_corner };
        n * n - side * side + position + 1
    };
    json((0..n * n).map(|cell| number(cell / n, cell % n)))
}

fn json(numbers: impl Iterator<Item = usize>) -> String {
    serde_json::to_string(&numbers.collect::<Vec<_>>()).unwrap() + "\n"
}
