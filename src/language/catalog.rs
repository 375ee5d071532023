//! [`Catalog`] lists the known languages: the built-in ones, with the changes and additions that a
//! course makes in `tribunal.toml`.
//!
//! Every language in a catalog has at least one extension, one tool and a run command.

use std::path::Path;

use super::Language;
use super::adapter_files::add_adapter_files;
use super::placeholders::{FRAMEWORK_PLACEHOLDERS, check_placeholders};
use crate::config::{Config, LanguageTable};
use crate::text::suggest;

const BUILT_IN: &str = concat!(
    include_str!("languages.toml"),
    include_str!("kotlin.toml"),
    include_str!("adapters/frameworks.toml"),
    include_str!("drivers/cpp.toml"),
    include_str!("drivers/java.toml"),
    include_str!("drivers/javascript.toml"),
    include_str!("drivers/python.toml")
);

/// All languages, in order of precedence. An extension that several share belongs to the first.
/// A course's own languages come first, and those that are `like` another come last.
#[derive(Clone, Debug)]
pub struct Catalog {
    languages: Vec<Language>,
}

/// A `[languages.ID]` table that cannot work.
#[derive(Debug, thiserror::Error)]
#[error("{file}: [languages.{id}] {cause}")]
pub struct CatalogError {
    file: String,
    id: String,
    cause: String,
}

impl Catalog {
    /// Lays a course's tables over the built-in ones, and checks the result.
    pub fn new(config: &Config) -> Result<Self, CatalogError> {
        let built_in: Config = toml::from_str(BUILT_IN).expect("the built-in languages are tested");
        let mut built_in = built_in.languages;
        built_in.values_mut().for_each(add_adapter_files);

        let mut tables = Vec::new();
        for (id, table) in config.languages.clone() {
            let defaults = built_in.remove(&id).unwrap_or_default();
            tables.push((id, table.with_defaults_from(defaults)));
        }
        let unchanged_ids: Vec<_> = built_in.keys().cloned().collect();
        tables.extend(built_in);
        tables.sort_by_key(|(_, table)| table.like.is_some());

        let mut catalog = Self { languages: Vec::new() };
        for (id, table) in tables {
            let error = |cause| {
                let file = config.path.clone().unwrap_or_default().display().to_string();
                CatalogError { file, id: id.clone(), cause }
            };
            let table = catalog.inherit(table).map_err(error)?;
            if config.languages.contains_key(&id)
                && let Err(mut cause) = check(&table)
            {
                if let Some(similar) = suggest(&id, unchanged_ids.iter().map(String::as_str)) {
                    cause += &format!("; to change a built-in language, did you mean `{similar}`?");
                }
                return Err(error(cause));
            }
            catalog.languages.push(Language::new(id, table));
        }
        Ok(catalog)
    }

    pub fn all(&self) -> &[Language] {
        &self.languages
    }

    /// Returns the languages that are not `like` another.
    pub(super) fn originals(&self) -> impl Iterator<Item = &Language> {
        self.languages.iter().filter(|language| language.table.like.is_none())
    }

    /// Returns the language with this id, or else with this name or extension, in any letter case.
    pub fn named(&self, name: &str) -> Result<&Language, String> {
        let is_name = |text: &String| text.eq_ignore_ascii_case(name);
        let by_id = self.languages.iter().find(|language| is_name(&language.id));
        let by_alias = (self.languages.iter())
            .find(|language| is_name(&language.name) || language.extensions().iter().any(is_name));
        by_id.or(by_alias).ok_or_else(|| {
            format!("unknown language `{name}`; the languages are {}", list_ids(&self.languages))
        })
    }

    /// Returns the language of a source file, by its extension.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        self.languages.iter().find(|language| language.is_source(path))
    }

    /// Completes a table from the language that it is `like`. The name is not inherited, and
    /// environment variables are inherited one by one.
    fn inherit(&self, mut table: LanguageTable) -> Result<LanguageTable, String> {
        let Some(like) = &table.like else { return Ok(table) };
        let Some(original) = self.originals().find(|language| language.id == *like) else {
            let choices = list_ids(self.originals());
            return Err(format!("cannot be like `{like}`; choose from {choices}"));
        };
        let mut defaults = original.table.clone();
        defaults.name = None;
        defaults.env.get_or_insert_default().extend(table.env.take().unwrap_or_default());
        Ok(table.with_defaults_from(defaults))
    }
}

fn list_ids<'a>(languages: impl IntoIterator<Item = &'a Language>) -> String {
    let ids: Vec<_> = languages.into_iter().map(|language| language.id.as_str()).collect();
    ids.join(", ")
}

/// Checks that a table has the required keys, and that its placeholders and file names are valid.
fn check(table: &LanguageTable) -> Result<(), String> {
    for (value, example) in [
        (&table.extensions, r#"extensions = ["rb"]"#),
        (&table.tool, r#"tool = ["ruby"]"#),
        (&table.run, r#"run = ["{tool}", "{program}/{entry}"]"#),
    ] {
        if value.as_ref().is_none_or(Vec::is_empty) {
            return Err(format!("needs a line such as {example}"));
        }
    }

    let commands = [&table.locate, &table.version, &table.build, &table.run];
    let mut words: Vec<_> = commands.into_iter().flatten().flatten().collect();
    if let Some(support) = &table.support {
        words.extend(&support.command);
    }
    if let Some(testlib) = &table.testlib {
        words.extend(testlib.command.iter().chain(&testlib.uses));
    }
    if let Some(env) = &table.env {
        words.extend(env.values());
    }
    if let Some(function) = &table.function {
        for name in function.files.keys() {
            if Path::new(name).file_name() != Some(name.as_ref()) {
                return Err(format!("has the driver file `{name}`; give a name without a folder"));
            }
        }
        // Only a driver's build command may use `{build}`.
        words.extend(function.build.iter().flatten().filter(|word| *word != "{build}"));
    }
    if let Some(screen) = &table.screen {
        if screen.run.is_empty() {
            return Err("has a screen without a `run` command; add one".to_owned());
        }
        let mut own_words = screen.prepare.iter().chain(&screen.run);
        own_words.try_for_each(|word| check_placeholders(word, &["adapter"]))?;
    }
    for (name, framework) in &table.frameworks {
        if framework.run.is_empty() {
            return Err(format!("has the framework `{name}` without a `run` command; add one"));
        }
        let commands = [&framework.version, &framework.prepare, &framework.run]
            .into_iter()
            .chain(&framework.build);
        let mut own_words = commands.flatten();
        own_words.try_for_each(|word| check_placeholders(word, FRAMEWORK_PLACEHOLDERS))?;
    }
    words.iter().try_for_each(|word| check_placeholders(word, &[]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn catalog(text: &str) -> Result<Catalog, CatalogError> {
        Catalog::new(&toml::from_str(text).unwrap())
    }

    #[test]
    fn built_in_languages_are_complete() {
        for language in catalog("").unwrap().all() {
            assert_eq!(check(&language.table), Ok(()), "{}", language.id);
            assert!(language.table.self_test.is_some() && language.table.install.is_some());
        }
    }

    #[test]
    fn an_override_keeps_the_other_keys() {
        let catalog = catalog("[languages.c]\nflags = ['-O0']").unwrap();
        let c = catalog.of_file(Path::new("SUM.C")).unwrap();
        assert_eq!((c.name.as_str(), c.table.flags.clone()), ("C", Some(vec!["-O0".to_owned()])));
    }

    #[test]
    fn a_language_like_another_follows_its_changes_and_leaves_it_the_extension() {
        let catalog =
            catalog("[languages.python]\nflags = ['-O']\n[languages.pypy]\nstarter = 'x'").unwrap();
        let pypy = &catalog.named("pypy").unwrap().table;
        assert_eq!(pypy.flags, Some(vec!["-O".to_owned()]));
        assert_eq!(pypy.env.as_ref().unwrap()["PYTHONUTF8"], "1");
        assert_eq!(catalog.of_file(Path::new("a.py")).unwrap().id, "python");
        assert_eq!(catalog.named("py").unwrap().id, "python");
    }

    #[test]
    fn only_an_original_language_can_be_imitated() {
        for like in ["pyton", "pypy", "mine"] {
            let error = catalog(&format!("[languages.mine]\nlike = '{like}'")).unwrap_err();
            assert!(error.to_string().contains(&format!("be like `{like}`; choose")), "{error}");
        }
    }

    #[test]
    fn a_misspelt_id_or_placeholder_is_explained() {
        let error = catalog("[languages.pyton]\nflags = []").unwrap_err().to_string();
        assert!(error.contains("needs a line") && error.contains("`python`"), "{error}");
        let error = catalog("[languages.c]\nrun = ['{progam}/a.out']").unwrap_err().to_string();
        assert!(error.contains("{program}"), "{error}");
    }
}
