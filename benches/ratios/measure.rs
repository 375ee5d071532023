//! Runs commands, times them and takes medians.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// One side of a comparison. It does its work once, checks the result, and returns its figure.
pub type Contender<'a> = &'a dyn Fn() -> Result<f64>;

/// A command that has ended.
pub struct Finished {
    /// The elapsed time from its start to its end.
    pub seconds: f64,
    pub code: Option<i32>,
    pub stdout: String,
    stderr: String,
}

impl Finished {
    /// Fails, showing the start of the output, unless the command exited with `code`.
    pub fn with_code(self, code: i32) -> Result<Self> {
        let excerpt = |text: &str| text.chars().take(2000).collect::<String>();
        ensure!(
            self.code == Some(code),
            "exit code {:?} instead of {code}\n{}{}",
            self.code,
            excerpt(&self.stdout),
            excerpt(&self.stderr)
        );
        Ok(self)
    }
}

/// Runs and times a command, whatever its exit code.
pub fn run(command: &mut Command) -> Result<Finished> {
    let start = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    Ok(Finished { seconds, code: output.status.code(), stdout, stderr })
}

/// Runs and times a command, which must exit with 0.
pub fn succeed(command: &mut Command) -> Result<Finished> {
    run(command)?.with_code(0)
}

/// Returns the median figure of each contender. They take turns, and each round starts with the
/// next one, so that a drift in the machine's speed touches all alike.
pub fn medians<const N: usize>(rounds: usize, contenders: [Contender<'_>; N]) -> Result<[f64; N]> {
    let mut figures = [const { Vec::new() }; N];
    for round in 0..rounds {
        for turn in 0..N {
            let index = (turn + round) % N;
            figures[index].push(contenders[index]()?);
        }
    }
    Ok(figures.map(median))
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    let count = figures.len();
    (figures[(count - 1) / 2] + figures[count / 2]) / 2.0
}

pub fn has_gnu_time() -> bool {
    succeed(Command::new("time").args(["-f", "%M", "true"])).is_ok()
}

/// Returns the peak resident MiB of the largest process of a command, which must succeed.
pub fn peak_mib(command: &Command) -> Result<f64> {
    let mut time = Command::new("time");
    time.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
    time.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    time.current_dir(command.get_current_dir().unwrap_or(".".as_ref())).stdin(Stdio::null());
    let stderr = succeed(&mut time)?.stderr;
    let kib: f64 = stderr.lines().last().context("`time` printed nothing")?.parse()?;
    Ok(kib / 1024.0)
}
