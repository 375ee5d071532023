//! What can be told about a program from its file.

use std::fs::File;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;
use std::ptr;

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};

use crate::units::ByteSize;

/// Whether `path` is a file with permission to be executed.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Whether an executable declares more static data than `limit`, and more than the kernel will
/// grant. Such a program dies of SIGSEGV before its first instruction, having used no memory.
pub fn is_too_large_to_load(path: &Path, limit: ByteSize) -> bool {
    let Some(size) = largest_segment(path).filter(|&size| size > limit.0) else { return false };
    let Ok(size) = usize::try_from(size) else { return true };
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the mapping is new, at an address of the kernel's choice, and is never touched.
    unsafe {
        mmap_anonymous(ptr::null_mut(), size, access, MapFlags::PRIVATE)
            .and_then(|address| munmap(address, size))
            .is_err()
    }
}

/// The largest `p_memsz` among the loadable segments of a little-endian 64-bit ELF file.
fn largest_segment(path: &Path) -> Option<u64> {
    const PT_LOAD: u64 = 1;
    let file = File::open(path).ok()?;
    let field = |offset: u64, width: usize| {
        let mut bytes = [0; 8];
        file.read_exact_at(&mut bytes[..width], offset).ok()?;
        Some(u64::from_le_bytes(bytes))
    };
    if field(0, 6)? != u64::from_le_bytes(*b"\x7fELF\x02\x01\0\0") {
        return None;
    }
    let (table, entry_size, count) = (field(32, 8)?, field(54, 2)?, field(56, 2)?);
    (0..count)
        .filter_map(|index| table.checked_add(index * entry_size))
        .filter(|&entry| field(entry, 4) == Some(PT_LOAD))
        .filter_map(|entry| field(entry.checked_add(40)?, 8))
        .max()
}
