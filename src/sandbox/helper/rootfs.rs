//! Builds the read-only root folder of a cell that has its own mount namespace.
//!
//! [`pivot_to_empty_root`] moves the host's tree to `/.host`. [`populate`] then bind-mounts the parts
//! that programs may read, and unmounts the rest. No program runs between those two steps.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::scratch::SCRATCH_MOUNT_POINT;
use super::users;
use crate::sandbox::layout::Layer;
use crate::sandbox::{During, Mount, Result};

/// Where the host's tree is mounted while parts of it are picked out.
const HOST_ROOT: &str = "/.host";
const NO_EXTRA_ATTRIBUTES: u64 = 0;
/// The only devices that programs may open.
pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
/// The symbolic links in every root folder, each with its target.
const LINKS: [(&str, &str); 6] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/shm", SCRATCH_MOUNT_POINT),
    ("/tmp", SCRATCH_MOUNT_POINT),
];

/// Switches to a root that holds only /proc and the host's tree. This uses every kind of mount call,
/// so that a kernel that refuses any of them does so here, while Tribunal can still fall back to
/// Landlock.
pub fn pivot_to_empty_root() -> Result<()> {
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", private).during("mount in a user namespace")?;
    // The new root can be mounted over any folder, because the pivot uncovers that folder again.
    mount_empty_folder("/dev").during("mount a root folder")?;

    const PIVOT: &str = "change the root folder";
    let old_root = format!("/dev{HOST_ROOT}");
    fs::create_dir(&old_root).during(PIVOT)?;
    rustix::process::pivot_root("/dev", &old_root).during(PIVOT)?;
    std::env::set_current_dir("/").during(PIVOT)?;

    // The kernel mounts a new /proc only while the host's is still mounted. The `hidepid` option
    // hides the helper from programs.
    fs::create_dir("/proc").during("make a mount point")?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    mount::mount("proc", "/proc", "proc", flags, c"hidepid=ptraceable").during("mount /proc")?;
    make_read_only("/proc".as_ref(), NO_EXTRA_ATTRIBUTES).during("make a mount read-only")
}

/// Adds the layout (see `sandbox/layout.rs`), the devices, the links and the databases of users,
/// unmounts the host's tree, and makes all read-only.
pub fn populate(layout: &[Layer], user_databases: [String; 2]) -> Result<()> {
    for layer in layout {
        apply(layer).during(format_args!("mount {}", layer.mount().host.display()))?;
    }
    for device in DEVICES {
        bind(&Mount::in_place(device.into())).during(format_args!("mount {device}"))?;
    }
    fs::create_dir(SCRATCH_MOUNT_POINT).during("make a mount point")?;
    for (link, target) in LINKS {
        // `/tmp` already exists if a toolchain lies under the host's `/tmp`. It then stays
        // read-only.
        if fs::symlink_metadata(link).is_err() {
            symlink(target, link).during(format_args!("make {link}"))?;
        }
    }
    for (path, contents) in users::DATABASES.into_iter().zip(user_databases) {
        // A view that shows the host's `/etc` keeps the host's users.
        if fs::symlink_metadata(path).is_err() {
            match fs::create_dir_all("/etc").and_then(|()| fs::write(path, contents)) {
                Err(error) if error.kind() == io::ErrorKind::ReadOnlyFilesystem => {}
                written => written.during(format_args!("make {path}"))?,
            }
        }
    }

    const FINISH: &str = "make the root folder read-only";
    mount::unmount(HOST_ROOT, UnmountFlags::DETACH).during("leave the host's root folder")?;
    fs::remove_dir(HOST_ROOT).during(FINISH)?;
    make_read_only("/".as_ref(), NO_EXTRA_ATTRIBUTES).during(FINISH)
}

fn apply(layer: &Layer) -> io::Result<()> {
    match layer {
        Layer::Show(mount) => bind_read_only(mount),
        Layer::Hide(mount) if mount.inside.is_dir() => mount_empty_folder(&mount.inside),
        Layer::Hide(mount) => Ok(mount::mount_bind(on_host("/dev/null".as_ref()), &mount.inside)?),
        Layer::Link(link) => {
            create_parent(&link.inside)?;
            symlink(&link.host, &link.inside)
        }
    }
}

/// Shows a file or folder of the host. Nothing in it can be changed or opened as a device.
pub fn bind_read_only(mount: &Mount) -> io::Result<()> {
    bind(mount)?;
    make_read_only(&mount.inside, libc::MOUNT_ATTR_NODEV)
}

/// Makes a mount point of the right kind, and bind-mounts the host's file or folder on it.
fn bind(Mount { host, inside }: &Mount) -> io::Result<()> {
    let source = on_host(host);
    if source.is_dir() {
        fs::create_dir_all(inside)?;
    } else {
        create_parent(inside)?;
        File::create_new(inside)?;
    }
    Ok(mount::mount_bind_recursive(source, inside)?)
}

/// Returns where a path of the host is found after the pivot.
fn on_host(path: &Path) -> PathBuf {
    Path::new(HOST_ROOT).join(path.strip_prefix("/").unwrap_or(path))
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Covers a folder with a small, empty tmpfs.
pub fn mount_empty_folder(path: impl rustix::path::Arg) -> io::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount::mount("tmpfs", path, "tmpfs", flags, c"mode=755,size=1m")?)
}

/// Makes a mount and all beneath it read-only, turns off set-user-id, and sets `extra_attributes`.
fn make_read_only(path: &Path, extra_attributes: u64) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID | extra_attributes;
    let attributes = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    // SAFETY: the call only reads the path, and as many bytes of the attributes as it is told.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &attributes,
            size_of_val(&attributes),
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
