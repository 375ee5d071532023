//! Submissions, their sources and their results.
//!
//! A round of judging ends in one transaction, and only once. So whatever is pending after a
//! crash is simply judged again.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::Value;
use rusqlite::{OptionalExtension, Row, params, params_from_iter};

use super::{Store, StoreError, moment};
use crate::model::{self, Verdict, Workflow};
use crate::record::ResultRecord;
use crate::units::ByteSize;
use crate::web::standings::Entry;
use crate::web::terms::SpecDigests;

const SELECT: &str = "SELECT submissions.id, account, name, problem, language, at, round, pending,
    verdict, score, max_score, cpu_us, memory FROM submissions JOIN accounts ON accounts.id = account";

/// The JSON that is stored for each result.
#[derive(serde::Serialize, serde::Deserialize)]
struct StoredResult {
    student: Option<String>,
    #[serde(flatten)]
    result: ResultRecord,
}

/// A submission, with the gist of its latest result.
#[derive(Clone, Debug)]
pub struct Submitted {
    pub id: i64,
    pub account: i64,
    pub author: String,
    pub problem: String,
    pub language: String,
    pub at: Timestamp,
    pub round: i64,
    pub is_pending: bool,
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    pub max_score: f64,
    /// The most CPU time and memory of any case.
    pub usage: Option<(Duration, ByteSize)>,
}

impl Submitted {
    pub fn is_rejudged(&self) -> bool {
        self.round > 1
    }
}

/// Which submissions are meant. What is absent does not narrow them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter<'a> {
    pub id: Option<i64>,
    pub before: Option<i64>,
    pub since: Option<Timestamp>,
    pub account: Option<i64>,
    pub problem: Option<&'a str>,
    pub verdict: Option<Verdict>,
    pub is_pending: Option<bool>,
}

impl Filter<'_> {
    fn clause(&self) -> (String, Vec<Value>) {
        let text = |text: &str| Value::Text(text.to_owned());
        // An account has few submissions, and the plus keeps SQLite to that index.
        let on_problem = if self.account.is_some() { "+problem = ?" } else { "problem = ?" };
        let tests = [
            ("submissions.id = ?", self.id.map(Value::Integer)),
            ("submissions.id < ?", self.before.map(Value::Integer)),
            ("at >= ?", self.since.map(|since| Value::Integer(since.as_millisecond()))),
            ("account = ?", self.account.map(Value::Integer)),
            (on_problem, self.problem.map(text)),
            ("verdict = ?", self.verdict.map(|verdict| text(verdict.code()))),
        ];
        let state = self.is_pending.map_or("1", |is| if is { "pending" } else { "NOT pending" });
        let (mut clause, mut values) = (state.to_owned(), Vec::new());
        for (test, value) in tests.into_iter().filter_map(|(test, value)| Some((test, value?))) {
            clause += &format!(" AND {test}");
            values.push(value);
        }
        (clause, values)
    }
}

fn verdict(row: &Row<'_>, column: usize) -> rusqlite::Result<Option<Verdict>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.and_then(Verdict::from_code))
}

fn submitted(row: &Row<'_>) -> rusqlite::Result<Submitted> {
    let count = |column| row.get::<_, Option<i64>>(column).map(|n| n.map(i64::unsigned_abs));
    Ok(Submitted {
        id: row.get(0)?,
        account: row.get(1)?,
        author: row.get(2)?,
        problem: row.get(3)?,
        language: row.get(4)?,
        at: moment(row, 5)?,
        round: row.get(6)?,
        is_pending: row.get(7)?,
        verdict: verdict(row, 8)?,
        score: row.get(9)?,
        max_score: row.get::<_, Option<f64>>(10)?.unwrap_or_default(),
        usage: count(11)?.map(Duration::from_micros).zip(count(12)?.map(ByteSize)),
    })
}

impl Store {
    pub fn submit(
        &self,
        account: i64,
        (problem, language): (&str, &str),
        source: &str,
        at: Timestamp,
    ) -> Result<i64, StoreError> {
        self.write(|change| {
            let id = change
                .prepare_cached(
                    "INSERT INTO submissions (account, problem, language, at) VALUES (?, ?, ?, ?)",
                )?
                .insert(params![account, problem, language, at.as_millisecond()])?;
            change
                .prepare_cached("INSERT INTO sources VALUES (?, ?)")?
                .execute(params![id, source])?;
            Ok(id)
        })
    }

    /// Ends a round with its result, and the digest of the terms that it was reached under. False
    /// if that round has one, or a later round has begun.
    pub fn conclude(
        &self,
        id: i64,
        round: i64,
        row: &model::Row,
        terms: Option<i64>,
    ) -> Result<bool, StoreError> {
        let json = serde_json::to_string(&StoredResult {
            student: row.student().map(str::to_owned),
            result: (&row.result).into(),
        })?;
        let usage = row
            .slowest_case()
            .map(|case| (case.cpu.as_micros() as i64, row.peak_memory().0 as i64));
        let (cpu, memory) = usage.unzip();
        self.write(|change| {
            let mut update = change.prepare_cached(
                "UPDATE submissions SET pending = 0, verdict = ?, score = ?, max_score = ?, cpu_us = ?,
                 memory = ?, terms = ? WHERE id = ? AND round = ? AND pending",
            )?;
            let verdict = row.verdict().map(Verdict::code);
            if update.execute(params![verdict, row.score(), row.max_score, cpu, memory, terms, id, round])? == 0 {
                return Ok(false);
            }
            change
                .prepare_cached("INSERT INTO results VALUES (?, ?, ?, ?)")?
                .execute(params![id, round, Timestamp::now().as_millisecond(), json])?;
            Ok(true)
        })
    }

    /// Begins a new round for these submissions. Returns their number, and the ids of those that
    /// were not pending already.
    pub fn reopen(&self, filter: Filter<'_>) -> Result<(usize, Vec<i64>), StoreError> {
        let (clause, values) = filter.clause();
        self.write(|change| {
            let mut query = change.prepare(&format!(
                "SELECT id FROM submissions WHERE {clause} AND NOT pending ORDER BY id"
            ))?;
            let ids = query
                .query_map(params_from_iter(&values), |row| row.get(0))?
                .collect::<Result<_, _>>()?;
            let update =
                format!("UPDATE submissions SET round = round + 1, pending = 1 WHERE {clause}");
            Ok((change.execute(&update, params_from_iter(&values))?, ids))
        })
    }

    /// The ids of all problems that have submissions.
    pub fn problems(&self) -> Result<Vec<String>, StoreError> {
        self.read(|database| {
            let mut query =
                database.prepare("SELECT DISTINCT problem FROM submissions ORDER BY problem")?;
            Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    /// How many of a problem's results are not known to have been reached under these terms.
    pub fn outdated(&self, problem: &str, terms: SpecDigests) -> Result<i64, StoreError> {
        let query = "SELECT count(*) FROM submissions WHERE problem = ? AND NOT pending AND terms IS NOT ? AND terms IS NOT ?";
        let values = params![problem, terms.current, terms.of_first_release];
        self.read(|database| {
            Ok(database.prepare_cached(query)?.query_one(values, |row| row.get(0))?)
        })
    }

    pub fn submission(&self, id: i64) -> Result<Option<Submitted>, StoreError> {
        Ok(self.submissions(Filter { id: Some(id), ..Filter::default() }, 1)?.pop())
    }

    /// The newest first.
    pub fn submissions(&self, filter: Filter<'_>, most: u32) -> Result<Vec<Submitted>, StoreError> {
        let (clause, values) = filter.clause();
        self.read(|database| {
            let mut query = database.prepare_cached(&format!(
                "{SELECT} WHERE {clause} ORDER BY submissions.id DESC LIMIT {most}"
            ))?;
            Ok(query.query_map(params_from_iter(values), submitted)?.collect::<Result<_, _>>()?)
        })
    }

    pub fn count(&self, filter: Filter<'_>) -> Result<i64, StoreError> {
        let (clause, values) = filter.clause();
        self.read(|database| {
            let query = format!("SELECT count(*) FROM submissions WHERE {clause}");
            Ok(database
                .prepare_cached(&query)?
                .query_one(params_from_iter(values), |row| row.get(0))?)
        })
    }

    pub fn source(&self, id: i64) -> Result<String, StoreError> {
        self.read(|database| {
            let mut query =
                database.prepare_cached("SELECT text FROM sources WHERE submission = ?")?;
            Ok(query.query_one([id], |row| row.get(0))?)
        })
    }

    /// The result of the last round that ended before `round`.
    pub fn result_before(&self, id: i64, round: i64) -> Result<Option<model::Row>, StoreError> {
        self.read(|database| {
            let mut query = database.prepare_cached(
                "SELECT judgement FROM results WHERE submission = ? AND round < ? ORDER BY round DESC LIMIT 1",
            )?;
            let json: Option<String> = query.query_one([id, round], |row| row.get(0)).optional()?;
            let Some(json) = json else { return Ok(None) };
            let StoredResult { student, result } = serde_json::from_str(&json)?;
            let workflow = student.map_or(Workflow::Judge, |student| Workflow::Grade { student });
            Ok(Some(model::Row::new(result.into(), workflow)))
        })
    }

    /// Passes submissions to `visit`, oldest first. One that awaits a rejudge counts as not judged.
    pub fn entries(
        &self,
        filter: Filter<'_>,
        mut visit: impl FnMut(Entry<'_>),
    ) -> Result<(), StoreError> {
        let (clause, values) = filter.clause();
        self.read(|database| {
            let mut query = database.prepare_cached(&format!(
                "SELECT account, problem, at, pending, verdict, score FROM submissions
                 WHERE {clause} ORDER BY id"
            ))?;
            let mut rows = query.query(params_from_iter(values))?;
            while let Some(row) = rows.next()? {
                let is_pending: bool = row.get(3)?;
                visit(Entry {
                    account: row.get(0)?,
                    problem: row.get_ref(1)?.as_str().map_err(rusqlite::Error::from)?,
                    at: moment(row, 2)?,
                    verdict: verdict(row, 4)?.filter(|_| !is_pending),
                    score: row.get::<_, Option<f64>>(5)?.filter(|_| !is_pending),
                });
            }
            Ok(())
        })
    }
}
