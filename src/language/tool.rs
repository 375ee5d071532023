//! Builds the programs that belong to a problem: checkers, validators, generators and graders.

use std::path::PathBuf;

use super::{BuildError, BuildRequest, Builder, Program, scripted};
use crate::model::{BuildSpec, PerLanguage, Submission, SuppliedFile, Tool};

impl Builder {
    /// `role` names it in errors, as in `checker`. A failure is never a submission's.
    pub fn build_tool(&self, tool: &Tool, role: &str) -> Result<Program<'_>, BuildError> {
        let supplied = |path: &PathBuf| {
            Some(SuppliedFile { name: path.file_name()?.into(), path: path.clone() })
        };
        let files = PerLanguage::same(tool.headers.iter().filter_map(supplied).collect());
        let recipe = BuildSpec { files, ..BuildSpec::default() };
        let submission = Submission::Path(tool.path.clone());
        let request = BuildRequest {
            language: tool.language.as_deref(),
            ..BuildRequest::new(&submission, "", &recipe)
        };
        let built = if scripted::has_scripts(&tool.path) {
            self.build_scripted(&tool.path, &recipe)
        } else {
            self.build(request).program
        };
        built.map_err(|error| {
            let name = tool.path.display();
            match error {
                BuildError::NoToolchain(cause) => {
                    BuildError::NoToolchain(format!("the {role} {name} cannot be built: {cause}"))
                }
                other => {
                    BuildError::Internal(format!("the {role} {name} cannot be built\n{other}"))
                }
            }
        })
    }
}
