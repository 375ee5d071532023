//! Parses the value of `--nats`, and the contents of a credentials file.
//!
//! A [`Secret`] has neither `Display` nor `Debug`, and an [`Address`] is displayed without its
//! secret. So no message can show a secret.

use std::fmt;
use std::str::FromStr;

use async_nats::ServerAddr;
use percent_encoding::percent_decode_str;

use super::error::ClusterError;

const DEFAULT_SCHEME: &str = "nats://";
const NKEY_SEED_LENGTH: usize = 58;

/// One NATS server, or several servers of one NATS cluster.
#[derive(Default)]
pub struct Address {
    pub(super) servers: Vec<ServerAddr>,
    /// The first credentials that any of the URLs holds.
    pub(super) secret: Option<Secret>,
}

/// The credentials with which a client logs in to the server.
#[derive(Clone, PartialEq)]
pub enum Secret {
    Token(String),
    Password {
        user: String,
        password: String,
    },
    NKeySeed(String),
    /// The text of a `.creds` file, which holds a JWT and its seed.
    Creds(String),
}

impl Secret {
    /// Parses a credentials file, and recognises the kind of secret from its contents.
    pub fn from_file_text(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.contains("BEGIN NATS USER JWT") {
            Some(Self::Creds(format!("{text}\n")))
        } else if let Some(seed) = text.lines().map(str::trim).find(|line| is_nkey_seed(line)) {
            Some(Self::NKeySeed(seed.to_owned()))
        } else {
            (text.lines().count() == 1).then(|| Self::from_login(text, str::to_owned))
        }
    }

    /// Parses `USER:PASSWORD` or a token, and applies `unescape` to each part.
    fn from_login(login: &str, unescape: fn(&str) -> String) -> Self {
        match login.split_once(':') {
            Some((user, password)) => {
                Self::Password { user: unescape(user), password: unescape(password) }
            }
            None => Self::Token(unescape(login)),
        }
    }
}

fn is_nkey_seed(line: &str) -> bool {
    line.len() == NKEY_SEED_LENGTH
        && line.starts_with("SU")
        && line.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

impl FromStr for Address {
    type Err = ClusterError;

    /// Parses URLs that are separated by commas. A password may hold a comma too, so only a comma
    /// that is followed by a scheme starts a new URL.
    fn from_str(text: &str) -> Result<Self, ClusterError> {
        let mut address = Self::default();
        let mut start = 0;
        for (comma, _) in text.match_indices(',') {
            if scheme_of(text[comma + 1..].trim_start()).is_some() {
                address.add_url(text[start..comma].trim())?;
                start = comma + 1;
            }
        }
        address.add_url(text[start..].trim())?;
        Ok(address)
    }
}

impl Address {
    /// Adds the servers of a URL of the form `[SCHEME://][LOGIN@]HOST[,HOST]...`.
    fn add_url(&mut self, url: &str) -> Result<(), ClusterError> {
        let scheme = scheme_of(url);
        let rest = &url[scheme.map_or(0, str::len)..];
        // A password may hold any character, escaped or not, so it ends at the last `@`.
        let (login, hosts) = rest.rsplit_once('@').unwrap_or(("", rest));
        if hosts.contains("://") || (scheme.is_none() && login.contains("://")) {
            return Err(ClusterError::InvalidUrl);
        }
        if !login.is_empty() {
            let unescape = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
            self.secret.get_or_insert(Secret::from_login(login, unescape));
        }

        let scheme = scheme.unwrap_or(DEFAULT_SCHEME);
        for host in hosts.split(',') {
            let host = host.trim().trim_end_matches('/');
            match format!("{scheme}{host}").parse::<ServerAddr>() {
                // A path or a query could hold a secret, which would then be displayed.
                Ok(server) if !server.host().is_empty() && !host.contains(['/', '?', '#']) => {
                    self.servers.push(server);
                }
                _ => return Err(ClusterError::InvalidUrl),
            }
        }
        Ok(())
    }
}

/// Returns the supported scheme that `url` starts with, in lower case.
fn scheme_of(url: &str) -> Option<&'static str> {
    let url = url.to_ascii_lowercase();
    [DEFAULT_SCHEME, "tls://"].into_iter().find(|scheme| url.starts_with(scheme))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let urls: Vec<_> = self.servers.iter().map(ServerAddr::as_url_str).collect();
        f.write_str(&urls.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn password(user: &str, password: &str) -> Option<Secret> {
        Some(Secret::Password { user: user.to_owned(), password: password.to_owned() })
    }

    #[test]
    fn a_url_is_shown_without_its_secret_whatever_that_holds() {
        for (text, shown, secret) in [
            ("hub", "nats://hub", None),
            ("NATS://hub:4333/", "nats://hub:4333", None),
            ("tls://[::1]:4222", "tls://[::1]:4222", None),
            ("nats://s3cret@hub", "nats://hub", Some(Secret::Token("s3cret".to_owned()))),
            ("nats://u:a%2Fb@hub", "nats://hub", password("u", "a/b")),
            ("u:a/b#c,d@e:f@hub:1", "nats://hub:1", password("u", "a/b#c,d@e:f")),
            ("tls://u:p@one,two", "tls://one,tls://two", password("u", "p")),
            ("nats://u:p@one, tls://u:p@two", "nats://one,tls://two", password("u", "p")),
        ] {
            let address: Address = text.parse().unwrap();
            assert_eq!(address.to_string(), shown);
            assert!(address.secret == secret, "{text}");
        }
    }

    #[test]
    fn a_bad_url_is_not_quoted() {
        for text in [
            "",
            "nats://u:s3cret",
            "http://u:s3cret@hub",
            "ws://s3cret",
            "hub/?token=s3cret",
            "s3cret@",
        ] {
            let error = text.parse::<Address>().err().unwrap().to_string();
            assert!(error.contains("nats://HOST") && !error.contains("s3cret"), "{text}: {error}");
        }
    }

    #[test]
    fn a_credentials_file_is_known_by_its_contents() {
        let parse = Secret::from_file_text;
        let seed = format!("SU{}", "A7".repeat(28));
        assert!(parse("u:p%41:q\r\n") == password("u", "p%41:q"));
        assert!(parse(" t \n") == Some(Secret::Token("t".to_owned())));
        assert!(parse(&format!("{seed}\r\nUPUBLIC\r\n")) == Some(Secret::NKeySeed(seed)));
        assert!(matches!(parse("-----BEGIN NATS USER JWT-----\nx\n"), Some(Secret::Creds(_))));
        assert!(parse("").is_none() && parse("a\nb").is_none());
    }
}
