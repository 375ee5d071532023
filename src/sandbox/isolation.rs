//! The kinds of isolation, and the messages for a machine that refuses namespaces, which are the
//! strongest kind.

use serde::{Deserialize, Serialize};

use super::SandboxError;

/// The mechanism that separates a program from the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// The cell has its own namespaces and a read-only root folder.
    Namespaces,
    /// The fallback where user namespaces are refused. Landlock decides which files can be opened.
    Landlock,
    /// Programs are limited and measured, but can do whatever the user can.
    None,
}

pub(super) const NAMESPACE_REMEDY: &str = "allow user namespaces: on Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; \
    on Debian, `sudo sysctl kernel.unprivileged_userns_clone=1`; in Docker, run with \
    `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`";

/// The error when neither namespaces nor Landlock work on this machine.
#[derive(Debug, thiserror::Error)]
pub enum NoIsolation {
    #[error(
        "programs cannot be isolated on this machine, so none is run\n  namespaces: {namespaces}\n  Landlock: {landlock}\n\
        Use Linux 5.14 or later with Landlock enabled, or {NAMESPACE_REMEDY}.\n\
        For programs that you trust, --no-sandbox runs them unconfined."
    )]
    Refused { namespaces: SandboxError, landlock: SandboxError },
    /// /proc or /dev is missing, so neither another kernel nor `--no-sandbox` would help.
    #[error("no program can be run here: {0}")]
    MissingMount(&'static str),
}

/// Lists why namespaces are not used, and then each way in which Landlock is weaker.
/// `lacks_signal_scope` says that the kernel's Landlock is too old to confine signals.
pub fn fallback_caveats(refusal: &SandboxError, lacks_signal_scope: bool) -> Vec<String> {
    let mut caveats = vec![
        format!("namespaces are refused here ({refusal}); for full isolation, {NAMESPACE_REMEDY}"),
        "programs can tell whether a path exists, and its size and times, but not its contents".to_owned(),
        "programs can list other processes and their command lines".to_owned(),
        "scratch files lie in the temporary folder, and only sampling bounds their total size".to_owned(),
        "a program that starts too many processes is ended, and can briefly keep others from starting any".to_owned(),
        "a program that fails after it has used a local socket, or a named file in /tmp, gets JE; chmod does nothing".to_owned(),
    ];
    if lacks_signal_scope {
        caveats.push(
            "before Linux 6.12, a program can signal only its first process or all of them, so `abort` in a child shows as SIGSEGV".to_owned(),
        );
    }
    caveats
}
