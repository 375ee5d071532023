//! `tribunal new`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::flags::RunFlags;
use super::generate::{Existing, generate};
use super::templates::{Kind, PLACEHOLDER, Template};
use super::{Exit, console};
use crate::model::{Limits, Problem, Submission};
use crate::problem;
use crate::text::{shell_word, visible};
use crate::units::ByteSize;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The new problem's id, which makes problems/ID, or a path such as ./ID
    #[arg(value_name = "ID")]
    name: PathBuf,
    /// The kind of example to start from
    #[arg(long, value_enum, default_value_t)]
    kind: Kind,
    /// A solution of your own to become the reference
    #[arg(long, value_name = "FILE", conflicts_with = "kind")]
    from: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let is_id = args.name.parent() == Some(Path::new("")) && args.name.file_name().is_some();
    let folder = if is_id { Path::new("problems").join(&args.name) } else { args.name.clone() };
    let is_free =
        fs::read_dir(&folder).map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{} already exists; choose another name", folder.display());

    let Template { shape, manifest, statement, files: example } = args.kind.template();
    let owned = |&(name, text): &(&str, &str)| (name.to_owned(), text.into());
    let mut files: Vec<(String, Vec<u8>)> = Vec::new();
    match &args.from {
        Some(path) => {
            ensure!(!path.is_dir(), "{} is a folder; name one source file", path.display());
            let source =
                fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            files.push((format!("solutions/accepted/{name}"), source));
            // The example's cases mean nothing to another program.
            files.push(owned(&PLACEHOLDER));
        }
        None => files.extend(example.iter().map(owned)),
    }
    let reference = files[0].0.clone();
    let has_answers = files.iter().any(|(name, _)| name.ends_with(".out")) || args.from.is_some();
    let title = std::path::absolute(&folder)?
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let shape = match args.from {
        Some(_) => format!("# shape = {} # what every input looks like", quoted("N: 1..100")),
        None => format!("shape = {} # what every input looks like", quoted(shape)),
    };
    let manifest = format!(
        "title = {}\nreference = {}\n{shape}\n{}\n{manifest}",
        quoted(&title),
        quoted(&reference),
        limits(&args.run)
    );
    files.push(("problem.toml".to_owned(), manifest.into()));
    files.push(("statement.md".to_owned(), format!("# {title}\n\n{statement}").into()));
    for (name, contents) in files {
        let path = folder.join(name);
        let made = fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| fs::write(&path, contents));
        made.with_context(|| format!("cannot write {}", path.display()))?;
    }

    let shown = visible(folder.as_os_str().as_encoded_bytes());
    let word = shell_word(&shown);
    if args.from.is_some() {
        let engine = args.run.engine(&args.run.config(&folder)?, args.run.cache()?)?;
        let problem = problem::load_unanswered(&folder, &engine.builder.cache)?;
        let answered =
            generate(&engine, &problem, &Submission::Path(folder.join(reference)), Existing::Keep);
        let remedy = format!(
            "made {shown}, but its reference does not work; mend it and run `tribunal generate {word}`"
        );
        let answered = answered.map_err(|error| anyhow!("{error:#}\n{remedy}"))?;
        if answered != Exit::Success {
            console::warn(&format!(
                "{shown}/cases/sample/1.in is a placeholder; put a real input there"
            ));
        }
    }
    let mut steps =
        format!("made {shown}, with its settings in problem.toml and its inputs in cases/\n");
    if has_answers {
        steps += &format!(
            "  after changing inputs or the reference: tribunal generate {word} --update\n"
        );
    }
    console::print(&format!("{steps}  to check it: tribunal verify {word}\n"))?;
    Ok(Exit::Success)
}

/// The lines of `problem.toml` for the usual limits, or those that flags give.
fn limits(flags: &RunFlags) -> String {
    let mut blank = Problem::default();
    flags.adjust([&mut blank]);
    let Limits { time, memory, .. } = blank.spec.run.limits;
    let mebibytes = memory.0 as f64 / ByteSize::mib(1).0 as f64;
    format!("time_limit = \"{}s\"\nmemory_limit = \"{mebibytes}MiB\"\n", time.as_secs_f64())
}
