//! `tribunal starter` prints the empty function that a function-style problem asks for.

use std::path::PathBuf;

use anyhow::{Error, Result, bail, ensure};

use super::loading::LookupFlag;
use super::{Exit, cache, console};
use crate::config::Config;
use crate::language::{Catalog, function_starter};
use crate::problem;

#[derive(clap::Args)]
pub struct Args {
    /// A function-style problem's path, or its id
    problem: PathBuf,
    #[command(flatten)]
    lookup: LookupFlag,
    /// The language to write it in
    #[arg(long, value_name = "ID")]
    language: String,
    /// The settings file [default: the nearest tribunal.toml at or above the problem]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<Exit> {
    let path = args.lookup.locate(&args.problem)?;
    let config = args.config.as_deref().map_or_else(|| Config::find(&path), Config::read)?;
    let catalog = Catalog::new(&config)?;
    let language = catalog.named(&args.language).map_err(Error::msg)?;
    let problem = problem::load(&path, &cache::open()?)?;
    let id = problem.info.id;
    let build = problem.spec.build;

    let Some(signature) = &build.function else {
        bail!(
            "{id} asks for a whole program; only a problem with a [function] table has starter code"
        );
    };
    ensure!(
        language.is_allowed_by(&build),
        "{id} does not take {}; choose from {}",
        language.name,
        build.languages.join(", ")
    );
    let Some(code) = function_starter(language, signature) else {
        let mut ids = Vec::new();
        for other in catalog.all() {
            if other.table.function.is_some() && other.is_allowed_by(&build) {
                ids.push(other.id.as_str());
            }
        }
        bail!(
            "{} has no starter code, so its programs read and write the JSON themselves; languages that have it: {}",
            language.name,
            if ids.is_empty() { "none".to_owned() } else { ids.join(", ") }
        );
    };
    console::print_raw(code)?;
    Ok(Exit::Success)
}
