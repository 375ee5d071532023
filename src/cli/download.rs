//! Reads what a class has handed in, from a course system's download or from the data folder of `serve`.

use std::path::Path;

use anyhow::Result;

use crate::class::intake::{self, IntakeContext};
use crate::class::policy::Policy;
use crate::class::served::Scorer;
use crate::model::Download;

#[cfg_attr(
    not(feature = "web"),
    expect(unused_variables, clippy::ptr_arg, reason = "only a server's data needs them")
)]
pub fn read(
    path: &Path,
    context: &IntakeContext,
    policy: &mut Policy,
    scorer: Option<Scorer>,
    warnings: &mut Vec<String>,
) -> Result<Download> {
    #[cfg(feature = "web")]
    if let Some(store) = super::server_data::open(path)? {
        return super::server_data::download(&store, context, policy, scorer, warnings);
    }
    Ok(intake::read(path, context)?)
}
