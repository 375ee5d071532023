//! Opens connections to an SQLite file, and copies a database that may be in use.

use std::io;
use std::path::Path;
use std::time::Duration;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, OpenFlags};

use super::error::StoreResult;

/// Makes one step of SQLite's backup copy the whole database.
const ALL_PAGES: i32 = -1;

pub fn connect(path: &Path, mode: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, mode | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(Duration::from_secs(10))?;
    Ok(connection)
}

/// Opens a connection whose commits are on disk when they return, and that blocks no reader. It
/// seldom reads a page again, so its cache has 256 KiB, in place of SQLite's 2 MB.
pub fn connect_writer(path: &Path) -> rusqlite::Result<Connection> {
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
         PRAGMA journal_size_limit = 8388608; PRAGMA cache_size = -256;",
    )?;
    Ok(connection)
}

/// Writes the database as it is at one moment to a new file. The file appears whole or not at all,
/// and never replaces another.
pub fn copy_database(source: &Connection, destination: &Path) -> StoreResult<()> {
    // The parent of a bare file name is empty, which names no folder.
    let folder = Path::new(".").join(destination.parent().unwrap_or(destination));
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    let mut copy = connect(draft.path(), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // One step copies one snapshot. Several steps would start again after each write.
    if Backup::new(source, &mut copy)?.step(ALL_PAGES)? != StepResult::Done {
        return Err(io::Error::other("the database is locked; try again").into());
    }
    copy.close().map_err(|(_, error)| error)?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(destination).map_err(io::Error::from)?;
    Ok(())
}
