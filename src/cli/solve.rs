//! `tribunal solve` runs a built-in solver as an ordinary program, from standard input to standard
//! output. Invalid input gives exit code 1.

use std::io::{self, Read};

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use super::{Exit, console};
use crate::solvers;
use crate::text::decode;
use crate::units::ByteSize;

/// This is far more than any valid input of a built-in problem.
const MAX_INPUT: ByteSize = ByteSize::mib(16);

#[derive(clap::Args)]
pub struct Args {
    /// The problem to solve
    #[arg(value_parser = PossibleValuesParser::new(solvers::ALL.iter().map(|solver| solver.name)))]
    name: String,
}

pub fn main(Args { name }: Args) -> Result<Exit> {
    let solver = solvers::find(&name).context("there is no such solver")?;
    let mut input = Vec::new();
    let mut stdin = io::stdin().take(MAX_INPUT.0 + 1);
    stdin.read_to_end(&mut input).context("cannot read standard input")?;
    if stdin.limit() == 0 {
        console::error(&format!("invalid input for {name}: it is longer than {MAX_INPUT}"));
        return Ok(Exit::Rejected);
    }

    match (solver.solve)(&decode(&input)) {
        Ok(answer) => {
            console::print_raw(answer)?;
            Ok(Exit::Success)
        }
        Err(error) => {
            console::error(&format!("invalid input for {name}: {error}"));
            Ok(Exit::Rejected)
        }
    }
}
