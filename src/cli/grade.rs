//! `tribunal grade` grades a class. It reads the download (all that the class handed in), has
//! [`crate::class`] grade it, and publishes the results.
//!
//! Whatever can be wrong with the command is checked before students' programs are judged. A dry
//! run stops after matching files to students and problems: it prepares no problem, judges nothing
//! and writes nothing.

mod args;
mod grading;
pub mod out_files;
pub mod stored_command;

use std::path::Path;

use anyhow::{Result, ensure};

use super::publish::ResultFormat;
use super::{Exit, console, loading};
use crate::class::out_folder::OutFolder;
use crate::class::{questions, review};
use crate::model::{Class, Report};
use crate::report::wording::counted;
use crate::report::{download_json, terminal};
use crate::text::shell_word;
pub use args::{Args, Layout};
pub use grading::Grading;

pub fn main(args: Args) -> Result<Exit> {
    ensure!(
        args.gradebook.is_none() || args.out.is_some() || args.dry_run,
        "--gradebook writes a filled copy into --out; add --out DIR"
    );
    let report_flags = args.report.clone();
    // A desk must not write newer marks into the folder after review.toml has been read here.
    let filled_folder = args.out.as_deref().filter(|out| out.is_dir() && !args.dry_run);
    let reading_lock = filled_folder.map(OutFolder::lock).transpose()?;
    let (grading, mut report) = Grading::read(args)?;
    let Some(mut grading) = grading else {
        // No report file is written, so that grades from an earlier run are not replaced by none.
        report_flags.open()?.print(&report, terminal::class)?;
        return Ok(Exit::Error);
    };
    let policy_check = grading.check_policy(&mut report);
    if grading.args.dry_run {
        // The preview comes first, since it shows the names by which to mend a rule that fits nobody.
        preview(&mut grading, &report)?;
        policy_check?;
    } else {
        policy_check?;
        drop(reading_lock);
        grade(&mut grading, &mut report)?;
    }
    let is_settled = report.class.as_ref().is_none_or(Class::is_settled);
    let exit = Exit::success_if(is_settled).unless_errors_in(&report);
    // The process is about to end, and a large class is slow to free piece by piece.
    std::mem::forget(report);
    Ok(exit)
}

/// Prints what a dry run found.
fn preview(grading: &mut Grading, report: &Report) -> Result<()> {
    let Grading { args, engine, problems, policy, download, .. } = grading;
    questions::ask_about_work(download, &mut [], policy, &engine.builder.catalog);
    let open = questions::gather(download);
    policy.preview(download);
    if args.report.format == ResultFormat::Text {
        console::print(&terminal::download(download, problems, &open))
    } else {
        console::print_raw(download_json(download, problems, &open, report))
    }
}

/// Judges the class, compares its grades with those of the previous run, and publishes them.
fn grade(grading: &mut Grading, report: &mut Report) -> Result<()> {
    let publisher = grading.args.report.open()?;
    let mut out = out_files::open(&grading.args, report)?;
    grading.judge(report)?;
    let completion =
        loading::with_progress(report, |report, _| grading.complete(report, out.is_some()));
    drop(std::mem::take(&mut grading.download));
    grading.find_moves(report, &completion, out.as_ref());

    // The results are shown even if the out folder cannot be written.
    let saved = out.as_mut().map_or(Ok(()), |out| grading.save(report, completion, out));
    publisher.publish(report, terminal::class)?;
    saved?;
    if let Some(out) = &out {
        let index = out.path().join(out_files::INDEX);
        console::note(&format!("wrote {}; open {}", out.path().display(), index.display()));
    }
    if let Some(class) = &report.class {
        note_what_is_left(class, grading.args.out.as_deref());
    }
    Ok(())
}

fn note_what_is_left(class: &Class, out: Option<&Path>) {
    let review = match out {
        Some(out) => format!("run `tribunal review {}`", shell_word(&out.to_string_lossy())),
        None => "add --out DIR, and run `tribunal review DIR`".to_owned(),
    };
    if !class.questions.is_empty() {
        let out = out.unwrap_or("DIR".as_ref());
        console::note(&format!(
            "to settle the questions, {review}, or copy their lines from {} to {} and grade again",
            out.join(out_files::QUESTIONS).display(),
            out.join(review::FILE_NAME).display()
        ));
    }
    let unmarked = class.students.iter().filter(|graded| !graded.marking.is_complete()).count();
    if unmarked > 0 {
        console::note(&format!("to mark the work of {}, {review}", counted(unmarked, "student")));
    }
}
