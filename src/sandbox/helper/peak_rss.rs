//! Lowers the helper's peak resident set size (RSS).
//!
//! The kernel starts each program's record of peak memory at the helper's own peak. Without this
//! module, tiny programs would look a few MiB larger. That is also the only effect of a failure
//! here, so failures are ignored.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;

use rustix::mm::{Advice, madvise};

/// The open file through which this process resets its peak.
pub struct PeakRss(Option<File>);

impl PeakRss {
    /// Opens `/proc/self/clear_refs`. This must happen while /proc can still be written to.
    pub fn open() -> Self {
        Self(File::options().write(true).open("/proc/self/clear_refs").ok())
    }

    /// Drops the pages of code that the helper has touched so far, and restarts its peak from what
    /// remains.
    pub fn reset(&self) {
        let Some(mut clear_refs) = self.0.as_ref() else { return };
        // SAFETY: the callback has the signature that the function expects, and ignores the data.
        unsafe { libc::dl_iterate_phdr(Some(drop_read_only_pages), std::ptr::null_mut()) };
        // In proc(5), the value 5 means "reset the peak resident set size".
        let _ = clear_refs.write_all(b"5");
    }
}

/// Drops the resident pages of a loaded object's read-only segments.
unsafe extern "C" fn drop_read_only_pages(
    object: *mut libc::dl_phdr_info,
    _: usize,
    _: *mut c_void,
) -> c_int {
    let page_size = rustix::param::page_size();
    // SAFETY: the C library describes a loaded object. Whole pages of a segment that is never
    // writable equal the file's, and come back from it when next touched.
    unsafe {
        let object = &*object;
        for segment in std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) {
            if segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0 {
                let address = (object.dlpi_addr + segment.p_vaddr) as usize;
                let start = address.next_multiple_of(page_size);
                let end = (address + segment.p_filesz as usize) / page_size * page_size;
                let length = end.saturating_sub(start);
                let _ = madvise(start as *mut c_void, length, Advice::LinuxDontNeed);
            }
        }
    }
    // Returning 1 stops after the first object, which is the binary itself. The libraries are
    // small, and are needed again at once.
    1
}
