//! Makes the helper PID 1 of its own user, mount, PID, network, IPC, UTS and cgroup namespaces.
//!
//! When PID 1 ends, for whatever reason, the kernel kills everything else in the cell.

use std::fs;
use std::io::{self, Read, Write};

use rustix::process::{self, Pid, Resource, Signal, WaitOptions};
use rustix::thread::CapabilitySet;

use super::privileges::NOBODY;
use super::scratch::SCRATCH_MOUNT_POINT;
use super::{inherited_state, privileges, rootfs, users};
use crate::sandbox::layout::Layer;
use crate::sandbox::{CellSetup, During, Result, View, last_errno};

/// The flags of `clone` that create the cell's namespaces.
pub const NAMESPACE_FLAGS: [libc::c_int; 7] = [
    libc::CLONE_NEWUSER,
    libc::CLONE_NEWNS,
    libc::CLONE_NEWPID,
    libc::CLONE_NEWNET,
    libc::CLONE_NEWIPC,
    libc::CLONE_NEWUTS,
    libc::CLONE_NEWCGROUP,
];
/// This id stands in for id 0 inside, since a program that ran as 0 would keep its capabilities.
const UNPRIVILEGED_ID: u32 = 1000;

/// Namespaces that the helper has entered. Until they are configured, the helper can still reach
/// the host's files, and has every capability inside.
pub struct Namespaces {
    /// Whether Tribunal runs as a root that can become another user.
    is_root: bool,
}

/// Forks into new namespaces, and returns in the child, which is the helper from then on. The parent
/// stays outside to map the child's ids, waits for the child, and exits. In the parent, this
/// function returns only on an error.
pub fn enter() -> Result<Namespaces> {
    const STEP: &str = "create a user namespace";
    let is_root = privileges::can_become_nobody();
    // The parent writes one byte to this pipe when the child's ids are mapped.
    let (mut mapped_reader, mut mapped_writer) = io::pipe().during(STEP)?;
    let flags = NAMESPACE_FLAGS.iter().fold(libc::SIGCHLD, |all, flag| all | flag);
    // SAFETY: with no stack given this is `fork`, and the helper has a single thread.
    let pid = unsafe {
        libc::syscall(libc::SYS_clone, flags as libc::c_ulong, 0_usize, 0_usize, 0_usize, 0_usize)
    };
    if pid < 0 {
        return Err(last_errno()).during(STEP);
    }

    // The id is 0 in the child, so only the parent enters this block.
    if let Some(child) = Pid::from_raw(pid as i32) {
        let mapped = map_ids(child, is_root).and_then(|()| mapped_writer.write_all(b"."));
        if mapped.is_err() {
            let _ = process::kill_process(child, Signal::KILL);
        }
        let _ = process::waitpid(Some(child), WaitOptions::empty());
        mapped.during("map user ids into a namespace")?;
        std::process::exit(0);
    }

    drop(mapped_writer);
    mapped_reader.read_exact(&mut [0]).during(STEP)?;
    rustix::system::sethostname(b"tribunal").during("name the cell")?;
    Ok(Namespaces { is_root })
}

/// Writes the child's maps of user and group ids. Root maps every id to itself, and any other user
/// may map only their own.
fn map_ids(child: Pid, is_root: bool) -> io::Result<()> {
    if !is_root {
        fs::write(format!("/proc/{child}/setgroups"), "deny")?;
    }
    let own_ids =
        [("uid_map", process::geteuid().as_raw()), ("gid_map", process::getegid().as_raw())];
    for (map_name, own_id) in own_ids {
        let mut map = String::new();
        if is_root {
            for ids in privileges::mapped_ids(map_name) {
                map += &format!("{0} {0} {1}\n", ids.start, ids.end - ids.start);
            }
        } else {
            let inside_id = if own_id == 0 { UNPRIVILEGED_ID } else { own_id };
            map = format!("{inside_id} {own_id} 1\n");
        }
        fs::write(format!("/proc/{child}/{map_name}"), map)?;
    }
    Ok(())
}

impl Namespaces {
    /// Completes the root folder, limits the number of processes, and drops the helper's privileges.
    pub fn configure(self, setup: &CellSetup, layout: &[Layer]) -> Result<()> {
        let home = SCRATCH_MOUNT_POINT.as_ref();
        let user_databases = if self.is_root {
            users::databases(NOBODY, NOBODY, home)
        } else {
            users::current_databases(home)
        };
        rootfs::populate(layout, user_databases)?;
        // Inside a user namespace, this limit counts only the cell's processes. The helper is one
        // of them.
        inherited_state::set_limit(Resource::Nproc, u64::from(setup.max_processes) + 1)?;

        let mut for_programs = CapabilitySet::empty();
        if self.is_root {
            privileges::become_nobody()?;
            if setup.view == View::Host {
                // A command of the user's own must read what root can read. All those files are
                // mounted read-only.
                for_programs = CapabilitySet::DAC_OVERRIDE;
            }
        }
        // The helper needs these to mount scratch folders, and to measure programs that try to hide.
        let for_helper =
            CapabilitySet::SYS_ADMIN | CapabilitySet::SYS_PTRACE | CapabilitySet::DAC_READ_SEARCH;
        privileges::drop_capabilities(for_helper, for_programs)?;
        process::set_parent_process_death_signal(Some(Signal::KILL)).during("tether the cell")
    }
}
