//! `tribunal review` serves the teacher's desk for a class that `grade --out` has graded.
//!
//! The desk (`web::desk`) answers requests and writes review.toml. This thread does all that takes
//! longer: it grades the class again when an answer or a setting has changed, and brings the files in
//! the out folder up to date when a mark has.

use std::collections::HashMap;
use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::flags::MachineFlags;
use super::grade::{Grading, out_files, stored_command};
use super::nats::BatchFlags;
use super::serve::{bind, parse_address};
use super::{Exit, console};
use crate::class::marking::Marks;
use crate::class::out_folder::OutFolder;
use crate::language::{Catalog, read_files, sources_among};
use crate::model::{Class, QuestionKind, Report, Source, SuppliedFile};
use crate::report::html::{Candidates, MAX_QUESTIONS};
use crate::text::decode;
use crate::web::desk::{Desk, GradedClass, Task};
use crate::web::serve_desk;

/// The browser keeps unsent comments by the port, so the same one is taken whenever it is free.
const USUAL_PORT: u16 = 8090;
const MAX_CANDIDATE_FILES: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade --out` has filled
    #[arg(value_name = "DIR")]
    out: PathBuf,
    /// Where to listen, on this machine only: a port, or a host and port [default: 8090, or any free port]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    cluster: BatchFlags,
}

/// A class as it was last judged.
struct Judged {
    grading: Grading,
    report: Report,
    /// The number of the report's warnings that do not depend on the marks.
    warning_count: usize,
    has_found_moves: bool,
}

/// The files that somebody else may change while the desk is open, as they were last seen.
struct Watched {
    settings: Option<Vec<u8>>,
    record_hash: String,
}

pub fn main(args: Args) -> Result<Exit> {
    let listener = listen(args.listen)?;
    let mut judged = Judged::new(&args)?;
    let mut watched = Watched::now(&judged, &args.out);
    let desk = Arc::new(Desk::open(&args.out, judged.for_desk())?);
    let server = serve_desk(desk.clone(), listener).context("cannot serve")?;
    console::print(&format!("Reviewing {} at {}\n", args.out.display(), server.address))?;

    loop {
        let now = Watched::now(&judged, &args.out);
        if now.settings != watched.settings || now.record_hash != watched.record_hash {
            // Another `grade` or `review` that has filled the folder has left nothing to write.
            if now.settings != watched.settings {
                desk.request_save();
            }
            desk.request_regrade();
            watched = now;
        }
        match desk.next_task() {
            Task::Wait => {}
            Task::Regrade => {
                watched = Watched::now(&judged, &args.out);
                let graded = Judged::new(&args).map(|new| {
                    judged = new;
                    judged.for_desk()
                });
                desk.finish_regrade(graded.map_err(|error| format!("{error:#}")));
            }
            Task::Save(_) if OutFolder::record_hash(&args.out) != watched.record_hash => {
                desk.request_save();
                desk.request_regrade();
            }
            Task::Save(marks) => {
                let saved = judged.save(&marks).map_err(|error| format!("{error:#}"));
                watched.record_hash = OutFolder::record_hash(&args.out);
                desk.finish_save(saved.map(|()| &judged.report));
            }
            Task::Stop(None) => return Ok(Exit::Success),
            Task::Stop(Some(cause)) => {
                return Err(anyhow!(
                    "the gradebook and the feedback are behind review.toml; mend this and grade again\n{cause}"
                ));
            }
        }
    }
}

fn listen(address: Option<SocketAddr>) -> Result<TcpListener> {
    let Some(address) = address else {
        let ports = [USUAL_PORT, 0].map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        return TcpListener::bind(&ports[..]).context("cannot listen on this machine");
    };
    ensure!(
        address.ip().to_canonical().is_loopback(),
        "the desk has no accounts, so it listens only on this machine; reach it through `ssh -L`"
    );
    bind(address, "--listen")
}

impl Watched {
    fn now(judged: &Judged, out: &Path) -> Self {
        let settings = judged.grading.settings_file.as_ref().and_then(|path| fs::read(path).ok());
        Self { settings, record_hash: OutFolder::record_hash(out) }
    }
}

impl Judged {
    /// Grades the class as `grade` last did. Only what has changed is run.
    fn new(Args { out, machine, cluster, .. }: &Args) -> Result<Self> {
        let name = out.display();
        let command = OutFolder::memory(out)?.command.with_context(|| {
            format!("{name} does not say how it was graded; run `tribunal grade` with `--out {name}` first")
        })?;
        let mut args = stored_command::arguments(&command, out)?;
        args.run.machine = machine.clone();
        args.cluster = cluster.clone();

        let (grading, mut report) = Grading::read(args)?;
        let broken: Vec<_> = report.errors.iter().map(|error| &*error.message).collect();
        let mut grading = match grading {
            Some(grading) if broken.is_empty() => grading,
            _ => anyhow::bail!("a problem is broken; mend it first\n{}", broken.join("\n")),
        };
        grading.check_policy(&mut report)?;
        grading.judge(&mut report)?;
        let warning_count = report.warnings.len();
        grading.add_questions(&mut report);
        Ok(Self { grading, report, warning_count, has_found_moves: false })
    }

    fn class(&self) -> &Class {
        self.report.class.as_ref().expect("the class has been judged")
    }

    fn for_desk(&self) -> GradedClass {
        GradedClass {
            class: self.class().clone(),
            warnings: self.report.warnings.clone(),
            candidates: self.candidates(),
            rubric_place: self.grading.settings_file.clone().zip(self.grading.policy.name.clone()),
        }
    }

    /// Reads the files that the first questions are about.
    fn candidates(&self) -> Candidates {
        let catalog = &self.grading.engine.builder.catalog;
        let read_all = |files: &[SuppliedFile]| -> Vec<Source> {
            files
                .iter()
                .filter_map(|file| read_text(file, catalog))
                .take(MAX_CANDIDATE_FILES)
                .collect()
        };
        let hand_ins = self.grading.download.hand_ins.iter();
        let hand_ins: HashMap<_, _> = hand_ins.map(|it| (&it.student.key, it)).collect();
        let mut candidates = Candidates::default();
        for open in self.class().questions.iter().take(MAX_QUESTIONS) {
            for answer in &open.question.answers {
                candidates.of_answers.insert(answer.lines.clone(), read_all(&answer.files));
            }
            if matches!(open.question.kind, QuestionKind::Owner | QuestionKind::ChangedWork) {
                for key in open.students.iter().take(MAX_CANDIDATE_FILES) {
                    if let Some(attempt) = hand_ins[key].attempts.last() {
                        candidates
                            .of_students
                            .insert(key.clone(), read_all(&attempt.readable_files));
                    }
                }
            }
        }
        candidates
    }

    /// Writes the out folder's files with these marks. Only the first save after a regrade tells whose
    /// grades have moved, so that marking does not bury what the regrade did.
    fn save(&mut self, marks: &Marks) -> Result<()> {
        let Self { grading, report, .. } = self;
        let mut out = out_files::open(&grading.args, report)?.context("there is no out folder")?;
        report.warnings.truncate(self.warning_count);
        let new_warnings =
            marks.apply(report.class.as_mut().expect("the class has been judged"))?;
        for warning in new_warnings {
            if !report.warnings.contains(&warning) {
                report.warnings.push(warning);
            }
        }
        let has_out_folder = true;
        let completion = grading.complete(report, has_out_folder);
        if !self.has_found_moves {
            grading.find_moves(report, &completion, Some(&out));
            self.has_found_moves = true;
        }
        grading.save(report, completion, &mut out)
    }
}

/// Returns a file under its name in the download, unless it is not text.
fn read_text(file: &SuppliedFile, catalog: &Catalog) -> Option<Source> {
    let name = file.name.display().to_string();
    let files = read_files(&file.path).ok()?;
    let text = decode(&files.first()?.contents).into_owned();
    let tokens = sources_among(files, catalog).pop().map(|source| source.tokens);
    (!text.contains('\0')).then(|| Source { name, text, tokens: tokens.unwrap_or_default() })
}
