//! The digest that is stored with each result, and that shows whether the result is outdated.
//!
//! The digest is a hash of the problem's [`JudgeSpec`], in which files count by their contents. So
//! a new statement, a new file time or an edit that is undone makes no result outdated.

use std::io;
use std::mem::take;

use blake3::Hash;

use crate::digest::Digester;
use crate::model::{CountedOutput, FILE_MARKER, JudgeSpec, SplitSpec};

/// The digests of a problem's spec as it is now. A result with either of them is not outdated.
#[derive(Clone, Copy)]
pub struct SpecDigests {
    /// New results are stored with this one.
    pub current: i64,
    /// What release 0.1.0 stored for the same spec.
    pub of_first_release: i64,
}

impl SpecDigests {
    /// Reads all of the spec's files.
    pub fn of(spec: &JudgeSpec) -> io::Result<Self> {
        let mut digester = Digester::default();
        let current = shorten(digester.of_spec(spec)?);
        let of_first_release = first_release_digest(spec, &mut digester)?.map_or(current, shorten);
        Ok(Self { current, of_first_release })
    }
}

/// The database holds the first 64 bits of a digest.
fn shorten(digest: Hash) -> i64 {
    i64::from_le_bytes(*digest.as_bytes().first_chunk().expect("a hash has 32 bytes"))
}

/// Release 0.1.0 hashed these settings as JSON, in this order, with each file's digest in place of
/// its path. There is no such digest if the spec uses a setting which that release did not have.
fn first_release_digest(spec: &JudgeSpec, digester: &mut Digester) -> io::Result<Option<Hash>> {
    let mut rest = spec.clone();
    for case in &mut rest.cases {
        case.name.clear();
    }
    // These come from a package's format and not from its files, so they are no change to the
    // problem.
    rest.run.counted_output = CountedOutput::default();
    if let Some(checker) = &mut rest.check.checker {
        checker.package_rules = None;
    }
    let running = (
        take(&mut rest.run.limits),
        take(&mut rest.run.any_exit_code),
        take(&mut rest.run.allowances),
        take(&mut rest.build),
        take(&mut rest.run.staging),
    );
    let checking = (
        take(&mut rest.check.comparison),
        take(&mut rest.check.checker),
        take(&mut rest.check.answers_optional),
        take(&mut rest.cases),
        take(&mut rest.scoring.root),
        take(&mut rest.scoring.grader),
    );
    if rest != JudgeSpec::default() {
        return Ok(None);
    }
    let split = SplitSpec::of(&(running, checking))?;
    let mut files = split.files.iter();
    let mut hasher = blake3::Hasher::new();
    for settings in split.settings.split(FILE_MARKER) {
        hasher.update(settings.as_bytes());
        if let Some(file) = files.next() {
            hasher.update(digester.of_file(&file.path)?.to_hex().as_bytes());
        }
    }
    Ok(Some(hasher.finalize()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::cache::Cache;

    const FILES: [(&str, &str); 4] = [
        ("problem.toml", "[checker]\nprogram = 'check.c'\nprotocol = 'icpc'"),
        ("check.c", "int main(void) { return 42; }"),
        ("cases/1.in", "2 3\n"),
        ("cases/1.out", "5\n"),
    ];

    /// Returns the digests of the problem in `FILES` with these changes, in a new folder.
    fn digests_with(changes: &[(&str, &str)]) -> SpecDigests {
        let folder = tempfile::TempDir::with_prefix("sum").unwrap();
        fs::create_dir(folder.path().join("cases")).unwrap();
        for (name, text) in FILES.iter().chain(changes) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let problem = crate::problem::load(folder.path(), &Cache::temporary().unwrap()).unwrap();
        SpecDigests::of(&problem.spec).unwrap()
    }

    fn digest_with(changes: &[(&str, &str)]) -> i64 {
        digests_with(changes).current
    }

    #[test]
    fn only_what_judging_depends_on_changes_the_digest() {
        let titled = format!("title = 'Sum'\n{}", FILES[0].1);
        let slower = format!("time_limit = '7s'\n{}", FILES[0].1);
        let same = digest_with(&[]);
        assert_eq!(digest_with(&[("problem.toml", &titled), ("statement.md", "Add.")]), same);
        for change in [
            ("problem.toml", &*slower),
            ("check.c", "int main(void) { return 43; }"),
            ("check.h", ""),
            ("cases/1.in", "1 4\n"),
            ("cases/1.out", "6\n"),
        ] {
            assert_ne!(digest_with(&[change]), same, "{change:?}");
        }
    }

    /// With another digest, an upgrade would call every stored result out of date.
    #[test]
    fn the_digest_is_that_of_earlier_releases() {
        assert_eq!(digests_with(&[]).of_first_release, -7237914588463210139);
    }
}
