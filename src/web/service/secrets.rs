//! Hashes passwords, and makes the random secrets behind sessions, tokens and join codes.
//!
//! Passwords are hashed with Argon2id. They are normalised first, because keyboards and systems
//! spell the same Hangul or accent in different ways.

use std::io;
use std::sync::Mutex;

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};
use unicode_normalization::UnicodeNormalization;

use crate::locking::lock;

/// With one pass, this is one of the settings that OWASP recommends. A block of memory this large
/// goes back to the system when it is freed.
const MEMORY_KIB: u32 = 46 << 10;
const PASSES: u32 = 1;
/// Crockford's base 32, which has no letter that looks like a digit.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// Only one hash is computed at a time, so that a class which logs in together takes neither all
/// memory nor all cores.
static HASHING: Mutex<()> = Mutex::new(());

pub fn hash_password(password: &str) -> io::Result<String> {
    let params = Params::new(MEMORY_KIB, PASSES, 1, None).map_err(io::Error::other)?;
    let _guard = lock(&HASHING);
    let hash = Argon2::from(params).hash_password(normalise(password).as_bytes());
    Ok(hash.map_err(io::Error::other)?.to_string())
}

/// Whether `hash` was made from `password`. Without a hash the check takes just as long, so that
/// its time does not reveal who has an account.
pub fn verify_password(password: &str, hash: Option<&str>) -> bool {
    let Some(Ok(hash)) = hash.map(PasswordHash::new) else {
        drop(hash_password(password));
        return false;
    };
    let _guard = lock(&HASHING);
    Argon2::default().verify_password(normalise(password).as_bytes(), &hash).is_ok()
}

fn normalise(text: &str) -> String {
    text.nfkc().collect()
}

/// Makes the secret of a session or a token, which has 200 random bits.
pub fn new_secret() -> io::Result<String> {
    random_text(40)
}

/// Makes a code that can be read out and typed, such as `k3f9-x2mq-7hdt`. It has 60 random bits.
pub fn new_code() -> io::Result<String> {
    Ok([random_text(4)?, random_text(4)?, random_text(4)?].join("-"))
}

fn random_text(length: usize) -> io::Result<String> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(bytes.iter().map(|&byte| char::from(ALPHABET[usize::from(byte) % 32])).collect())
}

/// Whether `typed` is `code`, apart from case, separators and letters that look like digits.
/// Nothing matches an empty code.
pub fn matches_code(typed: &str, code: &str) -> bool {
    // Hashes are compared in constant time.
    let digest = |text| {
        let mut plain = normalise(text).to_lowercase().replace('o', "0").replace(['i', 'l'], "1");
        plain.retain(char::is_alphanumeric);
        blake3::hash(plain.as_bytes())
    };
    !code.is_empty() && digest(typed) == digest(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_matches_in_any_unicode_form_and_nothing_else_does() {
        let hash = hash_password("비밀번호 one").unwrap();
        assert!(hash.starts_with("$argon2id$"));
        assert!(verify_password(&"비밀번호 one".nfd().collect::<String>(), Some(&hash)));
        assert!(!verify_password("비밀번호 two", Some(&hash)));
        assert!(!verify_password("", Some("")));
    }

    #[test]
    fn a_code_may_be_typed_loosely_but_an_empty_one_admits_nobody() {
        assert!(matches_code(" K3FO X2ML ", "k3f0-x2m1"));
        assert!(!matches_code("k3f0-x2m2", "k3f0-x2m1"));
        assert!(!matches_code("", ""));
    }
}
