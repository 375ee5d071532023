//! What about the host may have made a run fail that would pass on another host.

use serde::{Deserialize, Serialize};

use super::isolation::NAMESPACE_REMEDY;

/// Something that stood in a run's way, or may have. It says nothing about a run that passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    /// The user's hard limit on the stack.
    StackLimit,
    /// The user's hard limit on CPU time.
    CpuLimit,
    /// The user's hard limit on address space or data.
    MemoryLimit,
    /// The user's hard limit on the size of a file.
    FileSizeLimit,
    /// The run used `/tmp` or `/dev/shm` in a way that Landlock can imitate only in part.
    TemporaryFolder,
    /// The run tried to give a socket an address, which Landlock cannot keep from the host.
    Socket,
}

impl Obstacle {
    /// Returns the cause and the remedy, in words that follow "the program failed, perhaps because".
    pub fn explanation(self) -> String {
        let hard_limit = |subject: &str, commands: &str| {
            format!(
                "of this machine's hard limit on {subject}; raise it (see {commands}) and judge again"
            )
        };
        let fallback =
            |need: &str| format!("it needs {need}, which takes namespaces; {NAMESPACE_REMEDY}");
        match self {
            Self::StackLimit => hard_limit("the stack", "`ulimit -Hs`"),
            Self::CpuLimit => hard_limit("CPU time", "`ulimit -Ht`"),
            Self::MemoryLimit => hard_limit("memory", "`ulimit -Hv` and `ulimit -Hd`"),
            Self::FileSizeLimit => hard_limit("the size of a file", "`ulimit -Hf`"),
            Self::TemporaryFolder => fallback("a /tmp or /dev/shm of its own"),
            Self::Socket => fallback("a local socket"),
        }
    }
}
