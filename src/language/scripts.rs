//! Builds a problem's tool, such as its checker, from a folder that has a `build` or `run` script.
//!
//! The folder is built like the sources of a language whose interpreter is the shell, and which may
//! also use the installed C compilers and Python. That language is not in the catalog, so no
//! submission can ask for it.

use std::path::Path;

use super::installation::which;
use super::project::{Project, read_supplied};
use super::project_build::ProjectBuild;
use super::{BuildError, BuildRequest, Builder, Language, Program, Toolchain, read_files};
use crate::config::LanguageTable;
use crate::text::decode;

const SCRIPT_NAMES: &[&str] = &["build", "run"];

// The scripts need no permission to execute, because every file of a build is given it. If `run`
// is a link, it is replaced by a copy, because a build's links are not kept. It is started through
// a shell, because it may have no `#!` line. `find_script_toolchain` drops each program in
// `needs` that is not installed.
const LANGUAGE_TABLE: &str = r#"
name = "Shell"
tool = ["/bin/sh"]
needs = ["cc", "c++", "gcc", "g++", "make"]
build_time_limit = "120s"
build = ["{tool}", "-ec", '''
[ ! -f build ] || ./build
[ -f run ] || { echo 'the build script left no file named run'; exit 1; }
[ ! -L run ] || { cp run .run; mv .run run; }
''']
run = ["{tool}", "-c", 'exec "$0" "$@"', "{program}/run"]
"#;

/// Tells whether a folder has a `build` or a `run` script.
pub fn has_scripts(folder: &Path) -> bool {
    SCRIPT_NAMES.iter().any(|name| folder.join(name).is_file())
}

impl Builder {
    /// Runs the folder's `build` script, if it has one. The program is the file `run`.
    pub(super) fn build_with_scripts(
        &self,
        folder: &Path,
        request: BuildRequest,
    ) -> Result<Program<'_>, BuildError> {
        let toolchain = self.script_toolchain.get_or_init(|| self.find_script_toolchain());
        let toolchain = toolchain.as_ref().map_err(Clone::clone)?;

        let mut files = read_files(folder)?;
        for file in &mut files {
            let is_script = SCRIPT_NAMES.iter().any(|&name| file.name == *name)
                || file.contents.starts_with(b"#!");
            // A shell cannot read a script with CRLF line endings or a byte-order mark. But `run`
            // may also be a binary, so only valid UTF-8 is changed.
            if is_script && str::from_utf8(&file.contents).is_ok() {
                file.contents = decode(&file.contents).replace("\r\n", "\n").into();
            }
        }
        // The folder's own headers win over those that the problem supplies.
        let mut supplied = read_supplied(request.spec, &toolchain.language)?;
        supplied.retain(|header| files.iter().all(|file| file.name != header.name));
        files.extend(supplied);

        let project = Project { files, entry: "run".into(), ..Project::default() };
        // The shell has no self-test to run if the build fails.
        let check_toolchain = &|| Ok(());
        ProjectBuild { builder: self, toolchain, request, project, check_toolchain }.run()
    }

    fn find_script_toolchain(&self) -> Result<Toolchain, BuildError> {
        let mut table: LanguageTable = toml::from_str(LANGUAGE_TABLE).expect("the table is tested");
        table.needs.get_or_insert_default().retain(|name| which(name).is_some());
        let python = self.catalog.named("python");
        if let Ok(python) = python {
            table.env = python.table.env.clone();
            table.uncaught = python.table.uncaught.clone();
        }

        let mut toolchain = Toolchain::find(Language::new("scripts".into(), table), &self.cache)?;
        if let Ok(python) = python
            && let Ok(python_toolchain) = self.toolchain(python)
        {
            toolchain.include(python_toolchain);
        }
        Ok(toolchain)
    }
}
