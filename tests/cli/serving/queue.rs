//! One student's flood is bounded, and delays nobody else.

use super::scene::*;
use super::server::Server;
use crate::workspace::{SUM_C, Workspace, assert_verdict};

#[test]
fn a_flood_is_cut_off_and_another_student_is_judged_while_most_of_it_waits() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, CLASS);
    let [flooder, other] = ["student-a", "student-b"].map(|name| server.student(name));
    let slow = sleeper(999);
    let mut flood = (0..400).map(|_| flooder.post(SUBMISSIONS, &program("sum", &slow))).enumerate();
    let (taken, refusal) = flood.find(|(_, answer)| answer.status != 201).unwrap();
    refusal.assert(429, "limit");
    assert!(taken >= 100 && !refusal.header("retry-after").is_empty());
    assert_verdict(&other.judged("sum", &slow), "AC");
    assert!(flooder.pending() > 50);
}

#[test]
fn a_student_has_a_rate_of_their_own() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    let mut taken = 0;
    until("the rate is reached", || {
        let answer = student.post(SUBMISSIONS, &program("sum", SUM_C));
        taken += usize::from(answer.status == 201);
        answer.status == 429 && answer.text.contains("120 submissions and runs a minute")
    });
    assert!(taken >= 120);
    assert_verdict(&server.student("student-b").judged("sum", SUM_C), "AC");
}
