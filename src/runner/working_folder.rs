//! Fills the working folder of a submission's run, so that the program finds each file where it
//! would on its author's machine: in the working folder or beside the source that starts it, and
//! under the spellings that Windows and macOS tolerate.

use std::io;
use std::path::{Path, PathBuf};

use super::{CaseInput, RunError, file_error, tool};
use crate::language::{Program, other_spellings};
use crate::model::Staging;
use crate::sandbox::{Contents, Execution};
use crate::units::ByteSize;

/// The space for a run's files is at least this. A cell (an isolated process of the sandbox) is set
/// up for one size, so cases of different sizes can then share a cell.
const MIN_STAGING_SPACE: ByteSize = ByteSize::mib(64);
/// A file in a working folder takes up to this much more space than its contents.
const FILE_OVERHEAD: u64 = 4096;
/// The most copies that a run gets of files under other names.
const MAX_COPIES: usize = 1000;

/// Adds the program's data files and the problem's files to `execution`. The input is added under
/// the problem's names for it, unless it `is_secret`.
pub fn add_files<'e>(
    execution: &mut Execution<'e>,
    program: &'e Program<'_>,
    staging: &'e Staging,
    input: &CaseInput<'e>,
    is_secret: bool,
) -> Result<(), RunError> {
    // An output file that was handed in with the program must not pass for this run's.
    let output_name = staging.output_name.as_ref().and_then(|name| name.file_name());
    let is_output = |name: &Path| {
        name.file_name()
            .zip(output_name)
            .is_some_and(|(name, other)| name.eq_ignore_ascii_case(other))
    };
    tool::add_files(execution, program.data_files().iter().filter(|file| !is_output(&file.name)));
    let own_count = execution.files.len();
    tool::add_files(execution, staging.files.iter().chain(&input.case.files));
    if !is_secret {
        for name in &staging.input_names {
            execution.add_file(name, input.contents()?);
        }
    }
    if execution.files.is_empty() && staging.output_name.is_none() {
        return Ok(());
    }

    add_copies(execution, program, own_count).map_err(file_error(&input.case.input))?;
    program.start_among_files(execution);
    // A program may take all that it finds in the folder for the problem's files.
    execution.keeps_dev_link =
        program.quoted_paths().iter().any(|path| path.text.starts_with("dev/"));
    execution.setup.staging_space = staging_space_for(execution);
    execution.launch.move_to_scratch();
    Ok(())
}

/// Adds each file under the other names by which the program may open it. The first `own_count`
/// files are the submission's, and the rest are the problem's.
fn add_copies(
    execution: &mut Execution<'_>,
    program: &Program<'_>,
    own_count: usize,
) -> io::Result<()> {
    let entry_folder = program.entry_folder();
    let original_count = execution.files.len();
    // A later file replaces an earlier one, so the later gets the first claim to a name.
    for index in (0..original_count).rev() {
        let name = execution.files[index].0.clone();
        // The program's author may have run it in any folder on the way to its source.
        let mut names: Vec<_> = if index < own_count {
            entry_folder
                .ancestors()
                .flat_map(|folder| name.strip_prefix(folder))
                .map(Into::into)
                .collect()
        } else {
            vec![entry_folder.join(&name)]
        };
        names.retain(|moved| *moved != name);
        for place in [vec![name], names.clone()].concat() {
            names.extend(other_spellings(&place, program.quoted_paths()));
        }

        for name in names {
            // The problem's file replaces the submission's own copy of it, but nothing else.
            let clashes = |(other_index, (other, _)): (usize, &(PathBuf, _))| {
                let replaces = *other == name && other_index < own_count && index >= own_count;
                !replaces && (other.starts_with(&name) || name.starts_with(other))
            };
            let has_room = execution.files.len() < original_count + MAX_COPIES;
            if has_room && !execution.files.iter().enumerate().any(clashes) {
                let copy = match &execution.files[index].1 {
                    Contents::Path(path) => Contents::Path(path.clone()),
                    Contents::File(file) => Contents::File(file.try_clone()?),
                    _ => continue,
                };
                execution.add_file(name, copy);
            }
        }
    }
    Ok(())
}

/// Returns the names under which the program may have written the output file `name`, the right one
/// first.
pub fn output_names(name: &Path, program: &Program<'_>) -> Vec<PathBuf> {
    let mut names = vec![name.to_owned(), program.entry_folder().join(name)];
    names.extend(other_spellings(name, program.quoted_paths()));
    names
}

/// Returns the space that a run's files need, which must not count as the program's memory.
fn staging_space_for(execution: &Execution<'_>) -> ByteSize {
    let metadata = execution.files.iter().filter_map(|(_, contents)| match contents {
        Contents::Path(path) => path.metadata().ok(),
        Contents::File(file) => file.metadata().ok(),
        _ => None,
    });
    let total: u64 = metadata.map(|file| file.len() + FILE_OVERHEAD).sum();
    ByteSize(total.next_power_of_two()).max(MIN_STAGING_SPACE)
}
