use std::fs;

use jiff::Timestamp;
use tempfile::TempDir;

use super::schema::STEPS;
use super::*;
use crate::model::{Problem, Verdict};
use crate::sandbox::Isolation;

fn with_one_submission() -> (TempDir, Store, i64) {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let account = store.join(Invitation::Student, "student-a", "00417", "hash").unwrap().unwrap();
    let id = store.submit(account.id, ("sum", "c"), "int\0 main", Timestamp::now()).unwrap();
    (folder, store, id)
}

fn judged(verdict: Verdict) -> crate::model::Row {
    let outcome = crate::model::Outcome::without_cases(verdict, String::new());
    let result =
        crate::model::JobResult::new(&Problem::default(), String::new(), Isolation::None, outcome);
    crate::model::Row::new(result, crate::model::Workflow::Judge)
}

#[test]
fn a_round_takes_one_result_and_a_stale_round_none() {
    let (_folder, store, id) = with_one_submission();
    assert!(store.conclude(id, 1, &judged(Verdict::WrongAnswer), None).unwrap());
    assert!(!store.conclude(id, 1, &judged(Verdict::Accepted), None).unwrap());
    let reopen = || store.reopen(Filter { problem: Some("sum"), ..Filter::default() }).unwrap();
    assert_eq!([reopen(), reopen()], [(1, vec![id]), (1, vec![])]);
    assert!(!store.conclude(id, 2, &judged(Verdict::TimeLimit), None).unwrap());
    assert!(store.conclude(id, 3, &judged(Verdict::Accepted), None).unwrap());
    let verdict_before =
        |round| store.result_before(id, round).unwrap().unwrap().verdict().unwrap();
    assert_eq!([verdict_before(3), verdict_before(4)], [Verdict::WrongAnswer, Verdict::Accepted]);
}

#[test]
fn a_migration_keeps_the_data_and_a_copy_of_the_older_version() {
    let (folder, store, id) = with_one_submission();
    drop(store);
    let steps = [STEPS, &["ALTER TABLE submissions ADD COLUMN note TEXT"]].concat();
    let store = Store::open_with(folder.path(), &steps).unwrap();
    assert_eq!(store.source(id).unwrap(), "int\0 main");
    let version = |name: &str| schema::inspect(&folder.path().join(name), &steps).unwrap();
    assert_eq!(version(FILE_NAME), steps.len());
    assert_eq!(version(&format!("tribunal.v{}.db", STEPS.len())), STEPS.len());
}

#[test]
fn a_failed_migration_changes_nothing() {
    let (folder, store, id) = with_one_submission();
    drop(store);
    let steps = [STEPS, &["DELETE FROM sources", "NOT SQL"]].concat();
    assert!(Store::open_with(folder.path(), &steps).is_err());
    assert_eq!(Store::open(folder.path()).unwrap().source(id).unwrap(), "int\0 main");
}

#[test]
fn a_newer_or_foreign_database_is_refused_untouched() {
    for (change, is_newer) in
        [("PRAGMA user_version = 99", true), ("PRAGMA application_id = 7", false)]
    {
        let (folder, store, _) = with_one_submission();
        drop(store);
        let path = folder.path().join(FILE_NAME);
        Connection::open(&path).unwrap().execute_batch(change).unwrap();
        let before = fs::read(&path).unwrap();
        match Store::open(folder.path()).unwrap_err() {
            StoreError::Newer { found: 99, .. } => assert!(is_newer),
            StoreError::Foreign => assert!(!is_newer),
            other => panic!("{other}"),
        }
        assert!(fs::read(&path).unwrap() == before);
    }
}

#[test]
fn a_second_server_is_refused_but_a_backup_is_not() {
    let (folder, _store, id) = with_one_submission();
    assert!(matches!(Store::open(folder.path()), Err(StoreError::InUse)));
    let (visitor, restored) = (Store::visit(folder.path()).unwrap(), TempDir::new().unwrap());
    visitor.back_up(&restored.path().join(FILE_NAME)).unwrap();
    assert!(visitor.back_up(&restored.path().join(FILE_NAME)).is_err());
    assert_eq!(Store::open(restored.path()).unwrap().source(id).unwrap(), "int\0 main");
}

#[test]
fn sessions_expire_and_end_with_the_password_or_a_suspension() {
    let (_folder, store, _) = with_one_submission();
    let (account, now) = (store.account_named("Student A").unwrap().unwrap().0, Timestamp::now());
    let holds = |kind, at| store.holder(kind, "secret", at).unwrap().is_some();
    store.grant(Credential::Session, account.id, "secret", "").unwrap();
    assert!(holds(Credential::Session, now) && !holds(Credential::Token, now));
    assert!(!holds(Credential::Session, now + Credential::SESSION_LIFE * 2));
    store.set_role(account.id, Role::Suspended).unwrap();
    assert!(!holds(Credential::Session, now));
    store.set_role(account.id, Role::Student).unwrap();
    store.set_password(account.id, "other").unwrap();
    assert!(!holds(Credential::Session, now));
}

#[test]
fn the_teachers_code_works_once_and_is_not_spent_on_a_taken_name() {
    let (_folder, store, _) = with_one_submission();
    store.set_code(Invitation::Teacher, "code").unwrap();
    let join = |name| store.join(Invitation::Teacher, name, "", "hash").unwrap().map(|a| a.role);
    assert_eq!(
        [join("STUDENT_A"), join("first"), join("second")],
        [None, Some(Role::Teacher), None]
    );
}
