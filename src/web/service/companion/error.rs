//! The reasons why a problem from the browser extension is not saved, and the limits on its size.

use std::io;

pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
pub const MAX_SAMPLES: usize = 200;

/// Each text in an error has been escaped, so the messages are safe to print on a terminal.
#[derive(Debug, thiserror::Error)]
pub enum CompanionError {
    #[error("the problem is larger than {} MiB or has more than {MAX_SAMPLES} samples", MAX_MESSAGE_BYTES >> 20)]
    TooLarge,
    #[error("this is not a problem from Competitive Companion: {0}")]
    Malformed(String),
    #[error(
        "`{0}` is interactive, and the extension sends no interactor to judge it with; \
         `tribunal new ID --kind interactive` starts one"
    )]
    Interactive(String),
    #[error(
        "`{0}` came without samples, so there is nothing to judge; \
         `tribunal new ID` starts a problem for cases of your own"
    )]
    NoSamples(String),
    #[error("{0} is itself a problem; serve the folder that holds your problems")]
    InsideProblem(String),
    #[error("cannot save the problem in {0}: {1}")]
    Unwritable(String, io::Error),
}
