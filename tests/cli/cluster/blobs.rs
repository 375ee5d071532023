//! How files and results travel: whole whatever their size, once, and checked.

use async_nats::jetstream;
use futures_util::StreamExt;

use super::*;
use crate::workspace::{assert_explained, assert_verdict};

const STORE: &str = "OBJ_tribunal";

fn grade_afresh(workspace: &Workspace, nats: &Nats) -> Value {
    coordinate(workspace, nats, &["grade", "--no-cache"]).finish().row()
}

#[test]
#[ignore = "needs nats-server"]
fn a_source_a_case_and_a_result_may_each_be_larger_than_a_message() {
    let workspace = Workspace::with_sum("");
    let nats = Nats::with("max_payload: 256KB");
    let counts = "#include <stdio.h>\nint main(void) { long n = 0; while (getchar() != EOF) n++; \
        for (int i = 0; i < (n > 9999 ? 1 : 30); i++) printf(\"%0200ld\\n\", n), \
        fprintf(stderr, \"%0200d\\n\", i); }\n";
    let padding = "// one of many lines\n".repeat(15_000);
    workspace.write("submissions/student-a/sum.c", padding + counts);
    workspace.write("problems/sum/cases/1.in", "1234567\n".repeat(1 << 17));
    workspace.write("problems/sum/cases/1.out", format!("{:0200}\n", 1 << 20));
    let wrong = format!("{}\n", "7".repeat(200)).repeat(30);
    for number in 2..=120 {
        workspace.write(format!("problems/sum/cases/{number}.in"), &wrong);
        workspace.write(format!("problems/sum/cases/{number}.out"), &wrong);
    }
    let _worker = Worker::start(&nats, "lab-1");
    let ran = grade(&workspace, &nats);
    assert_same(&start(&workspace, &["grade"]).finish(), &ran);
    let row = ran.row();
    assert_verdict(&row["cases"][0], "AC");
    let cases = row["cases"].as_array().unwrap().iter();
    let excerpts =
        cases.filter_map(|case| case["evidence"].as_object()).flat_map(|all| all.values());
    let size: usize = excerpts.filter_map(Value::as_str).map(str::len).sum();
    assert!(size > 256 << 10, "{size}");
}

#[test]
#[ignore = "needs nats-server"]
fn a_blob_is_uploaded_once_and_only_when_a_worker_lacks_it() {
    let workspace = one_student();
    let mut nats = Nats::start();
    let first = Worker::start(&nats, "lab-1");
    assert_verdict(&grade_afresh(&workspace, &nats), "AC");
    let uploaded = nats.messages(STORE);
    assert!(uploaded.0 > 0);

    drop(first);
    let second = Worker::start(&nats, "lab-2");
    assert_verdict(&grade_afresh(&workspace, &nats), "AC");
    assert_eq!(nats.messages(STORE), uploaded, "the store still has them");

    nats.kill();
    nats.wipe();
    nats.restart();
    assert_verdict(&grade_afresh(&workspace, &nats), "AC");
    assert_eq!(
        (nats.messages(STORE), second.judged_jobs().len()),
        ((0, 0), 2),
        "the worker has them"
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_blob_that_was_changed_in_the_store_is_refused_and_sent_again() {
    let workspace = one_student();
    let nats = Nats::start();
    let first = Worker::start(&nats, "lab-1");
    assert_verdict(&grade_afresh(&workspace, &nats), "AC");
    drop(first);
    let change_inputs = || {
        nats.with_client(async |client| {
            let bucket = jetstream::new(client).get_object_store("tribunal").await.unwrap();
            let objects: Vec<_> = bucket.list().await.unwrap().collect().await;
            let mut changed = 0;
            for name in objects.into_iter().map(|object| object.unwrap().name) {
                let mut object = bucket.get(&name).await.unwrap();
                let mut bytes = Vec::new();
                tokio::io::copy(&mut object, &mut bytes).await.unwrap();
                if let Some(input) = memchr::memmem::find(&bytes, b"2 3\n") {
                    bytes[input] = b'9';
                    bucket.put(name.as_str(), &mut bytes.as_slice()).await.unwrap();
                    changed += 1;
                }
            }
            changed
        })
    };
    assert_eq!([change_inputs(), change_inputs()], [1, 0]);
    let _second = Worker::start(&nats, "lab-2");
    assert_verdict(&grade_afresh(&workspace, &nats), "AC");
    assert_eq!(change_inputs(), 1, "the true input is in the store again");
}

#[test]
#[ignore = "needs nats-server"]
fn a_store_without_room_is_je_and_says_so() {
    let nats = Nats::bare("jetstream { store_dir: store, max_file_store: 1MB }");
    let workspace = one_student();
    let _worker = Worker::start(&nats, "lab-1");
    workspace.write("problems/sum/cases/1.in", "2 3\n".repeat(1 << 19));
    assert_explained(&grade(&workspace, &nats).row(), "JE", "room for JetStream's store");
    assert_verdict(&grade(&one_student(), &nats).row(), "AC");
}

#[test]
#[ignore = "needs nats-server"]
fn a_problem_larger_than_the_store_passes_through_it_in_parts() {
    let nats = Nats::bare("jetstream { store_dir: store, max_file_store: 5MB }");
    let workspace = one_student();
    let _worker = Worker::start(&nats, "lab-1");
    for case in 1..=5 {
        let input = format!("{case} 0\n").repeat(3 << 18);
        workspace.write(format!("problems/sum/cases/{case}.in"), input);
        workspace.write(format!("problems/sum/cases/{case}.out"), case.to_string());
    }
    assert_verdict(&grade(&workspace, &nats).row(), "AC");
}

#[test]
#[ignore = "needs nats-server"]
fn an_account_that_allows_no_consumer_for_a_download_is_named_as_the_cause() {
    let nats = Nats::with(
        "accounts { lab { jetstream { max_consumers: 1 }, users: [{ user: lab, password: x }] } }
        no_auth_user: lab",
    );
    let _worker = Worker::start(&nats, "lab-1");
    assert_explained(&grade(&one_student(), &nats).row(), "JE", "maximum consumers");
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_cannot_store_the_files_says_so_and_gives_no_grade() {
    let workspace = one_student();
    let nats = Nats::start();
    let worker = Worker::start(&nats, "lab-1");
    assert_verdict(&grade(&workspace, &nats).row(), "AC");
    worker.limit_file_size(Some(1 << 20));
    workspace.write("problems/sum/cases/1.in", "2 3\n".repeat(1 << 19));
    let coordinator = coordinate(&workspace, &nats, &["grade"]);
    worker.await_output("cannot store its files");
    assert_explained(&coordinator.finish().row(), "JE", "lab-1 failed: cannot store its files");
}

#[test]
#[ignore = "needs nats-server"]
fn a_case_that_is_edited_before_it_has_travelled_is_je_and_not_a_mix() {
    let workspace = one_student();
    let nats = Nats::start();
    let _unfit = Worker::with(&nats.url, "unfit", &["--languages", "made-up"]);
    let coordinator = coordinate(&workspace, &nats, &["grade"]);
    coordinator.await_output("no worker has the language c");
    workspace.write("problems/sum/cases/1.out", "6\n");
    let _worker = Worker::start(&nats, "lab-1");
    assert_explained(&coordinator.finish().row(), "JE", "changed while it was being judged");
}

#[test]
#[ignore = "needs nats-server"]
fn no_file_of_one_job_is_there_for_the_next() {
    let workspace = Workspace::with_sum("");
    let nats = Nats::start();
    // Each would be built with the other's header, if that stayed behind.
    for (student, own, other) in [("a", "a.h", "b.h"), ("b", "b.h", "a.h")] {
        let check = format!("#include \"{own}\"\n#if __has_include(\"{other}\")\n#error\n#endif\n");
        workspace.write(format!("submissions/student-{student}/sum/main.c"), check + SUM_C);
        workspace.write(format!("submissions/student-{student}/sum/{own}"), "");
    }
    let _worker = Worker::start(&nats, "lab-1");
    assert_eq!(column(&grade(&workspace, &nats), "verdict"), "AC AC");
}
