//! Builds a cell's read-only root folder, and leaves the host's behind.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process;

use super::scratch::MOUNT_POINT;
use crate::sandbox::layout::{Layer, Layout};
use crate::sandbox::{During, Mount, SandboxError};

/// Where the host's tree hangs while parts of it are picked out.
const HOST: &str = "/.host";
pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const LINKS: [(&str, &str); 6] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/shm", MOUNT_POINT),
    ("/tmp", MOUNT_POINT),
];

/// Makes an empty root. It uses every kind of mount call, so that a refusal shows here.
pub fn begin() -> Result<(), SandboxError> {
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", private).during("mount in a user namespace")?;
    // Any folder will do to start from: the pivot uncovers it again.
    empty_folder(Path::new("/dev")).during("mount a root folder")?;
    let old_root = format!("/dev{HOST}");
    fs::create_dir(&old_root)
        .and_then(|()| Ok(process::pivot_root("/dev", &old_root)?))
        .and_then(|()| std::env::set_current_dir("/"))
        .during("change the root folder")?;

    fs::create_dir("/proc").during("make a mount point")?;
    // The kernel allows this only while the host's /proc is in sight. The option hides the helper.
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    mount::mount("proc", "/proc", "proc", flags, c"hidepid=ptraceable").during("mount /proc")?;
    restrict(Path::new("/proc"), 0).during("make a mount read-only")
}

pub fn finish(layout: &Layout) -> Result<(), SandboxError> {
    for layer in &layout.0 {
        apply(layer).during(format_args!("mount {}", layer.mount().host.display()))?;
    }
    for device in DEVICES {
        bind(&Mount::in_place(device.into())).during(format_args!("mount {device}"))?;
    }
    fs::create_dir(MOUNT_POINT).during("make a mount point")?;
    for (link, target) in LINKS {
        // `/tmp` is taken when the view shows something under the host's.
        if fs::symlink_metadata(link).is_err() {
            symlink(target, link).during(format_args!("make {link}"))?;
        }
    }
    mount::unmount(HOST, UnmountFlags::DETACH).during("leave the host's root folder")?;
    fs::remove_dir(HOST)
        .and_then(|()| restrict(Path::new("/"), 0))
        .during("make the root folder read-only")
}

fn apply(layer: &Layer) -> io::Result<()> {
    match layer {
        Layer::Show(mount) => show(mount),
        Layer::Hide(mount) if mount.inside.is_dir() => empty_folder(&mount.inside),
        Layer::Hide(mount) => Ok(mount::mount_bind(on_host(Path::new(DEVICES[0])), &mount.inside)?),
        Layer::Link(link) => {
            make_parent(&link.inside).and_then(|()| symlink(&link.host, &link.inside))
        }
    }
}

pub fn show(mount: &Mount) -> io::Result<()> {
    bind(mount).and_then(|()| restrict(&mount.inside, libc::MOUNT_ATTR_NODEV))
}

fn bind(Mount { host, inside }: &Mount) -> io::Result<()> {
    let source = on_host(host);
    if source.is_dir() {
        fs::create_dir_all(inside)?;
    } else {
        make_parent(inside).and_then(|()| File::create_new(inside))?;
    }
    Ok(mount::mount_bind_recursive(source, inside)?)
}

fn on_host(path: &Path) -> PathBuf {
    Path::new(HOST).join(path.strip_prefix("/").unwrap_or(path))
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

pub fn empty_folder(path: &Path) -> io::Result<()> {
    Ok(mount::mount(
        "tmpfs",
        path,
        "tmpfs",
        MountFlags::NOSUID | MountFlags::NODEV,
        c"mode=755,size=1m",
    )?)
}

/// Makes a mount and all beneath it read-only, without set-user-id, and whatever `more` adds.
fn restrict(path: &Path, more: u64) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID | more;
    let attributes = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let size = size_of::<libc::mount_attr>();
    // SAFETY: the call only reads the path and `size` bytes of the attributes.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &attributes,
            size,
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
