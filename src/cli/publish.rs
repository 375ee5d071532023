//! The flags that say where results go, and the sending of a report to those places.

use std::path::{Path, PathBuf};

use super::console;
use crate::judge::{self, Engine, Preparation};
use crate::model::{Problem, ProblemError, Report};
use crate::report::{Format, ReportFile, terminal};

/// What standard output carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    Text,
    Json,
}

/// What standard output carries, for a command that judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum ResultFormat {
    Text,
    Json,
    Gradescope,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// What to print
    #[arg(long, default_value = "text")]
    format: ResultFormat,
    /// Also write a report: .json, .xml (JUnit), .csv, .md or .html; may be repeated
    #[arg(long = "report", value_name = "FILE")]
    reports: Vec<PathBuf>,
}

/// The places for a report, all known to be writable.
#[derive(Debug)]
pub struct Publisher {
    format: ResultFormat,
    files: Vec<ReportFile>,
}

impl ReportFlags {
    /// The format for output other than results, of which Gradescope has no form of its own.
    pub fn format(&self) -> OutputFormat {
        match self.format {
            ResultFormat::Text => OutputFormat::Text,
            ResultFormat::Json | ResultFormat::Gradescope => OutputFormat::Json,
        }
    }

    /// Called before judging, so that a wrong path does not cost a long run.
    pub fn open(&self) -> anyhow::Result<Publisher> {
        let files =
            self.reports.iter().map(|path| ReportFile::open(path)).collect::<Result<_, _>>()?;
        Ok(Publisher { format: self.format, files })
    }
}

impl Publisher {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(ReportFile::path)
    }

    /// A report's path at which some other file lies.
    pub fn taken_path(&self) -> Option<&Path> {
        self.files.iter().find(|file| file.is_taken()).map(ReportFile::path)
    }

    /// Sends the report everywhere. A failure in one place does not keep it from the others.
    pub fn publish(
        &self,
        report: &Report,
        view: impl FnOnce(&Report) -> String,
    ) -> anyhow::Result<()> {
        let written: Vec<_> = self.files.iter().map(|file| file.write(report)).collect();
        self.publish_to_stdout(report, view)?;
        Ok(written.into_iter().collect::<Result<(), _>>()?)
    }

    pub fn publish_to_stdout(
        &self,
        report: &Report,
        view: impl FnOnce(&Report) -> String,
    ) -> anyhow::Result<()> {
        let print = |format: Format| -> anyhow::Result<()> {
            let mut json = Vec::new();
            format.write(report, &mut json)?;
            console::print_raw(&json)?;
            Ok(())
        };
        match self.format {
            ResultFormat::Text => console::print(&view(report))?,
            ResultFormat::Json => print(Format::Json)?,
            ResultFormat::Gradescope => print(Format::Gradescope)?,
        }
        Ok(())
    }
}

/// Tells of broken and odd problems at once, before anything runs, and starts a report with them.
pub fn announce(loaded: Vec<Result<Problem, ProblemError>>) -> (Vec<Problem>, Report) {
    let (mut problems, mut report) = (Vec::new(), Report::default());
    for problem in loaded {
        match problem {
            Ok(problem) => {
                problem.info.warnings.iter().for_each(|warning| console::warn(warning));
                report.warnings.extend(problem.info.warnings.iter().cloned());
                problems.push(problem);
            }
            Err(error) => {
                console::tell(&terminal::error(&error.message));
                report.errors.push(error);
            }
        }
    }
    (problems, report)
}

/// Makes and measures what the problems leave open, and tells of it. Those that fail become errors.
pub fn complete(engine: &Engine, problems: Vec<Problem>, report: &mut Report) -> Preparation {
    let mut completion = with_progress(report, |_, observer| {
        engine.in_parallel(|| {
            judge::prepare_problems(engine, problems, |jobs| engine.judge(jobs, observer))
        })
    });
    completion.notes.iter().for_each(|note| console::note(note));
    completion.errors.iter().for_each(|error| console::tell(&terminal::error(&error.message)));
    report.errors.append(&mut completion.errors);
    completion
}

/// Runs a workflow with live progress, then tells of the warnings and errors that it added.
pub fn with_progress<T>(
    report: &mut Report,
    work: impl FnOnce(&mut Report, judge::Observer<'_>) -> T,
) -> T {
    let (progress, told) = (console::progress(), report.warnings.len());
    let errors_told = report.errors.len();
    let outcome = work(report, &|event| progress.on(event));
    progress.finish();
    report.warnings[told..].iter().for_each(|warning| console::warn(warning));
    for error in &report.errors[errors_told..] {
        console::tell(&terminal::error(&error.message));
    }
    outcome
}
