//! `tribunal new`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::flags::RunFlags;
use super::generate::{Existing, generate};
use super::{Exit, console};
use crate::model::Submission;
use crate::problem;
use crate::text::{shell_word, visible};

const MANIFEST: &str = include_str!("templates/problem.toml.in");
const STATEMENT: &str = include_str!("templates/statement.md");
const REFERENCE: (&str, &str) = ("solutions/accepted/sum.c", include_str!("templates/sum.c"));
const MISTAKE: (&str, &str) =
    ("solutions/wrong_answer/overflow.c", include_str!("templates/overflow.c"));
const CASES: [(&str, [i64; 2]); 4] =
    [("sample/1", [2, 3]), ("1", [0, 0]), ("2", [-7, 4]), ("3", [2_000_000_000, 2_000_000_000])];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The new problem's id, which makes problems/ID, or a path such as ./ID
    name: PathBuf,
    /// A solution of your own to become the reference
    #[arg(long, value_name = "FILE")]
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

    let mut files: Vec<(String, Vec<u8>)> = Vec::new();
    match &args.from {
        Some(path) => {
            let source =
                fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            files.push((format!("solutions/accepted/{name}"), source));
        }
        None => {
            files.extend([REFERENCE, MISTAKE].map(|(name, text)| (name.to_owned(), text.into())))
        }
    }
    let reference = files[0].0.clone();
    let title = std::path::absolute(&folder)?
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let manifest =
        format!("title = {}\nreference = {}\n{MANIFEST}", quoted(&title), quoted(&reference));
    files.push(("problem.toml".to_owned(), manifest.into()));
    files.push(("statement.md".to_owned(), format!("# {title}\n\n{STATEMENT}").into()));
    // The example's inputs mean nothing to another program, so that one gets just the sample.
    for (name, [a, b]) in &CASES[..if args.from.is_some() { 1 } else { CASES.len() }] {
        files.push((format!("cases/{name}.in"), format!("{a} {b}\n").into()));
        if args.from.is_none() {
            files.push((format!("cases/{name}.out"), format!("{}\n", a + b).into()));
        }
    }
    for (name, contents) in files {
        let path = folder.join(name);
        let made = fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| fs::write(&path, contents));
        made.with_context(|| format!("cannot write {}", path.display()))?;
    }

    let shown = visible(folder.as_os_str().as_encoded_bytes());
    let mut next = format!("tribunal verify {}", shell_word(&shown));
    if args.from.is_some() {
        let engine = args.run.engine(&args.run.config(&folder)?, args.run.cache()?)?;
        let mut problem = problem::load_unanswered(&folder, &engine.builder.cache)?;
        args.run.adjust([&mut problem]);
        let answered =
            generate(&engine, &problem, &Submission::Path(folder.join(reference)), Existing::Keep);
        let remedy = format!(
            "made {shown}, but its reference does not work; mend it and run `tribunal generate {}`",
            shell_word(&shown)
        );
        let answered = answered.map_err(|error| anyhow!("{error:#}\n{remedy}"))?;
        if answered != Exit::Success {
            console::warn(&format!(
                "{shown}/cases/sample/1.in is a placeholder; put a real input there"
            ));
        }
        next = format!("tribunal generate {} --update", shell_word(&shown));
    }
    console::print(&format!(
        "made {shown}; edit statement.md and the inputs in cases/, then run `{next}`\n"
    ))?;
    Ok(Exit::Success)
}
