//! The one user that programs see, in place of the host's users.

use std::path::Path;

use rustix::process::{getegid, geteuid};

pub const USER_NAME: &str = "user";
/// The files in which the C library looks up users and groups.
pub const DATABASES: [&str; 2] = ["/etc/passwd", "/etc/group"];

/// Returns the contents of each of the [`DATABASES`], for the ids that the helper now has.
pub fn current_databases(home: &Path) -> [String; 2] {
    databases(geteuid().as_raw(), getegid().as_raw(), home)
}

/// Returns the contents of each of the [`DATABASES`].
pub fn databases(user_id: u32, group_id: u32, home: &Path) -> [String; 2] {
    [
        format!("{USER_NAME}:x:{user_id}:{group_id}::{}:/bin/sh\n", home.display()),
        format!("{USER_NAME}:x:{group_id}:\n"),
    ]
}
