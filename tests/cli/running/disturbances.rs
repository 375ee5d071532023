//! A freeze, or a signal from outside, changes no verdict and leaves nothing false behind.
//!
//! Programs wait at a *gate*, which is a wait for SIGUSR1, until the test lets them pass. So each
//! disturbance meets the run that it is meant for.

use std::fs;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::{c, compile};
use crate::workspace::{Ran, SUM_C, Workspace, assert_explained, assert_verdict, children};

const GATE: &str = r#"sigset_t go; sigemptyset(&go); sigaddset(&go, SIGUSR1);
    sigprocmask(SIG_BLOCK, &go, 0); prctl(PR_SET_NAME, "at-the-gate");
    while (sigwaitinfo(&go, 0) < 0);"#;
/// This gives a wall limit of 1.6 s.
const LIMIT: &str = "time_limit = '300ms'\n";
const PAST_THE_WALL_LIMIT: Duration = Duration::from_millis(2000);
/// This writes more than the largest pipe holds.
const FLOOD: &str = r#"for (int i = 0; i < 2000; i++) fprintf(stderr, "%1000d", i);"#;

/// A `judge` of sum.c that is under way, with a cache of its own.
struct RunningJudge {
    tribunal: Child,
    passed: Vec<Pid>,
}

impl RunningJudge {
    fn start(sum: &Workspace, flags: &[&str]) -> Self {
        Self::with_arguments(sum, &[&["judge", "sum", "sum.c"], flags].concat())
    }

    fn with_arguments(sum: &Workspace, arguments: &[&str]) -> Self {
        let mut command = sum.command(arguments);
        command.args(["--format", "json"]).env("TRIBUNAL_CACHE", sum.path("cache"));
        command.stdout(fs::File::create(sum.path("report")).unwrap()).stderr(Stdio::null());
        Self { tribunal: command.spawn().unwrap(), passed: Vec::new() }
    }

    fn tribunal_only(&self) -> Vec<Pid> {
        vec![Pid::from_child(&self.tribunal)]
    }

    /// Parents come before their children.
    fn descendants(&self) -> Vec<Pid> {
        descendants(self.tribunal_only()[0])
    }

    fn cells(&self) -> Vec<Pid> {
        let is_cell = |pid: &Pid| proc_file(*pid, "cmdline").contains("__cell");
        self.descendants().into_iter().filter(is_cell).collect()
    }

    fn tree(&self) -> Vec<Pid> {
        [self.tribunal_only(), self.descendants()].concat()
    }

    /// Waits for the next process to reach a gate, and returns it unless Tribunal ends first.
    fn next_at_gate(&mut self) -> Option<Pid> {
        let start = Instant::now();
        while self.tribunal.try_wait().unwrap().is_none() {
            let is_new = |pid: &Pid| {
                proc_file(*pid, "comm") == "at-the-gate\n" && !self.passed.contains(pid)
            };
            if let Some(pid) = self.descendants().into_iter().find(is_new) {
                self.passed.push(pid);
                return Some(pid);
            }
            assert!(start.elapsed().as_secs() < 120, "Tribunal hangs");
            sleep(Duration::from_millis(10));
        }
        None
    }

    /// Lets all others pass, and returns the report's row.
    fn finish(&mut self, sum: &Workspace) -> Value {
        while let Some(pid) = self.next_at_gate() {
            send(&[pid], Signal::USR1);
        }
        Ran { code: None, stdout: sum.read("report"), stderr: String::new() }.row()
    }
}

impl Drop for RunningJudge {
    fn drop(&mut self) {
        if self.tribunal.try_wait().unwrap().is_none() {
            send(&self.tree(), Signal::KILL);
        }
    }
}

fn proc_file(pid: Pid, file: &str) -> String {
    fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default()
}

fn descendants(parent: Pid) -> Vec<Pid> {
    children(parent)
        .into_iter()
        .flat_map(|child| [vec![child], descendants(child)].concat())
        .collect()
}

/// Signals each process, except those that have ended meanwhile.
fn send(pids: &[Pid], signal: Signal) {
    for &pid in pids {
        let _ = kill_process(pid, signal);
    }
}

/// Does something to a running `judge`, while the given process is at the gate.
type Disturbance = fn(&RunningJudge, Pid);

fn freeze(frozen: &[Pid], at_gate: Pid) {
    send(frozen, Signal::STOP);
    send(&[at_gate], Signal::USR1);
    sleep(PAST_THE_WALL_LIMIT);
    send(frozen, Signal::CONT);
}

fn freeze_tribunal(running: &RunningJudge, at_gate: Pid) {
    freeze(&running.tribunal_only(), at_gate);
}

fn freeze_all(running: &RunningJudge, at_gate: Pid) {
    freeze(&running.tree(), at_gate);
}

fn freeze_all_and_leave_the_program_stopped(running: &RunningJudge, at_gate: Pid) {
    let others: Vec<_> = running.tree().into_iter().filter(|&pid| pid != at_gate).collect();
    send(&[at_gate], Signal::STOP);
    freeze(&others, at_gate);
}

fn stop_the_program(_: &RunningJudge, at_gate: Pid) {
    send(&[at_gate], Signal::STOP);
}

/// Sends SIGTERM to every process, as a service manager does. Tribunal itself is spared, since a
/// worker would survive the signal.
fn terminate_all(running: &RunningJudge, _: Pid) {
    send(&running.descendants(), Signal::TERM);
}

fn terminate_the_program(_: &RunningJudge, at_gate: Pid) {
    send(&[at_gate], Signal::TERM);
}

fn kill_the_program(_: &RunningJudge, at_gate: Pid) {
    send(&[at_gate], Signal::KILL);
}

const FREEZES: [Disturbance; 3] =
    [freeze_tribunal, freeze_all, freeze_all_and_leave_the_program_stopped];

/// Judges once for each disturbance, all at the same time. The first `earlier` processes at
/// the gate pass undisturbed.
fn assert_verdict_despite(
    make_workspace: impl Fn() -> Workspace + Sync,
    earlier: usize,
    disturbances: &[Disturbance],
    verdict: &str,
) {
    let judge = |disturb: &Disturbance| {
        let sum = make_workspace();
        let mut running = RunningJudge::start(&sum, &[]);
        for _ in 0..earlier {
            send(&[running.next_at_gate().unwrap()], Signal::USR1);
        }
        let at_gate = running.next_at_gate().unwrap();
        disturb(&running, at_gate);
        running.finish(&sum)
    };
    std::thread::scope(|scope| {
        let runs: Vec<_> = disturbances.iter().map(|one| scope.spawn(|| judge(one))).collect();
        for (index, row) in runs.into_iter().map(|run| run.join().unwrap()).enumerate() {
            assert_eq!(row["verdict"], verdict, "disturbance {index}: {row:#}");
        }
    });
}

fn solved_by(body: &str) -> Workspace {
    let sum = Workspace::with_sum(LIMIT);
    sum.write("sum.c", c(body));
    sum
}

fn with_checker(settings: &str, checker: &str, body: &str) -> Workspace {
    let sum = solved_by(body);
    let table = "[checker]\nprogram = 'check.c'\nprotocol = 'icpc'\n";
    sum.write("problems/sum/problem.toml", format!("{LIMIT}{table}{LIMIT}{settings}"));
    sum.write("problems/sum/check.c", c(checker));
    sum
}

/// A command that follows `{tool}` in `table` waits at the gate, after the C code of `prelude`.
fn with_gated_tool(prelude: &str, table: &str) -> Workspace {
    let sum = Workspace::with_sum(LIMIT);
    sum.write("sum.c", SUM_C);
    let body = format!("{prelude} {GATE} execvp(argv[1], argv + 1);");
    let tool = compile(&sum, "gated", &c(&body), &[]);
    sum.write(
        "tribunal.toml",
        format!("[languages.c]\ntool = [{tool:?}]\nneeds = ['cc']\n{table}"),
    );
    sum
}

/// The first compiler at the gate builds the self-test, and the second builds the submission.
fn with_gated_compiler(prelude: &str) -> Workspace {
    let table = "version = ['cc', '--version']\nbuild_time_limit = '300ms'
        build = ['{tool}', 'cc', '-w', '{sources}']";
    with_gated_tool(prelude, table)
}

#[test]
fn a_program_that_prints_much_and_computes_outlasts_any_freeze() {
    let make_workspace = || solved_by(&format!(r#"{GATE} {FLOOD} burn((void *) 100); puts("5");"#));
    assert_verdict_despite(make_workspace, 0, &[&FREEZES[..], &[stop_the_program]].concat(), "AC");
}

/// Tribunal runs for a moment at a time, and no one gap is long enough to be taken for a pause.
#[test]
fn a_program_whose_output_waits_for_a_slow_tribunal_is_not_idle() {
    let flood = r#"static char block[MIB]; for (int i = 0; i < 150; i++) write(2, block, MIB);"#;
    let slow_down: Disturbance = |running, at_gate| {
        let start = Instant::now();
        send(&running.tribunal_only(), Signal::STOP);
        send(&[at_gate], Signal::USR1);
        while start.elapsed() < 2 * PAST_THE_WALL_LIMIT {
            sleep(Duration::from_millis(100));
            send(&running.tribunal_only(), Signal::CONT);
            sleep(Duration::from_micros(100));
            send(&running.tribunal_only(), Signal::STOP);
        }
        send(&running.tribunal_only(), Signal::CONT);
    };
    let make_workspace = || solved_by(&format!(r#"{GATE} {flood} puts("5");"#));
    assert_verdict_despite(make_workspace, 0, &[slow_down], "AC");
}

#[test]
fn a_program_that_reads_the_clock_is_not_judged_on_a_frozen_run() {
    let body = format!(
        r#"struct timespec a, b; clock_gettime(CLOCK_MONOTONIC, &a); {GATE}
        clock_gettime(CLOCK_MONOTONIC, &b);
        puts(b.tv_sec - a.tv_sec + (b.tv_nsec - a.tv_nsec) / 1e9 < 1.9 ? "5" : "out of time");"#
    );
    assert_verdict_despite(|| solved_by(&body), 0, &[freeze_all], "AC");
}

#[test]
fn a_sleeper_gains_nothing_by_a_freeze() {
    let make_workspace = || solved_by(&format!(r#"{GATE} usleep(2800000); puts("5");"#));
    let freeze_cells: Disturbance = |running, at_gate| {
        send(&[at_gate], Signal::USR1);
        freeze(&running.cells(), at_gate);
    };
    assert_verdict_despite(make_workspace, 0, &[freeze_tribunal, freeze_cells], "TLE");
}

#[test]
fn an_interactive_run_outlasts_any_freeze_of_either_side() {
    let interactor = r#"puts("2 3"); fflush(stdout);
        int sum = 0; scanf("%d", &sum); return sum == 5 ? 42 : 43;"#;
    let program = r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;
    let settings = "interactive = true";
    let gated_program = || with_checker(settings, interactor, &format!("{GATE} {program}"));
    let gated_interactor = || with_checker(settings, &format!("{GATE} {interactor}"), program);
    let others: [Disturbance; 3] = [freeze_tribunal, stop_the_program, terminate_all];
    // Both mostly wait, so they share the time.
    std::thread::scope(|scope| {
        scope.spawn(|| assert_verdict_despite(gated_program, 0, &FREEZES, "AC"));
        assert_verdict_despite(gated_interactor, 0, &others, "AC");
    });
}

#[test]
fn a_checker_outlasts_a_freeze() {
    let make_workspace =
        || with_checker("", &format!("{GATE} {FLOOD} return 42;"), r#"puts("5");"#);
    assert_verdict_despite(make_workspace, 0, &FREEZES, "AC");
}

/// Rejects the output when it is asked to end, and accepts it otherwise.
fn with_checker_that_rejects_on_sigterm() -> Workspace {
    let sum = with_checker("", "", r#"puts("5");"#);
    let checker = c(&format!("signal(SIGTERM, reject); {GATE} return 42;"));
    let handler = "void reject(int signal) { _exit(43); }";
    sum.write("problems/sum/check.c", format!("void reject(int);\n{checker}\n{handler}\n"));
    sum
}

#[test]
fn a_checker_that_is_ended_from_outside_is_repeated() {
    assert_verdict_despite(
        with_checker_that_rejects_on_sigterm,
        0,
        &[terminate_all, kill_the_program],
        "AC",
    );
}

/// Disturbs every process that reaches a gate, and returns the report.
fn disturb_every_run(sum: &Workspace, mut running: RunningJudge, disturb: Disturbance) -> Value {
    while let Some(at_gate) = running.next_at_gate() {
        disturb(&running, at_gate);
    }
    serde_json::from_str(&sum.read("report")).unwrap()
}

#[test]
fn a_checker_that_is_signalled_each_time_is_je_not_wa() {
    let sum = with_checker_that_rejects_on_sigterm();
    let report = disturb_every_run(&sum, RunningJudge::start(&sum, &[]), terminate_all);
    assert_explained(&report["results"][0], "JE", "a signal that Tribunal did not send");
}

#[test]
fn a_validator_that_is_killed_is_repeated_and_never_says_invalid() {
    let make_workspace = || {
        let sum = Workspace::with_sum("reference = 'sum.c'\nvalidator = 'validate.c'");
        let body = format!(r#"int a, b, n = scanf("%d %d", &a, &b); {GATE} return n != 2;"#);
        sum.write("problems/sum/validate.c", c(&body));
        sum.write("problems/sum/sum.c", SUM_C);
        sum
    };
    let sum = make_workspace();
    let mut running = RunningJudge::with_arguments(&sum, &["verify", "--strict"]);
    send(&[running.next_at_gate().unwrap()], Signal::KILL);
    running.finish(&sum);
    assert!(running.tribunal.wait().unwrap().success(), "{}", sum.read("report"));

    let sum = make_workspace();
    let report =
        disturb_every_run(&sum, RunningJudge::with_arguments(&sum, &["verify"]), kill_the_program)
            .to_string();
    assert!(report.contains("gave no answer") && !report.contains("is invalid"), "{report}");
}

#[test]
fn a_build_outlasts_any_freeze() {
    let disturbances = [&FREEZES[..], &[stop_the_program]].concat();
    assert_verdict_despite(|| with_gated_compiler(""), 1, &disturbances, "AC");
}

#[test]
fn a_program_that_stops_itself_or_signals_its_cell_is_still_idle() {
    let assert_idle = |body| {
        let sum = Workspace::with_sum("time_limit = '200ms'");
        assert_explained(&sum.judge("sum.c", c(body)), "TLE", "idle");
    };
    // Both mostly wait, so they share the time.
    std::thread::scope(|scope| {
        scope.spawn(|| assert_idle("raise(SIGSTOP);"));
        assert_idle("for (;;) { kill(getppid(), SIGTERM); usleep(4000); }");
    });
}

#[test]
fn a_run_that_is_ended_from_outside_is_repeated() {
    let make_workspace = || solved_by(&format!(r#"{GATE} puts("5");"#));
    assert_verdict_despite(make_workspace, 0, &[terminate_all, terminate_the_program], "AC");
}

#[test]
fn a_run_that_exits_when_asked_to_end_as_a_jvm_does_is_repeated() {
    let sum = solved_by(&format!(
        r#"void leave(int n) {{ _exit(128 + n); }} signal(SIGTERM, leave); {GATE} puts("5");"#
    ));
    let mut running = RunningJudge::start(&sum, &[]);
    send(&[running.next_at_gate().unwrap()], Signal::TERM);
    let row = running.finish(&sum);
    assert_eq!([&row["verdict"], &row["cases"][0]["rerun"]], ["AC", "signal"], "{row:#}");
}

#[test]
fn a_build_or_self_test_that_is_ended_from_outside_is_repeated() {
    for earlier in [0, 1] {
        assert_verdict_despite(|| with_gated_compiler(""), earlier, &[terminate_the_program], "AC");
        let exits_with_an_error = || with_gated_compiler("signal(SIGTERM, _exit);");
        assert_verdict_despite(exits_with_an_error, earlier, &[terminate_all], "AC");
    }
}

#[test]
fn a_probe_that_is_ended_from_outside_is_repeated() {
    let table = "version = ['{tool}', 'cc', '--version']\nbuild = ['cc', '-w', '{sources}']";
    assert_verdict_despite(|| with_gated_tool("", table), 0, &[terminate_all], "AC");
}

#[test]
fn a_compiler_that_is_killed_each_time_is_je_and_that_is_not_cached() {
    let sum = with_gated_compiler("signal(SIGINT, SIG_DFL);");
    let mut running = RunningJudge::start(&sum, &[]);
    send(&[running.next_at_gate().unwrap()], Signal::USR1);
    while let Some(compiler) = running.next_at_gate() {
        send(&[compiler], Signal::INT);
    }
    assert_explained(&running.finish(&sum), "JE", "SIGINT");
    assert_verdict(&RunningJudge::start(&sum, &[]).finish(&sum), "AC");
}

#[test]
fn cells_outlive_a_request_to_end_also_without_isolation() {
    let sum = solved_by(&format!(r#"{GATE} puts("5");"#));
    let mut running = RunningJudge::start(&sum, &["--no-sandbox"]);
    let at_gate = running.next_at_gate().unwrap();
    terminate_all(&running, at_gate);
    assert_verdict(&running.finish(&sum), "AC");
}

#[test]
fn a_cell_that_died_between_runs_is_replaced() {
    let sum = with_checker("", "return 42;", &format!(r#"{GATE} puts("5");"#));
    sum.write("problems/sum/cases/2.in", "1 4\n");
    sum.write("problems/sum/cases/2.out", "5\n");
    let mut running = RunningJudge::start(&sum, &["-j", "1"]);
    send(&[running.next_at_gate().unwrap()], Signal::USR1);
    let at_gate = running.next_at_gate().unwrap();
    let mut idle = running.cells();
    idle.retain(|&cell| !descendants(cell).contains(&at_gate));
    send(&idle, Signal::KILL);
    while idle.iter().any(|&cell| !proc_file(cell, "cmdline").is_empty()) {
        sleep(Duration::from_millis(10));
    }
    sleep(Duration::from_millis(200));
    send(&[at_gate], Signal::USR1);
    assert!(!idle.is_empty());
    assert_verdict(&running.finish(&sum), "AC");
}
