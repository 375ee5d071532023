//! Accounts, the codes that admit them, and their sessions and tokens.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Deserialize;

use super::{Store, StoreError, moment};
use crate::text::fold_name;

/// The oldest sessions of an account end beyond this many, and so do its oldest tokens.
const MOST_CREDENTIALS: i64 = 50;
const COLUMNS: &str = "accounts.id, name, number, role, joined";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub id: i64,
    pub name: String,
    /// The student's number at their school, or empty.
    pub number: String,
    pub role: Role,
    pub joined: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Student,
    Teacher,
    /// Cannot log in, and is on no scoreboard. Their submissions stay.
    Suspended,
    /// The one user of a server without accounts.
    #[serde(skip)]
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credential {
    Session,
    Token,
}

/// A code that lets somebody join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invitation {
    Student,
    /// Works once.
    Teacher,
}

/// An API token, without its secret.
#[derive(Debug)]
pub struct Token {
    pub id: i64,
    pub label: String,
    pub created: Timestamp,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Student => "student",
            Self::Teacher => "teacher",
            Self::Suspended => "suspended",
            Self::Local => "local",
        }
    }

    /// Whether they may see everything.
    pub fn is_staff(self) -> bool {
        matches!(self, Self::Teacher | Self::Local)
    }
}

impl Credential {
    pub const SESSION_LIFE: SignedDuration = SignedDuration::from_hours(30 * 24);

    fn name(self) -> &'static str {
        match self {
            Self::Session => "session",
            Self::Token => "token",
        }
    }
}

impl Invitation {
    fn name(self) -> &'static str {
        match self {
            Self::Student => "join code",
            Self::Teacher => "teacher code",
        }
    }
}

fn account(row: &Row<'_>) -> rusqlite::Result<Account> {
    let name = row.get_ref(3)?.as_str()?;
    let role = [Role::Student, Role::Teacher, Role::Local].into_iter().find(|r| r.name() == name);
    Ok(Account {
        id: row.get(0)?,
        name: row.get(1)?,
        number: row.get(2)?,
        role: role.unwrap_or(Role::Suspended),
        joined: moment(row, 4)?,
    })
}

fn insert(
    database: &Connection,
    (name, key): (&str, Option<String>),
    number: &str,
    role: Role,
    password: &str,
) -> rusqlite::Result<Option<Account>> {
    let query = format!(
        "INSERT INTO accounts (name, key, number, role, password, joined) VALUES (?, ?, ?, ?, ?, ?)
         ON CONFLICT DO NOTHING RETURNING {COLUMNS}"
    );
    let values =
        params![name, key, number, role.name(), password, Timestamp::now().as_millisecond()];
    database.query_one(&query, values, account).optional()
}

fn digest(secret: &str) -> [u8; blake3::OUT_LEN] {
    blake3::hash(secret.as_bytes()).into()
}

impl Store {
    /// In the order of joining.
    pub fn accounts(&self) -> Result<Vec<Account>, StoreError> {
        self.read(|database| {
            let mut query =
                database.prepare_cached(&format!("SELECT {COLUMNS} FROM accounts ORDER BY id"))?;
            Ok(query.query_map([], account)?.collect::<Result<_, _>>()?)
        })
    }

    pub fn account(&self, id: i64) -> Result<Option<Account>, StoreError> {
        let query = format!("SELECT {COLUMNS} FROM accounts WHERE id = ?");
        self.read(|database| Ok(database.query_one(&query, [id], account).optional()?))
    }

    /// With the hash of its password. Case and separators in the name do not matter.
    pub fn account_named(&self, name: &str) -> Result<Option<(Account, String)>, StoreError> {
        let query = format!("SELECT {COLUMNS}, password FROM accounts WHERE key = ?");
        let both = |row: &Row<'_>| Ok((account(row)?, row.get(5)?));
        self.read(|database| Ok(database.query_one(&query, [fold_name(name)], both).optional()?))
    }

    /// The one user of a server without accounts.
    pub fn local_account(&self) -> Result<Option<Account>, StoreError> {
        match self.accounts()?.into_iter().find(|account| account.role == Role::Local) {
            Some(account) => Ok(Some(account)),
            None => self.write(|change| Ok(insert(change, ("local", None), "", Role::Local, "")?)),
        }
    }

    /// Makes an account, unless its name is taken or the teacher's code is spent.
    pub fn join(
        &self,
        invitation: Invitation,
        name: &str,
        number: &str,
        password: &str,
    ) -> Result<Option<Account>, StoreError> {
        self.write(|change| {
            let name = (name, Some(fold_name(name)));
            if invitation == Invitation::Student {
                return Ok(insert(change, name, number, Role::Student, password)?);
            }
            let code = [invitation.name()];
            if !change.prepare("SELECT 1 FROM settings WHERE name = ?")?.exists(code)? {
                return Ok(None);
            }
            let account = insert(change, name, number, Role::Teacher, password)?;
            if account.is_some() {
                change.execute("DELETE FROM settings WHERE name = ?", code)?;
            }
            Ok(account)
        })
    }

    pub fn code(&self, invitation: Invitation) -> Result<Option<String>, StoreError> {
        let query = "SELECT value FROM settings WHERE name = ?";
        self.read(|database| {
            Ok(database.query_one(query, [invitation.name()], |row| row.get(0)).optional()?)
        })
    }

    /// An empty code admits nobody.
    pub fn set_code(&self, invitation: Invitation, code: &str) -> Result<(), StoreError> {
        self.change("REPLACE INTO settings VALUES (?, ?)", params![invitation.name(), code])
    }

    pub fn set_role(&self, account: i64, role: Role) -> Result<(), StoreError> {
        self.change("UPDATE accounts SET role = ? WHERE id = ?", params![role.name(), account])
    }

    /// Also ends the account's sessions and tokens, which the old password may have made.
    pub fn set_password(&self, account: i64, password: &str) -> Result<(), StoreError> {
        self.write(|change| {
            change.execute(
                "UPDATE accounts SET password = ? WHERE id = ?",
                params![password, account],
            )?;
            change.execute("DELETE FROM credentials WHERE account = ?", [account])?;
            Ok(())
        })
    }

    pub fn grant(
        &self,
        kind: Credential,
        account: i64,
        secret: &str,
        label: &str,
    ) -> Result<(), StoreError> {
        self.write(|change| {
            change.execute(
                "INSERT INTO credentials (digest, account, kind, label, created) VALUES (?, ?, ?, ?, ?)",
                params![digest(secret), account, kind.name(), label, Timestamp::now().as_millisecond()],
            )?;
            change.execute(
                "DELETE FROM credentials WHERE id IN (SELECT id FROM credentials
                 WHERE account = ? AND kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
                params![account, kind.name(), MOST_CREDENTIALS],
            )?;
            Ok(())
        })
    }

    /// Whom a session or token stands for, while it is good.
    pub fn holder(
        &self,
        kind: Credential,
        secret: &str,
        now: Timestamp,
    ) -> Result<Option<Account>, StoreError> {
        let oldest = match kind {
            Credential::Session => (now - Credential::SESSION_LIFE).as_millisecond(),
            Credential::Token => i64::MIN,
        };
        self.read(|database| {
            let mut query = database.prepare_cached(&format!(
                "SELECT {COLUMNS} FROM credentials JOIN accounts ON accounts.id = account
                 WHERE digest = ? AND kind = ? AND created > ?"
            ))?;
            let found = query.query_one(params![digest(secret), kind.name(), oldest], account);
            Ok(found.optional()?.filter(|account| account.role != Role::Suspended))
        })
    }

    pub fn end_session(&self, secret: &str) -> Result<(), StoreError> {
        self.change("DELETE FROM credentials WHERE digest = ?", params![digest(secret)])
    }

    pub fn tokens(&self, account: i64) -> Result<Vec<Token>, StoreError> {
        self.read(|database| {
            let mut query = database.prepare(
                "SELECT id, label, created FROM credentials WHERE account = ? AND kind = ? ORDER BY id",
            )?;
            let tokens = query.query_map(params![account, Credential::Token.name()], |row| {
                Ok(Token { id: row.get(0)?, label: row.get(1)?, created: moment(row, 2)? })
            })?;
            Ok(tokens.collect::<Result<_, _>>()?)
        })
    }

    pub fn revoke_token(&self, account: i64, id: i64) -> Result<(), StoreError> {
        self.change(
            "DELETE FROM credentials WHERE account = ? AND id = ? AND kind = ?",
            params![account, id, Credential::Token.name()],
        )
    }

    fn change(&self, statement: &str, values: impl rusqlite::Params) -> Result<(), StoreError> {
        self.write(|change| Ok(change.execute(statement, values).map(drop)?))
    }
}
