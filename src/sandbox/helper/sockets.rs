//! Connects the local sockets of a run with namespaces to each other, and to nothing else.
//!
//! An abstract address belongs to the cell's own network namespace. But a path can name a socket
//! of the host, in any folder that is shown, and a read-only mount does not stop `connect`. So no
//! program makes that call itself. The helper connects a new socket, if the address is the run's
//! own, and puts it in the place of the program's.

use std::ffi::OsStr;
use std::fs;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{Mode, OFlags, fcntl_setfl, fstat, open};
use rustix::io::Errno;
use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType, socket_with};

use super::key::helper_key;
use super::notification::{Answer, HeldCall};
use crate::sandbox::{host, last_errno};

/// A connection that nobody has accepted holds memory and needs no descriptor, so the limit on open
/// files does not bound such connections. This does.
const MAX_SOCKETS: usize = 1024;
/// An address starts with its family, in this many bytes.
const FAMILY_SIZE: usize = size_of::<libc::sa_family_t>();

/// Carries out a call of `connect`. Returns `None` if the call must wait, because the listening
/// socket has no room for it yet.
pub fn connect(call: &HeldCall, scratch: &OwnedFd) -> Option<Answer> {
    let number = call.arguments[0] as u32;
    let Some(flags) = descriptor_flags(call.thread, number) else {
        return Some(Answer::Failure(Errno::BADF));
    };
    let connected = connected_socket(call, scratch).and_then(|socket| {
        fcntl_setfl(&socket, flags & OFlags::NONBLOCK)?;
        Ok(socket)
    });
    match connected {
        Ok(file) => {
            Some(Answer::Replaced { number, file, closes_on_exec: flags.contains(OFlags::CLOEXEC) })
        }
        Err(Errno::AGAIN) if !flags.contains(OFlags::NONBLOCK) => None,
        Err(error) => Some(Answer::Failure(error)),
    }
}

fn connected_socket(call: &HeldCall, scratch: &OwnedFd) -> Result<OwnedFd, Errno> {
    let length = (call.arguments[2] as u32 as usize).min(size_of::<libc::sockaddr_un>());
    let address = call.bytes(1, length).ok_or(Errno::FAULT)?;
    match address.get(FAMILY_SIZE..).unwrap_or_default() {
        [] => Err(Errno::INVAL),
        [0, name @ ..] => connect_to(&SocketAddrUnix::new_abstract_name(name)?),
        path => {
            let path = &path[..memchr::memchr(0, path).unwrap_or(path.len())];
            // Every refusal is the same, since the helper can see files that a program cannot.
            let file = own_file(call.thread, path, scratch).ok_or(Errno::NOENT)?;
            connect_to(&SocketAddrUnix::new(host::path_of(&file))?)
        }
    }
}

/// Returns the file that `path` names for a thread, if it lies in the scratch folder. That folder
/// is a file system of its own.
fn own_file(thread: u32, path: &[u8], scratch: &OwnedFd) -> Option<OwnedFd> {
    let path = Path::new(&format!("/proc/{thread}/cwd")).join(OsStr::from_bytes(path));
    let file = open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()?;
    (fstat(&file).ok()?.st_dev == fstat(scratch).ok()?.st_dev).then_some(file)
}

fn connect_to(address: &SocketAddrUnix) -> Result<OwnedFd, Errno> {
    use rustix::net::addr::SocketAddrArg;

    // This file has a line for each local socket in the cell's network namespace.
    let sockets = fs::read("/proc/self/net/unix").unwrap_or_default();
    if memchr::memchr_iter(b'\n', &sockets).count() > MAX_SOCKETS {
        return Err(Errno::NOBUFS);
    }
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    let socket = socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None)?;
    let address = address.as_any();
    let [first_key, second_key] = helper_key();
    // SAFETY: the call only reads the address, and takes no notice of the last three arguments.
    let result = unsafe {
        libc::syscall(
            libc::SYS_connect,
            socket.as_raw_fd(),
            address.as_ptr(),
            address.addr_len(),
            0,
            first_key,
            second_key,
        )
    };
    if result == 0 { Ok(socket) } else { Err(last_errno()) }
}

/// Reads the flags of a thread's descriptor, which `fdinfo` gives in octal.
fn descriptor_flags(thread: u32, number: u32) -> Option<OFlags> {
    let info = fs::read_to_string(format!("/proc/{thread}/fdinfo/{number}")).ok()?;
    let flags = info.lines().find_map(|line| line.strip_prefix("flags:"))?;
    u32::from_str_radix(flags.trim(), 8).ok().map(OFlags::from_bits_retain)
}
