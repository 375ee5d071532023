//! Finds the tools that Tribunal is compared with, and installs those that come from PyPI.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;

use crate::fixture::Bench;
use crate::measure::succeed;

/// online-judge-tools imports distutils, which setuptools provides from Python 3.12 on.
const PACKAGES: [&str; 3] = ["setuptools", "online-judge-tools", "problemtools"];

/// Gives problemtools the tools and language standards that Tribunal uses. Its own settings ask for
/// PyPy, Java 21, debugging information and static linking.
const SAME_TOOLCHAINS: &str = r#"
c:
  compile: 'gcc -O2 -std=gnu17 -o {binary} {files} -lm'
cpp:
  compile: 'g++ -O2 -std=gnu++20 -pthread -o {binary} {files}'
java:
  compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'
python3:
  compile: 'PYTHON -m py_compile {files}'
  run: 'PYTHON "{mainfile}"'
"#;

/// The Python virtual environment that holds the peers. Its first use installs them if need be.
static ENVIRONMENT: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(folder) = std::env::var_os("TRIBUNAL_PEERS") {
        return std::path::absolute(&folder).unwrap_or(folder.into());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    if !["bin/oj", "bin/verifyproblem"].iter().all(|name| folder.join(name).exists()) {
        eprintln!("installing the peers into {}", folder.display());
        if let Err(error) = install(&folder) {
            eprintln!("cannot install the peers: {error:#}");
        }
    }
    folder
});

fn install(folder: &Path) -> Result<()> {
    succeed(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
    for package in PACKAGES {
        succeed(Command::new(folder.join("bin/pip")).args(["install", "--quiet", package]))?;
    }
    Ok(())
}

/// Returns the path of a program that a peer from PyPI provides, if it is installed.
pub fn program(name: &str) -> Option<PathBuf> {
    let path = ENVIRONMENT.join("bin").join(name);
    path.exists().then_some(path)
}

/// Returns the path of problemtools' default output validator, if it is installed.
pub fn default_validator() -> Option<PathBuf> {
    let pythons = ENVIRONMENT.join("lib").read_dir().ok()?.flatten();
    pythons
        .map(|python| python.path().join("site-packages/problemtools/support/default_validator"))
        .find(|path| path.exists())
}

/// Looks for a program on the `PATH`.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// Writes [`SAME_TOOLCHAINS`] where problemtools finds it if `XDG_CONFIG_HOME` is the row's `xdg`.
pub fn use_our_toolchains(bench: &Bench, python: &str) -> Result<()> {
    // Tribunal sees through a shim, so problemtools gets the real interpreter too.
    let python = succeed(bench.command(python).args(["-c", "import sys; print(sys.executable)"]))?;
    bench.write(
        "xdg/problemtools/languages.yaml",
        SAME_TOOLCHAINS.replace("PYTHON", python.stdout.trim()),
    )
}
