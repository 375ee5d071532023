//! [`Store`] holds the connections to the database, and runs queries and transactions on them.
//!
//! A write is on disk when its method returns. Writes take turns on one connection. Each read has a
//! connection to itself, and never waits for a write.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OpenFlags, Params, Row, TransactionBehavior};

use super::connection::{connect, connect_writer, copy_database};
use super::error::{StoreError, StoreResult};
use super::schema::{MIGRATIONS, migrate, read_version};
use crate::locking::lock;

/// The name of the database's file in the server's data folder.
pub const DATABASE_FILE: &str = "tribunal.db";
const MAX_IDLE_READERS: usize = 4;

pub struct Store {
    pub path: PathBuf,
    idle_readers: Mutex<Vec<Connection>>,
    /// The writer is dropped after the readers, so that closing it folds SQLite's log into the file.
    writer: Mutex<Connection>,
    /// This is set by a write that fails, until [`Self::check`] finds that writing works again.
    write_has_failed: AtomicBool,
    /// A server locks the data folder, because two servers would judge the same submissions.
    _folder_lock: Option<File>,
}

impl Store {
    /// Opens the database in `folder` for a server. It is made or upgraded first, if need be.
    pub fn open(folder: &Path) -> StoreResult<Self> {
        Self::open_with(folder, MIGRATIONS)
    }

    pub(super) fn open_with(folder: &Path, migrations: &[&str]) -> StoreResult<Self> {
        if !folder.exists() {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
        }
        let folder_lock = File::open(folder)?;
        if let Err(TryLockError::WouldBlock) = folder_lock.try_lock() {
            return Err(StoreError::InUse);
        }

        let path = folder.join(DATABASE_FILE);
        let version = read_version(&path, migrations)?;
        // SQLite gives its other files the permissions of this one.
        File::options().append(true).create(true).mode(0o600).open(&path)?;
        let store = Self::new(path, Some(folder_lock))?;
        migrate(&mut lock(&store.writer), &store.path, version, migrations)?;
        Ok(store)
    }

    /// Opens an existing database, which a server may be using, and does not upgrade it.
    pub fn open_shared(folder: &Path) -> StoreResult<Self> {
        let path = folder.join(DATABASE_FILE);
        read_version(&path, MIGRATIONS)?.ok_or(StoreError::Absent)?;
        Self::new(path, None)
    }

    fn new(path: PathBuf, _folder_lock: Option<File>) -> StoreResult<Self> {
        Ok(Self {
            writer: connect_writer(&path)?.into(),
            path,
            idle_readers: Mutex::default(),
            write_has_failed: false.into(),
            _folder_lock,
        })
    }

    /// Writes the database as it is at one moment to a new file.
    pub fn back_up(&self, destination: &Path) -> StoreResult<()> {
        copy_database(&lock(&self.writer), destination)
    }

    /// Moves everything from SQLite's log into the database's file, so that a copy of that file
    /// alone is whole. A server must call this method when it stops, since its threads never drop
    /// the store.
    pub fn checkpoint(&self) -> StoreResult<()> {
        Ok(lock(&self.writer).execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    /// Fails if the database cannot be used. It tries a write only after another write has failed.
    pub fn check(&self) -> StoreResult<()> {
        // Open connections would go on writing to a file that has been removed.
        fs::metadata(&self.path)?;
        let version: i64 = self.query_value("PRAGMA user_version", [])?;
        if self.write_has_failed.load(Ordering::Relaxed) {
            self.write(|transaction| transaction.pragma_update(None, "user_version", version))?;
            self.write_has_failed.store(false, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Runs a query, and returns what `read_row` makes of each row.
    pub(super) fn query<T>(
        &self,
        sql: &str,
        values: impl Params,
        read_row: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> StoreResult<Vec<T>> {
        let idle = lock(&self.idle_readers).pop();
        let reader = match idle {
            Some(reader) => reader,
            None => connect(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?,
        };
        let rows =
            reader.prepare_cached(sql)?.query_map(values, read_row)?.collect::<Result<_, _>>()?;

        let mut idle_readers = lock(&self.idle_readers);
        if idle_readers.len() < MAX_IDLE_READERS {
            idle_readers.push(reader);
        }
        Ok(rows)
    }

    /// Runs a query that selects one column.
    pub(super) fn query_column<T: FromSql>(
        &self,
        sql: &str,
        values: impl Params,
    ) -> StoreResult<Vec<T>> {
        self.query(sql, values, |row| row.get(0))
    }

    /// Runs a query that must give one value.
    pub(super) fn query_value<T: FromSql>(&self, sql: &str, values: impl Params) -> StoreResult<T> {
        Ok(self.query_column(sql, values)?.pop().ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    /// Runs `work` in a transaction, which is committed unless `work` fails.
    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> StoreResult<T> {
        let mut writer = lock(&self.writer);
        let transact = || {
            let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        };
        transact().inspect_err(|_| self.write_has_failed.store(true, Ordering::Relaxed))
    }

    /// Runs one statement as a transaction of its own.
    pub(super) fn execute(&self, sql: &str, values: impl Params) -> StoreResult<()> {
        self.write(|transaction| transaction.execute(sql, values).map(drop))
    }
}

/// Reads a column that holds milliseconds since 1970.
pub fn read_timestamp(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    let milliseconds = row.get(column)?;
    Timestamp::from_millisecond(milliseconds)
        .map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, milliseconds))
}
