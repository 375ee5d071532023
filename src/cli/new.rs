//! `tribunal new` makes a working problem for a setter to edit, from one of the `templates` or from
//! a solution of the setter's own. It writes only into a folder that is new or empty.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::generate::{Update, answers};
use super::templates::{Kind, PLACEHOLDER_INPUT};
use super::{Exit, RunFlags, console};
use crate::model::{Limits, Submission};
use crate::problem;
use crate::text::{shell_word, visible};
use crate::units::ByteSize;

const SHAPE_COMMENT: &str = " # what every input looks like\n";

#[derive(clap::Args)]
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

pub fn main(args: Args) -> Result<Exit> {
    let is_id = args.name.parent() == Some(Path::new("")) && args.name.file_name().is_some();
    let folder = if is_id { Path::new("problems").join(args.name) } else { args.name };
    let is_free = match fs::read_dir(&folder) {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => !folder.exists(),
    };
    ensure!(is_free, "{} already exists; choose another name", folder.display());

    let template = args.kind.template();
    let reference;
    let shape_setting;
    if let Some(path) = &args.from {
        ensure!(!path.is_dir(), "{} is a folder; name one source file", path.display());
        let source = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        reference = format!("solutions/accepted/{}", file_name(path));
        write(&folder, &reference, source)?;
        // The template's cases and shape would mean nothing to another program.
        let (name, input) = PLACEHOLDER_INPUT;
        write(&folder, name, input)?;
        shape_setting = format!("# shape = \"N: 1..100\"{SHAPE_COMMENT}");
    } else {
        for (name, text) in template.files {
            write(&folder, name, text)?;
        }
        let (reference_path, _) = template.files[0];
        reference = reference_path.to_owned();
        shape_setting = match template.shape {
            "" => String::new(),
            shape => format!("shape = {}{SHAPE_COMMENT}", toml_string(shape)),
        };
    }

    let title = file_name(&std::path::absolute(&folder)?);
    let limits = args.run.adjusted(Limits::default());
    let manifest = format!(
        "title = {}\nreference = {}\n{shape_setting}\
         time_limit = \"{}s\"\nmemory_limit = \"{}MiB\"\n\n{}",
        toml_string(&title),
        toml_string(&reference),
        limits.time.as_secs_f64(),
        limits.memory.0 as f64 / ByteSize::mib(1).0 as f64,
        template.manifest
    );
    write(&folder, "problem.toml", manifest)?;
    write(&folder, "statement.md", format!("# {title}\n\n{}", template.statement))?;

    let name = visible(folder.as_os_str().as_encoded_bytes());
    let operand = shell_word(&name);
    if args.from.is_some() {
        let engine = args.run.engine_for(&folder)?;
        let problem = problem::load_unanswered(&folder, &engine.builder.cache)?;
        let solution = Submission::Path(folder.join(reference));
        let exit = answers::generate(&engine, &problem, &solution, Update::Never).map_err(|error| {
            anyhow!(
                "{error:#}\nmade {name}, but its reference does not work; mend it and run `tribunal generate {operand}`"
            )
        })?;
        if exit != Exit::Success {
            console::warn(&format!(
                "{name}/cases/sample/1.in is a placeholder; put a real input there"
            ));
        }
    }

    let contents = if template.shape.is_empty() { "tests in tests/" } else { "inputs in cases/" };
    let mut text = format!("made {name}, with its settings in problem.toml and its {contents}\n");
    // `--from` goes with the standard template, which has answers.
    if template.files.iter().any(|(name, _)| name.ends_with(".out")) {
        text += &format!(
            "  after changing inputs or the reference: tribunal generate {operand} --update\n"
        );
    }
    console::print(&format!("{text}  to check it: tribunal verify {operand}\n"))?;
    Ok(Exit::Success)
}

/// Writes a file under `folder`, and makes the folders that it needs.
fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))
        .and_then(|()| fs::write(&path, contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// Returns `text` as a quoted TOML string.
fn toml_string(text: &str) -> toml::Value {
    text.into()
}
