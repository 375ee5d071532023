//! Runs commands, times them and takes medians.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// Does its work once, checks the result, and returns its figure.
pub type Contender<'a> = &'a dyn Fn() -> Result<f64>;

pub struct Finished {
    pub seconds: f64,
    pub code: Option<i32>,
    pub stdout: String,
    stderr: String,
}

impl Finished {
    pub fn with_code(self, code: i32) -> Result<Self> {
        let start = |text: &str| text.chars().take(2000).collect::<String>();
        ensure!(
            self.code == Some(code),
            "exit code {:?} instead of {code}\n{}{}",
            self.code,
            start(&self.stdout),
            start(&self.stderr)
        );
        Ok(self)
    }
}

pub fn run(command: &mut Command) -> Result<Finished> {
    let start = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Finished { seconds, code: output.status.code(), stdout, stderr })
}

pub fn succeed(command: &mut Command) -> Result<Finished> {
    run(command)?.with_code(0)
}

/// The median of each contender. They take turns, and each round starts with the next one, so
/// that a drift in the machine's speed touches all alike.
pub fn medians<const N: usize>(rounds: usize, contenders: [Contender<'_>; N]) -> Result<[f64; N]> {
    let mut figures = [const { Vec::new() }; N];
    for round in 0..rounds {
        for turn in (0..N).map(|turn| (turn + round) % N) {
            figures[turn].push(contenders[turn]()?);
        }
    }
    Ok(figures.map(|mut figures| {
        figures.sort_by(f64::total_cmp);
        (figures[(rounds - 1) / 2] + figures[rounds / 2]) / 2.0
    }))
}

pub fn has_gnu_time() -> bool {
    succeed(Command::new("time").args(["-f", "%M", "true"])).is_ok()
}

/// The peak resident MiB of the largest process of a command, which must succeed.
pub fn peak_mib(command: &Command) -> Result<f64> {
    let mut time = Command::new("time");
    time.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
    time.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    time.current_dir(command.get_current_dir().unwrap_or(".".as_ref())).stdin(Stdio::null());
    let stderr = succeed(&mut time)?.stderr;
    let kib: f64 = stderr.lines().last().context("`time` printed nothing")?.parse()?;
    Ok(kib / 1024.0)
}
