//! The command line. Each subcommand has a file of its name, with its `Args` and its `main`.
//!
//! The subcommands share `flags` (how programs are run), `loading` (how problems are loaded and
//! prepared), `operands` (how a submission is named), `publish` (where results go) and `console`.
//! Results go to standard output, and everything else goes to standard error.
//!
//! In a type that derives from clap, `///` comments are the help text that users see.

mod cache;
mod compare;
mod completions;
mod console;
mod doctor;
mod download;
mod exit;
mod export;
mod flags;
mod generate;
mod grade;
mod judge;
mod list;
mod loading;
#[cfg(any(feature = "cluster", feature = "web"))]
mod log;
mod man;
#[cfg(not(all(feature = "web", feature = "cluster")))]
mod missing_feature;
mod nats;
mod new;
mod operands;
mod optional_values;
mod publish;
#[cfg(feature = "web")]
mod review;
mod run;
#[cfg(feature = "web")]
mod serve;
#[cfg(feature = "web")]
mod server_data;
mod similarity;
mod solve;
mod starter;
mod strengthen;
mod stress;
mod templates;
mod verify;
#[cfg(feature = "cluster")]
mod worker;

use std::process::ExitCode;

use anyhow::Result;
use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use crate::sandbox::helper;
use exit::Exit;
use flags::RunFlags;
#[cfg(not(all(feature = "web", feature = "cluster")))]
use missing_feature::{IgnoredArgs, missing_feature_error};
use publish::{OutputFormat, ReportFlags};

/// Judge programs against test cases: verify problems, judge a submission, grade a class
#[derive(Parser)]
#[command(name = "tribunal", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Check that each problem's reference and labelled solutions get their verdicts
    Verify(verify::Args),
    /// Judge one submission on one problem
    Judge(judge::Args),
    /// Build and run a program on any input, and show its output, time and memory
    Run(run::Args),
    /// Find a small input on which a submission fails
    Stress(stress::Args),
    /// Find the cases that a problem lacks, by trying wrong programs on new inputs
    Strengthen(strengthen::Args),
    /// Grade a class: every student's submission for every problem
    Grade(grade::Args),
    /// Settle a graded class's questions and mark its work, in the browser
    #[cfg(feature = "web")]
    Review(review::Args),
    #[cfg(not(feature = "web"))]
    #[command(hide = true)]
    Review(IgnoredArgs),
    /// Find the submissions that have much in common, and judge nothing
    Similarity(similarity::Args),
    /// Host a practice judge in the browser, for yourself or a class
    #[cfg(feature = "web")]
    Serve(serve::Args),
    #[cfg(not(feature = "web"))]
    #[command(hide = true)]
    Serve(IgnoredArgs),
    /// Judge for other machines: take the jobs of verify, grade and serve from a NATS server
    #[cfg(feature = "cluster")]
    Worker(worker::Args),
    #[cfg(not(feature = "cluster"))]
    #[command(hide = true)]
    Worker(IgnoredArgs),
    /// Pack an assignment as an autograder, or as a starter for students
    Export(export::Args),
    /// Make a problem's missing answers with a model solution
    Generate(generate::Args),
    /// Compare an output with an answer
    Compare(compare::Args),
    /// Run a built-in solver from standard input to standard output
    Solve(solve::Args),
    /// Print the starter code of a function-style problem
    Starter(starter::Args),
    /// List problems
    List(list::Args),
    /// Make a working problem to edit
    New(new::Args),
    /// Check this machine's sandbox and languages, and say how to fix what is missing
    Doctor(doctor::Args),
    /// Show the cache's path, size and cap, or clear it
    Cache(cache::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Print a manual page, or write them all into a folder
    Man(man::Args),
}

/// Runs the command that this process's arguments name, and prints any error.
pub fn main() -> ExitCode {
    // The sandbox starts its helper process by running this same binary.
    if std::env::args_os().nth(1).is_some_and(|first| first == helper::ARGUMENT) {
        return helper::main();
    }
    let exit = run_command().unwrap_or_else(console::fail);
    ExitCode::from(exit as u8)
}

fn run_command() -> Result<Exit> {
    optional_values::check()?;
    let cli = Cli::parse();
    console::choose_colour(cli.color);
    #[cfg(any(feature = "cluster", feature = "web"))]
    log::start();

    match cli.command {
        Command::Verify(args) => verify::main(args),
        Command::Judge(args) => judge::main(args),
        Command::Run(args) => run::main(args),
        Command::Stress(args) => stress::main(args),
        Command::Strengthen(args) => strengthen::main(args),
        Command::Grade(args) => grade::main(args),
        #[cfg(feature = "web")]
        Command::Review(args) => review::main(args),
        #[cfg(not(feature = "web"))]
        Command::Review(_) => Err(missing_feature_error("review", "web")),
        Command::Similarity(args) => similarity::main(args),
        #[cfg(feature = "web")]
        Command::Serve(args) => serve::main(args),
        #[cfg(not(feature = "web"))]
        Command::Serve(_) => Err(missing_feature_error("serve", "web")),
        #[cfg(feature = "cluster")]
        Command::Worker(args) => worker::main(args),
        #[cfg(not(feature = "cluster"))]
        Command::Worker(_) => Err(missing_feature_error("worker", "cluster")),
        Command::Export(args) => export::main(args),
        Command::Generate(args) => generate::main(args),
        Command::Compare(args) => compare::main(args),
        Command::Solve(args) => solve::main(args),
        Command::Starter(args) => starter::main(args),
        Command::List(args) => list::main(args),
        Command::New(args) => new::main(args),
        Command::Doctor(args) => doctor::main(args),
        Command::Cache(args) => cache::main(args),
        Command::Completions(args) => completions::main(args, Cli::command()),
        Command::Man(args) => man::main(args, Cli::command()),
    }
}
