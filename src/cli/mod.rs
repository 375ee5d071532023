//! The command line: one file per subcommand. Results go to stdout, all else to stderr.

mod cache;
mod compare;
mod completions;
mod console;
mod detached;
mod doctor;
mod exit;
mod export;
mod flags;
mod generate;
mod grade;
mod judge;
mod list;
#[cfg(any(feature = "cluster", feature = "web"))]
mod log;
mod man;
mod nats;
mod new;
mod publish;
mod run;
#[cfg(feature = "web")]
mod serve;
mod solve;
mod starter;
mod stress;
mod templates;
mod verify;
mod watch;
#[cfg(feature = "cluster")]
mod worker;

use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand};

use crate::sandbox::helper;
use exit::Exit;

/// Judge programs against test cases: verify problems, judge a submission, grade a class
#[derive(Debug, Parser)]
#[command(name = "tribunal", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: ColorChoice,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Check that each problem's reference and labelled solutions get their verdicts
    Verify(verify::Args),
    /// Judge one submission on one problem
    Judge(judge::Args),
    /// Build and run a program on any input, and show its output, time and memory
    Run(run::Args),
    /// Find a small input on which a submission fails
    Stress(stress::Args),
    /// Grade a class: every student's submission for every problem
    Grade(grade::Args),
    /// Host a practice judge in the browser, for yourself or a class
    #[cfg(feature = "web")]
    Serve(serve::Args),
    #[cfg(not(feature = "web"))]
    #[command(hide = true)]
    Serve(Anything),
    /// Judge for other machines: take the jobs of verify, grade and serve from a NATS server
    #[cfg(feature = "cluster")]
    Worker(worker::Args),
    #[cfg(not(feature = "cluster"))]
    #[command(hide = true)]
    Worker(Anything),
    /// Pack an assignment as an autograder for another system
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

/// The arguments of a command that this build lacks.
#[cfg(not(all(feature = "web", feature = "cluster")))]
#[derive(Debug, clap::Args)]
#[command(disable_help_flag = true)]
struct Anything {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<std::ffi::OsString>,
}

#[cfg(not(all(feature = "web", feature = "cluster")))]
fn absent(what: &str, feature: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "this build has no `{what}`; install Tribunal again with its default features, or with `--features {feature}`"
    )
}

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == helper::ARGUMENT) {
        return helper::main();
    }
    if let Err(error) = detached::check(&std::env::args_os().collect::<Vec<_>>()) {
        return console::fail(&error).into();
    }
    let cli = Cli::parse();
    console::choose_colour(cli.color);
    #[cfg(any(feature = "cluster", feature = "web"))]
    log::start();
    let outcome = match cli.command {
        Command::Verify(args) => verify::main(args),
        Command::Judge(args) => judge::main(args),
        Command::Run(args) => run::main(args),
        Command::Stress(args) => stress::main(args),
        Command::Grade(args) => grade::main(args),
        #[cfg(feature = "web")]
        Command::Serve(args) => serve::main(args),
        #[cfg(not(feature = "web"))]
        Command::Serve(_) => Err(absent("serve", "web")),
        #[cfg(feature = "cluster")]
        Command::Worker(args) => worker::main(args),
        #[cfg(not(feature = "cluster"))]
        Command::Worker(_) => Err(absent("worker", "cluster")),
        Command::Export(args) => export::main(args),
        Command::Generate(args) => generate::main(args),
        Command::Compare(args) => compare::main(args),
        Command::Solve(args) => solve::main(args),
        Command::Starter(args) => starter::main(args),
        Command::List(args) => list::main(args),
        Command::New(args) => new::main(args),
        Command::Doctor(args) => doctor::main(args),
        Command::Cache(args) => cache::main(args),
        Command::Completions(args) => completions::main(args),
        Command::Man(args) => man::main(args),
    };
    outcome.unwrap_or_else(|error| console::fail(&error)).into()
}
