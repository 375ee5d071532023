//! Recognises requests from other web sites, and gives every response its security headers.
//! `admission.rs` does the refusing, and checks `Host` only on a server without accounts.
//!
//! A page on another site can make a user's browser send requests here. It cannot forge the headers
//! `Host`, `Origin` and `Sec-Fetch-Site`, so those requests can be recognised and refused. It cannot
//! read a response either, since none has CORS headers.

use std::net::IpAddr;
use std::str::FromStr;

use axum::http::request::Parts;
use axum::http::uri::{Authority, Uri};
use axum::http::{HeaderMap, HeaderValue};
use axum::response::Response;

const SECURITY_HEADERS: [(&str, &str); 8] = [
    (
        "content-security-policy",
        // `panel` is the policy for trusted HTML that assets/fragments.js creates.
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
#[derive(Clone, Debug)]
pub struct PublicUrl {
    /// The address as a browser writes it in `Origin`: in lower case, without a default port.
    pub origin: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(uri) = Uri::from_str(&text.to_lowercase())
            && let Some(scheme @ ("http" | "https")) = uri.scheme_str()
            && let Some(host) = uri.authority()
            && uri.path() == "/"
            && uri.query().is_none()
        {
            let default_port = if scheme == "http" { ":80" } else { ":443" };
            let origin = format!("{scheme}://{}", host.as_str().trim_end_matches(default_port));
            return Ok(Self { origin });
        }
        Err("expected a scheme and a host with no path, as in https://judge.example.edu")
    }
}

/// Returns a header's value. A value that is not ASCII is returned as empty.
pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Whether the `Host` header names this machine in a way that no stranger controls. Anybody can
/// point a domain of their own at 127.0.0.1, and its pages would then count as the same site.
pub fn is_host_loopback(headers: &HeaderMap) -> bool {
    let Some(Ok(host)) = header_text(headers, "host").map(Authority::from_str) else {
        return false;
    };
    let host = host.host().trim_matches(['[', ']']).to_lowercase();
    host == "localhost"
        || host.ends_with(".localhost")
        || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Whether a page of another site made this request, other than by a link that the user followed.
pub fn is_cross_site(request: &Parts, public_url: Option<&PublicUrl>) -> bool {
    let header = |name| header_text(&request.headers, name);
    let is_own_origin = |origin: &str| {
        public_url.is_some_and(|url| url.origin == origin)
            || origin.split_once("://").is_some_and(|(_, host)| Some(host) == header("host"))
    };
    // Programs send neither header. Browsers send `Sec-Fetch-Site` only over TLS and to localhost.
    let is_foreign = match header("sec-fetch-site") {
        Some(site) => site != "same-origin" && site != "none",
        None => header("origin").is_some_and(|origin| !is_own_origin(origin)),
    };
    let is_link = request.method.is_safe()
        && header("sec-fetch-mode").is_none_or(|mode| mode == "navigate")
        && header("origin").is_none();
    is_foreign && !is_link
}

/// Adds each security header that the response does not set itself.
pub async fn add_security_headers(mut response: Response) -> Response {
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
