//! Turns the keys of `problem.toml` into a problem. The limits are read here, and so are the
//! *allowances*, which give slow languages more time and memory. Each larger table is read in a
//! file of its own. Cases, groups and the validator are added later, by `native.rs`.

use std::collections::BTreeMap;
use std::time::Duration;

use super::keys::Allowances;
use super::{Manifest, span_of, value_of};
use crate::model::{Allowance, Limits, Problem};
use crate::problem::{Location, Result};
use crate::units::ByteSize;

const MAX_FACTOR: f64 = 100.0;
/// The allowances that `allowances = true` stands for, each as a language's id, a factor on the
/// time limit, and extra seconds. Each of these languages also gets twice the memory.
const USUAL_ALLOWANCES: [(&str, f64, u64); 4] =
    [("java", 2.0, 1), ("kotlin", 2.0, 1), ("python", 3.0, 2), ("javascript", 3.0, 2)];

impl Manifest<'_> {
    /// Makes a problem of all the settings that do not depend on its cases.
    pub fn problem_without_cases(&self, location: &Location) -> Result<Problem> {
        let keys = &self.keys;
        let mut problem = location.new_problem(keys.title.as_deref());
        let Problem { info, spec, authoring } = &mut problem;

        spec.check.comparison = self.comparison()?;
        spec.check.checker = self.checker()?;
        spec.build = self.build_spec()?;
        spec.run.staging = self.staging()?;
        spec.run.allowances = self.allowances()?;
        spec.run.limits = self.limits();
        spec.run.any_exit_code = keys.any_exit_code;
        spec.run.typed = self.is_typed()?;

        authoring.reference = self.reference()?;
        authoring.shape = self.shape(spec.build.function.as_ref())?;
        authoring.generator = self.generator()?;

        info.source = keys.source.clone();
        info.tags = self.strings(&keys.tags)?;
        info.aliases = self.strings(&keys.aliases)?;
        info.disclosure = keys.feedback;
        Ok(problem)
    }

    fn limits(&self) -> Limits {
        let default = Limits::default();
        Limits {
            time: value_of(&self.keys.time_limit).map_or(default.time, |limit| limit.0),
            memory: self.keys.memory_limit.map_or(default.memory, |limit| limit.0),
            output: self.keys.output_limit.map_or(default.output, |limit| limit.0),
        }
    }

    /// Whether `time_limit` is written as a bare number.
    pub fn time_limit_lacks_unit(&self) -> bool {
        span_of(&self.keys.time_limit)
            .is_some_and(|span| !self.file.text()[span].contains(char::is_alphabetic))
    }

    /// Reads how much more time and memory slow languages get, by language id.
    fn allowances(&self) -> Result<BTreeMap<String, Allowance>> {
        let mut allowances = BTreeMap::new();
        match &self.keys.allowances {
            Some(Allowances::Switch(true)) => {
                for (language, time_factor, extra_seconds) in USUAL_ALLOWANCES {
                    let allowance = Allowance {
                        time_factor,
                        extra_time: Duration::from_secs(extra_seconds),
                        memory_factor: 2.0,
                        extra_memory: ByteSize(0),
                    };
                    allowances.insert(language.to_owned(), allowance);
                }
            }
            Some(Allowances::ByLanguage(tables)) => {
                let factor = |setting| self.number(setting, 1.0..=MAX_FACTOR, "invalid factor");
                for (language, keys) in tables {
                    let allowance = Allowance {
                        time_factor: factor(&keys.time_factor)?.unwrap_or(1.0),
                        extra_time: keys.extra_time.map_or(Duration::ZERO, |extra| extra.0),
                        memory_factor: factor(&keys.memory_factor)?.unwrap_or(1.0),
                        extra_memory: keys.extra_memory.map_or(ByteSize(0), |extra| extra.0),
                    };
                    allowances.insert(language.clone(), allowance);
                }
            }
            _ => {}
        }
        Ok(allowances)
    }
}
