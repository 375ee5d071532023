//! Changes the user and drops the capabilities of the helper, and so of the programs that it starts.
//!
//! Isolated programs do not run as root, because the limit on processes would not bind root.

use std::fs;
use std::ops::Range;

use rustix::process::{self, DumpableBehavior, Gid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::sandbox::{During, Result};

/// The id of the user `nobody` and of that user's group.
pub const NOBODY: u32 = 65534;

/// Returns the ids that exist in this user namespace. `map_name` is `uid_map` or `gid_map`.
pub fn mapped_ids(map_name: &str) -> Vec<Range<u64>> {
    // A kernel without user namespaces has no such file, and has every id.
    let text = fs::read_to_string(format!("/proc/self/{map_name}"))
        .unwrap_or_else(|_| format!("0 0 {}", u32::MAX));
    // Each line has the first id inside, the first id outside, and the number of ids.
    let numbers: Vec<u64> = text.split_whitespace().flat_map(str::parse).collect();
    numbers.chunks_exact(3).map(|line| line[0]..line[0] + line[2]).collect()
}

/// Whether this process is root and has another user to become. Root in a container that maps
/// only one user has none, and is an ordinary user to the kernel.
pub fn can_become_nobody() -> bool {
    let has_nobody = |map_name| mapped_ids(map_name).iter().any(|ids| ids.contains(&NOBODY.into()));
    let needed = CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::SETPCAP;
    process::geteuid().is_root()
        && thread::capabilities(None).is_ok_and(|held| held.effective.contains(needed))
        && has_nobody("uid_map")
        && has_nobody("gid_map")
}

/// Changes to the user `nobody`. The helper keeps its capabilities. A program that it starts gets
/// only those that [`drop_capabilities`] passes on.
pub fn become_nobody() -> Result<()> {
    const STEP: &str = "give up root";
    let user = Uid::from_raw(NOBODY);
    let group = Gid::from_raw(NOBODY);
    // This bit keeps the capabilities when the user changes. It also makes `access(2)` honour them, so
    // that a program is not told that it cannot read a file which it can open.
    thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP).during(STEP)?;
    thread::set_thread_groups(&[]).during(STEP)?;
    thread::set_thread_res_gid(group, group, group).during(STEP)?;
    thread::set_thread_res_uid(user, user, user).during(STEP)
}

/// Drops every capability but those in `for_helper` and `for_programs`. Programs inherit only the
/// latter. Afterwards no program can gain more, or inspect the helper.
pub fn drop_capabilities(for_helper: CapabilitySet, for_programs: CapabilitySet) -> Result<()> {
    const STEP: &str = "drop capabilities";
    let held = thread::capabilities(None).during(STEP)?.permitted;
    let permitted = held & (for_helper | for_programs);
    let inheritable = held & for_programs;
    thread::set_capabilities(None, CapabilitySets { effective: permitted, permitted, inheritable })
        .during(STEP)?;
    for capability in inheritable {
        thread::configure_capability_in_ambient_set(capability, true).during(STEP)?;
    }
    thread::set_no_new_privs(true).during(STEP)?;
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).during(STEP)
}
