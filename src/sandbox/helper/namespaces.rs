//! Makes the helper PID 1 of its own user, mount, PID, network, IPC and UTS namespaces.
//!
//! When PID 1 ends, for whatever reason, the kernel kills everything else in the cell.

use std::fs;
use std::io::{self, Read, Write};

use rustix::process::{self, Pid, Resource, Signal, WaitOptions};
use rustix::thread::CapabilitySet;

use super::{identity, inheritance, root};
use crate::sandbox::layout::Layout;
use crate::sandbox::{CellSetup, During, SandboxError, View};

pub const NEW_NAMESPACES: [libc::c_int; 7] = [
    libc::CLONE_NEWUSER,
    libc::CLONE_NEWNS,
    libc::CLONE_NEWPID,
    libc::CLONE_NEWNET,
    libc::CLONE_NEWIPC,
    libc::CLONE_NEWUTS,
    libc::CLONE_NEWCGROUP,
];
/// Stands in for id 0 inside, since a program that runs as 0 would keep its capabilities.
const ORDINARY_ID: u32 = 1000;

/// A helper in its namespaces, which still has the host's files in reach and every capability.
pub struct Inside {
    is_root: bool,
}

/// Returns in a child that is inside. The calling process stays outside to map the child's user
/// ids, waits for it, and exits.
pub fn enter() -> Result<Inside, SandboxError> {
    const STEP: &str = "create a user namespace";
    let is_root = identity::can_become_nobody();
    let (mut mapped, mut announce) = io::pipe().during(STEP)?;
    let flags = NEW_NAMESPACES.iter().fold(libc::SIGCHLD, |all, flag| all | flag);
    // SAFETY: with no stack given this is `fork`, and the helper has a single thread.
    let pid = unsafe {
        libc::syscall(libc::SYS_clone, flags as libc::c_ulong, 0_usize, 0_usize, 0_usize, 0_usize)
    };
    if pid < 0 {
        return Err(io::Error::last_os_error()).during(STEP);
    }
    if let Some(child) = Pid::from_raw(pid as i32) {
        let outcome = map_ids(child, is_root).and_then(|()| announce.write_all(b"."));
        if outcome.is_err() {
            let _ = process::kill_process(child, Signal::KILL);
        }
        let _ = process::waitpid(Some(child), WaitOptions::empty());
        outcome.during("map user ids into a namespace")?;
        std::process::exit(0);
    }

    drop(announce);
    mapped.read_exact(&mut [0]).during(STEP)?;
    rustix::system::sethostname(b"tribunal").during("name the cell")?;
    Ok(Inside { is_root })
}

impl Inside {
    pub fn furnish(self, setup: &CellSetup, layout: &Layout) -> Result<(), SandboxError> {
        root::finish(layout)?;
        // Set inside, this counts the cell's processes alone, of which the helper is one.
        inheritance::lower(Resource::Nproc, u64::from(setup.processes) + 1)?;
        if self.is_root {
            identity::become_nobody()?;
        }
        // Root's own command must read what root can. All of it is mounted read-only.
        let passed_on = if self.is_root && setup.view == View::Host {
            CapabilitySet::DAC_OVERRIDE
        } else {
            CapabilitySet::empty()
        };
        // These mount scratch folders, and measure programs that try to hide.
        let kept =
            CapabilitySet::SYS_ADMIN | CapabilitySet::SYS_PTRACE | CapabilitySet::DAC_READ_SEARCH;
        identity::limit_privileges(kept, passed_on)?;
        process::set_parent_process_death_signal(Some(Signal::KILL)).during("tether the cell")
    }
}

fn map_ids(child: Pid, is_root: bool) -> io::Result<()> {
    let write = |name: &str, text: &str| fs::write(format!("/proc/{child}/{name}"), text);
    if !is_root {
        write("setgroups", "deny")?;
    }
    for (map, own) in
        [("uid_map", process::geteuid().as_raw()), ("gid_map", process::getegid().as_raw())]
    {
        let text: String = if is_root {
            identity::id_ranges(map)
                .iter()
                .map(|(first, count)| format!("{first} {first} {count}\n"))
                .collect()
        } else {
            format!("{} {own} 1\n", if own == 0 { ORDINARY_ID } else { own })
        };
        write(map, &text)?;
    }
    Ok(())
}
