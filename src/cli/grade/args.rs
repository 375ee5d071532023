//! The operands and flags of `tribunal grade`.

use std::path::PathBuf;
use std::time::Duration;

use crate::class::systems::DownloadLayout;
use crate::cli::nats::BatchFlags;
use crate::cli::{ReportFlags, RunFlags};
use crate::model::CourseSystem;
use crate::units::parse_duration;

#[derive(clap::Args)]
pub struct Args {
    /// The download from a course system, the data folder of `serve`, or a folder or archive with a folder or file per student
    #[arg(default_value = "submissions")]
    pub submissions: PathBuf,
    /// How the download is laid out [default: as its names show]
    #[arg(long)]
    pub layout: Option<Layout>,
    /// A problem, a folder of problems or an id under problems/; may be repeated
    #[arg(long, value_name = "PATH", default_value = "problems")]
    pub problems: Vec<PathBuf>,
    /// Write the grades, each student's feedback and the teacher's page into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// A CSV file or workbook that lists the class, and perhaps its groups
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// The sheet exported from the course system; a filled copy goes into --out
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column to fill
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    pub column: Option<String>,
    /// The table of tribunal.toml to use [default: the one named after the problems' folder]
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// Earlier work or known solutions to compare the class with; may be repeated
    #[arg(long, value_name = "PATH")]
    pub archive: Vec<PathBuf>,
    /// Show who and what was matched and who is late; judge nothing and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Do not look for the cause of each failure
    #[arg(long)]
    pub no_advice: bool,
    /// Look for a small failing input for each submission, for this long each
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true, default_missing_value = "2s", value_parser = parse_duration)]
    pub stress: Option<Duration>,
    #[command(flatten)]
    pub run: RunFlags,
    #[command(flatten)]
    pub report: ReportFlags,
    #[command(flatten)]
    pub cluster: BatchFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Layout {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Folders,
    Files,
}

impl From<Layout> for DownloadLayout {
    fn from(layout: Layout) -> Self {
        match layout {
            Layout::Canvas => Self::System(CourseSystem::Canvas),
            Layout::Moodle => Self::System(CourseSystem::Moodle),
            Layout::Blackboard => Self::System(CourseSystem::Blackboard),
            Layout::Brightspace => Self::System(CourseSystem::Brightspace),
            Layout::Folders => Self::Folders,
            Layout::Files => Self::Files,
        }
    }
}
