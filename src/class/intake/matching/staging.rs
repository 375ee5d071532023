//! Turns the files that `selection` chose for a problem into one file or folder on disk, which is
//! what `language::Builder` builds.
//!
//! Files are used where they lie if they have the names there that the student gave them, and no
//! other work lies among them. Otherwise they are copied to the cache, under a key made from their
//! names and contents.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::attempt_file::AttemptFile;
use super::selection::Selection;
use crate::cache::{Cache, Key};
use crate::class::file_names::common_prefix;
use crate::class::intake::item::Item;
use crate::model::{MatchedWork, SourceRoles};
use crate::units::ByteSize;

/// The builder refuses a larger submission, so a larger one is not copied.
const MAX_SUBMISSION_SIZE: ByteSize = ByteSize::mib(64);

/// A chosen file, with its path in the submission.
struct Member<'a> {
    item: &'a Item,
    path: &'a Path,
}

/// Returns the submission that the selected files make up, or why they cannot be judged. `program`
/// holds those that reports list, and `all_items` every file of the attempt. Only a failure of the
/// cache is an error.
pub fn stage(
    selection: &Selection,
    program: &[&AttemptFile],
    all_items: &[Item],
    cache: &Cache,
) -> io::Result<MatchedWork> {
    // The submission's root is the deepest of the student's folders that holds all of its files.
    let files = &selection.offered;
    let root = common_prefix(files.iter().filter_map(|file| file.name.parent()));
    let members: Vec<_> =
        files.iter().map(|file| Member { item: file.item, path: below(root, file.name) }).collect();
    let shown = shown_location(program);
    let mut roles = Box::<SourceRoles>::default();
    let mut program_files = Vec::new();
    if members.len() > 1 {
        let name_of = |file: &AttemptFile| below(root, file.name).display().to_string();
        roles.start = selection.start.map(name_of);
        roles.for_other_problems = selection.foreign.iter().map(|file| name_of(file)).collect();
        program_files = program.iter().map(|file| below(root, file.name).to_owned()).collect();
    }

    let work_in_root =
        all_items.iter().filter(|item| item.may_be_work() && item.name.starts_with(root));
    if let Some(path) = path_in_place(&members, work_in_root.count()) {
        return Ok(MatchedWork::Found {
            path: path.to_owned(),
            shown,
            roles,
            program_files,
            language: None,
        });
    }

    let key = match key_for_copy(&members, &shown) {
        Ok(key) => key,
        Err(unjudgeable) => return Ok(unjudgeable),
    };
    let mut path = match cache.entry(key, |folder| copy_into(folder, &members)) {
        Err(error) if error.kind() == io::ErrorKind::InvalidFilename => {
            return Ok(MatchedWork::Unreadable(format!(
                "a name in {shown} is too long; rename it"
            )));
        }
        result => result?,
    };
    if let [only] = &members[..] {
        path.push(only.path);
    }
    Ok(MatchedWork::Found { path, shown, roles, program_files, language: None })
}

/// Returns the path by which reports name the submission, or a list if its files share no folder.
fn shown_location(files: &[&AttemptFile]) -> String {
    let paths = files.iter().map(|file| &*file.item.shown_path);
    let common = common_prefix(paths.clone()).display().to_string();
    if common.is_empty() {
        return paths.map(Path::to_string_lossy).collect::<Vec<_>>().join(", ");
    }
    common
}

/// Returns the file or folder on disk that already is the submission, if there is one.
/// `files_in_root` counts the student's files in the submission's root, chosen or not.
fn path_in_place<'a>(members: &[Member<'a>], files_in_root: usize) -> Option<&'a Path> {
    let folder = common_prefix(members.iter().filter_map(|member| member.item.disk_path.parent()));
    if members.iter().any(|member| member.item.disk_path != folder.join(member.path)) {
        return None;
    }
    if let [only] = members {
        return Some(&only.item.disk_path);
    }
    let is_self_contained =
        members.iter().all(|Member { item, .. }| !item.is_link && !item.is_loose);
    (is_self_contained && files_in_root == members.len()).then_some(folder)
}

/// Returns the cache key for a copy of the files, or the result to report if they cannot be copied.
fn key_for_copy(members: &[Member], shown: &str) -> Result<Key, MatchedWork> {
    let size = members.iter().map(|member| member.item.size()).fold(0, u64::saturating_add);
    if size > MAX_SUBMISSION_SIZE.0 {
        return Err(MatchedWork::Unreadable(format!(
            "{shown} is larger than {MAX_SUBMISSION_SIZE}; hand in only the sources"
        )));
    }

    let mut paths: Vec<_> = members.iter().map(|member| member.path).collect();
    paths.sort();
    if let Some(pair) = paths.windows(2).find(|pair| pair[1].starts_with(pair[0])) {
        let name = pair[0].display();
        return Err(MatchedWork::Ambiguous(format!("two files are named {name}; remove one")));
    }

    let mut key = Key::of("submission");
    for Member { item, path } in members {
        key.part(path.as_os_str().as_encoded_bytes());
        key.file(&item.disk_path).map_err(|error| {
            MatchedWork::Unreadable(format!("cannot read {}: {error}", item.shown_path.display()))
        })?;
    }
    Ok(key.finish())
}

fn copy_into(folder: &Path, members: &[Member]) -> io::Result<()> {
    for Member { item, path } in members {
        let copy = folder.join(path);
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        io::copy(&mut File::open(&item.disk_path)?, &mut File::create_new(copy)?)?;
    }
    Ok(())
}

/// Returns `path` relative to `folder`.
fn below<'a>(folder: &Path, path: &'a Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}
