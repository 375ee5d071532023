//! `tribunal new`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::flags::RunFlags;
use super::generate::{Existing, generate};
use super::templates::{Kind, PLACEHOLDER, Template};
use super::{Exit, console};
use crate::model::Submission;
use crate::problem;
use crate::text::{shell_word, visible};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The new problem's id, which makes problems/ID, or a path such as ./ID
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
        "title = {}\nreference = {}\n{shape}\n{manifest}",
        quoted(&title),
        quoted(&reference)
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
