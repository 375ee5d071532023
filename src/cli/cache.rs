//! `tribunal cache` shows or clears the cache. The other commands open it through [`open`].

use anyhow::{Context, Result};

use super::{Exit, console};
use crate::cache::{Cache, DEFAULT_CAP};
use crate::text::visible_line;
use crate::units::ByteSize;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Remove everything that no running Tribunal is using
    Clear,
}

pub fn main(args: Args) -> Result<Exit> {
    let cap = size_cap()?;
    let root = Cache::default_root().context("there is no home folder; set TRIBUNAL_CACHE")?;
    let unusable = || format!("cannot use {} as the cache; check TRIBUNAL_CACHE", root.display());
    let cache = Cache::open(&root).with_context(unusable)?;

    let text = match args.action {
        None => {
            let path = visible_line(cache.root().as_os_str().as_encoded_bytes());
            let size = ByteSize(cache.size().with_context(unusable)?);
            format!("path  {path}\nsize  {size}\ncap   {cap}\n")
        }
        Some(Action::Clear) => {
            let cleared = cache.clear().with_context(unusable)?;
            let freed = ByteSize(cleared.freed);
            match cleared.kept {
                0 => format!("freed {freed}\n"),
                kept => {
                    format!("freed {freed}; {} is in use or cannot be removed\n", ByteSize(kept))
                }
            }
        }
    };
    console::print(&text)?;
    Ok(Exit::Success)
}

/// Opens the user's cache, or a temporary one if the user's cannot be used.
pub fn open() -> Result<Cache> {
    let cap = size_cap()?;
    if let Some(root) = Cache::default_root() {
        match Cache::open(&root) {
            Ok(cache) => return Ok(cache.with_cap(cap.0)),
            Err(error) => console::warn(&format!(
                "cannot use {} as the cache: {error}; set TRIBUNAL_CACHE to a writable folder to keep builds",
                root.display()
            )),
        }
    }
    open_temporary()
}

/// Opens a cache that lasts only as long as this command.
pub fn open_temporary() -> Result<Cache> {
    // A wrong TRIBUNAL_CACHE_SIZE is reported even though a temporary cache has no use for it.
    size_cap()?;
    Cache::temporary().context("cannot make a temporary folder; set TMPDIR to a writable one")
}

/// Returns how large the cache may grow.
fn size_cap() -> Result<ByteSize> {
    let variable = std::env::var_os("TRIBUNAL_CACHE_SIZE").unwrap_or_default();
    let text = variable.to_string_lossy();
    if text.is_empty() {
        return Ok(ByteSize(DEFAULT_CAP));
    }
    text.parse().with_context(|| format!("TRIBUNAL_CACHE_SIZE is `{text}`"))
}
