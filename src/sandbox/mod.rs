//! Runs programs under limits and returns facts.

use serde::{Deserialize, Serialize};

/// What stands between a program and the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Namespaces,
    Landlock,
    None,
}
