//! Tests of the generator: its inputs are valid, follow the scale, and never change.

use super::*;

#[test]
fn every_seed_and_scale_gives_a_valid_input() {
    for (index, shape) in all_shapes().iter().enumerate() {
        for seed in 0..=100 {
            let input = shape
                .generate(seed, seed as u8)
                .unwrap_or_else(|reason| panic!("{index}, {seed}: {reason}"));
            assert_eq!(shape.validate(&input), Ok(()));
        }
    }
}

#[test]
fn sizes_run_from_their_lower_to_their_upper_bounds() {
    let sides = |seed, scale| numbers(&shape(ROBOT).generate(seed, scale).unwrap())[..2].to_vec();
    assert!((0..20).all(|seed| sides(seed, 0) == [1, 1]));
    assert!((0..20).all(|seed| sides(seed, 50).iter().all(|&side| side <= 11)));
    assert!((0..20).filter(|&seed| sides(seed, 100) == [100, 100]).count() >= 5);
}

/// Cases are pinned by hash, so a change here breaks problems that exist.
#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    let mut hash = 0u64;
    for shape in all_shapes() {
        for byte in (0..20).flat_map(|seed| shape.generate(seed, 4 * seed as u8).unwrap()) {
            hash = hash.wrapping_mul(1_000_003).wrapping_add(byte.into());
        }
    }
    assert_eq!(
        (hash, text(&shape(ROBOT).generate(1, 25).unwrap())),
        (9588609271966921960, "4 4\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n2 4 3\n")
    );
}
