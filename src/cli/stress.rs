//! `tribunal stress`

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{bail, ensure};

use super::flags::RunFlags;
use super::judge::{check_order, submission_at, unbuilt};
use super::publish::{OutputFormat, announce, complete};
use super::{Exit, console};
use crate::language::{BuildError, BuildRequest};
use crate::model::{Label, Solution, Verdict};
use crate::problem;
use crate::report::{search_json, terminal};
use crate::stress::{Pace, Plan, Target};
use crate::units::{parse_duration, show_duration};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A problem's path, or its id under problems/
    problem: PathBuf,
    /// A source file, a folder of sources, or an executable
    submission: PathBuf,
    /// Try the same inputs as an earlier search [default: a new seed, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to search; shrinking comes after
    #[arg(long = "for", value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    time: Duration,
    /// Take answers from this solution instead of the reference
    #[arg(long, value_name = "SOLUTION")]
    against: Option<PathBuf>,
    /// Add the failing input to the problem's cases
    #[arg(long)]
    save: bool,
    /// The submission's language, where its extension does not tell
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    /// What to print
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    run: RunFlags,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    check_order("stress", &args.problem, &args.submission)?;
    let (path, submission) = (problem::locate(&args.problem)?, submission_at(&args.submission)?);
    let against = args.against.as_deref().map(submission_at).transpose()?;
    let engine = args.run.engine(&args.run.config(&path)?, args.run.cache()?)?;
    let builder = &engine.builder;
    let (mut problems, mut report) = announce(vec![problem::load(&path, &builder.cache)]);
    args.run.adjust(&mut problems);
    let Some(problem) = complete(&engine, problems, &mut report).problems.pop() else {
        return Ok(Exit::Trouble);
    };
    if args.save {
        problem::load_unanswered(&path, &builder.cache)?;
    }

    let against = against
        .map(|solution| Solution::new(solution, Label::expecting("against", Verdict::Accepted)));
    let target = Target::new(&engine, &problem, against, false)?;
    let request = BuildRequest::for_problem(&submission, &problem);
    let build = builder.build(BuildRequest { language: args.language.as_deref(), ..request });
    let program = match build.program {
        Err(BuildError::Rejected(log)) => {
            bail!("{submission} does not compile, so no input can be tried\n{log}")
        }
        built => built.map_err(|error| unbuilt(error, &submission, args.language.as_deref()))?,
    };
    // Short enough to type again.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    if io::stderr().is_terminal() {
        console::note(&format!(
            "searching for up to {} with seed {seed}",
            show_duration(args.time)
        ));
    }
    let search = target.attack(program, Plan { seed, time: args.time, pace: Pace::Wide })?;

    match args.format {
        OutputFormat::Json => console::print_raw(search_json(&search).as_bytes())?,
        OutputFormat::Text => {
            let name = submission.to_string();
            let about = [&problem.info.id, &name]
                .into_iter()
                .chain(build.toolchain.map(|toolchain| &toolchain.description));
            console::print(&terminal::search(
                &about.map(String::as_str).collect::<Vec<_>>(),
                &search,
            ))?;
        }
    }
    if let Some(found) = search.counterexample.as_ref().filter(|_| args.save) {
        if let Some(model) = problem.authoring.model_solution().filter(|_| args.against.is_some()) {
            let program = builder.build_solution(&problem, &model).program?;
            ensure!(
                target.accepts(program, &found.input)?,
                "nothing was saved, because the problem's own {} does not agree with the answer from --against",
                model.submission
            );
        }
        let (path, is_new) =
            problem::add_case(&problem, &found.input, &found.answer, &builder.cache)?;
        console::note(&format!(
            "{} {}",
            if is_new { "saved as" } else { "this is already the case" },
            path.display()
        ));
    }
    Ok(Exit::success_if(search.counterexample.is_none()))
}
