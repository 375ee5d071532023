-- Makes a new database, at version 2. Times are milliseconds since 1970.
--
-- SQLite stores each statement's text, with the comments inside it. That text is the same as in a
-- database made by release 0.1.0, so leave it as it is, and change the schema with a migration.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name without case and separators. Null for the one user of a server without accounts.
    key TEXT UNIQUE,
    number TEXT NOT NULL,
    role TEXT NOT NULL,
    password TEXT NOT NULL,
    joined INTEGER NOT NULL
) STRICT;

-- Sessions and API tokens, by their hashes.
CREATE TABLE credentials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,
    account INTEGER NOT NULL REFERENCES accounts,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    created INTEGER NOT NULL
) STRICT;
CREATE INDEX credentials_by_account ON credentials (account, kind);

-- This table is kept narrow, since a scoreboard reads all of it. The columns from `verdict` on sum
-- up the latest result. `terms` is the digest of the spec that it was judged by, if that is known.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    at INTEGER NOT NULL,
    -- Each rejudge starts a new round, which is pending until it has its one result.
    round INTEGER NOT NULL DEFAULT 1,
    pending INTEGER NOT NULL DEFAULT 1,
    verdict TEXT,
    score REAL,
    max_score REAL,
    cpu_us INTEGER,
    memory INTEGER
, terms INTEGER) STRICT;
CREATE INDEX submissions_by_account ON submissions (account);
CREATE INDEX submissions_by_problem ON submissions (problem);
CREATE INDEX submissions_pending ON submissions (id) WHERE pending;

CREATE TABLE sources (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE results (
    submission INTEGER NOT NULL REFERENCES submissions,
    round INTEGER NOT NULL,
    at INTEGER NOT NULL,
    -- The whole judgement as JSON, with nothing removed.
    judgement TEXT NOT NULL,
    PRIMARY KEY (submission, round)
) STRICT;
