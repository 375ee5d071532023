//! Tells an ICPC package's validators and graders from the files that were left beside them, such
//! as `validate.ctd.template` or `validate.cpp.old`.

use std::path::Path;

use crate::problem::{extension, files_under, is_source, read_start};

/// The extensions of the format's languages that Tribunal lacks. A validator in one of them is no
/// leftover, so it must not be passed over in favour of another.
const OTHER_LANGUAGES: &str = "a68 adb apl cl cob cr cs d dart erl ex f90 forth frt fs fth hs jl \
    lisp lua m ml mod nim odin pas php pl rb rkt scala sh sim sno ss st swift ts vb zig";

/// Whether `path` is a leftover among `all` the candidates for one role.
///
/// A template always is. So is whatever does not look like a program, if another candidate does.
/// Without such a candidate it may be in a language that `tribunal.toml` adds.
pub fn is_leftover(path: &Path, all: &[&Path]) -> bool {
    is_template(path)
        || (!looks_like_program(path) && all.iter().any(|other| looks_like_program(other)))
}

/// Whether this is one of the templates that BAPCtools leaves for the setter to fill in.
pub fn is_template(path: &Path) -> bool {
    extension(path) == "template"
}

fn looks_like_program(path: &Path) -> bool {
    if is_template(path) {
        return false;
    }
    // A folder that cannot be listed may be a program, and using it reports the error.
    let Ok(files) = files_under(path) else { return true };
    let has_script = ["build", "run"].iter().any(|name| path.join(name).is_file());
    has_script || files.iter().any(|file| looks_like_source(&file.path))
}

fn looks_like_source(file: &Path) -> bool {
    match extension(file) {
        "" => read_start(file, 2).is_ok_and(|start| start == b"#!"),
        other => is_source(file) || OTHER_LANGUAGES.split(' ').any(|known| known == other),
    }
}
