//! Tribunal's adapter for `cargo test`. It starts a file's program once for each test.
//!
//! The result is read from the harness's own log, so what the submission prints cannot pass for it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::{env, thread};

const CANARY: &str = "tribunal_canary_";
const MAX_TEXT: u64 = 4000;

struct Adapter {
    token: String,
    request: Vec<(String, String)>,
    report: File,
}

/// How one test ended.
struct Run {
    /// The harness's word, such as `ok`. It is empty if the program ended before the test did.
    word: String,
    ending: process::ExitStatus,
    stdout: String,
    stderr: String,
}

fn start_of(mut stream: impl Read) -> String {
    let mut start = Vec::new();
    let _ = stream.by_ref().take(MAX_TEXT).read_to_end(&mut start);
    let _ = io::copy(&mut stream, &mut io::sink());
    String::from_utf8_lossy(&start).into_owned()
}

impl Adapter {
    fn values(&self, word: &'static str) -> impl Iterator<Item = &str> {
        self.request.iter().filter(move |(other, _)| other == word).map(|(_, value)| value.as_str())
    }

    fn line(&self, line: &str) -> io::Result<()> {
        (&self.report).write_all(format!("{} {line}\n", self.token).as_bytes())
    }

    fn section(&self, name: &str, text: &str) -> io::Result<()> {
        self.line(&format!("{name}\n{text}"))
    }

    fn run(&self, program: &Path, name: &str) -> io::Result<Run> {
        let log = env::temp_dir().join(format!(".log-{}", &self.token[..6]));
        let mut command = Command::new(program);
        command.args(["--exact", name, "--nocapture", "--logfile"]).arg(&log);
        command.args(self.values("run").map(|_| "--include-ignored"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let stdout = child.stdout.take().expect("it is piped");
        let stdout = thread::spawn(|| start_of(stdout));
        let stderr = start_of(child.stderr.take().expect("it is piped"));
        let ending = child.wait()?;
        let logged = fs::read_to_string(&log).unwrap_or_default();
        let _ = fs::remove_file(&log);
        let word = logged.split([' ', ':']).next().unwrap_or_default().to_owned();
        Ok(Run { word, ending, stdout: stdout.join().unwrap_or_default(), stderr })
    }

    fn run_file(&self, file: &str, program: &Path) -> io::Result<()> {
        let listing = Command::new(program).arg("--list").stdin(Stdio::null()).output()?.stdout;
        let listing = String::from_utf8_lossy(&listing);
        let names = listing.lines().filter_map(|line| line.strip_suffix(": test"));
        let (canaries, tests): (Vec<_>, Vec<_>) = names.partition(|name| name.starts_with(CANARY));
        for canary in canaries {
            if self.run(program, canary)?.word == "ok" {
                self.line("tampered")?;
            }
        }
        for name in tests {
            let id = format!("{file}::{name}");
            if self.values("test").next().is_none() || self.values("test").any(|other| other == id)
            {
                self.line(&format!("start {id}"))?;
                self.finish(&self.run(program, name)?)?;
            }
        }
        Ok(())
    }

    fn finish(&self, run: &Run) -> io::Result<()> {
        match run.word.as_str() {
            "ok" if run.ending.success() => return self.line("pass"),
            "ignored" => return self.line("skip"),
            _ => {}
        }
        // What the test printed lies between the harness's own lines.
        let printed = run.stdout.split_once(" ... ").map_or("", |(_, rest)| rest);
        let printed = printed.split("FAILED\n\nfailures:").next().unwrap_or_default();
        self.section("output", printed)?;

        let Some((_, panic)) = run.stderr.split_once(" panicked at ") else {
            let mut lines =
                run.stderr.lines().filter(|line| !line.starts_with("warning: `--logfile`"));
            let cause = lines.next_back().unwrap_or("the test did not end as it should");
            self.section("message", &format!("{cause} ({})", run.ending))?;
            return self.line(if run.word.is_empty() { "error" } else { "fail" });
        };
        let (place, message) = panic.split_once(":\n").unwrap_or(("", panic));
        let message = message.split("\nnote: run with").next().unwrap_or_default();
        let is_own = self.values("own").any(|own| place.starts_with(&format!("{own}:")));
        if is_own {
            self.section("trace", &format!("at {place}"))?;
        }
        let operands = message
            .split_once("\n  left: ")
            .and_then(|(first, rest)| Some((first, rest.split_once("\n right: ")?)));
        match operands {
            Some((first, (left, right))) if first.contains("==") => {
                self.section("message", first)?;
                self.section("expected", right)?;
                self.section("got", left)?;
            }
            _ => self.section("message", message)?,
        }
        self.line(if is_own { "error" } else { "fail" })
    }
}

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let mut lines = text.lines();
    let adapter = Adapter {
        token: lines.next().unwrap_or_default().to_owned(),
        request: lines
            .filter_map(|line| line.split_once(' '))
            .map(|(word, value)| (word.into(), value.into()))
            .collect(),
        report: File::options().append(true).open("/dev/fd/3")?,
    };
    let programs = env::args_os().nth(1).unwrap_or_default();
    for file in adapter.values("file") {
        adapter.run_file(file, &Path::new(&programs).join(format!("{file}.bin")))?;
    }
    Ok(())
}
