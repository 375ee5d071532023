//! [`Execution`] describes one command to run in the sandbox, and [`Sandbox::run`] runs it.
//!
//! Compilers, submissions, checkers, validators and generators all run this way. The sandbox
//! borrows a cell (an isolated process that starts programs), fills its scratch folder (the only
//! place that the command can write to), runs the command, and repeats all that if something
//! outside disturbed the run. It returns facts, and leaves the verdict to the caller.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use super::typing::Typist;
use super::{
    CellSetup, Disturbance, During, HeadAndTail, LapRules, Laps, Launch, Lease, Result, RunFacts,
    Sandbox, Scratch, Spool, Streams, retry_if_disturbed, sealed_file,
};
use crate::units::ByteSize;

/// One command, with its files, streams, limits and retry rule.
pub struct Execution<'a> {
    /// The cell that the command needs: what it may see, and how much memory it may use.
    pub setup: CellSetup,
    /// The command line, its environment and its time limits.
    pub launch: Launch,
    /// What to put in the scratch folder, by name. A later file replaces one of the same name.
    pub files: Vec<(PathBuf, Contents<'a>)>,
    /// Standard input is read from the start of this file. Without one it is empty.
    pub stdin: Option<&'a File>,
    /// Whether standard input is a pipe that gets one line of `stdin` each time that the program
    /// waits for input, and is closed once it waits after the last line.
    pub is_typed: bool,
    /// Whether the scratch folder keeps its link `dev`, which a program that lists the folder sees.
    pub keeps_dev_link: bool,
    pub capture: Capture,
    /// The run is stopped when its standard output exceeds this.
    pub output_limit: ByteSize,
    pub retry: Retry<'a>,
    /// Whether to wait until no other program runs, and to let none start meanwhile.
    pub is_exclusive: bool,
    pub lap_rules: Option<LapRules>,
}

/// Where an entry of the scratch folder comes from.
pub enum Contents<'a> {
    /// A copy of the file at this path.
    Path(Cow<'a, Path>),
    /// A copy of this open file, from its start.
    File(File),
    Bytes(&'a [u8]),
    /// A file that cannot be executed, as all others can.
    Text(&'a [u8]),
    /// A copy of a stream. The function opens the stream, once for each attempt at the run.
    Stream(Box<dyn Fn() -> io::Result<Box<dyn Read>> + Sync + 'a>),
    /// The output of an earlier run.
    Output(&'a Spool),
    /// An empty folder that the program may write to.
    Folder,
}

/// What to keep of a program's standard output and standard error.
pub enum Capture {
    /// Keep all of standard output, and the start and the end of standard error.
    Separate,
    /// Keep all of both, as one stream in [`Finished::stdout`].
    Joined,
    /// Keep the start and the end of both, as one stream in [`Finished::stderr`].
    JoinedEnds,
}

/// Decides whether a run is repeated. [`retry_if_disturbed`] bounds how often that happens.
pub enum Retry<'a> {
    Never,
    /// Repeat a run during which its cell or Tribunal was frozen.
    AfterFreeze,
    /// Also repeat a run that a signal from outside may have reached.
    AfterDisturbance,
    /// Repeat a run if this function names a disturbance.
    When(&'a dyn Fn(&Finished<'_>) -> Option<Disturbance>),
}

/// A run that has ended. It keeps its cell, so drop it as soon as its files have been read.
pub struct Finished<'s> {
    pub facts: RunFacts,
    pub stdout: Spool,
    pub stderr: Vec<u8>,
    /// The size of standard output and standard error together.
    pub printed: u64,
    /// For a typed run, standard output with each line of input where a terminal would echo it.
    pub transcript: Option<Spool>,
    pub laps: Laps,
    cell: Lease<'s>,
}

impl<'a> Execution<'a> {
    /// Makes an execution with no files and no input, which is repeated after any disturbance.
    pub fn new(setup: CellSetup, launch: Launch, output_limit: ByteSize) -> Self {
        Self {
            setup,
            launch,
            files: Vec::new(),
            stdin: None,
            is_typed: false,
            keeps_dev_link: true,
            capture: Capture::Separate,
            output_limit,
            retry: Retry::AfterDisturbance,
            is_exclusive: false,
            lap_rules: None,
        }
    }

    pub fn add_arguments(&mut self, arguments: impl IntoIterator<Item: Into<OsString>>) {
        self.launch.command.extend(arguments.into_iter().map(Into::into));
    }

    pub fn add_file(&mut self, name: impl Into<PathBuf>, contents: Contents<'a>) {
        self.files.push((name.into(), contents));
    }
}

impl Finished<'_> {
    /// Returns the scratch folder as the program left it.
    pub fn scratch(&self) -> Result<&Scratch> {
        self.cell.last_scratch()
    }

    /// Reads the captured standard output into memory.
    pub fn stdout_bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stdout.reader().read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Sandbox {
    /// Runs a command to its end, and again if its retry rule says so.
    pub fn run(&self, execution: &Execution<'_>) -> Result<Finished<'_>> {
        self.with_exclusivity(execution.is_exclusive, || {
            retry_if_disturbed(|| {
                let finished = self.run_once(execution)?;
                let disturbance = match execution.retry {
                    Retry::Never => None,
                    Retry::AfterFreeze => finished.facts.freeze(),
                    Retry::AfterDisturbance => finished.facts.likely_disturbance(),
                    Retry::When(decide) => decide(&finished),
                };
                Ok((finished, disturbance))
            })
        })
    }

    /// Borrows a cell and fills its scratch folder. This is for a caller that connects the
    /// program's streams itself, to another program or to a terminal.
    pub fn stage(&self, execution: &Execution<'_>) -> Result<Lease<'_>> {
        let mut cell = self.lease(&execution.setup)?;
        if !execution.keeps_dev_link {
            cell.next_scratch()?.remove_dev_link().during("prepare a working folder")?;
        }
        for (name, contents) in &execution.files {
            let source = if let Contents::Path(path) = contents { &**path } else { name };
            add_to_scratch(cell.next_scratch()?, name, contents)
                .during(format_args!("use {}", source.display()))?;
        }
        Ok(cell)
    }

    fn run_once(&self, execution: &Execution<'_>) -> Result<Finished<'_>> {
        const INPUT_STEP: &str = "prepare a program's input";
        let mut cell = self.stage(execution)?;
        let mut stdin = match execution.stdin {
            Some(file) => file,
            None => &sealed_file(io::empty()).during(INPUT_STEP)?,
        };
        stdin.rewind().during(INPUT_STEP)?;
        let typed = execution.is_typed.then(|| Typist::new(stdin));
        let (mut typist, typed_stdin) = typed.transpose().during(INPUT_STEP)?.unzip();

        let mut stdout = Spool::default();
        let mut stderr = HeadAndTail::default();
        let mut streams = Streams {
            stdin: typed_stdin.as_ref().map_or(stdin.as_fd(), AsFd::as_fd),
            stdout: &mut stdout,
            stderr: None,
            output_limit: execution.output_limit,
        };
        match execution.capture {
            Capture::Separate => streams.stderr = Some(&mut stderr),
            Capture::Joined => {}
            Capture::JoinedEnds => streams.stdout = &mut stderr,
        }
        let mut laps = Laps::default();
        let lap_record = execution.lap_rules.as_ref().map(|rules| (rules, &mut laps));
        let facts = cell.run_attended(&execution.launch, streams, typist.as_mut(), lap_record)?;
        let transcript = typist.map(|typist| typist.transcript);
        let printed = stdout.size().during("measure a program's output")? + stderr.size;
        Ok(Finished { facts, stdout, stderr: stderr.into_bytes(), printed, transcript, laps, cell })
    }
}

fn add_to_scratch(scratch: &Scratch, name: &Path, contents: &Contents<'_>) -> io::Result<()> {
    match contents {
        Contents::Path(path) => scratch.add_file(name, File::open(path)?),
        Contents::File(file) => {
            let mut file = file;
            file.rewind()?;
            scratch.add_file(name, file)
        }
        Contents::Bytes(bytes) => scratch.add_file(name, *bytes),
        Contents::Text(bytes) => scratch.add_text_file(name, bytes),
        Contents::Stream(open) => scratch.add_file(name, open()?),
        Contents::Output(output) => scratch.add_file(name, output.reader()),
        Contents::Folder => scratch.add_folder(name),
    }
}
