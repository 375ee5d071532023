//! Turns a job into an order, with the parcels that go with it and what a worker needs for it.

use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use crate::cluster::brief::{self, Stamps, program_name};
use crate::cluster::parcel::{Digest, Item, Parcel};
use crate::cluster::protocol::{MOST_ENCLOSED, Need, Needs, Order, Program};
use crate::judge::Job;
use crate::language::{BuildError, BuildRequest, Builder, Language, Requirement};
use crate::model::{BuildSpec, Problem, Submission, Tool};

/// What all jobs on one problem share.
#[derive(Debug)]
pub struct Dossier {
    parcels: Vec<Parcel>,
    brief: Digest,
    needs: Needs,
}

/// A job that is ready to be sent.
#[derive(Debug)]
pub struct Consignment {
    pub order: Order,
    pub needs: Needs,
    pub(super) dossier: Arc<Dossier>,
    pub(super) sources: Option<Parcel>,
}

fn unsendable(error: io::Error) -> BuildError {
    BuildError::Internal(error.to_string())
}

fn need(requirement: Requirement<'_>) -> Option<Need> {
    match requirement {
        Requirement::Nothing => None,
        Requirement::Toolchain(language) => Some(Need::Language(language.id.clone())),
        Requirement::Processor => Some(Need::this_processor()),
    }
}

impl Dossier {
    pub fn new(builder: &Builder, problem: &Problem, stamps: &Stamps) -> Result<Self, BuildError> {
        let parcels = brief::pack(problem, stamps).map_err(unsendable)?;
        let checkers = problem.spec.check.checker.iter().flat_map(|checker| checker.tools());
        let tool_need = |tool: &Tool| {
            let (program, recipe) = (Submission::Path(tool.path.clone()), BuildSpec::default());
            let language = tool.language.as_deref();
            let request = BuildRequest { language, ..BuildRequest::new(&program, "", &recipe) };
            need(builder.requirement(request, &|_| true).ok()?)
        };
        let needs = checkers.chain(&problem.spec.scoring.grader).filter_map(tool_need).collect();
        Ok(Self { brief: parcels[parcels.len() - 1].digest, parcels, needs })
    }
}

impl Consignment {
    /// The language is settled here, so that it does not depend on which worker takes the job.
    /// `can_prefer` says whether a problem gets its preference, with which the job has these needs.
    pub fn new(
        builder: &Builder,
        job: &Job<'_>,
        dossier: Arc<Dossier>,
        can_prefer: &dyn Fn(&Language, &Needs) -> bool,
    ) -> Result<Self, BuildError> {
        let request = job.build_request()?;
        let with = |need: Option<Need>| dossier.needs.iter().cloned().chain(need).collect();
        let works = |language: &Language| {
            can_prefer(language, &with(Some(Need::Language(language.id.clone()))))
        };
        let requirement = builder.requirement(request, &works)?;
        let mut options = job.options.clone();
        if let Requirement::Toolchain(language) = requirement {
            options.language = Some(language.id.clone());
        }
        let (program, sources) = match &job.submission {
            Submission::Builtin(name) => (Program::Builtin(name.clone()), None),
            Submission::Path(path) => sources(path).map_err(unsendable)?,
            Submission::Command(_) => {
                return Err(BuildError::Internal("a worker cannot run a command".to_owned()));
            }
        };
        let order = Order {
            problem: job.problem.info.id.clone(),
            brief: dossier.brief,
            program,
            shown: job.name.clone(),
            options,
            known: Vec::new(),
        };
        Ok(Self { order, needs: with(need(requirement)), dossier, sources })
    }

    pub fn parcel(&self, digest: Digest) -> Option<&Parcel> {
        self.dossier.parcels.iter().chain(&self.sources).find(|parcel| parcel.digest == digest)
    }
}

fn sources(path: &Path) -> io::Result<(Program, Option<Parcel>)> {
    let (name, mut small) = (program_name(0, path), Small(Some(Vec::new())));
    let parcel = Parcel::pack(vec![(name.clone(), Item::Path(path.to_owned()))], &mut small)?;
    let name = name.as_os_str().as_bytes().to_vec();
    Ok((Program::Files { parcel: parcel.digest, name, enclosed: small.0 }, Some(parcel)))
}

/// Keeps what is written, unless that is too much for a ticket.
struct Small(Option<Vec<u8>>);

impl Write for Small {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.take_if(|kept| kept.len() + bytes.len() > MOST_ENCLOSED);
        self.0.iter_mut().for_each(|kept| kept.extend_from_slice(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
