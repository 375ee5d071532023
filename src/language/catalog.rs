//! The known languages: the built-in ones with a course's changes laid over them.

use std::collections::BTreeMap;
use std::path::Path;

use super::template;
use crate::config::{Config, LanguageTable};
use crate::model::{BuildSpec, Limits, PerLanguage, RunSpec};
use crate::text::suggest;

const BUILT_IN: &str = concat!(
    include_str!("languages.toml"),
    include_str!("kotlin.toml"),
    include_str!("drivers/cpp.toml"),
    include_str!("drivers/java.toml"),
    include_str!("drivers/javascript.toml"),
    include_str!("drivers/python.toml")
);

/// A language whose table is complete enough to be used.
#[derive(Debug)]
pub struct Language {
    pub id: String,
    pub name: String,
    pub table: LanguageTable,
}

/// All languages. A course's own come first, so they win a shared extension. Those that are
/// `like` another come last, so they never do.
#[derive(Debug)]
pub struct Catalog {
    languages: Vec<Language>,
}

/// A `[languages.ID]` table that cannot work.
#[derive(Debug, thiserror::Error)]
#[error("{file}: [languages.{id}] {fault}")]
pub struct CatalogError {
    file: String,
    id: String,
    fault: String,
}

impl Catalog {
    pub fn new(config: &Config) -> Result<Self, CatalogError> {
        let built_in: Config = toml::from_str(BUILT_IN).expect("the built-in languages are tested");
        let mut built_in = built_in.languages;
        let mut tables = Vec::new();
        for (id, table) in &config.languages {
            tables.push((
                id.clone(),
                table.clone().with_defaults_from(built_in.remove(id).unwrap_or_default()),
            ));
        }
        let unchanged: Vec<_> = built_in.keys().cloned().collect();
        tables.extend(built_in);
        tables.sort_by_key(|(_, table)| table.like.is_some());

        let mut languages = Vec::new();
        for (id, table) in tables {
            let refuse = |fault| {
                let file = config.path.clone().unwrap_or_default().display().to_string();
                CatalogError { file, id: id.clone(), fault }
            };
            let table = inherit(table, &languages).map_err(refuse)?;
            if config.languages.contains_key(&id) {
                check(&table).map_err(|fault| {
                    let similar = suggest(&id, unchanged.iter().map(String::as_str));
                    let hint = similar
                        .map(|id| format!("; to change a built-in language, did you mean `{id}`?"));
                    refuse(fault + &hint.unwrap_or_default())
                })?;
            }
            languages.push(Language::new(id, table));
        }
        Ok(Self { languages })
    }

    pub fn all(&self) -> &[Language] {
        &self.languages
    }

    /// The language with this id, name or extension, in any letter case.
    pub fn named(&self, name: &str) -> Result<&Language, String> {
        let same = |text: &String| text.eq_ignore_ascii_case(name);
        let found = (self.languages.iter().find(|language| same(&language.id))).or_else(|| {
            self.languages.iter().find(|l| same(&l.name) || l.extensions().iter().any(same))
        });
        found.ok_or_else(|| {
            let ids: Vec<_> = self.languages.iter().map(|language| language.id.as_str()).collect();
            format!("unknown language `{name}`; the languages are {}", ids.join(", "))
        })
    }

    /// The language of a source file, by its extension.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        self.languages.iter().find(|language| language.is_source(path))
    }
}

impl Language {
    pub(super) fn new(id: String, mut table: LanguageTable) -> Self {
        for extension in table.extensions.iter_mut().chain(&mut table.headers).flatten() {
            *extension = extension.trim_start_matches(['*', '.']).to_lowercase();
        }
        Self { name: table.name.clone().unwrap_or_else(|| id.clone()), id, table }
    }

    pub fn extensions(&self) -> &[String] {
        self.table.extensions.as_deref().unwrap_or_default()
    }

    /// Whether a problem takes this language, or the one that it is like.
    pub fn is_allowed_by(&self, recipe: &BuildSpec) -> bool {
        let is_ours = |id: &String| *id == self.id || Some(id) == self.table.like.as_ref();
        recipe.languages.is_empty() || recipe.languages.iter().any(is_ours)
    }

    /// A problem's limits, with this language's allowance.
    pub fn limits_in(&self, run: &RunSpec) -> Limits {
        let allowance = run.allowances.get(self.key_in(&run.allowances));
        allowance.map_or(run.limits, |allowance| allowance.apply(run.limits))
    }

    pub(super) fn setting<'a, T>(&self, values: &'a PerLanguage<T>) -> &'a T {
        values.of(self.key_in(&values.by_id))
    }

    /// Its own id where that has an entry, and otherwise that of the language which it is like.
    fn key_in<T>(&self, by_id: &BTreeMap<String, T>) -> &str {
        self.table.like.as_ref().filter(|_| !by_id.contains_key(&self.id)).unwrap_or(&self.id)
    }

    pub fn is_source(&self, path: &Path) -> bool {
        has_extension(path, self.extensions())
    }

    pub(super) fn is_companion(&self, path: &Path) -> bool {
        has_extension(path, self.table.companions.as_deref().unwrap_or_default())
    }

    pub(super) fn is_header(&self, path: &Path) -> bool {
        has_extension(path, self.table.headers.as_deref().unwrap_or_default())
            || self.is_companion(path)
    }

    /// Whether error output holds this runtime's report of refused memory.
    pub(super) fn ran_out_of_memory(&self, text: &str) -> bool {
        self.table.out_of_memory.as_ref().is_some_and(|pattern| pattern.is_match(text))
    }
}

fn has_extension(path: &Path, extensions: &[String]) -> bool {
    path.extension()
        .is_some_and(|ours| extensions.iter().any(|known| ours.eq_ignore_ascii_case(known)))
}

/// Completes a table from the language that it is `like`. Variables are inherited one by one.
fn inherit(mut table: LanguageTable, known: &[Language]) -> Result<LanguageTable, String> {
    let Some(like) = &table.like else { return Ok(table) };
    let originals = || known.iter().filter(|language| language.table.like.is_none());
    let base = originals().find(|language| language.id == *like).ok_or_else(|| {
        let ids: Vec<_> = originals().map(|language| language.id.as_str()).collect();
        format!("cannot be like `{like}`; choose from {}", ids.join(", "))
    })?;
    let mut base = base.table.clone();
    base.name = None;
    base.env.get_or_insert_default().extend(table.env.take().into_iter().flatten());
    Ok(table.with_defaults_from(base))
}

fn check(table: &LanguageTable) -> Result<(), String> {
    let required = [
        (&table.extensions, r#"extensions = ["rb"]"#),
        (&table.tool, r#"tool = ["ruby"]"#),
        (&table.run, r#"run = ["{tool}", "{program}/{entry}"]"#),
    ];
    if let Some((_, example)) =
        required.iter().find(|(key, _)| key.as_ref().is_none_or(Vec::is_empty))
    {
        return Err(format!("needs a line such as {example}"));
    }
    let commands = [&table.locate, &table.version, &table.build, &table.run];
    let support = table.support.iter().flat_map(|support| &support.command);
    let env = table.env.iter().flat_map(|env| env.values());
    let driver = table.function.iter().flat_map(|function| function.build.iter().flatten());
    let mut names = table.function.iter().flat_map(|function| function.files.keys());
    if let Some(name) = names.find(|name| Path::new(name).file_name() != Some(name.as_ref())) {
        return Err(format!("has the driver file `{name}`; give a name without a folder"));
    }
    commands
        .into_iter()
        .flatten()
        .flatten()
        .chain(support)
        .chain(env)
        .chain(driver.filter(|word| *word != "{build}"))
        .try_for_each(|word| template::check(word))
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
