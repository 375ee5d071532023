//! `allowances`: how much more time and memory slow languages get.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::Manifest;
use crate::model::Allowance;
use crate::text::Diagnostic;
use crate::units::{ByteSize, Quantity};

const MAX_FACTOR: f64 = 100.0;
/// What `allowances = true` gives: a factor on time, and extra seconds. Memory is doubled.
const USUAL: [(&str, f64, u64); 4] =
    [("java", 2.0, 1), ("kotlin", 2.0, 1), ("python", 3.0, 2), ("javascript", 3.0, 2)];

#[derive(Default)]
pub enum Allowances {
    #[default]
    Off,
    Usual,
    Listed(BTreeMap<String, AllowanceKeys>),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AllowanceKeys {
    time_factor: Option<Spanned<f64>>,
    extra_time: Option<Quantity<Duration>>,
    memory_factor: Option<Spanned<f64>>,
    extra_memory: Option<Quantity<ByteSize>>,
}

impl<'de> Deserialize<'de> for Allowances {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Shapes)
    }
}

struct Shapes;

impl<'de> de::Visitor<'de> for Shapes {
    type Value = Allowances;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`true`, `false`, or tables such as [allowances.python]")
    }

    fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Allowances, E> {
        Ok(if is_on { Allowances::Usual } else { Allowances::Off })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, tables: A) -> Result<Allowances, A::Error> {
        let tables = de::value::MapAccessDeserializer::new(tables);
        Deserialize::deserialize(tables).map(Allowances::Listed)
    }
}

impl Manifest {
    pub fn allowances(&self) -> Result<BTreeMap<String, Allowance>, Diagnostic> {
        let usual = |(id, time_factor, seconds): (&str, f64, u64)| {
            let extra_time = Duration::from_secs(seconds);
            let allowance =
                Allowance { time_factor, extra_time, memory_factor: 2.0, ..Allowance::default() };
            (id.to_owned(), allowance)
        };
        match &self.keys.allowances {
            Allowances::Off => Ok(BTreeMap::new()),
            Allowances::Usual => Ok(USUAL.map(usual).into()),
            Allowances::Listed(tables) => {
                tables.iter().map(|(id, keys)| Ok((id.clone(), self.allowance(keys)?))).collect()
            }
        }
    }

    fn allowance(&self, keys: &AllowanceKeys) -> Result<Allowance, Diagnostic> {
        let factor = |value: &Option<Spanned<f64>>| match value {
            None => Ok(1.0),
            Some(value) if (1.0..=MAX_FACTOR).contains(value.get_ref()) => Ok(*value.get_ref()),
            Some(value) => {
                let label = format!("expected a number from 1 to {MAX_FACTOR}");
                self.refuse(value, "invalid factor", label)
            }
        };
        Ok(Allowance {
            time_factor: factor(&keys.time_factor)?,
            extra_time: keys.extra_time.map_or(Duration::ZERO, |extra| extra.0),
            memory_factor: factor(&keys.memory_factor)?,
            extra_memory: keys.extra_memory.map_or(ByteSize(0), |extra| extra.0),
        })
    }
}
