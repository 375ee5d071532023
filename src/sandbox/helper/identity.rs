//! The user that programs run as. It is never root, whom the process limit would not bind.

use std::fs;

use rustix::process::{self, DumpableBehavior, Gid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::sandbox::{During, SandboxError};

const NOBODY: u32 = 65534;

/// The ranges of user or group ids that exist in this namespace, as first id and count.
pub fn id_ranges(map: &str) -> Vec<(u64, u64)> {
    let text = fs::read_to_string(format!("/proc/self/{map}"))
        .unwrap_or_else(|_| format!("0 0 {}", u32::MAX));
    let numbers: Vec<u64> = text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    numbers.chunks_exact(3).map(|range| (range[0], range[2])).collect()
}

/// Whether this process is root and has another user to become. Root in a container that maps
/// only one user has none, and is an ordinary user to the kernel.
pub fn can_become_nobody() -> bool {
    let has_nobody = |map| {
        id_ranges(map).iter().any(|&(first, count)| (first..first + count).contains(&NOBODY.into()))
    };
    let needed = CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::SETPCAP;
    let is_able = || thread::capabilities(None).is_ok_and(|held| held.effective.contains(needed));
    process::geteuid().is_root() && is_able() && has_nobody("uid_map") && has_nobody("gid_map")
}

/// Changes user but keeps the capabilities, which `exec` then drops unless they are passed on.
pub fn become_nobody() -> Result<(), SandboxError> {
    const STEP: &str = "give up root";
    let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
    // Without this bit, `access` would ignore a capability that `open` honours.
    thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP).during(STEP)?;
    thread::set_thread_groups(&[]).during(STEP)?;
    thread::set_thread_res_gid(group, group, group).during(STEP)?;
    thread::set_thread_res_uid(user, user, user).during(STEP)
}

/// Leaves the helper the capabilities in `kept`, and programs those in `passed_on`, as far as it
/// has them. No program can gain more, or inspect the helper.
pub fn limit_privileges(kept: CapabilitySet, passed_on: CapabilitySet) -> Result<(), SandboxError> {
    const STEP: &str = "drop capabilities";
    let held = thread::capabilities(None).during(STEP)?.permitted;
    let (permitted, inheritable) = (held & (kept | passed_on), held & passed_on);
    thread::set_capabilities(None, CapabilitySets { effective: permitted, permitted, inheritable })
        .during(STEP)?;
    for capability in inheritable {
        thread::configure_capability_in_ambient_set(capability, true).during(STEP)?;
    }
    thread::set_no_new_privs(true).during(STEP)?;
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).during(STEP)
}
