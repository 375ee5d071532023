//! `[groups]`, as it is written. Matching it with the cases is left to `groups`.

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::Manifest;
use super::value::Value;
use crate::model::ScoreRule;
use crate::text::Diagnostic;

const MAX_POINTS: f64 = 1e6;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroupKeys {
    points: Option<Spanned<f64>>,
    scoring: ScoreRule,
    requires: Option<Spanned<Value>>,
    pub(super) bounds: Option<Spanned<String>>,
}

/// One `[groups.NAME]` table.
pub struct Listing {
    pub name: String,
    pub span: Range<usize>,
    pub points: Option<f64>,
    pub scoring: ScoreRule,
    pub requires: Vec<Spanned<String>>,
}

impl Manifest {
    /// The listed groups, in the file's order.
    pub fn listings(&self) -> Result<Vec<Listing>, Diagnostic> {
        let mut listings = Vec::new();
        for (name, keys) in &self.keys.groups {
            let is_invalid =
                |points: &&Spanned<f64>| !(0.0..=MAX_POINTS).contains(points.get_ref());
            if let Some(points) = keys.points.as_ref().filter(is_invalid) {
                let label = format!("expected a number from 0 to {MAX_POINTS}");
                return Err(self.file.error(points.span(), "invalid points", label));
            }
            listings.push(Listing {
                name: name.get_ref().clone(),
                span: name.span(),
                points: keys.points.as_ref().map(|points| *points.get_ref()),
                scoring: keys.scoring,
                requires: self.items(&keys.requires)?,
            });
        }
        listings.sort_by_key(|listing| listing.span.start);
        Ok(listings)
    }
}
