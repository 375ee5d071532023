//! The built-in reference solvers, one for each bundled problem.
//!
//! A solver is a pure function from a case's input to its answer. It also validates: whatever the
//! problem's statement rules out is an [`InvalidInput`], never an answer and never a panic.

mod color_regions;
mod input;
mod robot;
mod snail;
mod square_snail;
mod triangle_snail;

pub use input::InvalidInput;

/// A reference solution, named after the problem it solves.
pub struct Solver {
    pub name: &'static str,
    /// Turns a whole input into a whole answer, which ends with a newline.
    pub solve: fn(&str) -> Result<String, InvalidInput>,
}

/// Every built-in solver, sorted by name.
pub const ALL: &[Solver] = &[
    Solver { name: "color-regions", solve: color_regions::solve },
    Solver { name: "robot", solve: robot::solve },
    Solver { name: "square-snail", solve: square_snail::solve },
    Solver { name: "triangle-snail", solve: triangle_snail::solve },
];

/// The solver with exactly this name.
pub fn find(name: &str) -> Option<&'static Solver> {
    ALL.iter().find(|solver| solver.name == name)
}
