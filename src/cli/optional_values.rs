//! Catches a mistake such as `--stress 5s`, before clap reads the arguments.
//!
//! A flag whose value is optional takes it only after `=`. Clap would take `5s` for a path, and
//! the user would get a puzzling message about that path.

use std::path::Path;

use anyhow::{Result, bail};

use crate::problem;
use crate::units::parse_duration;

/// Fails if a flag with an optional value is followed by a word that looks like that value, unless
/// the word also names a file or a problem.
pub fn check() -> Result<()> {
    let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let words: Vec<_> = words.take_while(|word| word != "--").collect();
    let has = |command: &str| words.iter().any(|word| word == command);
    for [flag, next] in words.array_windows() {
        let is_value = match flag.as_str() {
            "--stress" => (has("verify") || has("grade")) && parse_duration(next).is_ok(),
            "--companion" => has("serve") && next.parse::<u16>().is_ok(),
            _ => false,
        };
        let path = Path::new(next);
        if is_value && !path.exists() && problem::locate(path).is_err() {
            bail!("{flag} takes its value after `=`; write {flag}={next}");
        }
    }
    Ok(())
}
