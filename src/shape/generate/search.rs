//! The generator's entry points. They write one draft, or attempt at an input, after another until
//! the validator accepts one. They give up after a fixed number of drafts or of drawn values, so
//! they always end.

use super::draft::{Draft, DrawResult, MAX_DISCARDED, MAX_DRAWN};
use super::random::Random;
use super::sample::MAX_SCALE;
use crate::shape::model::Shape;

const MAX_DRAFTS: i128 = 60;

impl Shape {
    /// Generates a valid input. The error names the rule that could not be satisfied. `scale` runs
    /// from 0, for the smallest inputs, to 100, where sizes reach their upper bounds.
    ///
    /// The same seed and scale give the same bytes on every machine and in every release.
    pub fn generate(&self, seed: u64, scale: u8) -> Result<Vec<u8>, String> {
        self.search(seed, MAX_SCALE.min(scale.into()), MAX_DRAFTS)
    }

    /// Looks for a small input, with more drafts than usual, to show that the shape can be met.
    pub(crate) fn find_any_input(&self) -> DrawResult<Vec<u8>> {
        self.search(/* seed */ 0, /* wanted_scale */ 0, 10 * MAX_DRAFTS)
    }

    fn search(&self, seed: u64, wanted_scale: i128, max_drafts: i128) -> DrawResult<Vec<u8>> {
        let mut random = Random::new(seed);
        let mut draws_left = if wanted_scale == 0 { 5 * MAX_DISCARDED } else { MAX_DRAWN };
        let mut first_error = String::new();
        for attempt in 0..max_drafts {
            // After three drafts the scale strays ever further, in case no input fits at this one.
            let drift = 2 * (attempt - 2).max(0);
            let scale =
                random.between((wanted_scale - drift).max(0), MAX_SCALE.min(wanted_scale + drift));

            let mut draft = Draft::new(self, &mut random, scale);
            let Err(error) = self.write_and_validate(&mut draft) else {
                return Ok(draft.text.into_bytes());
            };
            if attempt == 0 {
                first_error = error;
            }
            draws_left -= draft.drawn + draft.discarded;
            if draws_left < 0 {
                break;
            }
        }
        Err(first_error)
    }

    fn write_and_validate(&self, draft: &mut Draft) -> DrawResult {
        draft.block(&self.body)?;
        self.validate(draft.text.as_bytes()).map_err(|mismatch| mismatch.message)
    }
}
