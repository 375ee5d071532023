//! `tribunal cache`

use anyhow::Context;

use super::{Exit, console};
use crate::cache::{Cache, DEFAULT_CAP};
use crate::text::visible_line;
use crate::units::ByteSize;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Remove everything that no running Tribunal is using
    Clear,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let cap = cap()?;
    let root = Cache::default_root().context("there is no home folder; set TRIBUNAL_CACHE")?;
    let unusable = || format!("cannot use {} as the cache; check TRIBUNAL_CACHE", root.display());
    let cache = Cache::open(&root).with_context(unusable)?;
    console::print(&match args.action {
        None => format!(
            "path  {}\nsize  {}\ncap   {}\n",
            visible_line(cache.root().as_os_str().as_encoded_bytes()),
            ByteSize(cache.size().with_context(unusable)?),
            ByteSize(cap)
        ),
        Some(Action::Clear) => {
            let cleared = cache.clear().with_context(unusable)?;
            let (freed, kept) = (ByteSize(cleared.freed), ByteSize(cleared.kept));
            match cleared.kept {
                0 => format!("freed {freed}\n"),
                _ => format!("freed {freed}; {kept} is in use or cannot be removed\n"),
            }
        }
    })?;
    Ok(Exit::Success)
}

/// The cap in bytes that the user asks for.
pub fn cap() -> anyhow::Result<u64> {
    let Some(text) = std::env::var_os("TRIBUNAL_CACHE_SIZE").filter(|text| !text.is_empty()) else {
        return Ok(DEFAULT_CAP);
    };
    let size = text.to_string_lossy().parse::<ByteSize>();
    Ok(size.with_context(|| format!("TRIBUNAL_CACHE_SIZE is `{}`", text.display()))?.0)
}
