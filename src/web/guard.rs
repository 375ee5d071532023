//! Keeps other web sites out, and gives every response its security headers.
//!
//! A page elsewhere can make the learner's browser send requests here. It cannot forge `Host`,
//! `Origin` or `Sec-Fetch-Site`, and without CORS headers it cannot read a reply.

use std::net::IpAddr;
use std::str::FromStr;

use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::request::Parts;
use axum::http::uri::{Authority, Uri};

use super::reply::Refusal;

const HEADERS: [(&str, &str); 8] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'; trusted-types panel",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
    ("x-robots-tag", "noindex"),
];

/// The address at which a proxy shows the server, such as `https://judge.example.edu`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl(String);

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let fault = "expected a scheme and a host with no path, as in https://judge.example.edu";
        let uri: Uri = text.to_lowercase().parse().map_err(|_| fault)?;
        match (uri.scheme_str(), uri.authority(), uri.path(), uri.query()) {
            (Some(scheme @ ("http" | "https")), Some(host), "/", None) => {
                let usual = if scheme == "http" { ":80" } else { ":443" };
                Ok(Self(format!("{scheme}://{}", host.as_str().trim_end_matches(usual))))
            }
            _ => Err(fault),
        }
    }
}

impl std::fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// How the server is reached.
#[derive(Debug)]
pub struct Site {
    pub url: Option<PublicUrl>,
    /// Without accounts, a name that a stranger could point at this machine must not be answered.
    pub is_loopback_only: bool,
}

pub fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub fn is_json(headers: &HeaderMap) -> bool {
    let media_type = text(headers, "content-type").and_then(|value| value.split(';').next());
    media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"))
}

pub fn names_loopback(headers: &HeaderMap) -> bool {
    let Some(Ok(host)) = text(headers, "host").map(Authority::from_str) else { return false };
    let host = host.host().trim_matches(['[', ']']).to_lowercase();
    host == "localhost"
        || host.ends_with(".localhost")
        || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

impl Site {
    pub fn is_secure(&self) -> bool {
        self.url.as_ref().is_some_and(|url| url.0.starts_with("https:"))
    }

    pub fn admit(&self, request: &Parts) -> Result<(), Refusal> {
        let headers = &request.headers;
        if self.is_loopback_only && !names_loopback(headers) {
            return Err(Refusal::forbidden(
                "Without accounts, this judge answers only at localhost. Start it with --accounts to use another name.",
            ));
        }
        let is_own = |origin: &str| {
            self.url.as_ref().is_some_and(|url| url.0 == origin)
                || origin
                    .split_once("://")
                    .is_some_and(|(_, host)| Some(host) == text(headers, "host"))
        };
        // Programs send neither header, and browsers send the first only over TLS and to localhost.
        let is_foreign = match text(headers, "sec-fetch-site") {
            Some(site) => site != "same-origin" && site != "none",
            None => text(headers, "origin").is_some_and(|origin| !is_own(origin)),
        };
        let is_link = request.method.is_safe()
            && text(headers, "sec-fetch-mode").is_none_or(|mode| mode == "navigate")
            && !headers.contains_key(header::ORIGIN);
        if is_foreign && !is_link {
            return Err(Refusal::forbidden(
                "This request came from another web site, so it was refused.",
            ));
        }
        Ok(())
    }

    /// The client's address. Only a proxy on this machine is believed, and only its own entry.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let peer = peer.to_canonical();
        let forwarded = || {
            let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
            list.rsplit(',').next()?.trim().parse().ok()
        };
        if self.url.is_some() && peer.is_loopback() { forwarded().unwrap_or(peer) } else { peer }
    }
}

/// Adds each header that the response has not chosen itself.
pub fn protect(headers: &mut HeaderMap) {
    for (name, value) in HEADERS {
        headers.entry(HeaderName::from_static(name)).or_insert(HeaderValue::from_static(value));
    }
}
