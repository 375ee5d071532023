//! Stores submissions, their sources and their results.
//!
//! A submission is judged in *rounds*. Handing it in starts round 1, and each rejudge starts
//! another. The submission is *pending* until its latest round has a result. A round ends in one
//! transaction and only once, so whatever is pending after a crash is simply judged again.
//!
//! Three columns have names that do not explain them: `at` is the time of the submission, `terms`
//! is the digest of the spec that it was judged by (see `problems/spec_digests.rs`), and
//! `judgement` is the stored result.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::Value;
use rusqlite::{Row as SqlRow, params_from_iter};
use serde::{Deserialize, Serialize};

use super::database::{Store, read_timestamp};
use super::error::StoreResult;
use crate::language::SourceFile;
use crate::model::{Row, Verdict, Workflow};
use crate::record::ResultRecord;
use crate::units::ByteSize;
use crate::web::service::Code;

/// The JSON that is stored for each result.
#[derive(Serialize, Deserialize)]
struct StoredResult {
    student: Option<String>,
    #[serde(flatten)]
    result: ResultRecord,
}

/// A submission with a summary of its result. While it is pending, it has no verdict, score or usage.
pub struct SubmissionRecord {
    pub id: i64,
    pub account: i64,
    /// The name of the account.
    pub author: String,
    pub problem: String,
    pub language: String,
    pub submitted_at: Timestamp,
    pub round: i64,
    pub is_pending: bool,
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    pub max_score: f64,
    /// The most CPU time and the most memory that any case used.
    pub usage: Option<(Duration, ByteSize)>,
}

/// What a scoreboard needs to know of a submission.
#[derive(Clone, Copy, Debug)]
pub struct ScoreEntry<'a> {
    pub account: i64,
    pub problem: &'a str,
    pub submitted_at: Timestamp,
    /// This is `None` while the submission is pending, and `score` then means nothing.
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
}

/// Selects the submissions that meet all of the conditions that are set.
#[derive(Clone, Copy, Default)]
pub struct Filter<'a> {
    pub id: Option<i64>,
    /// Selects the submissions with smaller ids than this.
    pub before: Option<i64>,
    pub since: Option<Timestamp>,
    pub account: Option<i64>,
    pub problem: Option<&'a str>,
    /// The verdict of the latest result, even if a rejudge is pending.
    pub verdict: Option<Verdict>,
    pub is_pending: Option<bool>,
}

/// The submissions for which a new round has begun.
pub struct Reopened {
    pub count: usize,
    /// The ids of those that were not pending before, and so are not in the queue.
    pub newly_pending: Vec<i64>,
}

impl SubmissionRecord {
    pub fn is_rejudged(&self) -> bool {
        self.round > 1
    }
}

impl Filter<'_> {
    /// Returns the condition for a `WHERE` clause, and the values of its parameters.
    fn to_sql(self) -> (String, Vec<Value>) {
        let mut sql = match self.is_pending {
            Some(true) => "pending",
            Some(false) => "NOT pending",
            None => "TRUE",
        }
        .to_owned();
        // An account has few submissions, and the `+` makes SQLite use the index on `account` and
        // not the one on `problem`.
        let problem_test = if self.account.is_some() { "+problem = ?" } else { "problem = ?" };
        let tests: [(_, Value); _] = [
            ("submissions.id = ?", self.id.into()),
            ("submissions.id < ?", self.before.into()),
            ("at >= ?", self.since.map(Timestamp::as_millisecond).into()),
            ("account = ?", self.account.into()),
            (problem_test, self.problem.map(String::from).into()),
            ("verdict = ?", self.verdict.map(|verdict| verdict.code().to_owned()).into()),
        ];
        let mut values = Vec::new();
        for (test, value) in tests {
            if value != Value::Null {
                sql += &format!(" AND {test}");
                values.push(value);
            }
        }
        (sql, values)
    }
}

impl Store {
    /// Adds a pending submission, and returns its id.
    pub fn add_submission(
        &self,
        account: i64,
        problem: &str,
        language: &str,
        code: &Code,
        submitted_at: Timestamp,
    ) -> StoreResult<i64> {
        self.write(|transaction| {
            transaction.execute(
                "INSERT INTO submissions (account, problem, language, at) VALUES (?, ?, ?, ?)",
                (account, problem, language, submitted_at.as_millisecond()),
            )?;
            let id = transaction.last_insert_rowid();
            let (source, files) = match code {
                Code::Source(text) => (text.as_str(), &[][..]),
                Code::Files(files) => ("", &files[..]),
            };
            transaction.execute("INSERT INTO sources VALUES (?, ?)", (id, source))?;
            for SourceFile { name, contents } in files {
                let values = (id, name.to_string_lossy(), contents);
                transaction.execute("INSERT INTO files VALUES (?, ?, ?)", values)?;
            }
            Ok(id)
        })
    }

    /// Ends a round with its result, and with the digest of the spec that it was judged by. Returns
    /// false, and stores nothing, if the round already has a result or a later round has begun.
    pub fn finish_round(
        &self,
        id: i64,
        round: i64,
        row: &Row,
        spec_digest: Option<i64>,
    ) -> StoreResult<bool> {
        let student = row.student().map(str::to_owned);
        let json = serde_json::to_string(&StoredResult { student, result: (&row.result).into() })?;
        let verdict = row.verdict().map(Verdict::code);
        let cpu_micros = row.slowest_case().map(|case| case.cpu.as_micros() as i64);
        let memory = cpu_micros.is_some().then_some(row.peak_memory().0 as i64);

        self.write(|transaction| {
            let updated_count = transaction.execute(
                "UPDATE submissions SET pending = 0, verdict = ?, score = ?, max_score = ?, cpu_us = ?,
                 memory = ?, terms = ? WHERE id = ? AND round = ? AND pending",
                (verdict, row.score(), row.max_score, cpu_micros, memory, spec_digest, id, round),
            )?;
            if updated_count == 0 {
                return Ok(false);
            }
            let now = Timestamp::now().as_millisecond();
            transaction.execute("INSERT INTO results VALUES (?, ?, ?, ?)", (id, round, now, json))?;
            Ok(true)
        })
    }

    /// Makes the submissions that match `filter` pending in a new round, whether or not they are
    /// pending already.
    pub fn start_new_round(&self, filter: Filter) -> StoreResult<Reopened> {
        let (condition, values) = filter.to_sql();
        let select =
            format!("SELECT id FROM submissions WHERE {condition} AND NOT pending ORDER BY id");
        let update =
            format!("UPDATE submissions SET round = round + 1, pending = 1 WHERE {condition}");
        self.write(|transaction| {
            let newly_pending = transaction
                .prepare(&select)?
                .query_map(params_from_iter(&values), |row| row.get(0))?
                .collect::<Result<_, _>>()?;
            let count = transaction.execute(&update, params_from_iter(&values))?;
            Ok(Reopened { count, newly_pending })
        })
    }

    pub fn problems_with_submissions(&self) -> StoreResult<Vec<String>> {
        // This seeks once in the index for each problem, where `DISTINCT` would read all of it.
        self.query_column(
            "WITH RECURSIVE found (problem) AS (
                 SELECT min(problem) FROM submissions
                 UNION ALL
                 SELECT (SELECT min(problem) FROM submissions WHERE problem > found.problem)
                 FROM found WHERE problem IS NOT NULL
             )
             SELECT problem FROM found WHERE problem IS NOT NULL ORDER BY problem",
            [],
        )
    }

    /// Returns the account of each of a problem's results that is not known to have been judged by a
    /// spec with either of these digests.
    pub fn authors_of_outdated(
        &self,
        problem: &str,
        digest: i64,
        other_digest: i64,
    ) -> StoreResult<Vec<i64>> {
        self.query_column(
            "SELECT account FROM submissions
             WHERE problem = ? AND NOT pending AND terms IS NOT ? AND terms IS NOT ?",
            (problem, digest, other_digest),
        )
    }

    pub fn count(&self, filter: Filter) -> StoreResult<i64> {
        let (condition, values) = filter.to_sql();
        let sql = format!("SELECT count(*) FROM submissions WHERE {condition}");
        self.query_value(&sql, params_from_iter(values))
    }

    pub fn submission(&self, id: i64) -> StoreResult<Option<SubmissionRecord>> {
        Ok(self.submissions(Filter { id: Some(id), ..Filter::default() }, 1)?.pop())
    }

    /// Returns all pending submissions, the newest first.
    pub fn pending_submissions(&self) -> StoreResult<Vec<SubmissionRecord>> {
        let no_limit = u32::MAX;
        self.submissions(Filter { is_pending: Some(true), ..Filter::default() }, no_limit)
    }

    /// Returns up to `max_count` submissions, the newest first.
    pub fn submissions(
        &self,
        filter: Filter,
        max_count: u32,
    ) -> StoreResult<Vec<SubmissionRecord>> {
        let (condition, values) = filter.to_sql();
        // A pending submission may still hold the summary of its result from before a rejudge.
        let sql = format!(
            "SELECT submissions.id, account, name, problem, language, at, round, pending,
                iif(pending, NULL, verdict), iif(pending, NULL, score), ifnull(max_score, 0.0),
                iif(pending, NULL, cpu_us), memory
             FROM submissions JOIN accounts ON accounts.id = account
             WHERE {condition} ORDER BY submissions.id DESC LIMIT {max_count}"
        );
        self.query(&sql, params_from_iter(values), |row| {
            let unsigned =
                |column| row.get::<_, Option<i64>>(column).map(|n| n.map(i64::unsigned_abs));
            let cpu = unsigned(11)?.map(Duration::from_micros);
            let memory = unsigned(12)?.map(ByteSize);
            Ok(SubmissionRecord {
                id: row.get(0)?,
                account: row.get(1)?,
                author: row.get(2)?,
                problem: row.get(3)?,
                language: row.get(4)?,
                submitted_at: read_timestamp(row, 5)?,
                round: row.get(6)?,
                is_pending: row.get(7)?,
                verdict: read_verdict(row, 8)?,
                score: row.get(9)?,
                max_score: row.get(10)?,
                usage: cpu.zip(memory),
            })
        })
    }

    pub fn code(&self, id: i64) -> StoreResult<Code> {
        let text: String =
            self.query_value("SELECT text FROM sources WHERE submission = ?", [id])?;
        if !text.is_empty() {
            return Ok(Code::Source(text));
        }
        let sql = "SELECT name, contents FROM files WHERE submission = ? ORDER BY name";
        let read_file =
            |row: &SqlRow| Ok(SourceFile::new(row.get::<_, String>(0)?, row.get::<_, Vec<u8>>(1)?));
        Ok(Code::Files(self.query(sql, [id], read_file)?))
    }

    /// Returns the last result that a submission got before `round`, with nothing removed.
    pub(in crate::web::service) fn result_before(
        &self,
        id: i64,
        round: i64,
    ) -> StoreResult<Option<Row>> {
        let sql = "SELECT judgement FROM results WHERE submission = ? AND round < ?
            ORDER BY round DESC LIMIT 1";
        let Some(json) = self.query_column::<String>(sql, [id, round])?.pop() else {
            return Ok(None);
        };
        let StoredResult { student, result } = serde_json::from_str(&json)?;
        let workflow = student.map_or(Workflow::Judge, |student| Workflow::Grade { student });
        Ok(Some(Row::new(result.into(), workflow)))
    }

    /// Passes each submission that matches `filter` to `visit`, the oldest first.
    pub fn for_each_entry(
        &self,
        filter: Filter,
        mut visit: impl FnMut(ScoreEntry),
    ) -> StoreResult<()> {
        let (condition, values) = filter.to_sql();
        let sql = format!(
            "SELECT account, problem, at, iif(pending, NULL, verdict), score FROM submissions
             WHERE {condition} ORDER BY id"
        );
        self.query(&sql, params_from_iter(values), |row| {
            visit(ScoreEntry {
                account: row.get(0)?,
                problem: row.get_ref(1)?.as_str()?,
                submitted_at: read_timestamp(row, 2)?,
                verdict: read_verdict(row, 3)?,
                score: row.get(4)?,
            });
            Ok(())
        })?;
        Ok(())
    }
}

fn read_verdict(row: &SqlRow, column: usize) -> rusqlite::Result<Option<Verdict>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.and_then(Verdict::from_code))
}
