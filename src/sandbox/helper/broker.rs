//! Serves the system calls that a run may not make by itself, and that the helper makes for it.
//!
//! With namespaces that is `connect` (see `sockets.rs`). With Landlock it is the calls that name a
//! file (see `redirect.rs`).

use std::os::fd::OwnedFd;

use super::notification::{HeldCall, Listener};
use super::redirect::Redirect;
use super::sockets;
use crate::sandbox::Obstacle;

pub enum Broker<'a> {
    Sockets { listener: &'a Listener, scratch: &'a OwnedFd, waiting: Vec<HeldCall> },
    Files { listener: Listener, redirect: Redirect<'a> },
}

impl Broker<'_> {
    pub fn listener(&self) -> &Listener {
        match self {
            Self::Sockets { listener, .. } => listener,
            Self::Files { listener, .. } => listener,
        }
    }

    /// Serves one call. The listener must be readable.
    pub fn serve(&mut self) {
        let Some(call) = self.listener().receive() else { return };
        match self {
            Self::Files { listener, redirect } => listener.answer(&call, redirect.answer(&call)),
            Self::Sockets { listener, scratch, waiting } => {
                // A thread makes one call at a time, so an earlier one has been withdrawn.
                waiting.retain(|earlier| earlier.thread != call.thread);
                if !try_to_connect(listener, &call, scratch) {
                    waiting.push(call);
                }
            }
        }
    }

    /// Tries again to make the connections that had to wait.
    pub fn retry(&mut self) {
        if let Self::Sockets { listener, scratch, waiting } = self {
            waiting.retain(|call| !try_to_connect(listener, call, scratch));
        }
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        match self {
            Self::Sockets { .. } => None,
            Self::Files { redirect, .. } => redirect.obstacle,
        }
    }
}

/// Returns whether the call has been answered.
fn try_to_connect(listener: &Listener, call: &HeldCall, scratch: &OwnedFd) -> bool {
    let Some(answer) = sockets::connect(call, scratch) else { return false };
    listener.answer(call, answer);
    true
}
