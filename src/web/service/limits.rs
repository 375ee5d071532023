//! The limits on what users may hand in, and on how often. The manual states each of them.

use std::ops::RangeInclusive;

pub const MAX_SOURCE_BYTES: usize = 256 << 10;
/// The most files in one submission, and their size together.
pub const MAX_FILES: usize = 200;
pub const MAX_FILES_BYTES: usize = 1 << 20;
/// The size of the largest input that a user may give to a run.
pub const MAX_INPUT_BYTES: usize = 1 << 20;
/// The length of the longest name, student number or token label.
pub const MAX_NAME_CHARACTERS: usize = 60;
pub const PASSWORD_CHARACTERS: RangeInclusive<usize> = 8..=256;
pub const MAX_ACCOUNTS: usize = 10_000;

/// The most submissions that one student may have waiting.
pub const MAX_WAITING_SUBMISSIONS: usize = 100;
/// The most runs that one account may have waiting. Each holds its input in memory.
pub const MAX_WAITING_RUNS: usize = 4;
/// The most submissions and runs, counted together, that one student may start in a minute.
pub const PROGRAMS_PER_MINUTE: u32 = 120;
/// The most submissions that one student may make in 24 hours. This bounds their use of the disk.
pub const SUBMISSIONS_PER_DAY: i64 = 1000;
/// The most wrong passwords in a minute for one name from one address.
pub const GUESSES_PER_MINUTE: u32 = 10;
/// The most logins and joins in a minute from one address, behind which a whole school may sit.
pub const LOGINS_PER_MINUTE: u32 = 1200;
