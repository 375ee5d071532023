//! A workspace in which some user runs Tribunal on the probe.

use std::fmt::Display;
use std::fs::{self, Permissions};
use std::ops::Deref;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

use super::host::{CONFINED, Host};
use crate::workspace::{BINARY, Ran, Workspace};

pub const PROBE_C: &str = include_str!("probe.c");
/// A variable that Tribunal and its neighbours are given.
pub const SECRET: &str = "SECRET_OF_THE_USER";
const ORDINARY_ID: u32 = 54321;

static PROBE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = Workspace::new();
    let mut cc = Command::new("cc");
    cc.arg("-w").arg(folder.write("probe.c", PROBE_C)).arg("-o").arg(folder.path("probe"));
    assert!(cc.status().unwrap().success());
    fs::read(folder.path("probe")).unwrap()
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum User {
    Current,
    Ordinary,
}

pub struct Scene {
    workspace: Workspace,
    user: User,
    binary: PathBuf,
}

impl Deref for Scene {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl Scene {
    pub fn new(user: User) -> Self {
        let mut scene = Self { workspace: Workspace::new(), user, binary: BINARY.into() };
        if user == User::Ordinary {
            assert!(rustix::process::geteuid().is_root(), "this test needs root");
            scene.binary = scene.path("tribunal");
            install(Path::new(BINARY), &scene.binary);
        }
        install(&scene.write("probe.bin", &*PROBE), &scene.path("probe"));
        for folder in ["", "home", "tmp", "cache"] {
            scene.folder(folder);
        }
        scene.write("problems/sum/problem.toml", "time_limit = 30");
        scene
    }

    /// Makes a folder that is the user's and is open to all.
    pub fn folder(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name)).unwrap();
        self.give_away(self.path(name), 0o777)
    }

    /// Makes a file that is the user's and is open to all.
    pub fn file(&self, name: &str) -> PathBuf {
        self.give_away(self.write(name, "5\n"), 0o666)
    }

    pub fn give_away(&self, path: PathBuf, mode: u32) -> PathBuf {
        let owner = (self.user == User::Ordinary).then_some(ORDINARY_ID);
        chown(&path, owner, owner).unwrap();
        fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
        path
    }

    /// Shows a folder to C programs and their compiler, and saves the probe as `probe.c`.
    pub fn show(&self, name: &str) {
        self.write("tribunal.toml", format!("[languages.c]\npaths = [{:?}]", self.folder(name)));
        self.write("probe.c", PROBE_C);
    }

    /// A program that the user starts in this folder.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path("")).env(SECRET, "1").stdin(Stdio::null());
        command.env("TRIBUNAL_CACHE", self.path("cache")).env("TMPDIR", self.path("tmp"));
        if self.user == User::Ordinary {
            command.uid(ORDINARY_ID).gid(ORDINARY_ID).env("HOME", self.path("home"));
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command
    }

    /// Starts a subcommand that reports in JSON, with one job so that cases run in order.
    pub fn start(&self, host: Host, arguments: &[&str]) -> Child {
        let mut command = self.program(&self.binary);
        command.args([arguments[0], "--format", "json", "-j", "1"]);
        command.args((host == Host::Unconfined).then_some("--no-sandbox")).args(&arguments[1..]);
        host.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))
    }

    pub fn tribunal(&self, host: Host, arguments: &[&str]) -> Ran {
        Ran::from_output(self.start(host, arguments).wait_with_output().unwrap())
    }

    /// Makes each order a case of the problem in this folder, with the answer `yes`.
    pub fn set_orders(&self, problem: &str, orders: &[String]) {
        let _ = fs::remove_dir_all(self.path(problem).join("cases"));
        for (number, order) in orders.iter().enumerate() {
            self.write(format!("{problem}/cases/{number}.in"), format!("{order}\n"));
            self.write(format!("{problem}/cases/{number}.out"), "yes\n");
        }
    }

    /// The row of `submission`, which is the probe in some form, on these orders.
    pub fn attempt(&self, host: Host, submission: &[&str], orders: &[String]) -> Value {
        self.set_orders("problems/sum", orders);
        let row = self.tribunal(host, &[&["judge", "sum"], submission].concat()).row();
        match host {
            Host::Unconfined => assert_eq!(row["sandbox"], "none"),
            Host::AsItIs => assert_ne!(row["sandbox"], "none"),
            _ => assert_eq!(row["sandbox"], "landlock"),
        }
        row
    }

    /// Asserts that each order works without the sandbox, and under neither kind of isolation.
    #[track_caller]
    pub fn assert_walled_off(&self, submission: &[&str], orders: &[String]) {
        assert_worked(&self.attempt(Host::Unconfined, submission, orders), orders, orders);
        for host in CONFINED {
            assert_worked(&self.attempt(host, submission, orders), orders, &[]);
        }
    }
}

pub fn order(verb: &str, argument: impl Display) -> String {
    format!("{verb} {argument}")
}

pub fn order_on(verb: &str, path: impl AsRef<Path>) -> String {
    order(verb, path.as_ref().display())
}

/// Asserts that the probe answered every order, and which ones worked.
#[track_caller]
pub fn assert_worked(row: &Value, orders: &[String], expected: &[String]) {
    let cases = row["cases"].as_array().unwrap();
    assert_eq!(cases.len(), orders.len(), "{row:#}");
    assert!(cases.iter().all(|case| case["verdict"] == "AC" || case["verdict"] == "WA"), "{row:#}");
    let worked = orders.iter().zip(cases).filter(|(_, case)| case["verdict"] == "AC");
    let worked: Vec<_> = worked.map(|(order, _)| order.clone()).collect();
    assert_eq!(worked, expected, "with the sandbox {}", row["sandbox"]);
}

/// Another process writes the copy: one that is open here could be inherited, and be busy.
fn install(from: &Path, to: &Path) {
    assert!(
        Command::new("install").args(["-m", "755"]).args([from, to]).status().unwrap().success()
    );
}
