//! A regrade through workers runs only what has changed, as it does on one machine.

use super::*;

/// Makes the problem `sum` with two cases, a student who passes both and one who fails the second.
fn two_students() -> Workspace {
    let workspace = one_student();
    workspace.write("submissions/student-b/sum.c", SUM_C.replace("a + b", "a + 3"));
    add_case(&workspace, "2", 4, 4);
    workspace
}

fn add_case(workspace: &Workspace, name: &str, a: u32, b: u32) {
    workspace.write(format!("problems/sum/cases/{name}.in"), format!("{a} {b}\n"));
    workspace.write(format!("problems/sum/cases/{name}.out"), format!("{}\n", a + b));
}

/// Returns, for each row, the names of the cases that were run and not reused.
fn cases_run(ran: &Ran) -> Vec<String> {
    let names = |row: &Value| {
        let run = row["cases"].as_array().unwrap().iter().filter(|case| case["reused"] != true);
        run.map(|case| case["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    rows(ran).iter().map(names).collect()
}

/// Asserts that a report, apart from its marks of reuse, is that of a run which reuses nothing.
#[track_caller]
fn assert_same_as_fresh(workspace: &Workspace, nats: &Nats, mut regraded: Ran) {
    let mut report = regraded.json();
    for row in report["results"].as_array_mut().unwrap() {
        for case in row["cases"].as_array_mut().unwrap() {
            case.as_object_mut().unwrap().remove("reused");
        }
    }
    regraded.stdout = report.to_string();
    assert_same(&coordinate(workspace, nats, &["grade", "--no-cache"]).finish(), &regraded);
}

#[test]
#[ignore = "needs nats-server"]
fn after_one_new_case_only_that_case_runs() {
    let workspace = two_students();
    let nats = Nats::start();
    let _worker = Worker::start(&nats, "lab-1");
    assert_eq!(cases_run(&grade(&workspace, &nats)), ["1 2", "1 2"]);

    // The new case comes first, so the known results are no longer at their old indices.
    add_case(&workspace, "0", 1, 3);
    let regraded = grade(&workspace, &nats);
    assert_eq!(cases_run(&regraded), ["0", "0"]);
    assert_eq!(column(&regraded, "verdict"), "AC WA");
    assert_same_as_fresh(&workspace, &nats, regraded);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_skips_the_cases_that_another_with_its_own_cache_has_run() {
    let workspace = two_students();
    let nats = Nats::start();
    let first = Worker::start(&nats, "lab-1");
    assert_eq!(column(&grade(&workspace, &nats), "worker"), "lab-1 lab-1");

    let _second = Worker::start(&nats, "lab-2");
    add_case(&workspace, "3", 1, 3);
    assert_eq!(cases_run(&grade(&workspace, &nats)), ["3", "3"]);

    // Either worker may have taken those jobs. Now only the one that never ran cases 1 and 2 is left.
    drop(first);
    add_case(&workspace, "4", 5, 6);
    let regraded = grade(&workspace, &nats);
    assert_eq!(column(&regraded, "worker"), "lab-2 lab-2");
    assert_eq!(cases_run(&regraded), ["4", "4"]);
    assert_same_as_fresh(&workspace, &nats, regraded);
}

#[test]
#[ignore = "needs nats-server"]
fn an_unchanged_regrade_sends_no_job_and_no_file() {
    let workspace = two_students();
    let nats = Nats::start();
    let worker = Worker::start(&nats, "lab-1");
    let ever_sent = || (nats.messages("TRIBUNAL_JOBS").1, nats.messages("OBJ_tribunal").1);
    grade(&workspace, &nats);
    let sent_before = ever_sent();

    let regraded = grade(&workspace, &nats);
    assert_eq!(ever_sent(), sent_before);
    assert_eq!(worker.started_jobs().len(), 2);
    assert_eq!(cases_run(&regraded), ["", ""]);
    assert_same_as_fresh(&workspace, &nats, regraded);
}

#[test]
#[ignore = "needs nats-server"]
fn a_regrade_judges_only_what_an_edit_concerns() {
    let workspace = one_student();
    let nats = Nats::start();
    workspace.write("submissions/student-b/sum.c", SUM_C.replace("a + b", "a * b"));
    let worker = Worker::start(&nats, "lab-1");
    let regrade = || (column(&grade(&workspace, &nats), "verdict"), worker.judged_jobs().len());
    assert_eq!(regrade(), ("AC WA".into(), 2));
    assert_eq!(regrade(), ("AC WA".into(), 2));
    workspace.write("problems/sum/cases/1.out", "6\n");
    assert_eq!(regrade(), ("WA AC".into(), 4));
    let edited = format!("#ifdef STRICT\n#error\n#endif\n{}", SUM_C.replace("a + b", "b * a"));
    workspace.write("submissions/student-a/sum.c", edited);
    assert_eq!(regrade(), ("AC AC".into(), 5));
    workspace.write("tribunal.toml", "[languages.c]\nflags = ['-DSTRICT']");
    assert_eq!(regrade(), ("CE AC".into(), 7));
    let ran = coordinate(&workspace, &nats, &["grade", "--no-cache"]).finish();
    assert_eq!((column(&ran, "verdict"), worker.judged_jobs().len()), ("CE AC".into(), 9));
}
