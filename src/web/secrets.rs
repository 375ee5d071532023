//! Passwords, and the random words behind sessions, tokens and codes.

use std::io;
use std::sync::Mutex;

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};
use unicode_normalization::UnicodeNormalization;

use super::lock;

/// One of OWASP's settings for Argon2id. A block this large goes back to the system when freed.
const MEMORY_KIB: u32 = 46 << 10;
const PASSES: u32 = 1;
/// Crockford's, which has no letter that looks like a digit.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// One hash at a time, so that a class logging in takes neither all memory nor all cores.
static HASHING: Mutex<()> = Mutex::new(());

/// Keyboards and systems spell the same Hangul or accent in different ways.
fn normal(password: &str) -> String {
    password.nfkc().collect()
}

pub fn hash_password(password: &str) -> io::Result<String> {
    let failed = |error: &dyn std::fmt::Display| io::Error::other(error.to_string());
    let params = Params::new(MEMORY_KIB, PASSES, 1, None).map_err(|error| failed(&error))?;
    let _turn = lock(&HASHING);
    let hash = Argon2::from(params).hash_password(normal(password).as_bytes());
    hash.map(|hash| hash.to_string()).map_err(|error| failed(&error))
}

/// Takes as long without a hash, so that the time does not tell who has an account.
pub fn is_password(password: &str, hash: Option<&str>) -> bool {
    let Some(Ok(hash)) = hash.map(PasswordHash::new) else {
        drop(hash_password(password));
        return false;
    };
    let _turn = lock(&HASHING);
    Argon2::default().verify_password(normal(password).as_bytes(), &hash).is_ok()
}

fn random(length: usize) -> io::Result<String> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes.iter().map(|&byte| char::from(ALPHABET[usize::from(byte) % 32])).collect())
}

/// 200 bits.
pub fn secret() -> io::Result<String> {
    random(40)
}

/// 60 bits, to be read out and typed: `k3f9-x2mq-7hdt`.
pub fn code() -> io::Result<String> {
    Ok([random(4)?, random(4)?, random(4)?].join("-"))
}

/// Forgives case, separators and letters that look like digits. Takes constant time.
pub fn is_code(typed: &str, code: &str) -> bool {
    let plain = |text: &str| {
        let letters = text.nfkc().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric());
        blake3::hash(
            letters.collect::<String>().replace('o', "0").replace(['i', 'l'], "1").as_bytes(),
        )
    };
    !code.is_empty() && plain(typed) == plain(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_matches_in_any_unicode_form_and_nothing_else_does() {
        let hash = hash_password("비밀번호 one").unwrap();
        assert!(hash.starts_with("$argon2id$"));
        assert!(is_password(&"비밀번호 one".nfd().collect::<String>(), Some(&hash)));
        assert!(!is_password("비밀번호 two", Some(&hash)) && !is_password("", Some("")));
    }

    #[test]
    fn a_code_may_be_typed_loosely_but_an_empty_one_admits_nobody() {
        assert!(is_code(" K3FO X2ML ", "k3f0-x2m1"));
        assert!(!is_code("k3f0-x2m2", "k3f0-x2m1") && !is_code("", ""));
    }
}
