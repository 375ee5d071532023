//! Solves `robot`: the fewest commands that take a robot from one pose to another.
//!
//! A command moves the robot one to three cells forward, or turns it by a quarter. Every step of
//! the breadth-first search is exactly one command, so it finds the cheapest route first. That is
//! why an about-turn is two steps, and never one step that costs two.

use std::collections::VecDeque;

use super::input::{Input, InvalidInput, Line};

const MAX_SIDE: usize = 100;
const MAX_STRIDE: usize = 3;

pub fn solve(text: &str) -> Result<String, InvalidInput> {
    let mut input = Input::new(text);
    let grid = Grid::read(&mut input)?;
    let start = grid.read_pose(&input.line(3, "the start's row, column and direction")?)?;
    let goal_line = input.line(3, "the goal's row, column and direction")?;
    let goal = grid.read_pose(&goal_line)?;
    input.finish()?;

    let commands = grid.fewest_commands(start, goal).ok_or_else(|| {
        goal_line.invalid("a goal that the robot can reach", "one that is walled off")
    })?;
    Ok(format!("{commands}\n"))
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    East,
    West,
    South,
    North,
}

impl Direction {
    /// The directions in the order in which the input numbers them, from 1.
    const ALL: [Self; 4] = [Self::East, Self::West, Self::South, Self::North];

    /// Returns the change in row and column for one cell forward.
    fn offset(self) -> (isize, isize) {
        match self {
            Self::East => (0, 1),
            Self::West => (0, -1),
            Self::South => (1, 0),
            Self::North => (-1, 0),
        }
    }

    fn quarter_turns(self) -> [Self; 2] {
        match self {
            Self::East | Self::West => [Self::South, Self::North],
            Self::South | Self::North => [Self::East, Self::West],
        }
    }
}

/// Where the robot stands, counted from 0, and which way it faces.
#[derive(Clone, Copy, PartialEq)]
struct Pose {
    row: usize,
    column: usize,
    facing: Direction,
}

struct Grid {
    rows: usize,
    columns: usize,
    /// Whether each cell is free, row after row.
    free: Vec<bool>,
}

impl Grid {
    fn read(input: &mut Input) -> Result<Self, InvalidInput> {
        let size = input.line(2, "the numbers of rows and columns")?;
        let rows = size.integer(0, "a number of rows", 1..=MAX_SIDE)?;
        let columns = size.integer(1, "a number of columns", 1..=MAX_SIDE)?;
        let mut free = Vec::with_capacity(rows * columns);
        for _ in 0..rows {
            let line = input.line(columns, &format!("a row of length {columns}"))?;
            for column in 0..columns {
                free.push(line.integer(column, "a cell", 0..=1)? == 0);
            }
        }
        Ok(Self { rows, columns, free })
    }

    fn read_pose(&self, line: &Line) -> Result<Pose, InvalidInput> {
        let row = line.integer(0, "a row", 1..=self.rows)? - 1;
        let column = line.integer(1, "a column", 1..=self.columns)? - 1;
        let facing = Direction::ALL[line.integer(2, "a direction", 1..=4)? - 1];
        if !self.is_free(row, column) {
            return Err(line.invalid("a free cell", "a blocked one"));
        }
        Ok(Pose { row, column, facing })
    }

    fn is_free(&self, row: usize, column: usize) -> bool {
        row < self.rows && column < self.columns && self.free[row * self.columns + column]
    }

    /// Returns the pose one cell forward, unless a wall or the edge is in the way.
    fn forward(&self, pose: Pose) -> Option<Pose> {
        let (down, right) = pose.facing.offset();
        let row = pose.row.checked_add_signed(down)?;
        let column = pose.column.checked_add_signed(right)?;
        self.is_free(row, column).then_some(Pose { row, column, ..pose })
    }

    fn after_one_command(&self, pose: Pose) -> impl Iterator<Item = Pose> {
        let moves = std::iter::successors(self.forward(pose), |&pose| self.forward(pose));
        let turns = pose.facing.quarter_turns().map(|facing| Pose { facing, ..pose });
        moves.take(MAX_STRIDE).chain(turns)
    }

    /// Returns `None` if the goal cannot be reached.
    fn fewest_commands(&self, start: Pose, goal: Pose) -> Option<usize> {
        let mut seen = vec![[false; Direction::ALL.len()]; self.free.len()];
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((pose, commands)) = queue.pop_front() {
            if pose == goal {
                return Some(commands);
            }
            let is_seen = &mut seen[pose.row * self.columns + pose.column][pose.facing as usize];
            if !*is_seen {
                *is_seen = true;
                queue.extend(self.after_one_command(pose).map(|next| (next, commands + 1)));
            }
        }
        None
    }
}
