//! The flags that say where results go, and the [`Publisher`] that sends a report there.

use std::path::PathBuf;

use anyhow::Result;

use super::{cache, console};
use crate::cache::Cache;
use crate::model::Report;
use crate::report::{ReportFile, ReportFormat};

/// What `--format` offers in a command that does not judge.
#[derive(Clone, clap::ValueEnum)]
pub enum OutputFormat {
    Text,
    Json,
}

/// What `--format` offers in a command that judges.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ResultFormat {
    Text,
    Json,
    Gradescope,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// What to print
    #[arg(long, default_value = "text")]
    pub format: ResultFormat,
    /// Also write a report: .json, .xml (JUnit), .csv, .md or .html; may be repeated
    #[arg(long = "report", value_name = "FILE")]
    pub reports: Vec<PathBuf>,
}

/// Sends a report to standard output, and to files that are known to be writable.
pub struct Publisher {
    format: ResultFormat,
    files: Vec<ReportFile>,
    /// The cache remembers the reports that were written. It is opened only if there are `files`.
    cache: Option<Cache>,
}

impl ReportFlags {
    /// Checks each `--report` file. Call it before judging, so that a wrong path costs no long run.
    pub fn open(&self) -> Result<Publisher> {
        let mut publisher = Publisher { format: self.format, files: Vec::new(), cache: None };
        if self.reports.is_empty() {
            return Ok(publisher);
        }
        let cache = publisher.cache.insert(cache::open()?);
        for path in &self.reports {
            publisher.files.push(ReportFile::prepare_to_replace(path, cache)?);
        }
        Ok(publisher)
    }
}

impl Publisher {
    /// Writes the files and prints the report. A file that cannot be written does not stop the
    /// other files or the printing.
    pub fn publish(&self, report: &Report, to_text: impl Fn(&Report) -> String) -> Result<()> {
        let mut written = Ok(());
        if let Some(cache) = &self.cache {
            for file in &self.files {
                written = written.and(file.write(report, cache));
            }
        }
        self.print(report, to_text)?;
        Ok(written?)
    }

    /// Prints the report to standard output. `to_text` renders it for `--format text`.
    pub fn print(&self, report: &Report, to_text: impl Fn(&Report) -> String) -> Result<()> {
        match self.format {
            ResultFormat::Text => console::print(&to_text(report)),
            ResultFormat::Json => console::print_raw(ReportFormat::Json.render(report)?),
            ResultFormat::Gradescope => {
                console::print_raw(ReportFormat::Gradescope.render(report)?)
            }
        }
    }
}
