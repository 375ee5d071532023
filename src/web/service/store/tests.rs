use std::fs;

use jiff::Timestamp;
use rusqlite::Connection;
use tempfile::TempDir;

use super::schema::{BASE_VERSION, MIGRATIONS, read_version};
use super::*;
use crate::model::{JobResult, Outcome, Problem, Row, Verdict, Workflow};
use crate::sandbox::Isolation;
use crate::web::service::Code;

const SOURCE: &str = "int\0 main";
/// The id of the submission in [`with_one_submission`].
const ID: i64 = 1;

fn with_one_submission() -> (TempDir, Store) {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let account = store.add_account(Invitation::Student, "student-a", "00417", "hash").unwrap();
    let id = store.add_submission(
        account.unwrap().id,
        "sum",
        "c",
        &Code::Source(SOURCE.into()),
        Timestamp::now(),
    );
    assert_eq!(id.unwrap(), ID);
    (folder, store)
}

fn assert_has_source(store: &Store) {
    assert!(matches!(store.code(ID).unwrap(), Code::Source(text) if text == SOURCE));
}

fn finish(store: &Store, round: i64, verdict: Verdict) -> bool {
    let outcome = Outcome::without_cases(verdict, String::new());
    let result = JobResult::new(&Problem::default(), String::new(), Isolation::None, outcome);
    store.finish_round(ID, round, &Row::new(result, Workflow::Judge), None).unwrap()
}

/// Changes a closed database with `sql`, and returns the error of opening it. That must leave the
/// file as it was.
fn error_after(sql: &str) -> StoreError {
    let (folder, store) = with_one_submission();
    drop(store);
    let path = folder.path().join(DATABASE_FILE);
    Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    let before = fs::read(&path).unwrap();
    let error = Store::open(folder.path()).err().unwrap();
    assert!(fs::read(&path).unwrap() == before);
    error
}

#[test]
fn a_round_takes_one_result_and_a_stale_round_none() {
    let (_folder, store) = with_one_submission();
    assert!(finish(&store, 1, Verdict::WrongAnswer));
    assert!(!finish(&store, 1, Verdict::Accepted));

    for newly_pending in [vec![ID], vec![]] {
        let filter = Filter { problem: Some("sum"), ..Filter::default() };
        let reopened = store.start_new_round(filter).unwrap();
        assert_eq!((reopened.count, reopened.newly_pending), (1, newly_pending));
    }
    assert!(!finish(&store, 2, Verdict::TimeLimit));
    assert!(finish(&store, 3, Verdict::Accepted));

    let verdict_before = |round| store.result_before(ID, round).unwrap().unwrap().verdict();
    assert_eq!(verdict_before(3), Some(Verdict::WrongAnswer));
    assert_eq!(verdict_before(4), Some(Verdict::Accepted));
}

#[test]
fn a_submission_that_awaits_a_rejudge_has_no_verdict_or_score() {
    let (_folder, store) = with_one_submission();
    finish(&store, 1, Verdict::Accepted);
    store.start_new_round(Filter::default()).unwrap();
    let submission = store.submission(ID).unwrap().unwrap();
    assert_eq!((submission.verdict, submission.score), (None, None));
    store.for_each_entry(Filter::default(), |entry| assert_eq!(entry.verdict, None)).unwrap();
}

#[test]
fn a_migration_keeps_the_data_and_a_copy_of_the_older_version() {
    let (folder, store) = with_one_submission();
    drop(store);
    let migrations = [MIGRATIONS, &["ALTER TABLE submissions ADD COLUMN note TEXT"]].concat();
    let store = Store::open_with(folder.path(), &migrations).unwrap();
    assert_has_source(&store);

    let old_version = BASE_VERSION + MIGRATIONS.len() as i64;
    let version = |name: &str| read_version(&folder.path().join(name), &migrations).unwrap();
    assert_eq!(version(DATABASE_FILE), Some(old_version + 1));
    assert_eq!(version(&format!("tribunal.v{old_version}.db")), Some(old_version));
}

#[test]
fn a_failed_migration_changes_nothing() {
    let (folder, store) = with_one_submission();
    drop(store);
    let migrations = [MIGRATIONS, &["DELETE FROM sources", "NOT SQL"]].concat();
    assert!(Store::open_with(folder.path(), &migrations).is_err());
    assert_has_source(&Store::open(folder.path()).unwrap());
}

#[test]
fn a_newer_database_is_refused_untouched() {
    let error = error_after("PRAGMA user_version = 99");
    assert!(matches!(error, StoreError::TooNew { found: 99, .. }), "{error}");
}

#[test]
fn a_database_of_version_1_is_refused_untouched() {
    let error = error_after("PRAGMA user_version = 1");
    assert!(matches!(error, StoreError::TooOld), "{error}");
}

#[test]
fn another_programs_database_is_refused_untouched() {
    let error = error_after("PRAGMA application_id = 7");
    assert!(matches!(error, StoreError::Foreign), "{error}");
}

#[test]
fn a_second_server_is_refused_but_a_backup_is_not() {
    let (folder, _store) = with_one_submission();
    assert!(matches!(Store::open(folder.path()), Err(StoreError::InUse)));

    let shared = Store::open_shared(folder.path()).unwrap();
    let restored = TempDir::new().unwrap();
    let backup = restored.path().join(DATABASE_FILE);
    shared.back_up(&backup).unwrap();
    assert!(shared.back_up(&backup).is_err());
    assert_has_source(&Store::open(restored.path()).unwrap());
}

#[test]
fn sessions_expire_and_end_with_the_password_or_a_suspension() {
    let (_folder, store) = with_one_submission();
    let account = store.account_named("Student A").unwrap().unwrap();
    let now = Timestamp::now();
    let is_valid = |kind, at| store.account_with_credential(kind, "secret", at).unwrap().is_some();

    store.add_credential(Credential::Session, account.id, "secret", "").unwrap();
    assert!(is_valid(Credential::Session, now));
    assert!(!is_valid(Credential::Token, now));
    assert!(!is_valid(Credential::Session, now + Credential::SESSION_LIFETIME * 2));

    store.set_role(account.id, Role::Suspended).unwrap();
    store.set_role(account.id, Role::Student).unwrap();
    assert!(!is_valid(Credential::Session, now));
    store.add_credential(Credential::Session, account.id, "secret", "").unwrap();
    store.set_password(account.id, "other").unwrap();
    assert!(!is_valid(Credential::Session, now));
}

#[test]
fn the_teachers_code_works_once_and_is_not_spent_on_a_taken_name() {
    let (_folder, store) = with_one_submission();
    store.set_join_code(Invitation::Teacher, "code").unwrap();
    let role_of_new = |name| {
        let account = store.add_account(Invitation::Teacher, name, "", "hash").unwrap();
        account.map(|account| account.role)
    };
    assert_eq!(role_of_new("STUDENT_A"), None);
    assert_eq!(role_of_new("first"), Some(Role::Teacher));
    assert_eq!(role_of_new("second"), None);
}
