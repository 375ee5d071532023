//! Finds the tools that Tribunal is compared with, and installs those that come from PyPI.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;

use crate::measure::succeed;

/// online-judge-tools imports distutils, which setuptools provides from Python 3.12 on.
const PACKAGES: [&str; 3] = ["setuptools", "online-judge-tools", "problemtools"];

static ENVIRONMENT: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(folder) = std::env::var_os("TRIBUNAL_PEERS") {
        return std::path::absolute(&folder).unwrap_or(folder.into());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    if !["bin/oj", "bin/verifyproblem"].iter().all(|name| folder.join(name).exists()) {
        eprintln!("installing the peers into {}", folder.display());
        install(&folder).unwrap_or_else(|error| eprintln!("cannot install the peers: {error:#}"));
    }
    folder
});

fn install(folder: &Path) -> Result<()> {
    succeed(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
    PACKAGES.iter().try_for_each(|package| {
        succeed(Command::new(folder.join("bin/pip")).args(["install", "--quiet", package]))
            .map(drop)
    })
}

pub fn program(name: &str) -> Option<PathBuf> {
    Some(ENVIRONMENT.join("bin").join(name)).filter(|path| path.exists())
}

pub fn default_validator() -> Option<PathBuf> {
    let pythons = ENVIRONMENT.join("lib").read_dir().ok()?.flatten();
    pythons
        .map(|python| python.path().join("site-packages/problemtools/support/default_validator"))
        .find(|path| path.exists())
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file())
}
