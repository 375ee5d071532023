//! [`Toolchain`] is a language together with the tools that are installed for it.
//!
//! Here a *tool* is a compiler or an interpreter, and not one of a problem's programs. A toolchain
//! lists the host's folders that the sandbox must show for its tools to work.
//!
//! Its fingerprint goes into the cache key of each build. The fingerprint changes with the tools'
//! files and version, the language's table, and the files that `external_files.rs` finds.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::{env, fs, iter};

use super::external_files::{existing_paths, stamp_libraries, stamp_paths};
use super::installation::{Installation, SYSTEM_PATH, file_stamp, tool_placeholders, which};
use super::invocation::Invocation;
use super::placeholders::Placeholders;
use super::{BuildError, Language};
use crate::cache::{Cache, Key};
use crate::sandbox::{Mount, stack_limit};
use crate::units::ByteSize;

/// The folders of an installation prefix that hold tools, as opposed to the user's own files.
const TOOL_FOLDERS: &[&str] = &["bin", "lib", "lib64", "libexec", "include"];
/// The most links that are followed from one program, in case they form a loop.
const MAX_LINKS: usize = 40;

/// An installed compiler or interpreter.
#[derive(Debug)]
pub struct Toolchain {
    pub tool: PathBuf,
    /// The language's name and the tool's version, such as `Python 3.11.2`.
    pub description: String,
    /// A hash of everything about the toolchain that can change a result.
    pub fingerprint: Key,
    pub(super) language: Language,
    /// The result of the self-test, once this process has run it.
    pub(super) self_test_result: OnceLock<Result<(), BuildError>>,
    /// For each list of flags that the support command has run with (see `support.rs`), the folder that
    /// it made, or `None` if it failed.
    pub(super) support_folders: Mutex<HashMap<Vec<String>, Option<PathBuf>>>,
    mounts: Vec<Mount>,
    tool_placeholders: Placeholders,
    /// The `PATH` of its builds and runs.
    search_path: OsString,
}

impl Language {
    /// Whether the programs that this language needs are on the PATH, whether or not they work.
    pub fn is_installed(&self) -> bool {
        let is_on_path = |name: &String| which(name).is_some();
        self.table.tool.iter().flatten().any(is_on_path)
            && self.table.needs.iter().flatten().all(is_on_path)
    }
}

impl Toolchain {
    /// Looks for a language's tools on the host.
    pub(super) fn find(language: Language, cache: &Cache) -> Result<Self, BuildError> {
        let table = &language.table;
        let missing = |cause: String| unavailable(&language, &cause);
        let Installation { tool, folders: mut prefixes, banner } =
            Installation::find(table, cache).map_err(missing)?;
        let mut programs = vec![tool.clone()];
        for name in table.needs.iter().flatten() {
            let path =
                which(name).ok_or_else(|| missing(format!("`{name}` is not on the PATH")))?;
            programs.push(path);
        }

        let links: Vec<_> = programs.iter().flat_map(|program| link_chain(program)).collect();
        prefixes.extend(links.iter().filter_map(|link| installation_prefix(link)));
        let external_paths = existing_paths(table);

        let mut fingerprint = Key::of("toolchain");
        fingerprint.part(&banner).part(serde_json::to_vec(table).unwrap_or_default());
        for program in &programs {
            fingerprint.part(file_stamp(program));
        }
        stamp_paths(&mut fingerprint, &external_paths);
        stamp_libraries(&mut fingerprint, table, &prefixes);

        let installed = prefixes.into_iter().flat_map(without_user_files);
        let mut mounts =
            installed.chain(links).chain(external_paths).map(Mount::in_place).collect();
        remove_nested(&mut mounts);

        let program_folders = programs.iter().filter_map(|program| program.parent());
        let search_path = program_folders.chain(SYSTEM_PATH.split(':').map(Path::new));
        Ok(Self {
            description: match version_in(&banner) {
                Some(version) => format!("{} {version}", language.name),
                None => language.name.clone(),
            },
            fingerprint: fingerprint.finish(),
            language,
            self_test_result: OnceLock::new(),
            support_folders: Mutex::default(),
            mounts,
            tool_placeholders: tool_placeholders(&tool),
            search_path: env::join_paths(search_path).unwrap_or_default(),
            tool,
        })
    }

    /// Lets this toolchain's commands use the tools of `other`, which come first on the `PATH`.
    pub(super) fn include(&mut self, other: &Self) {
        self.fingerprint =
            Key::of("toolchains").part(self.fingerprint).part(other.fingerprint).finish();
        self.mounts.extend_from_slice(&other.mounts);
        remove_nested(&mut self.mounts);
        self.search_path = [&*other.search_path, &self.search_path].join(":".as_ref());
    }

    /// Finds a program by its name, beside this toolchain's tools or else on the user's `PATH`. Returns
    /// it with the folders that the sandbox must show for it.
    pub(super) fn find_program(&self, name: &str) -> Option<(PathBuf, Vec<Mount>)> {
        let beside_tools =
            env::split_paths(&self.search_path).find_map(|folder| which(folder.join(name)));
        let program = beside_tools.or_else(|| which(name))?;
        let links: Vec<_> = link_chain(&program).collect();
        let prefixes =
            links.iter().filter_map(|link| installation_prefix(link)).flat_map(without_user_files);
        let mut mounts: Vec<_> = prefixes.chain(links.clone()).map(Mount::in_place).collect();
        mounts.retain(|mount| self.mounts.iter().all(|own| !mount.host.starts_with(&own.host)));
        remove_nested(&mut mounts);
        Some((program, mounts))
    }

    /// Returns the placeholders that do not depend on a submission, for a command that may use
    /// this much memory.
    pub(super) fn placeholders(&self, memory: ByteSize, support: Option<&Mount>) -> Placeholders {
        // Runtimes refuse to start with under 32 MiB, which would look like a crash instead of an
        // MLE.
        let memory_mib = memory.as_mib().max(32);
        let stack_kib = stack_limit(memory).size.as_kib();
        // The heap and the stack are a little below the limits, since a runtime needs memory too.
        (self.tool_placeholders.clone())
            .with_list("flags", self.language.table.flags.iter().flatten())
            .with_list("support", support.map(|support| &support.inside))
            .with("memory_mib", memory_mib.to_string())
            .with("heap_mib", (memory_mib - memory_mib / 5).to_string())
            .with("stack_kib", (stack_kib - stack_kib / 16).to_string())
    }

    /// Fills in a command, and gives it this toolchain's folders and environment.
    pub(super) fn invocation(
        &self,
        template: &[String],
        placeholders: &Placeholders,
        support: Option<&Mount>,
    ) -> Invocation {
        let mut command = placeholders.expand(template);
        if let Some(program) = command.first_mut()
            && let Some(path) = find_bare_name(program.as_ref())
        {
            *program = path.into();
        }

        let mounts = self.mounts.iter().chain(support).cloned().collect();
        let mut invocation = Invocation::new(command, mounts);
        invocation.env.insert("PATH".into(), self.search_path.clone());
        for (name, value) in self.language.table.env.iter().flatten() {
            invocation.env.insert(name.into(), placeholders.fill(value));
        }
        invocation
    }
}

/// Makes the error for a toolchain that is absent or broken. The remedy follows the first line of
/// `cause`, and any further lines come last.
pub fn unavailable(language: &Language, cause: &str) -> BuildError {
    let remedy =
        language.table.install.as_deref().unwrap_or("install it, or set `tool` in tribunal.toml");
    let (summary, log) = cause.split_at(cause.find('\n').unwrap_or(cause.len()));
    BuildError::NoToolchain(format!("{} is not available: {summary}; {remedy}{log}", language.name))
}

/// Finds a program that is named without a folder, since the sandbox executes only full paths. The
/// system's folders come first, because the sandbox may hide the rest of the user's `PATH`.
fn find_bare_name(name: &Path) -> Option<PathBuf> {
    if name.components().count() != 1 {
        return None;
    }
    env::split_paths(SYSTEM_PATH)
        .find_map(|folder| which(folder.join(name)))
        .or_else(|| which(name))
}

/// Returns the first dotted number that starts a word outside brackets, after any letters. It
/// finds `12.2.0` in `gcc (Debian 12.2.0-14) 12.2.0`, and `1.19.8` in `go1.19.8`.
fn version_in(banner: &str) -> Option<&str> {
    let outside_brackets = banner.split(['(', ')']).step_by(2);
    outside_brackets.flat_map(str::split_whitespace).find_map(|word| {
        let word = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let number = word.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
        (number.contains('.') && !number.starts_with('.')).then_some(number)
    })
}

/// Returns a path, followed by each path that its symbolic links lead through.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| {
        let target = link.parent()?.join(fs::read_link(link).ok()?);
        Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
    };
    iter::successors(Some(path.into()), follow).take(MAX_LINKS)
}

/// Returns the folder above a program's `bin` folder, such as `/opt/go` for `/opt/go/bin/go`.
fn installation_prefix(program: &Path) -> Option<PathBuf> {
    program.parent().filter(|folder| folder.ends_with("bin"))?.parent().map(Into::into)
}

/// Returns the folders of an installation prefix that the sandbox may show. That is the whole
/// prefix, unless it also holds the user's own files, such as answers or credentials.
fn without_user_files(prefix: PathBuf) -> Vec<PathBuf> {
    let holds_user_files = prefix.ends_with(".cargo")
        || env::home_dir().is_some_and(|home| home.join(".local").starts_with(&prefix))
        || env::current_dir().is_ok_and(|folder| folder.starts_with(&prefix));
    if holds_user_files {
        TOOL_FOLDERS.iter().map(|name| prefix.join(name)).filter(|path| path.exists()).collect()
    } else {
        vec![prefix]
    }
}

/// Sorts mounts, and drops each one that lies within another.
fn remove_nested(mounts: &mut Vec<Mount>) {
    mounts.sort_by_key(|mount| mount.host.clone());
    mounts.dedup_by(|inner, outer| inner.host.starts_with(&outer.host));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_from_banners() {
        for (banner, version) in [
            ("g++ (Debian 12.2.0-14+deb12u1) 12.2.0\nCopyright (C) 2022", "12.2.0"),
            ("go version go1.19.8 linux/amd64", "1.19.8"),
            ("v20.20.2", "20.20.2"),
            ("Ubuntu clang version 14.0.0-1ubuntu1", "14.0.0"),
        ] {
            assert_eq!(version_in(banner), Some(version));
        }
    }
}
