//! The keys of a `[languages.ID]` table, which describes how to build and run one language.
//!
//! The built-in languages are written in the same form as those in `tribunal.toml`. A command is a
//! list of words, in which a word in braces, such as `{tool}`, is a placeholder that
//! `crate::language` fills in. "The tool" here is the language's compiler or interpreter.
//!
//! The serialized table is hashed to name a toolchain's builds in the cache, so programs are built
//! again after a value changes.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::framework::FrameworkTable;
use super::function::FunctionTable;
use super::pattern::Pattern;
use super::syntax::Syntax;
use crate::units::{ByteSize, Quantity};

/// A language as it is written down. Every key is optional, since one that is absent is taken
/// from the built-in language of the same id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    /// The name that people see.
    pub name: Option<String>,
    /// The id of a language that supplies the absent keys, and for which this one may stand in.
    pub like: Option<String>,
    /// The extensions of the language's sources.
    pub extensions: Option<Vec<String>>,
    /// The extensions of files that sources include, and that are not compiled by themselves.
    pub headers: Option<Vec<String>>,
    /// The extensions of another language's sources, which are linked in where both are present.
    pub companions: Option<Vec<String>>,
    /// The advice that is given when the tool is missing.
    pub install: Option<String>,
    /// Names or paths of the compiler or interpreter. The first that exists is `{tool}`.
    pub tool: Option<Vec<String>>,
    /// Other programs that the tool runs.
    pub needs: Option<Vec<String>>,
    /// A command that prints where the real tool is, in case `{tool}` is a version manager's shim.
    pub locate: Option<Vec<String>>,
    /// A command that prints the tool's version.
    pub version: Option<Vec<String>>,
    /// Files and folders that the toolchain reads outside its own folder. A name may end in `*`.
    pub paths: Option<Vec<String>>,
    /// The folders in which libraries get installed, relative to the toolchain's own folder.
    pub libraries: Option<Vec<String>>,
    /// The environment variables of builds and runs.
    pub env: Option<BTreeMap<String, String>>,
    pub entry: Option<EntryKind>,
    /// A pattern for a source that can start a program.
    pub main: Option<Pattern>,
    /// A pattern for a statement that makes a source a program, even if another source imports it.
    pub script: Option<Pattern>,
    /// A pattern for an entry source whose program ends with no particular exit code.
    pub no_exit_code: Option<Pattern>,
    /// Matches a script that may look for files in its own folder.
    pub own_folder: Option<Pattern>,
    /// A pattern whose groups capture the names of the locales that a source asks the system for.
    pub locales: Option<Pattern>,
    /// A pattern whose groups capture the names that a source imports or includes.
    pub imports: Option<Pattern>,
    /// The name, without its extension, under which a lone source is built.
    pub rename: Option<String>,
    /// A pattern for a source that declares its own encoding, and so is not converted to UTF-8.
    pub declared_encoding: Option<Pattern>,
    /// Whether the compiler takes sources in any encoding, and keeps the bytes of their strings.
    pub takes_any_bytes: Option<bool>,
    /// The words that `{flags}` stands for.
    pub flags: Option<Vec<String>>,
    /// Flags that are added if one of the problem's flags starts with their key.
    pub implied_flags: Option<BTreeMap<String, Vec<String>>>,
    pub fallbacks: Option<Vec<Fallback>>,
    pub diagnostic: Option<DiagnosticBuild>,
    /// The command that builds a program, in a folder that holds its sources.
    pub build: Option<Vec<String>>,
    pub build_time_limit: Option<Quantity<Duration>>,
    pub build_memory_limit: Option<Quantity<ByteSize>>,
    /// The command that starts a program.
    pub run: Option<Vec<String>>,
    /// Words to put before `run` when input is typed, so that a prompt appears at once.
    pub unbuffered: Option<Vec<String>>,
    pub support: Option<Support>,
    pub testlib: Option<TestlibTable>,
    pub screen: Option<ScreenTable>,
    /// A pattern for what the runtime prints when it is refused memory.
    pub out_of_memory: Option<Pattern>,
    /// A pattern for what the runtime prints about an uncaught exception.
    pub uncaught: Option<Pattern>,
    /// A pattern for what the linker prints when a program's static data is too large.
    pub too_large: Option<Pattern>,
    /// A pattern for a build log which says that a name is not defined.
    pub undefined: Option<Pattern>,
    /// A pattern for a warning that is a likely cause of a failure. Its group captures the message.
    pub serious_warning: Option<Pattern>,
    /// A pattern for a place in a source, in error output or in a warning. Its first group ends in
    /// the file's name, and its second is the number of the line.
    pub location: Option<Pattern>,
    /// Whether a stack trace ends with the call that failed, instead of starting with it.
    pub innermost_call_last: Option<bool>,
    /// A pattern for distracting text, which is removed from build logs and error output.
    pub noise: Option<Pattern>,
    pub hints: Option<Vec<Hint>>,
    pub self_test: Option<SelfTest>,
    pub function: Option<FunctionTable>,
    pub syntax: Option<Syntax>,
    /// The frameworks for unit tests, by name. Those that a course adds join the built-in ones.
    #[serde(default)]
    pub frameworks: BTreeMap<String, FrameworkTable>,
    /// The whole program that the browser's editor starts from. It is left out of the cache key,
    /// since a new starter is no reason to build anything again.
    #[serde(skip_serializing)]
    pub starter: Option<String>,
}

impl LanguageTable {
    /// Returns this table with each absent key taken from `base`.
    pub fn with_defaults_from(self, base: Self) -> Self {
        let mut frameworks = base.frameworks;
        frameworks.extend(self.frameworks);
        // A screen imitates one `run` command, so it does not pass to a table that has another.
        let screen = if self.run.is_some() { self.screen } else { self.screen.or(base.screen) };
        // This builds a whole `Self`, so a key that is missing from the list does not compile.
        macro_rules! merge {
            ($($key:ident)*) => { Self { frameworks, screen, $($key: self.$key.or(base.$key)),* } };
        }
        merge! {
            name like extensions headers companions install tool needs locate version paths
            libraries env entry main imports rename declared_encoding flags build build_time_limit
            build_memory_limit run support testlib out_of_memory uncaught too_large noise hints self_test
            function syntax starter script no_exit_code own_folder locales takes_any_bytes implied_flags
            fallbacks diagnostic unbuffered undefined serious_warning location innermost_call_last
        }
    }
}

/// The way in which several sources become one program, which also decides what `{entry}` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// One file starts the program and loads the others.
    #[default]
    File,
    /// All sources are linked together, except other files that have a `main`.
    Linked,
    /// The compiled class that has a `main` method starts the program.
    Class,
}

/// Files that are made once per toolchain, in a folder that builds and runs see as `{support}`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Support {
    /// The text of each file, by its name.
    pub files: BTreeMap<String, String>,
    /// A command that makes more files. They may only speed things up, since it is allowed to fail.
    pub command: Vec<String>,
    /// A pattern for the sources that need the command. It is not run for others.
    pub when: Option<Pattern>,
}

/// How a problem's tools are built quickly if they include `testlib.h`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestlibTable {
    /// Flags that follow the language's own, both in `command` and in a tool's build.
    pub flags: Vec<String>,
    /// A command that precompiles the header, and the sources beside it, once for each toolchain.
    pub command: Vec<String>,
    /// The further flags by which a tool's build uses the result, which lies in `{support}`.
    pub uses: Vec<String>,
}

/// A program that runs another on many inputs, and so pays only once for a slow start.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScreenTable {
    /// The text of each of its files, by name. They lie in the folder `{adapter}`.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// A command that builds those files, once for each toolchain.
    #[serde(default)]
    pub prepare: Vec<String>,
    /// The command that takes the place of the language's `run`.
    pub run: Vec<String>,
}

/// Another way to build a program that fails with the language's own flags.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fallback {
    /// The language's flags that start with this are dropped.
    pub without: String,
    /// A pattern for the build logs after which this is tried. Without one, it is always tried.
    pub when: Option<Pattern>,
}

/// How a program that has failed is built again, in order to find the line at fault.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiagnosticBuild {
    /// Flags that follow all others.
    pub flags: Vec<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// Variables that replace those in `env` where leaks count too.
    #[serde(default)]
    pub leak_env: BTreeMap<String, String>,
    /// A pattern for a sanitizer's report in error output. Its group captures what went wrong.
    pub report: Pattern,
}

/// Advice about a well-known mistake: `when` the subject matches, Tribunal will `say` this.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hint {
    #[serde(default, rename = "in")]
    pub subject: HintSubject,
    pub when: Pattern,
    pub say: String,
}

/// The text that a hint's pattern is matched against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HintSubject {
    /// The log of a build that failed.
    #[default]
    Log,
    /// The sources of a program that failed a case, without their comments.
    Source,
    /// The error output of a run that failed.
    Stderr,
}

/// A program that shows that the toolchain works, by copying one line from input to output.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelfTest {
    /// The name of the program's file.
    pub file: String,
    pub source: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(text: &str) -> LanguageTable {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn starter_is_inherited_unless_replaced() {
        let merged = |text| table(text).with_defaults_from(table("starter = 'built in'")).starter;
        assert_eq!(merged("flags = []").as_deref(), Some("built in"));
        assert_eq!(merged("starter = 'ours'").as_deref(), Some("ours"));
    }

    #[test]
    fn starter_stays_out_of_cache_keys() {
        let key = |text| serde_json::to_string(&table(text)).unwrap();
        assert_eq!(key("starter = 'a'"), key(""));
        assert_ne!(key("flags = ['a']"), key(""));
    }
}
