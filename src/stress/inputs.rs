//! The numbered inputs of one search.

use super::{Attack, StressError};
use crate::prepare::run_generator;

/// The scale at which sizes reach their bounds.
pub const FULL: u8 = 100;

/// From small to large over the first hundred inputs. After that most are small, because those
/// are quick and find most faults, and one in twelve is as large as can be.
pub fn scale_of(number: u64) -> u8 {
    let ceiling = number.saturating_add(12).min(FULL.into());
    // Steps of the golden ratio spread evenly over any stretch.
    let part = number.wrapping_mul(618) % 1000;
    let scale =
        if number % 12 == 11 { ceiling } else { ceiling * (part + part * part / 1000) / 2000 };
    scale as u8
}

impl Attack<'_> {
    /// The input with this number, or why there is none.
    pub(super) fn input(
        &self,
        number: u64,
        scale: u8,
    ) -> Result<Result<Vec<u8>, String>, StressError> {
        let problem = self.target.problem;
        let mixed = blake3::hash([self.plan.seed, number].map(u64::to_le_bytes).as_flattened());
        let seed =
            mixed.as_bytes().iter().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        let Some((program, generation)) =
            self.target.generator.as_ref().zip(problem.authoring.generator.as_ref())
        else {
            return Ok(problem
                .authoring
                .shape
                .as_ref()
                .map_or(Err(String::new()), |shape| shape.generate(seed, scale)));
        };
        // Any language's `int` can hold this seed.
        let made = self
            .in_turn(|| run_generator(program, generation, seed >> 33))
            .map_err(StressError::Judging)?;
        Ok(match problem.authoring.shape.iter().try_for_each(|shape| shape.validate(&made)) {
            Ok(()) => Ok(made),
            Err(misfit) => Err(format!("the generator's input does not fit the shape at {misfit}")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_start_small_stay_mostly_so_and_reach_the_bounds() {
        assert!((0..8).all(|number| scale_of(number) < 20));
        assert!((0..100).any(|number| scale_of(number) == FULL));
        assert!((100..1100).filter(|&number| scale_of(number) < 50).count() > 500);
    }
}
