//! `tribunal starter`

use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};

use super::flags::open_cache;
use super::{Exit, console};
use crate::config::Config;
use crate::language::{Catalog, Language, starter};
use crate::problem;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A function-style problem's path, or its id under problems/
    problem: PathBuf,
    /// The language to write it in
    #[arg(long, value_name = "ID")]
    language: String,
    /// The settings file [default: the nearest tribunal.toml at or above the problem]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let path = problem::locate(&args.problem)?;
    let config = args.config.as_deref().map_or_else(|| Config::find(&path), Config::read)?;
    let catalog = Catalog::new(&config)?;
    let language = catalog.named(&args.language).map_err(|message| anyhow!(message))?;
    let problem = problem::load(&path, &open_cache(false)?)?;
    let (id, recipe) = (&problem.info.id, &problem.spec.build);
    let signature = recipe.function.as_ref().with_context(|| {
        format!(
            "{id} asks for a whole program; only a problem with a [function] table has starter code"
        )
    })?;
    let is_allowed = |language: &Language| language.is_allowed_by(recipe);
    ensure!(
        is_allowed(language),
        "{id} does not take {}; choose from {}",
        language.name,
        recipe.languages.join(", ")
    );
    let code = starter(language, signature).with_context(|| {
        let driven = catalog.all().iter().filter(|l| l.table.function.is_some() && is_allowed(l));
        let ids: Vec<_> = driven.map(|language| language.id.as_str()).collect();
        format!(
            "{} has no starter code, so its programs read and write the JSON themselves; languages that have it: {}",
            language.name,
            if ids.is_empty() { "none".to_owned() } else { ids.join(", ") }
        )
    })?;
    console::print_raw(code.as_bytes())?;
    Ok(Exit::Success)
}
