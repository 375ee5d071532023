//! `tribunal man` makes manual pages from the same definitions as `--help`. The main page also has
//! the sections that are written by hand in `man/`.

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::{Exit, console};

/// The sections that follow the options on the main page.
const MAIN_PAGE_END: &str = concat!(
    include_str!("man/exit_status.roff"),
    include_str!("man/environment.roff"),
    include_str!("man/examples.roff"),
);

#[derive(clap::Args)]
#[command(after_help = "To read a page without installing it: tribunal man judge | man -l -")]
pub struct Args {
    /// The command whose page to print, as in `judge` [default: the main page]
    #[arg(value_name = "COMMAND", conflicts_with = "out")]
    words: Vec<String>,
    /// Write every page into this folder, as in ~/.local/share/man/man1
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// `root` is the definition of the whole command line.
pub fn main(args: Args, root: Command) -> Result<Exit> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let commands = with_descendants(&root);

    if let Some(folder) = &args.out {
        let folder_name = folder.display();
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {folder_name}"))?;
        for command in &commands {
            let path = folder.join(format!("{}.1", title(command)));
            fs::write(&path, page(command)?)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        console::note(&format!("wrote {} pages to {folder_name}", commands.len()));
    } else {
        let wanted = args.words.join(" ");
        let Some(command) = commands.iter().find(|command| typed_name(command) == wanted) else {
            let names: Vec<_> = commands.into_iter().skip(1).map(typed_name).collect();
            bail!("there is no command `{wanted}`; choose one of {}", names.join(", "));
        };
        console::print_raw(page(command)?)?;
    }
    Ok(Exit::Success)
}

/// Lists a command, and then every subcommand under it that is not hidden.
fn with_descendants(command: &Command) -> Vec<&Command> {
    let children = command.get_subcommands().filter(|child| !child.is_hide_set());
    [command].into_iter().chain(children.flat_map(with_descendants)).collect()
}

/// Returns the name of a command's page, such as `tribunal-export-gradescope`.
fn title(command: &Command) -> &str {
    command.get_display_name().unwrap_or(command.get_name())
}

/// Returns what is typed after `tribunal`, such as `export gradescope`. It is empty for the root.
fn typed_name(command: &Command) -> &str {
    command.get_bin_name().and_then(|name| name.strip_prefix("tribunal ")).unwrap_or("")
}

fn page(command: &Command) -> Result<String> {
    // The usage of `--help` names each form of a command, which the default synopsis does not.
    let usage = command.clone().render_usage().to_string();
    let man = Man::new(command.clone().override_usage(usage.replacen("Usage:", "", 1)));
    let is_main_page = typed_name(command).is_empty();
    // Every rendered section begins with the same definitions, which a page needs only once.
    let preamble = Roff::new().render();
    let section = |render: fn(&Man, &mut dyn io::Write) -> io::Result<()>| {
        let mut bytes = Vec::new();
        render(&man, &mut bytes)?;
        anyhow::Ok(String::from_utf8(bytes)?.replacen(&preamble, "", 1))
    };

    // `.nh` turns hyphenation off, since a flag or a path that is hyphenated cannot be copied.
    let mut page = format!(
        ".TH {} 1 \"\" \"Tribunal {}\" \"Tribunal Manual\"\n{preamble}.nh\n.ad l\n",
        title(command).to_uppercase(),
        env!("CARGO_PKG_VERSION")
    );
    page += &section(Man::render_name_section)?;
    page += &section(Man::render_synopsis_section)?;
    if is_main_page {
        page += include_str!("man/description.roff");
    } else {
        page += &section(Man::render_description_section)?;
    }
    if let Some(text) = command.get_after_long_help().or(command.get_after_help()) {
        page += &Roff::new().control("PP", []).text([roman(text.to_string())]).to_roff();
    }
    if command.has_subcommands() {
        page += &section(Man::render_subcommands_section)?;
    }
    page += &section(Man::render_options_section)?;
    page += if is_main_page {
        MAIN_PAGE_END
    } else {
        ".SH \"SEE ALSO\"\n.BR tribunal (1),\nfor exit codes, files and examples.\n"
    };
    Ok(page)
}
