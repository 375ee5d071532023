//! A class of 60 gets the same grades on three workers as on one machine, whatever breaks.
//!
//! Three students in a row wait at a gate, twice. A worker takes one job at a time, so all three
//! stop there, with a third and then two thirds of the class judged.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Signal;

use super::*;

const STUDENTS: u64 = 60;
const GATED: [&str; 6] =
    ["student-20", "student-21", "student-22", "student-40", "student-41", "student-42"];
const GRADE: [&str; 3] = ["grade", "--out", "out"];
const MANIFEST: &str = "time_limit = '500ms'\nmemory_limit = 32\n\
    [groups.small]\npoints = 30\n[groups.large]\npoints = 70\nscoring = 'all'\n";
/// Longer than the wall limit of 2 s, and shorter than the silence after which a worker is gone.
const SHORT_FREEZE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// The coordinator has the usual timeouts, and three right programs nap on each case.
    Slow,
    Fast,
}

/// How the class fares on one machine.
struct Baseline {
    ran: Ran,
    grades: String,
    /// A cache with the builds, which spares workers the compiling. It has no blob.
    cache: PathBuf,
}

static BASELINE: LazyLock<Baseline> = LazyLock::new(|| {
    let workspace = class(Pace::Fast);
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("class-cache");
    let _ = std::fs::remove_dir_all(&cache);
    let mut command = workspace.command(&GRADE);
    command.args(["--format", "json"]).env("TRIBUNAL_CACHE", &cache);
    let ran = Process::start(&mut command).finish_through_gates(&[]);
    let verdicts = column(&ran, "verdict");
    let verdicts = BTreeSet::from_iter(verdicts.split(' '));
    assert_eq!(verdicts, ["-", "AC", "CE", "MLE", "RE", "TLE", "WA"].into(), "{}", ran.stderr);
    assert!(ran.code == Some(1) && !ran.stdout.contains("\"reused\""), "{}", ran.stderr);
    Baseline { ran, grades: workspace.read("out/grades.csv"), cache }
});

/// Makes a program without headers, which would take most of the compiler's time.
fn program(number: u64, body: &str) -> String {
    format!(
        "int scanf(const char *, ...), printf(const char *, ...), usleep(unsigned), prctl(int, ...);\n\
         long add(long, long); long id = {number}; volatile char heap[1 << 26];\n\
         int main(void) {{ long a, b; scanf(\"%ld %ld\", &a, &b); {body}; printf(\"%ld\\n\", a + b); }}\n"
    )
}

fn class(pace: Pace) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", MANIFEST);
    for (case, a) in [("sample/1", 1_u64), ("small/1", 2), ("small/2", 3), ("large/1", 1 << 40)] {
        workspace.write(format!("problems/sum/cases/{case}.in"), format!("{a} 7\n"));
        workspace.write(format!("problems/sum/cases/{case}.out"), format!("{}\n", a + 7));
    }
    for number in 1..=STUDENTS {
        let hand_in = |name: &str, text: String| {
            workspace.write(format!("submissions/student-{number:02}/{name}"), text);
        };
        let body = match (number, number % 20) {
            (54, _) => "while (a == 3) heap[0]++",
            (55, _) => "if (a > 3) for (b = 0; b < 1 << 26; b += 4096) heap[b] = 1",
            (36..=38, _) if pace == Pace::Slow => "prctl(15, \"napping\"); usleep(300000)",
            (_, 0..=2) => "a = (int) a",
            (_, 3..=5) => "if (a == 2 + id % 2) b += id",
            (_, 6) => "if (a == 2) return id % 100 + 1",
            (_, 7) => "if (a > 2) __builtin_abort()",
            (_, 8 | 9) => "undeclared++",
            (_, 10) => {
                hand_in("notes.txt", "I was ill.".to_owned());
                continue;
            }
            (_, 11) => {
                hand_in("sum/main.c", program(number, "a = add(a, b); b = 0"));
                hand_in("sum/add.c", "long add(long a, long b) { return a + b; }".to_owned());
                continue;
            }
            _ => "",
        };
        hand_in("sum.c", program(number, body));
    }
    gate::hand_in(&workspace, &GATED);
    workspace
}

fn warm_worker(nats: &Nats, name: &str) -> Worker {
    let home = Workspace::new();
    let copied = Command::new("cp").arg("-a").arg(&BASELINE.cache).arg(home.path("cache")).status();
    assert!(copied.unwrap().success());
    let command = Worker::command(&home, &nats.url, name, &[]);
    Worker::of(home, name, command)
}

/// A class that is being graded by workers.
struct Grading {
    coordinator: Process,
    workers: Vec<Worker>,
    nats: Nats,
    workspace: Workspace,
}

impl Grading {
    /// Returns while the first worker is at a gate and the others have gone on, with about a
    /// third of the class that nobody has begun.
    fn midway(start_worker: fn(&Nats, &str) -> Worker, pace: Pace) -> Self {
        LazyLock::force(&BASELINE);
        let workspace = class(pace);
        let nats = Nats::start();
        let workers = ["lab-1", "lab-2", "lab-3"].map(|name| start_worker(&nats, name)).into();
        let coordinator = match pace {
            Pace::Slow => coordinate_with_usual_heartbeat(&workspace, &nats.url, &GRADE),
            Pace::Fast => coordinate(&workspace, &nats, &GRADE),
        };
        let grading = Self { coordinator, workers, nats, workspace };
        for worker in &grading.workers {
            worker.await_gate();
        }
        let before = grading.started_jobs();
        for worker in &grading.workers[1..] {
            worker.open_gates();
        }
        until("the others go on", || grading.started_jobs() > before + 5);
        assert!(grading.started_jobs() < 48 && !grading.workers[0].at_gates().is_empty());
        grading
    }

    fn started_jobs(&self) -> usize {
        self.workers.iter().map(|worker| worker.started_jobs().len()).sum()
    }

    /// Returns the job that the first worker holds.
    fn held(&self) -> String {
        self.workers[0].started_jobs().pop().unwrap()
    }

    /// Asserts that the grades are the baseline's, and returns who judged the job `watched`.
    fn finish(self, watched: &str) -> String {
        let processes: Vec<_> = self.workers.iter().map(|worker| &worker.process).collect();
        let ran = self.coordinator.finish_through_gates(&processes);
        assert_same(&BASELINE.ran, &ran);
        assert_eq!(self.workspace.read("out/grades.csv"), BASELINE.grades);

        let logs: Vec<_> = self.workers.iter().map(|one| (&one.name, one.judged_jobs())).collect();
        let mut judge_of_watched = None;
        for row in rows(&ran).iter().filter(|row| row["status"] == "judged") {
            let [problem, submission, verdict, worker] =
                ["problem", "submission", "verdict", "worker"]
                    .map(|key| row[key].as_str().unwrap());
            let job = format!("{problem} · {submission}");
            let (_, log) = logs.iter().find(|(name, _)| *name == worker).unwrap();
            assert!(log.contains(&format!("{job}: {verdict}")), "{worker} never judged {job}");
            if job == watched {
                judge_of_watched = Some(worker.to_owned());
            }
        }
        judge_of_watched.unwrap()
    }
}

#[test]
#[ignore = "needs nats-server"]
fn undisturbed_workers_with_empty_caches_give_the_same_grades() {
    let grading = Grading::midway(Worker::start, Pace::Fast);
    let held = grading.held();
    assert_eq!(grading.finish(&held), "lab-1");
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_is_killed_changes_no_grade() {
    let grading = Grading::midway(warm_worker, Pace::Fast);
    let held = grading.held();
    grading.workers[0].signal(Signal::KILL);
    grading.coordinator.await_output("the worker lab-1 stopped answering");
    assert_ne!(grading.finish(&held), "lab-1");
}

#[test]
#[ignore = "needs nats-server"]
fn a_frozen_worker_loses_its_job_and_its_late_result_is_dropped() {
    let grading = Grading::midway(warm_worker, Pace::Fast);
    let held = grading.held();
    let frozen = &grading.workers[0];
    frozen.signal_tree(Signal::STOP);
    let mut successor = None;
    until("another worker has the job", || {
        for worker in &grading.workers[1..] {
            // A job is logged before its program starts.
            let programs = worker.at_gates();
            if worker.started_jobs().contains(&held) {
                successor = Some(worker.name.clone());
            } else {
                gate::open(programs);
            }
        }
        successor.is_some()
    });
    frozen.signal_tree(Signal::CONT);
    // A run that was frozen is repeated, and so comes to the gate again.
    until("the late result is ready", || {
        frozen.open_gates();
        frozen.judged_jobs().contains(&format!("{held}: AC"))
    });
    assert_eq!(Some(grading.finish(&held)), successor);
}

#[test]
#[ignore = "needs nats-server"]
fn a_freeze_past_a_programs_wall_limit_changes_no_grade() {
    let grading = Grading::midway(warm_worker, Pace::Slow);
    let is_napping = |worker: &Worker| !worker.programs("napping").is_empty();
    let freeze_in_a_nap = |worker: &&Worker| {
        if !is_napping(worker) {
            return false;
        }
        worker.signal_tree(Signal::STOP);
        let is_caught = is_napping(worker);
        if !is_caught {
            worker.signal_tree(Signal::CONT);
        }
        is_caught
    };
    let mut frozen = None;
    until("a worker is frozen while its program runs", || {
        frozen = grading.workers.iter().find(freeze_in_a_nap);
        frozen.is_some()
    });
    let job = frozen.unwrap().started_jobs().pop().unwrap();
    std::thread::sleep(SHORT_FREEZE);
    frozen.unwrap().signal_tree(Signal::CONT);
    frozen.unwrap().await_output(&format!("judged {job}: AC"));
    grading.finish(&job);
}

#[test]
#[ignore = "needs nats-server"]
fn a_restart_of_the_server_changes_no_grade() {
    let mut grading = Grading::midway(warm_worker, Pace::Fast);
    let held = grading.held();
    grading.nats.kill();
    grading.coordinator.await_output("does not answer");
    // This result is ready while there is nobody to hand it to.
    grading.workers[0].open_gates();
    grading.workers[0].await_output(&format!("judged {held}"));
    grading.nats.restart();
    grading.finish(&held);
}

#[test]
#[ignore = "needs nats-server"]
fn a_wiped_store_changes_no_grade_even_for_a_worker_that_lacks_the_cases() {
    let mut grading = Grading::midway(warm_worker, Pace::Fast);
    let held = grading.held();
    grading.nats.kill();
    grading.nats.wipe();
    grading.nats.restart();
    // The others cannot pass the second gates, so there is work left for it.
    let newcomer = warm_worker(&grading.nats, "lab-4");
    until("the newcomer has judged a sum", || {
        newcomer.open_gates();
        newcomer.judged_jobs().iter().any(|job| job.starts_with("sum"))
    });
    assert!(newcomer.judged_jobs().iter().all(|job| !job.ends_with("JE")), "{}", newcomer.log());
    grading.workers.push(newcomer);
    grading.finish(&held);
}
