//! Stores accounts, the codes that let people join, and sessions and API tokens.
//!
//! Passwords arrive here already hashed. The secret of a session or a token is hashed here, so the
//! database holds nothing that could be used to log in.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, OptionalExtension, Params, Row};
use serde::Deserialize;

use super::database::{Store, read_timestamp};
use super::error::StoreResult;
use crate::text::fold_name;

/// An account keeps only this many of its newest sessions, and as many of its newest tokens.
const MAX_CREDENTIALS: i64 = 50;
/// The columns that [`read_account`] expects.
const ACCOUNT_COLUMNS: &str = "accounts.id, name, number, role, joined, password";

#[derive(Clone)]
pub struct Account {
    pub id: i64,
    pub name: String,
    /// The student's number at their school. It may be empty.
    pub number: String,
    pub role: Role,
    pub joined: Timestamp,
    pub(in crate::web::service) password_hash: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Student,
    Teacher,
    /// The account cannot log in and is on no scoreboard, but its submissions stay.
    Suspended,
    /// The one user of a server without accounts. No form can give this role.
    #[serde(skip)]
    Local,
}

/// A kind of secret that stands for an account.
#[derive(Clone, Copy)]
pub enum Credential {
    /// A browser's session, which expires.
    Session,
    /// A program's API token, which lasts until it is revoked.
    Token,
}

/// A kind of join code, named after the role that it gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Invitation {
    Student,
    /// This code works only once.
    Teacher,
}

/// An API token, without its secret.
pub struct Token {
    pub id: i64,
    pub label: String,
    pub created: Timestamp,
}

impl Role {
    /// Returns the role's name in the database and on pages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Student => "student",
            Self::Teacher => "teacher",
            Self::Suspended => "suspended",
            Self::Local => "local",
        }
    }

    /// Whether accounts with this role may see and manage everything.
    pub fn is_staff(self) -> bool {
        matches!(self, Self::Teacher | Self::Local)
    }
}

impl Credential {
    pub const SESSION_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);

    fn name(self) -> &'static str {
        match self {
            Self::Session => "session",
            Self::Token => "token",
        }
    }
}

impl Invitation {
    fn setting_name(self) -> &'static str {
        match self {
            Self::Student => "join code",
            Self::Teacher => "teacher code",
        }
    }
}

impl Store {
    /// Returns all accounts, in the order in which they joined.
    pub fn accounts(&self) -> StoreResult<Vec<Account>> {
        self.select_accounts("ORDER BY id", [])
    }

    pub fn account(&self, id: i64) -> StoreResult<Option<Account>> {
        Ok(self.select_accounts("WHERE id = ?", [id])?.pop())
    }

    /// Finds an account by its name, in which case and separators do not matter.
    pub fn account_named(&self, name: &str) -> StoreResult<Option<Account>> {
        Ok(self.select_accounts("WHERE key = ?", [fold_name(name)])?.pop())
    }

    /// Returns the account that a session or a token stands for, unless the session has expired.
    pub fn account_with_credential(
        &self,
        kind: Credential,
        secret: &str,
        now: Timestamp,
    ) -> StoreResult<Option<Account>> {
        let created_after = match kind {
            Credential::Session => (now - Credential::SESSION_LIFETIME).as_millisecond(),
            Credential::Token => i64::MIN,
        };
        let mut found = self.select_accounts(
            "JOIN credentials ON accounts.id = account WHERE digest = ? AND kind = ? AND created > ?",
            (digest(secret), kind.name(), created_after),
        )?;
        Ok(found.pop())
    }

    fn select_accounts(&self, clauses: &str, values: impl Params) -> StoreResult<Vec<Account>> {
        self.query(
            &format!("SELECT {ACCOUNT_COLUMNS} FROM accounts {clauses}"),
            values,
            read_account,
        )
    }

    /// Returns the one user of a server without accounts, who is made on first use.
    pub fn local_account(&self) -> StoreResult<Option<Account>> {
        match self.select_accounts("WHERE role = 'local'", [])?.pop() {
            None => {
                self.write(|transaction| insert_account(transaction, "local", "", Role::Local, ""))
            }
            found => Ok(found),
        }
    }

    /// Makes an account. Returns `None` if its name is taken, or if the teacher's code is spent.
    pub fn add_account(
        &self,
        invitation: Invitation,
        name: &str,
        number: &str,
        password_hash: &str,
    ) -> StoreResult<Option<Account>> {
        self.write(|transaction| {
            if invitation == Invitation::Student {
                return insert_account(transaction, name, number, Role::Student, password_hash);
            }
            // The code is spent in the same transaction, so that two people cannot both use it.
            let setting = [invitation.setting_name()];
            if !transaction.prepare("SELECT 1 FROM settings WHERE name = ?")?.exists(setting)? {
                return Ok(None);
            }
            let account = insert_account(transaction, name, number, Role::Teacher, password_hash)?;
            if account.is_some() {
                transaction.execute("DELETE FROM settings WHERE name = ?", setting)?;
            }
            Ok(account)
        })
    }

    /// Returns a join code, if one has been made and is not spent. It is empty if joining is closed.
    pub fn join_code(&self, invitation: Invitation) -> StoreResult<Option<String>> {
        let sql = "SELECT value FROM settings WHERE name = ?";
        Ok(self.query_column(sql, [invitation.setting_name()])?.pop())
    }

    pub fn set_join_code(&self, invitation: Invitation, code: &str) -> StoreResult<()> {
        self.execute("REPLACE INTO settings VALUES (?, ?)", [invitation.setting_name(), code])
    }

    /// A suspended account keeps its sessions and tokens, so that its owner is told why they fail.
    /// They end when it is restored.
    pub fn set_role(&self, account: i64, role: Role) -> StoreResult<()> {
        self.write(|transaction| {
            if role != Role::Suspended {
                transaction.execute(
                    "DELETE FROM credentials
                     WHERE account = (SELECT id FROM accounts WHERE id = ? AND role = 'suspended')",
                    [account],
                )?;
            }
            transaction
                .execute("UPDATE accounts SET role = ? WHERE id = ?", (role.name(), account))?;
            Ok(())
        })
    }

    /// Returns false, and changes nothing, if another account has the name.
    pub fn set_name_and_number(&self, account: i64, name: &str, number: &str) -> StoreResult<bool> {
        let sql = "UPDATE OR IGNORE accounts SET name = ?, key = ?, number = ? WHERE id = ?";
        self.write(|transaction| {
            Ok(transaction.execute(sql, (name, fold_name(name), number, account))? == 1)
        })
    }

    /// Stores a new password's hash, and ends the account's sessions and tokens, since the old
    /// password may have made them.
    pub fn set_password(&self, account: i64, password_hash: &str) -> StoreResult<()> {
        self.write(|transaction| {
            transaction.execute(
                "UPDATE accounts SET password = ? WHERE id = ?",
                (password_hash, account),
            )?;
            transaction.execute("DELETE FROM credentials WHERE account = ?", [account])?;
            Ok(())
        })
    }

    /// Adds a session or a token, and ends the oldest one if the account then has too many.
    pub fn add_credential(
        &self,
        kind: Credential,
        account: i64,
        secret: &str,
        label: &str,
    ) -> StoreResult<()> {
        self.write(|transaction| {
            transaction.execute(
                "INSERT INTO credentials (digest, account, kind, label, created) VALUES (?, ?, ?, ?, ?)",
                (digest(secret), account, kind.name(), label, Timestamp::now().as_millisecond()),
            )?;
            transaction.execute(
                "DELETE FROM credentials WHERE id IN (SELECT id FROM credentials
                 WHERE account = ? AND kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
                (account, kind.name(), MAX_CREDENTIALS),
            )?;
            Ok(())
        })
    }

    pub fn end_session(&self, secret: &str) -> StoreResult<()> {
        self.execute("DELETE FROM credentials WHERE digest = ?", [digest(secret)])
    }

    pub fn tokens(&self, account: i64) -> StoreResult<Vec<Token>> {
        self.query(
            "SELECT id, label, created FROM credentials WHERE account = ? AND kind = 'token' ORDER BY id",
            [account],
            |row| Ok(Token { id: row.get(0)?, label: row.get(1)?, created: read_timestamp(row, 2)? }),
        )
    }

    /// Deletes a token, but only if it belongs to `account`.
    pub fn revoke_token(&self, account: i64, id: i64) -> StoreResult<()> {
        let sql = "DELETE FROM credentials WHERE account = ? AND id = ? AND kind = 'token'";
        self.execute(sql, [account, id])
    }
}

/// Reads [`ACCOUNT_COLUMNS`]. An unknown role is read as suspended, which grants nothing.
fn read_account(row: &Row) -> rusqlite::Result<Account> {
    let role_name: String = row.get(3)?;
    let role = [Role::Student, Role::Teacher, Role::Local]
        .into_iter()
        .find(|role| role.name() == role_name);
    Ok(Account {
        id: row.get(0)?,
        name: row.get(1)?,
        number: row.get(2)?,
        role: role.unwrap_or(Role::Suspended),
        joined: read_timestamp(row, 4)?,
        password_hash: row.get(5)?,
    })
}

/// Returns the new account, or `None` if its name is taken.
fn insert_account(
    transaction: &Connection,
    name: &str,
    number: &str,
    role: Role,
    password_hash: &str,
) -> rusqlite::Result<Option<Account>> {
    // The key is the name as logins compare it. The local user has no key, so nobody can log in
    // under that name or is kept from taking it.
    let key = (role != Role::Local).then(|| fold_name(name));
    let sql = format!(
        "INSERT INTO accounts (name, key, number, role, password, joined) VALUES (?, ?, ?, ?, ?, ?)
         ON CONFLICT DO NOTHING RETURNING {ACCOUNT_COLUMNS}"
    );
    let values = (name, key, number, role.name(), password_hash, Timestamp::now().as_millisecond());
    transaction.query_one(&sql, values, read_account).optional()
}

fn digest(secret: &str) -> [u8; blake3::OUT_LEN] {
    blake3::hash(secret.as_bytes()).into()
}
