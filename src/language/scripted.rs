//! Folders that bring their own `build` or `run` script.
//!
//! They are built like sources of a language whose toolchain is the shell, with whatever compilers
//! and Python are installed. That language is not in the catalog, so no submission can ask for it.

use std::path::Path;

use super::cached::Order;
use super::program::Kind;
use super::project::{Project, read_supplied};
use super::{BuildError, Builder, Language, Program, Toolchain, locate, sources};
use crate::config::LanguageTable;
use crate::model::BuildSpec;

const SCRIPTS: [&str; 2] = ["build", "run"];
const TOOLS: [&str; 5] = ["cc", "c++", "gcc", "g++", "make"];

// Every staged file may be executed, whatever an archive made of its mode. A build's links are not
// kept, and a script without a `#!` line can be started only by a shell.
const TABLE: &str = r#"
name = "Shell"
tool = ["/bin/sh"]
build_time_limit = "120s"
build = ["{tool}", "-ec", '''
[ ! -f build ] || ./build
[ -f run ] || { echo 'the build script left no file named run'; exit 1; }
[ ! -L run ] || { cp run .run; mv .run run; }
''']
run = ["{tool}", "-c", 'exec "$0" "$@"', "{program}/run"]
"#;

/// The language and toolchain of scripts.
#[derive(Debug)]
pub(super) struct Shell {
    language: Language,
    toolchain: Toolchain,
}

pub(super) fn has_scripts(folder: &Path) -> bool {
    SCRIPTS.iter().any(|name| folder.join(name).is_file())
}

impl Builder {
    pub(super) fn build_scripted(
        &self,
        folder: &Path,
        recipe: &BuildSpec,
    ) -> Result<Program<'_>, BuildError> {
        let shell = self.shell.get_or_init(|| self.find_shell());
        let Shell { language, toolchain } = shell.as_ref().map_err(Clone::clone)?;
        let mut files = sources::read(folder)?;
        for file in &mut files {
            let is_script = SCRIPTS.iter().any(|name| file.name == Path::new(name))
                || file.contents.starts_with(b"#!");
            if is_script && let Ok(text) = std::str::from_utf8(&file.contents) {
                file.contents = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").into();
            }
        }
        let mut supplied = read_supplied(recipe, language)?;
        supplied.retain(|theirs| files.iter().all(|file| file.name != theirs.name));
        files.extend(supplied);
        let project = Project { files, start: "run".into(), ..Project::default() };
        let order = Order { language, toolchain, project, problem: "", recipe };
        Ok(self.program(Kind::Built(self.build_project(order, &|| Ok(()))?)))
    }

    fn find_shell(&self) -> Result<Shell, BuildError> {
        let mut table: LanguageTable = toml::from_str(TABLE).expect("the table is tested");
        let installed = TOOLS.into_iter().filter(|name| locate::which(name).is_some());
        table.needs = Some(installed.map(str::to_owned).collect());
        let python = self.catalog.named("python").ok();
        if let Some(python) = python {
            table.env.clone_from(&python.table.env);
            table.uncaught.clone_from(&python.table.uncaught);
        }
        let language = Language::new("scripts".to_owned(), table);
        let mut toolchain = Toolchain::find(&language, &self.cache)?;
        if let Some(python) = python.and_then(|python| self.toolchain(python).ok()) {
            toolchain.include(python);
        }
        Ok(Shell { language, toolchain })
    }
}
