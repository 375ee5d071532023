//! Downloads made in the test.
