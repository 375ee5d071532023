//! The benchmark: `cargo bench [-- [--rounds N] [--smoke] ROW...]`.
//!
//! Each *row* is one experiment, and prints lines of a Markdown table. It times Tribunal as a whole
//! process, in turn with a baseline or a *peer* (another tool for the same job), and compares
//! medians. A wrong verdict fails its row, so a failure cannot pass as speed. To add a row, write a
//! function that returns its lines and name it in `ROWS`.
//!
//! `TRIBUNAL_BINARY` names another binary to measure, and `TRIBUNAL_PEERS` a Python virtual
//! environment that holds the peers.

mod advice;
#[cfg(feature = "web")]
mod bank;
mod baseline;
mod cases;
mod class;
#[cfg(feature = "cluster")]
mod cluster;
mod compare;
mod contest;
#[cfg(feature = "web")]
mod desk;
mod fixture;
mod grading;
mod kinds;
mod load;
mod measure;
mod peers;
mod scaling;
mod screening;
#[cfg(feature = "web")]
mod serving;
mod strengthening;
mod stress;
mod suites;
mod table;

use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use fixture::Bench;
use table::Line;

type Measure = fn(&Bench) -> Result<Vec<Line>>;

/// Each row's name, default number of rounds and function.
const ROWS: &[(&str, usize, Measure)] = &[
    ("cases-j1", 5, |bench| cases::against_bare_loop(bench, 1)),
    ("cases-j2", 5, |bench| cases::against_bare_loop(bench, 2)),
    ("cases-peers", 3, cases::against_peers),
    ("latency", 51, cases::latency),
    ("checker", 5, kinds::checker),
    ("interactive", 5, kinds::interactive),
    ("compare-identical", 11, compare::identical),
    ("compare-tokens", 3, compare::tokens),
    ("compare-floats", 3, compare::floats),
    ("class", 1, class::against_verifyproblem),
    ("contest", 1, contest::against_verifyproblem),
    ("advice-accepted", 5, advice::accepted),
    ("advice-mixed", 1, advice::mixed_class),
    ("advice-c", 3, advice::class_in_c),
    ("suite-pytest", 3, suites::pytest),
    ("suite-junit", 1, suites::junit),
    ("grade-again", 5, grading::regrade),
    ("grade-large", 3, grading::large_class),
    ("similarity", 3, grading::against_archive),
    #[cfg(feature = "web")]
    ("desk", 60, desk::marking),
    ("scale-cases", 3, scaling::cases),
    ("scale-submissions", 3, scaling::submissions),
    ("memory", 3, scaling::memory),
    ("stress-shrink", 1, stress::shrink),
    ("stress-wrong", 1, stress::wrong),
    ("stress-rate", 3, stress::rate),
    ("stress-python", 3, screening::python),
    ("stress-java", 3, screening::java),
    ("strengthen", 1, strengthening::from_samples),
    ("baseline", 50, baseline::under_load),
    #[cfg(feature = "web")]
    ("serve-class", 1, serving::class),
    #[cfg(feature = "web")]
    ("serve-delay", 21, serving::delay),
    #[cfg(feature = "web")]
    ("serve-scoreboard", 11, serving::scoreboard),
    #[cfg(feature = "web")]
    ("serve-bank", 21, bank::serving),
    #[cfg(feature = "cluster")]
    ("cluster-two", 3, cluster::two_workers),
    #[cfg(feature = "cluster")]
    ("cluster-rate", 3, cluster::rate),
    ("load", 1, load::verdicts),
];

#[derive(Default)]
struct Options {
    /// The number of rounds, in place of each row's default.
    rounds: Option<usize>,
    /// Whether to use tiny sizes and one round, which shows only that the rows work.
    smoke: bool,
    /// The starts of the names of the rows to measure. With none, all rows are measured.
    prefixes: Vec<String>,
}

fn parse_options() -> Result<Options> {
    let mut options = Options::default();
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        match word.as_str() {
            "--bench" => {}
            "--smoke" => options.smoke = true,
            "--rounds" => {
                let rounds = words.next().and_then(|word| word.parse().ok()).filter(|&n| n > 0);
                options.rounds = Some(rounds.context("--rounds needs a positive number")?);
            }
            _ if ROWS.iter().any(|(name, ..)| name.starts_with(&word)) => {
                options.prefixes.push(word)
            }
            _ => {
                let names: Vec<_> = ROWS.iter().map(|row| row.0).collect();
                bail!("no row starts with `{word}`; the rows are {}", names.join(", "));
            }
        }
    }
    Ok(options)
}

fn main() -> Result<ExitCode> {
    #[cfg(feature = "cluster")]
    match &Vec::from_iter(std::env::args())[1..] {
        [first, url, count] if first == cluster::SIMULATE => {
            return cluster::simulate(url, count.parse()?).map(|()| ExitCode::SUCCESS);
        }
        // The self-tests of simulated workers need cells, which are this binary too.
        [first, ..] if first == tribunal::sandbox::helper::ARGUMENT => {
            return Ok(tribunal::cli::main());
        }
        _ => {}
    }
    // Cargo passes this under `cargo bench`, and not under `cargo test`.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    measure_rows(&parse_options()?)
}

/// Prints the table. A row that cannot be measured is a failure, but a missed goal is only shown.
fn measure_rows(options: &Options) -> Result<ExitCode> {
    let Options { rounds, smoke, prefixes } = options;
    let mut code = ExitCode::SUCCESS;
    println!("{}", table::HEADER);
    for &(name, default_rounds, measure) in ROWS {
        if !prefixes.is_empty() && !prefixes.iter().any(|prefix| name.starts_with(prefix)) {
            continue;
        }
        let rounds = rounds.unwrap_or(if *smoke { 1 } else { default_rounds });
        match measure(&Bench::new(rounds, *smoke)?) {
            Ok(lines) => {
                for line in lines {
                    println!("{}", line.render(name, *smoke));
                }
            }
            Err(error) => {
                println!("| {name} | | | | | | failed |");
                eprintln!("{name}: {error:#}");
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}
