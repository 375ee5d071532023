//! `tribunal worker` judges the jobs of other Tribunal commands until it is stopped. The work
//! itself is in [`crate::cluster`].

use anyhow::Context;

use super::flags::MachineFlags;
use super::nats::NatsFlags;
use super::{Exit, console};
use crate::cluster::{default_name, worker};
use crate::config::Config;
use crate::language::Builder;
use crate::report::wording::{counted, escape_line};

const MAX_NAME_LENGTH: usize = 64;

#[derive(Debug, clap::Args)]
#[command(mut_arg("nats", |nats| nats.required(true)))]
pub struct Args {
    /// What results call this worker [default: the host's name and the process id]
    #[arg(long, value_parser = parse_name)]
    name: Option<String>,
    /// Take only these languages, as in c,cpp,python [default: all that are installed]
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    languages: Vec<String>,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    nats: NatsFlags,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let settings = args.nats.settings()?.context("--nats is required")?;
    let engine = args.machine.engine(&Config::default(), args.machine.cache()?)?;
    for caveat in engine.builder.sandbox.caveats() {
        console::warn(&caveat);
    }
    let languages: Vec<_> = args.languages.iter().map(|id| id.trim().to_owned()).collect();
    for id in &languages {
        warn_if_unavailable(&engine.builder, id);
    }

    let name = args.name.unwrap_or_else(default_name);
    let jobs = counted(engine.width(), "job");
    let banner = format!("Worker {name} takes {jobs} at once from {}", settings.address);
    worker::run(engine, &settings, name, languages, |toolchains| {
        let list = if toolchains.is_empty() { "none".to_owned() } else { toolchains.join(", ") };
        // A worker is of use even if nobody reads its standard output.
        let _ = console::print(&format!(
            "{}\nLanguages: {}\n",
            escape_line(&banner),
            escape_line(&list)
        ));
    })?;
    Ok(Exit::Success)
}

/// Warns if a language of `--languages` is not built in, or has no toolchain on this machine.
fn warn_if_unavailable(builder: &Builder, id: &str) {
    match builder.catalog.named(id) {
        Ok(language) => {
            if let Err(error) = builder.toolchain(language) {
                console::warn(&error.to_string());
            }
        }
        Err(unknown) => {
            console::warn(&format!("{unknown}; it is taken only from a course that defines it"));
        }
    }
}

fn parse_name(text: &str) -> Result<String, String> {
    let name = text.trim();
    if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) || text.contains(char::is_control) {
        return Err(format!("expected a name of 1 to {MAX_NAME_LENGTH} characters"));
    }
    Ok(name.to_owned())
}
