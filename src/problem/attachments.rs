//! A case's attachments: its arguments in `NAME.args`, and its files in `NAME.files/`.
//!
//! They are recognised in the listing that `pairing.rs` reads anyway, so a case without them costs
//! no further look at the disk.

use super::files::only_files_under;
use super::folder::at_most_one;
use super::{Entry, LoadError, Result, display_name, read_start};
use crate::model::Case;
use crate::text::decode;

/// This is well within what Linux lets a command line hold.
const MAX_ARGS_BYTES: u64 = 64 << 10;

/// If an entry is an attachment, returns the name of the case that it is meant for.
pub fn case_name(entry: &Entry) -> Option<String> {
    let endings: &[&str] = if entry.is_folder() { &[".files"] } else { &[".args", ".args.txt"] };
    let ending = endings.iter().find(|ending| entry.lower_name.ends_with(*ending))?;
    let name = entry.name();
    Some(display_name(&name[..name.len().checked_sub(ending.len())?]))
}

pub fn is_attachment(entry: &Entry) -> bool {
    case_name(entry).is_some()
}

/// Reads a case's attachments into it. It may have one file of arguments and one folder of files.
pub fn read_into(case: &mut Case, attachments: &[Entry]) -> Result<()> {
    if let Some(file) = at_most_one(attachments.iter().filter(|entry| !entry.is_folder()))? {
        case.args = read_arguments(file)?;
    }
    if let Some(folder) = at_most_one(attachments.iter().filter(|entry| entry.is_folder()))? {
        case.files = only_files_under(&folder.path)?;
    }
    Ok(())
}

/// Splits a file into words as a shell would, but expands nothing.
fn read_arguments(file: &Entry) -> Result<Vec<String>> {
    let error = |cause| LoadError::BadArguments(file.path.clone(), cause);
    if !file.is_file() {
        return Err(error("it is not a regular file, nor a link to one"));
    }
    let bytes = read_start(&file.path, MAX_ARGS_BYTES + 1)?;
    if bytes.len() as u64 > MAX_ARGS_BYTES {
        return Err(error("it is larger than 64 KiB; put the data in the input"));
    }
    let text = decode(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') {
        return Err(error("it holds a NUL character; remove it"));
    }
    shlex::split(&text).ok_or(error("a quote is left open; close it, or put a backslash before it"))
}
