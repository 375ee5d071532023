//! Hosts that refuse parts of the sandbox, imitated by a seccomp filter that Tribunal inherits.

use std::process::{Child, Command};

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// This machine, with `--no-sandbox`.
    Unconfined,
    /// This machine, with the best isolation that it allows.
    AsItIs,
    /// A host that refuses user namespaces, as Docker does.
    WithoutUserNamespaces,
    /// A host that grants a user namespace and refuses every mount in it, as Ubuntu 24.04 does.
    WithoutMounts,
    WithoutNamespacesOrLandlock,
}

/// One host for each kind of isolation.
pub const CONFINED: [Host; 2] = [Host::AsItIs, Host::WithoutUserNamespaces];

impl Host {
    /// Starts `command` so that it meets this host's refusals.
    pub fn spawn(self, command: &mut Command) -> Child {
        let flag = libc::CLONE_NEWUSER as u64;
        let has_flag =
            SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(flag), flag);
        let new_user = (libc::SYS_clone, vec![SeccompRule::new(vec![has_flag.unwrap()]).unwrap()]);
        let refused = match self {
            Self::Unconfined | Self::AsItIs => return command.spawn().unwrap(),
            Self::WithoutUserNamespaces => vec![new_user],
            Self::WithoutMounts => vec![(libc::SYS_mount, Vec::new())],
            Self::WithoutNamespacesOrLandlock => {
                vec![new_user, (libc::SYS_landlock_create_ruleset, Vec::new())]
            }
        };
        let filter = SeccompFilter::new(
            refused.into_iter().collect(),
            SeccompAction::Allow,
            SeccompAction::Errno(libc::EPERM as u32),
            std::env::consts::ARCH.try_into().unwrap(),
        );
        let filter: BpfProgram = filter.unwrap().try_into().unwrap();
        // A filter binds a thread for good, so it gets a thread of its own.
        std::thread::scope(|scope| {
            let spawn = || {
                seccompiler::apply_filter(&filter).unwrap();
                command.spawn().unwrap()
            };
            scope.spawn(spawn).join().unwrap()
        })
    }
}
