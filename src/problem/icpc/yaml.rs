//! Reads the YAML files of an ICPC package. No other file knows the parser.
//!
//! Every scalar is kept as the string that its author wrote, so that `1e9` or `007` reaches a
//! program unchanged. Reading a key takes it out of its [`Settings`], and [`Settings::finish`]
//! reports the keys that nothing took. A key without a value counts as absent.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::options::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use crate::problem::{LoadError, Notes, Result, read_text};

/// Keys that decide verdicts, and so are an error in the wrong file or version of the format.
const CHECKER_KEYS: [&str; 3] =
    ["validator_flags", "output_validator_flags", "output_validator_args"];

/// A map of settings, which is a whole file or a section of one.
#[derive(Clone, Default)]
pub struct Settings {
    /// The file that the settings were read from. If `has_file` is false, the folder that lacks it.
    pub path: PathBuf,
    pub has_file: bool,
    /// The keys that lead to this section, each followed by a dot.
    prefix: String,
    map: Map<String, Value>,
    /// The keys that were asked for, against which mistyped ones are recognised.
    known_keys: Vec<&'static str>,
}

impl Settings {
    pub fn empty(path: &Path) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &read_text(path)?)
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let map = match parse(text) {
            Ok(Value::Null) => Map::new(),
            Ok(Value::Object(map)) => map,
            Ok(_) => {
                return Err(LoadError::invalid(path, "expected lines of the form `key: value`"));
            }
            Err(error) => {
                return Err(LoadError::invalid(path, format!("it is not valid YAML: {error}")));
            }
        };
        Ok(Self { map, has_file: true, ..Self::empty(path) })
    }

    pub fn has(&self, key: &str) -> bool {
        self.map.get(key).is_some_and(|value| !value.is_null())
    }

    pub fn has_section(&self, key: &str) -> bool {
        self.map.get(key).is_some_and(Value::is_object)
    }

    /// Returns the first of `keys` that is set.
    pub fn first_of<'a>(&self, keys: &[&'a str]) -> Option<&'a str> {
        keys.iter().copied().find(|key| self.has(key))
    }

    pub fn keys(&self) -> Vec<String> {
        self.map.keys().cloned().collect()
    }

    /// Makes an error whose sentence starts with the key's name and goes on with `text`.
    pub fn error(&self, key: &str, text: impl Display) -> LoadError {
        LoadError::invalid(&self.path, format!("`{}{key}` {text}", self.prefix))
    }

    pub fn unsupported(&self, feature: impl Display) -> LoadError {
        LoadError::unsupported(&self.path, feature)
    }

    /// Fails as [`Self::error`] does if any of `keys` is set.
    pub fn forbid(&self, keys: &[&str], text: &str) -> Result<()> {
        self.first_of(keys).map_or(Ok(()), |key| Err(self.error(key, text)))
    }

    /// Drops keys that have no bearing on judging.
    pub fn ignore(&mut self, keys: &[&str]) {
        self.map.retain(|key, _| !keys.contains(&key.as_str()));
    }

    pub fn take(&mut self, key: &'static str) -> Option<Value> {
        self.known_keys.push(key);
        self.map.remove(key).filter(|value| !value.is_null())
    }

    /// Takes a key and converts its value. On failure, the error says that it must be `expected`.
    pub fn take_as<T>(
        &mut self,
        key: &'static str,
        expected: &str,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.take(key) else { return Ok(None) };
        convert(&value).map(Some).ok_or_else(|| self.error(key, format!("must be {expected}")))
    }

    pub fn text(&mut self, key: &'static str) -> Result<Option<String>> {
        self.take_as(key, "one value", text)
    }

    pub fn words(&mut self, key: &'static str) -> Result<Option<Vec<String>>> {
        self.take_as(key, "a list of words", words)
    }

    /// Takes a number that must lie in `range`.
    pub fn number(
        &mut self,
        key: &'static str,
        expected: &str,
        range: RangeInclusive<f64>,
    ) -> Result<Option<f64>> {
        self.take_as(key, expected, |value| number(value).filter(|number| range.contains(number)))
    }

    /// Takes a word, in any letter case, and returns the value that `choices` pairs with it.
    pub fn choice<T: Copy>(
        &mut self,
        key: &'static str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>> {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        self.take_as(key, &format!("one of {}", names.join(", ")), |value| {
            let word = value.as_str()?;
            let (_, choice) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
            Some(*choice)
        })
    }

    /// Takes the map under `key`, which is empty if there is none.
    pub fn section(&mut self, key: &str) -> Result<Self> {
        let map = match self.map.remove(key) {
            None | Some(Value::Null) => Map::new(),
            Some(Value::Object(map)) => map,
            Some(_) => return Err(self.error(key, "must be a map of keys to values")),
        };
        Ok(Self { prefix: format!("{}{key}.", self.prefix), map, ..Self::empty(&self.path) })
    }

    /// Adds a remark for each key that nothing took. A mistyping of a known key is an error.
    pub fn finish(self, notes: &mut Notes) -> Result<()> {
        for (key, value) in &self.map {
            let unknown = format!("unknown key `{}{key}`", self.prefix);
            let mut known_keys = self.known_keys.iter();
            // A known key tolerates one mistake for every seven characters.
            let nearest =
                known_keys.find(|known| strsim::osa_distance(key, known) <= known.len() / 7);
            let has_words = words(value).is_some_and(|words| !words.is_empty());
            let cause = if let Some(nearest) = nearest {
                format!("{unknown}; did you mean `{nearest}`?")
            } else if has_words && CHECKER_KEYS.contains(&key.as_str()) {
                unknown
                    + "; it belongs in another file or version of the format, and verdicts could \
                       be wrong without it"
            } else {
                notes.remark(&self.path, format!("has the {unknown}, which is not used"));
                continue;
            };
            return Err(LoadError::invalid(&self.path, cause));
        }
        Ok(())
    }
}

pub fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}

/// Converts a list of scalars, or one scalar that is split at white space.
pub fn words(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Null => Some(Vec::new()),
        Value::String(text) => Some(text.split_whitespace().map(String::from).collect()),
        Value::Array(items) => items.iter().map(text).collect(),
        _ => None,
    }
}

pub fn number(value: &Value) -> Option<f64> {
    parse_number(value.as_str()?)
}

/// Parses a number as YAML writes it. The result may be infinite, but is never NaN.
pub fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim().replace('_', "").replace(".inf", "inf");
    text.parse().ok().filter(|number: &f64| !number.is_nan())
}

/// Parses YAML into a value whose scalars are all strings. The parser gives a scalar's own text
/// only when asked for a string, so a first pass finds out where the scalars are.
fn parse(text: &str) -> Result<Value, serde_saphyr::Error> {
    let options = || {
        serde_saphyr::options! {
            duplicate_keys: DuplicateKeyPolicy::LastWins,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
            with_snippet: false,
        }
    };
    let first_pass: Value = serde_saphyr::from_str_with_options(text, options())?;
    if first_pass.is_null() {
        return Ok(first_pass);
    }
    serde_saphyr::with_deserializer_from_str_with_options(text, options(), |deserializer| {
        Verbatim(&first_pass).deserialize(deserializer)
    })
}

/// The second pass over a value. It holds the first pass's result for that value, which shows where
/// to expect a list, a map or a scalar. Each scalar is read as a string.
struct Verbatim<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for Verbatim<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Null => IgnoredAny::deserialize(deserializer).map(|_| Value::Null),
            Value::Array(_) => deserializer.deserialize_seq(self),
            Value::Object(_) => deserializer.deserialize_map(self),
            _ => String::deserialize(deserializer).map(Value::String),
        }
    }
}

impl<'de> Visitor<'de> for Verbatim<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(Verbatim(&self.0[items.len()]))? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            let first_pass =
                self.0.get(&key).ok_or_else(|| de::Error::custom("a key is not text"))?;
            map.insert(key, access.next_value_seed(Verbatim(first_pass))?);
        }
        Ok(Value::Object(map))
    }
}
