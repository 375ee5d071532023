//! `tribunal worker`

use anyhow::Context;

use super::flags::MachineFlags;
use super::nats::{NatsFlags, VOICE};
use super::{Exit, console};
use crate::cluster::worker::{self, Options};
use crate::config::Config;
use crate::report::wording::{counted, line};

const MOST_NAME: usize = 64;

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
    let access = args.nats.access()?.context("--nats is required")?;
    let engine = args.machine.engine(&Config::default(), args.machine.cache()?)?;
    let builder = &engine.builder;
    builder.sandbox.caveats().iter().for_each(|caveat| console::warn(caveat));
    let languages: Vec<_> = args.languages.iter().map(|id| id.trim().to_owned()).collect();
    for id in &languages {
        match builder.catalog.named(id) {
            Ok(language) => drop(
                builder.toolchain(language).inspect_err(|error| console::warn(&error.to_string())),
            ),
            Err(unknown) => {
                console::warn(&format!("{unknown}; it is taken only from a course that defines it"))
            }
        }
    }

    let (name, slots) = (args.name.unwrap_or_else(worker::default_name), engine.width());
    let banner =
        format!("Worker {name} takes {} at once from {}", counted(slots, "job"), access.address);
    let options = Options {
        name,
        languages,
        slots,
        judge: |engine, job, observer| engine.judge(std::slice::from_ref(job), observer).remove(0),
        voice: VOICE,
    };
    worker::run(engine, &access, options, |toolchains| {
        let all = if toolchains.is_empty() { "none".to_owned() } else { toolchains.join(", ") };
        drop(console::print(&format!("{}\nLanguages: {}\n", line(&banner), line(&all))));
    })?;
    Ok(Exit::Success)
}

fn parse_name(text: &str) -> Result<String, String> {
    let fits =
        (1..=MOST_NAME).contains(&text.trim().chars().count()) && !text.contains(char::is_control);
    fits.then(|| text.trim().to_owned())
        .ok_or(format!("expected a name of 1 to {MOST_NAME} characters"))
}
