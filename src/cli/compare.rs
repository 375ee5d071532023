//! `tribunal compare` compares a saved output with an answer, by the rules that judging uses.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};

use super::{Exit, console};
use crate::check::{Comparer, Difference, icpc_comparison};
use crate::model::{Comparison, ComparisonMode, Evidence};
use crate::report::terminal;
use crate::text::{open_case, read_case};

/// The operand that stands for standard input.
const STDIN: &str = "-";

#[derive(clap::Args)]
pub struct Args {
    /// The expected output; - is standard input
    answer: PathBuf,
    /// The actual output; - is standard input
    output: PathBuf,
    /// Which differences matter [default: lines, or tokens with a tolerance or --extract]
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
    /// Compare only the groups of this regular expression's matches
    #[arg(long, value_name = "PATTERN")]
    extract: Option<String>,
    /// Accept the lines in any order
    #[arg(long)]
    ignore_order: bool,
    /// Treat a comma between digits as a decimal point
    #[arg(long)]
    decimal_comma: bool,
    /// Compare as the ICPC default output validator does with these flags; "" for none
    #[arg(long, value_name = "FLAGS")]
    #[arg(conflicts_with_all = ["mode", "ignore_case", "abs_tolerance", "rel_tolerance", "ignore"])]
    #[arg(conflicts_with_all = ["extract", "ignore_order", "decimal_comma"])]
    icpc: Option<String>,
}

pub fn main(args: Args) -> Result<Exit> {
    let Args { answer, output, .. } = args;
    let comparison = if let Some(flags) = args.icpc {
        let flags: Vec<_> = flags.split_whitespace().map(String::from).collect();
        icpc_comparison(&flags).map_err(Error::msg)?
    } else {
        let comparison = Comparison {
            ignore_case: args.ignore_case,
            abs_tolerance: args.abs_tolerance,
            rel_tolerance: args.rel_tolerance,
            ignore: args.ignore,
            extract: args.extract,
            any_order: args.ignore_order,
            decimal_comma: args.decimal_comma,
            ..Comparison::default()
        };
        comparison.with_mode(args.mode)
    };
    let comparer = Comparer::new(&comparison)?;
    ensure!(
        answer != *STDIN || output != *STDIN,
        "only one of the two files can be standard input"
    );

    // The output is cleaned like a case file too, since it may have been saved by PowerShell.
    let raw = comparison.reads_raw();
    let difference =
        comparer.compare(open(&answer, raw)?, open(&output, raw)?).with_context(|| {
            format!("cannot compare {} with {}", output.display(), answer.display())
        })?;
    let Some(Difference { message, answer, output, diff }) = difference else {
        console::print("AC\n")?;
        return Ok(Exit::Success);
    };
    let evidence = Evidence { answer, output, diff, ..Evidence::default() };
    console::print(&terminal::difference(&message, &evidence))?;
    Ok(Exit::Rejected)
}

/// Opens a file or standard input as a case file is opened. With `raw`, its bytes pass through
/// unchanged.
fn open(path: &Path, raw: bool) -> Result<Box<dyn Read + Send>> {
    let context = || format!("cannot read {}", path.display());
    if path == STDIN {
        return read_case(io::stdin(), raw).with_context(context);
    }
    open_case(path, raw).with_context(context)
}
