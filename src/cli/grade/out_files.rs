//! The files that `grade --out` writes, and the checks that keep `grade` from replacing any other
//! file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::Args;
use crate::class::out_folder::OutFolder;
use crate::class::review;
use crate::class::stored::{StoredClass, StoredMemory};
use crate::cli::console;
use crate::model::Report;
use crate::report::{ReportFormat, class_files, html, questions_text};

/// The teacher's page.
pub const INDEX: &str = "index.html";
pub const QUESTIONS: &str = "questions.txt";
const GRADES: &str = "grades.csv";
const RESULTS: &str = "results.json";
const FEEDBACK_ZIP: &str = "feedback.zip";
const GRADEBOOK: &str = "gradebook.csv";

/// Checks, before the class is judged, that the out folder may be written. Returns it, unless there is
/// none or its earlier results must stay.
pub fn open(args: &Args, report: &Report) -> Result<Option<OutFolder>> {
    let Some(out) = &args.out else { return Ok(None) };
    let mut names = vec![INDEX, GRADES, RESULTS, FEEDBACK_ZIP, GRADEBOOK, QUESTIONS];
    for path in &args.report.reports {
        ensure!(
            names.iter().all(|name| out.join(name) != *path),
            "--out writes {} itself; give --report another name",
            path.display()
        );
    }
    if !report.errors.is_empty() && out.join(GRADES).exists() {
        console::warn("a problem is broken, so the earlier results in --out are left as they are");
        return Ok(None);
    }
    ensure!(
        !is_inside(out, &args.submissions),
        "{} lies among the submissions, where it would pass for a student; give --out another folder",
        out.display()
    );

    if args.gradebook.is_none() {
        names.retain(|&name| name != GRADEBOOK);
    }
    Ok(Some(OutFolder::open(out, &names)?))
}

/// Returns whether `path`, which need not exist yet, is `folder` or lies under it.
fn is_inside(path: &Path, folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    let existing =
        path.ancestors().find_map(|above| Path::new(".").join(above).canonicalize().ok());
    existing.is_some_and(|path| path.starts_with(folder))
}

/// Renders every file, on the current rayon pool, and puts them into the out folder. `gradebook` is
/// the filled copy of the teacher's sheet, and `grades` and `memory` are kept for the next run.
pub fn save(
    out: &mut OutFolder,
    report: &Report,
    gradebook: Option<Vec<u8>>,
    grades: StoredClass,
    memory: StoredMemory,
) -> Result<()> {
    if gradebook.is_none() && out.has_unedited_file(GRADEBOOK) {
        console::warn(
            "gradebook.csv from the earlier run is out of date, so it is removed; pass --gradebook to fill it again",
        );
    }
    let class = report.class.as_ref().expect("the report of `grade` has a class");
    let drafts = out.new_drafts()?;
    let add = |name: &str, bytes: &[u8]| anyhow::Ok(out.add(&drafts, name, bytes)?);
    let add_feedback = || {
        let names = class_files::feedback_file_names(class);
        names.into_par_iter().zip(&class.students).try_for_each(|(name, student)| {
            add(&format!("feedback/{name}.html"), html::feedback(class, student).as_bytes())
        })?;
        add(FEEDBACK_ZIP, &class_files::feedback_zip(class).context("cannot pack the feedback")?)
    };
    let add_reports = || {
        add(INDEX, html::index(report, class).as_bytes())?;
        add(RESULTS, &ReportFormat::Json.render(report)?)?;
        add(GRADES, &class_files::grades_csv(class))
    };
    let (feedback, reports) = rayon::join(add_feedback, add_reports);
    feedback.and(reports)?;

    if let Some(gradebook) = gradebook {
        add(GRADEBOOK, &gradebook)?;
    }
    if !class.questions.is_empty() {
        add(QUESTIONS, questions_text(&class.questions).as_bytes())?;
        OutFolder::offer(out.path(), review::FILE_NAME, &review::new_file_text())?;
    }
    Ok(out.fill(drafts, grades, memory)?)
}
