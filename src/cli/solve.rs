//! `tribunal solve`

use std::io::{self, Read};

use anyhow::Context;
use clap::builder::PossibleValuesParser;

use super::{Exit, console};
use crate::report::terminal;
use crate::solvers;
use crate::text::decode;
use crate::units::ByteSize;

/// Far more than any valid input of a built-in problem.
const MAX_INPUT: ByteSize = ByteSize::mib(16);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The problem to solve
    #[arg(value_parser = PossibleValuesParser::new(solvers::ALL.iter().map(|solver| solver.name)))]
    name: String,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let solver = solvers::find(&args.name).context("there is no such solver")?;
    let mut input = Vec::new();
    io::stdin()
        .take(MAX_INPUT.0 + 1)
        .read_to_end(&mut input)
        .context("cannot read standard input")?;
    let answer = if input.len() as u64 > MAX_INPUT.0 {
        Err(format!("it is longer than {MAX_INPUT}"))
    } else {
        (solver.solve)(&decode(&input)).map_err(|error| error.to_string())
    };
    match &answer {
        Ok(answer) => console::print_raw(answer.as_bytes())?,
        Err(cause) => {
            console::tell(&terminal::error(&format!("invalid input for {}: {cause}", solver.name)))
        }
    }
    Ok(Exit::success_if(answer.is_ok()))
}
