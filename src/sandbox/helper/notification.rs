//! Receives the system calls that a seccomp filter holds for the helper, and answers them.
//!
//! A program can change its memory while its call is held. So an answer either lets the kernel go
//! on, under all its usual checks, or acts on the helper's own copy of the arguments. See
//! seccomp_unotify(2).

use std::ffi::{OsString, c_long};
use std::fs::File;
use std::mem;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use rustix::io::Errno;

use crate::sandbox::last_errno;

/// Most paths are shorter than this, so it is read first.
const SHORT_PATH: usize = 256;

/// The descriptor through which a filter's calls arrive. It is readable while one is waiting.
pub struct Listener(pub OwnedFd);

/// A system call that waits for its answer.
pub struct HeldCall {
    id: u64,
    /// The id of the thread that made the call.
    pub thread: u32,
    pub number: c_long,
    pub arguments: [u64; 6],
}

pub enum Answer {
    /// The kernel carries the call out as if it had not been held.
    Proceed,
    /// The call returns 0.
    Success,
    Failure(Errno),
    /// The call returns a new descriptor for this file.
    Opened {
        file: OwnedFd,
        closes_on_exec: bool,
    },
    /// The call returns 0, and the caller's descriptor `number` leads to this file from now on.
    Replaced {
        number: u32,
        file: OwnedFd,
        closes_on_exec: bool,
    },
}

impl Listener {
    /// Takes the next call, unless a signal has withdrawn it. The listener must be readable.
    pub fn receive(&self) -> Option<HeldCall> {
        // SAFETY: this is plain data, and the kernel demands that it is zeroed.
        let mut call: libc::seccomp_notif = unsafe { mem::zeroed() };
        // SAFETY: the request writes a `seccomp_notif`.
        let result =
            unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) };
        (result == 0).then(|| HeldCall {
            id: call.id,
            thread: call.pid,
            number: call.data.nr.into(),
            arguments: call.data.args,
        })
    }

    /// Answers a call. Nothing happens if its thread has gone meanwhile.
    pub fn answer(&self, call: &HeldCall, answer: Answer) {
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        let result = match answer {
            Answer::Proceed => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                Ok(0)
            }
            Answer::Success => Ok(0),
            Answer::Failure(error) => Err(error),
            Answer::Opened { file, closes_on_exec } => {
                self.give_file(call, &file, None, closes_on_exec)
            }
            Answer::Replaced { number, file, closes_on_exec } => {
                self.give_file(call, &file, Some(number), closes_on_exec).map(|_| 0)
            }
        };
        match result {
            Ok(value) => response.val = value.into(),
            Err(error) => response.error = -error.raw_os_error(),
        }
        // SAFETY: the request reads a `seccomp_notif_resp`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    /// Gives the caller a descriptor, with this number or the lowest free one, and returns it.
    fn give_file(
        &self,
        call: &HeldCall,
        file: &OwnedFd,
        number: Option<u32>,
        closes_on_exec: bool,
    ) -> Result<i32, Errno> {
        let request = libc::seccomp_notif_addfd {
            id: call.id,
            flags: if number.is_some() { libc::SECCOMP_ADDFD_FLAG_SETFD as u32 } else { 0 },
            srcfd: file.as_raw_fd() as u32,
            newfd: number.unwrap_or(0),
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: the request reads a `seccomp_notif_addfd`.
        let given =
            unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) };
        if given < 0 { Err(last_errno()) } else { Ok(given) }
    }
}

impl HeldCall {
    /// Returns up to `length` of the bytes that the argument at `index` points to.
    pub fn bytes(&self, index: usize, length: usize) -> Option<Vec<u8>> {
        let memory = File::open(format!("/proc/{}/mem", self.thread)).ok()?;
        let mut bytes = vec![0; length];
        let length = memory.read_at(&mut bytes, self.arguments[index]).ok()?;
        bytes.truncate(length);
        Some(bytes)
    }

    /// Returns the path that the argument at `index` points to.
    pub fn path(&self, index: usize) -> Option<PathBuf> {
        [SHORT_PATH, libc::PATH_MAX as usize].into_iter().find_map(|length| {
            let mut bytes = self.bytes(index, length)?;
            bytes.truncate(memchr::memchr(0, &bytes)?);
            Some(OsString::from_vec(bytes).into())
        })
    }
}
