//! What the sandbox promises, for each kind of user and each kind of isolation.
//!
//! Most tests judge `probe.c`, which tries one *action* per case, such as `read PATH`. The probe
//! aims only at what its test made, and is first seen to succeed without isolation. Its
//! targets are open to all users, so that file permissions cannot pass for isolation.

/// Makes two tests of each function that takes a [`fixture::Fixture`]. Run by root, they cover both
/// kinds of user.
macro_rules! for_each_user {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            use crate::isolation::fixture::{Fixture, User};

            #[test]
            fn as_the_current_user() {
                super::$name(&Fixture::new(User::Current));
            }

            #[test]
            #[ignore = "needs root, to become another user"]
            fn as_an_ordinary_user() {
                super::$name(&Fixture::new(User::Ordinary));
            }
        }
    )+};
}

mod bare_root;
mod choice;
mod facilities;
mod files;
mod fixture;
pub mod host;
mod languages;
mod leftovers;
mod limits;
mod neighbours;
