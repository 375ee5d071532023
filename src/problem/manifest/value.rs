//! Keys that may be written in several shapes: a string, a list, or a table by language.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::{Manifest, misplaced};
use crate::model::PerLanguage;
use crate::text::{Diagnostic, suggest};

/// Unlike an untagged enum, this keeps the place of every string.
pub enum Value {
    Text(String),
    List(Vec<Spanned<String>>),
    Table(BTreeMap<String, Spanned<Value>>),
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Shapes)
    }
}

struct Shapes;

impl<'de> de::Visitor<'de> for Shapes {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text in quotes, or a list of it")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Value::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Value, A::Error> {
        Deserialize::deserialize(de::value::MapAccessDeserializer::new(table)).map(Value::Table)
    }
}

impl Manifest {
    pub(super) fn text(&self, value: &Spanned<Value>) -> Result<Spanned<String>, Diagnostic> {
        match value.get_ref() {
            Value::Text(text) => Ok(Spanned::new(value.span(), text.clone())),
            _ => self.refuse(value, "unexpected list or table", "expected text in quotes"),
        }
    }

    /// The values of `keys` in the table `name`. A value that is no table is that of the first key.
    pub(super) fn program_keys<'a, const N: usize>(
        &self,
        value: &'a Spanned<Value>,
        name: &str,
        keys: [&str; N],
    ) -> Result<[Option<&'a Spanned<Value>>; N], Diagnostic> {
        let Value::Table(table) = value.get_ref() else {
            return Ok(std::array::from_fn(|at| (at == 0).then_some(value)));
        };
        if let Some((key, at)) = table.iter().find(|(key, _)| !keys.contains(&key.as_str())) {
            let label = match suggest(key, keys) {
                _ if misplaced::is_known("", key) => misplaced::ABOVE.to_owned(),
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("the keys of [{name}] are {}", keys.join(", ")),
            };
            return self.refuse(at, format!("unknown key `{key}`"), label);
        }
        Ok(keys.map(|key| table.get(key)))
    }

    /// A list, where a lone string is a list of one.
    pub(super) fn items<'a>(
        &self,
        value: impl Into<Option<&'a Spanned<Value>>>,
    ) -> Result<Vec<Spanned<String>>, Diagnostic> {
        let Some(value) = value.into() else { return Ok(Vec::new()) };
        match value.get_ref() {
            Value::Text(text) => Ok(vec![Spanned::new(value.span(), text.clone())]),
            Value::List(items) => Ok(items.clone()),
            Value::Table(_) => {
                self.refuse(value, "unexpected table", "expected text in quotes, or a list of it")
            }
        }
    }

    /// The same without places.
    pub fn strings(&self, value: &Option<Spanned<Value>>) -> Result<Vec<String>, Diagnostic> {
        Ok(self.items(value)?.into_iter().map(Spanned::into_inner).collect())
    }

    /// A list of arguments, where a lone string is split like a shell's words.
    pub(super) fn words<'a>(
        &self,
        value: impl Into<Option<&'a Spanned<Value>>>,
    ) -> Result<Vec<String>, Diagnostic> {
        let Some(value) = value.into() else { return Ok(Vec::new()) };
        let items = self.items(value)?;
        if let Some(item) = items.iter().find(|item| item.get_ref().contains('\0')) {
            return self.refuse(item, "an argument cannot hold a NUL character", "remove it");
        }
        match value.get_ref() {
            Value::Text(text) => shlex::split(text).map_or_else(
                || self.refuse(value, "a quote is left open", "close it, or write a list of words"),
                Ok,
            ),
            _ => Ok(items.into_iter().map(Spanned::into_inner).collect()),
        }
    }

    /// One value for all languages, or a table of values by language id.
    pub(super) fn per_language<T: Default>(
        &self,
        value: Option<&Spanned<Value>>,
        read: impl Fn(&Spanned<Value>) -> Result<T, Diagnostic>,
    ) -> Result<PerLanguage<T>, Diagnostic> {
        let Some(value) = value else { return Ok(PerLanguage::default()) };
        let Value::Table(table) = value.get_ref() else {
            return read(value).map(PerLanguage::same);
        };
        let by_id = table.iter().map(|(id, value)| Ok((id.clone(), read(value)?)));
        Ok(PerLanguage { all: T::default(), by_id: by_id.collect::<Result<_, Diagnostic>>()? })
    }
}
