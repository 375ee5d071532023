//! `tribunal compare`

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::{Exit, console};
use crate::check::{Comparer, icpc_comparison};
use crate::model::{Comparison, ComparisonMode, Evidence};
use crate::report::terminal;
use crate::text::{open_case, read_case};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The expected output; - is standard input
    answer: PathBuf,
    /// The actual output; - is standard input
    output: PathBuf,
    /// Which differences matter [default: lines, or tokens with a tolerance]
    #[arg(long, ignore_case = true)]
    mode: Option<ComparisonMode>,
    /// Treat upper and lower case as equal
    #[arg(long)]
    ignore_case: bool,
    /// Accept numbers within E of the answer
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    abs_tolerance: Option<f64>,
    /// Accept numbers within E times the answer of it
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    rel_tolerance: Option<f64>,
    /// Remove matches of this regular expression from both files first; may be repeated
    #[arg(long, value_name = "PATTERN")]
    ignore: Vec<String>,
    /// Compare as the ICPC default output validator does with these flags; "" for none
    #[arg(long, value_name = "FLAGS")]
    #[arg(conflicts_with_all = ["mode", "ignore_case", "abs_tolerance", "rel_tolerance", "ignore"])]
    icpc: Option<String>,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let Args { answer, output, mode, ignore_case, abs_tolerance, rel_tolerance, ignore, icpc } =
        args;
    let comparison = match icpc {
        Some(flags) => {
            let flags: Vec<_> = flags.split_whitespace().map(String::from).collect();
            icpc_comparison(&flags).map_err(anyhow::Error::msg)?
        }
        None => Comparison {
            ignore_case,
            abs_tolerance,
            rel_tolerance,
            ignore,
            ..Comparison::default()
        }
        .with_mode(mode),
    };
    let comparer = Comparer::new(&comparison)?;
    ensure!(
        !(is_stdin(&answer) && is_stdin(&output)),
        "only one of the two files can be standard input"
    );

    // A saved output may have come through a PowerShell redirect just as an answer may.
    let raw = comparison.reads_raw();
    let compared = comparer.compare(open(&answer, raw)?, open(&output, raw)?);
    let context = || format!("cannot compare {} with {}", output.display(), answer.display());
    let Some(difference) = compared.with_context(context)? else {
        console::print("AC\n")?;
        return Ok(Exit::Success);
    };
    let evidence = Evidence {
        answer: difference.answer,
        output: difference.output,
        diff: difference.diff,
        ..Evidence::default()
    };
    console::print(&terminal::difference(&difference.message, &evidence))?;
    Ok(Exit::Rejected)
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn open(path: &Path, raw: bool) -> anyhow::Result<Box<dyn Read>> {
    let context = || format!("cannot read {}", path.display());
    Ok(if is_stdin(path) {
        Box::new(read_case(io::stdin(), raw).with_context(context)?)
    } else {
        Box::new(open_case(path, raw).with_context(context)?)
    })
}
