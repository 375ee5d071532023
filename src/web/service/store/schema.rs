//! Makes the database's tables, and brings an older database up to the current version.
//!
//! To change the schema, add a statement to [`MIGRATIONS`]. Never edit `schema.sql` or a migration
//! that has been released.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::connection::{connect, copy_database};
use super::error::{StoreError, StoreResult};

/// The version that `schema.sql` makes, which is that of release 0.1.0.
pub const BASE_VERSION: i64 = 2;
/// Each of these SQL statements leads to the next version, starting from [`BASE_VERSION`].
pub const MIGRATIONS: &[&str] = &[
    // A submission of several files has them here, and an empty text in `sources`.
    "CREATE TABLE files (
        submission INTEGER NOT NULL REFERENCES submissions,
        name TEXT NOT NULL,
        contents BLOB NOT NULL,
        PRIMARY KEY (submission, name)
    ) STRICT",
];
/// This spells "Trib". SQLite keeps a field for it, to tell the files of applications apart.
const APPLICATION_ID: i64 = 0x5472_6962;

/// Returns the version of the database at `path`, or `None` if it is absent or empty. Fails unless
/// `migrations` can bring it up to date. Nothing is written.
pub fn read_version(path: &Path, migrations: &[&str]) -> StoreResult<Option<i64>> {
    if !path.exists() {
        return Ok(None);
    }
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let number = |query| connection.query_one(query, [], |row| row.get::<_, i64>(0));
    let is_ours = number("PRAGMA application_id")? == APPLICATION_ID;
    let known = latest_version(migrations);
    match number("PRAGMA user_version")? {
        found if found > known => Err(StoreError::TooNew { found, known }),
        0 if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(None),
        1 if is_ours => Err(StoreError::TooOld),
        found @ BASE_VERSION.. if is_ours => Ok(Some(found)),
        _ => Err(StoreError::Foreign),
    }
}

/// Brings the database at `path` from `version` to the latest one, in one transaction. A copy of an
/// older database stays beside it.
pub fn migrate(
    connection: &mut Connection,
    path: &Path,
    version: Option<i64>,
    migrations: &[&str],
) -> StoreResult<()> {
    let latest = latest_version(migrations);
    if let Some(version) = version {
        if version == latest {
            return Ok(());
        }
        let backup = path.with_extension(format!("v{version}.db"));
        if !backup.exists() {
            copy_database(connection, &backup)?;
        }
    }

    let transaction = connection.transaction()?;
    if version.is_none() {
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    }
    let applied_count = version.map_or(0, |version| version - BASE_VERSION);
    for migration in &migrations[applied_count as usize..] {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "user_version", latest)?;
    Ok(transaction.commit()?)
}

fn latest_version(migrations: &[&str]) -> i64 {
    BASE_VERSION + migrations.len() as i64
}
