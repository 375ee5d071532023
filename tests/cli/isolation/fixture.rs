//! A workspace in which root or an ordinary user has Tribunal judge the probe, and assertions on
//! which of the probe's actions worked.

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

pub struct Fixture {
    workspace: Workspace,
    user: User,
    binary: PathBuf,
    cache: PathBuf,
}

impl Deref for Fixture {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl Fixture {
    pub fn new(user: User) -> Self {
        let workspace = Workspace::new();
        let cache = workspace.path("cache");
        let mut fixture = Self { workspace, user, binary: BINARY.into(), cache };
        if user == User::Ordinary {
            assert!(rustix::process::geteuid().is_root(), "this test needs root");
            fixture.binary = fixture.path("tribunal");
            // The user may not be able to enter the folder that the binary was built in.
            if fs::hard_link(BINARY, &fixture.binary).is_err() {
                install(Path::new(BINARY), &fixture.binary);
            }
        }
        install(&fixture.write("probe.bin", &*PROBE), &fixture.path("probe"));
        for folder in ["", "home", "tmp", "cache"] {
            fixture.folder(folder);
        }
        fixture.write("problems/sum/problem.toml", "time_limit = 30");
        fixture
    }

    /// Makes a fixture for the current user that uses the cache of all other tests, in which
    /// toolchains are already prepared.
    pub fn with_shared_cache() -> Self {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        Self { cache, ..Self::new(User::Current) }
    }

    /// Makes a folder that is the user's and is open to all.
    pub fn folder(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name)).unwrap();
        self.give_to_user(self.path(name), 0o777)
    }

    /// Makes a file that is the user's and is open to all.
    pub fn file(&self, name: &str) -> PathBuf {
        self.give_to_user(self.write(name, "5\n"), 0o666)
    }

    pub fn give_to_user(&self, path: PathBuf, mode: u32) -> PathBuf {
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

    /// Returns a command that starts `program` as the user, in this workspace.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path("")).env(SECRET, "1").stdin(Stdio::null());
        command.env("TRIBUNAL_CACHE", &self.cache).env("TMPDIR", self.path("tmp"));
        if self.user == User::Ordinary {
            command.uid(ORDINARY_ID).gid(ORDINARY_ID).env("HOME", self.path("home"));
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command
    }

    /// Starts a subcommand that reports in JSON, with one job so that cases run in sequence.
    pub fn start(&self, host: Host, arguments: &[&str]) -> Child {
        let mut command = self.program(&self.binary);
        command.args([arguments[0], "--format", "json", "-j", "1"]);
        command.args((host == Host::Unconfined).then_some("--no-sandbox")).args(&arguments[1..]);
        host.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))
    }

    pub fn tribunal(&self, host: Host, arguments: &[&str]) -> Ran {
        Ran::from_output(self.start(host, arguments).wait_with_output().unwrap())
    }

    /// Makes each action a case of the problem in this folder, with the answer `yes`.
    pub fn set_actions(&self, problem: &str, actions: &[String]) {
        let _ = fs::remove_dir_all(self.path(problem).join("cases"));
        for (number, action) in actions.iter().enumerate() {
            self.write(format!("{problem}/cases/{number}.in"), format!("{action}\n"));
            self.write(format!("{problem}/cases/{number}.out"), "yes\n");
        }
    }

    /// Judges `submission`, which is the probe in some form, on these actions, and returns its row.
    pub fn attempt(&self, host: Host, submission: &[&str], actions: &[String]) -> Value {
        self.set_actions("problems/sum", actions);
        let row = self.tribunal(host, &[&["judge", "sum"], submission].concat()).row();
        match host {
            Host::Unconfined => assert_eq!(row["sandbox"], "none"),
            Host::AsItIs => assert_ne!(row["sandbox"], "none"),
            _ => assert_eq!(row["sandbox"], "landlock"),
        }
        row
    }

    /// Asserts that each action works without the sandbox, and under neither kind of isolation.
    #[track_caller]
    pub fn assert_blocked_by_isolation(&self, submission: &[&str], actions: &[String]) {
        assert_worked(&self.attempt(Host::Unconfined, submission, actions), actions, actions);
        for host in CONFINED {
            assert_worked(&self.attempt(host, submission, actions), actions, &[]);
        }
    }
}

pub fn action(verb: &str, argument: impl Display) -> String {
    format!("{verb} {argument}")
}

pub fn action_on(verb: &str, path: impl AsRef<Path>) -> String {
    action(verb, path.as_ref().display())
}

/// Asserts that the probe answered every action, and which ones worked.
#[track_caller]
pub fn assert_worked(row: &Value, actions: &[String], expected: &[String]) {
    let cases = row["cases"].as_array().unwrap();
    assert_eq!(cases.len(), actions.len(), "{row:#}");
    assert!(cases.iter().all(|case| case["verdict"] == "AC" || case["verdict"] == "WA"), "{row:#}");
    let worked = actions.iter().zip(cases).filter(|(_, case)| case["verdict"] == "AC");
    let worked: Vec<_> = worked.map(|(action, _)| action.clone()).collect();
    assert_eq!(worked, expected, "with the sandbox {}", row["sandbox"]);
}

/// Copies an executable. Another process writes the copy, because a descriptor that is open here
/// could be inherited by a child, and executing the copy would then fail as busy.
fn install(from: &Path, to: &Path) {
    assert!(
        Command::new("install").args(["-m", "755"]).args([from, to]).status().unwrap().success()
    );
}
