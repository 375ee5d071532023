//! [`RequestContext`] tells a handler who makes the request, and gives it the service.
//!
//! `admission` makes the context, and handlers take it as an extractor. The site's cookies are read
//! and written here too.

use std::net::IpAddr;
use std::ops::Deref;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::{COOKIE, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::response::{AppendHeaders, IntoResponse, Response};
use jiff::Timestamp;

use super::guard::{PublicUrl, header_text};
use super::notice::Notice;
use super::recent::Recent;
use super::{HttpError, HttpResult};
use crate::web::service::accounts::{browser_proof, new_credential};
use crate::web::service::{Account, Credential, Service, StoreResult, Viewer};

/// The cookie with which a browser proves that it has logged in to an account before.
const PROOF_COOKIE: &str = "tribunal-known";
const SESSION_COOKIE: &str = "tribunal";
/// Over TLS, this prefix keeps a neighbouring host from planting the cookie.
const SECURE_SESSION_COOKIE: &str = "__Host-tribunal";
/// The cookie that holds the language of the statement that was last chosen.
pub const LANGUAGE_COOKIE: &str = "tribunal-language";
pub const YEAR_SECONDS: i64 = 365 * 86_400;
const DEFAULT_PORT: u16 = 8080;

/// One request, with the user who makes it. It dereferences to its [`Viewer`].
#[derive(Clone)]
pub struct RequestContext {
    pub viewer: Viewer,
    pub request: Parts,
    /// Whether the client is a program or a page's script, which wants JSON in place of a page.
    pub wants_json: bool,
    pub notices: Arc<Recent<Notice>>,
    /// Whether users reach the server over TLS, through a proxy.
    is_secure: bool,
}

impl RequestContext {
    /// Makes the context of a request that came from `peer`. Nobody is logged in until
    /// [`Self::identify`] is called.
    pub fn new(
        service: Arc<Service>,
        notices: Arc<Recent<Notice>>,
        public_url: Option<&PublicUrl>,
        peer: IpAddr,
        request: Parts,
    ) -> Self {
        let headers = &request.headers;
        let mut address = peer.to_canonical();
        // Only a proxy on this machine is believed about the client's address.
        if public_url.is_some() && address.is_loopback() {
            address = forwarded_for(headers).unwrap_or(address);
        }
        let viewer = Viewer {
            problem_set: service.library.current(),
            service,
            now: Timestamp::now(),
            account: None,
            address,
            browser_proof: cookie(headers, PROOF_COOKIE).and_then(|proof| proof.parse().ok()),
        };
        Self {
            viewer,
            wants_json: is_for_programs(&request)
                || header_text(headers, "accept") == Some("application/json"),
            is_secure: public_url.is_some_and(|url| url.origin.starts_with("https:")),
            notices,
            request,
        }
    }

    /// Finds the account that makes the request.
    pub fn identify(&mut self) -> StoreResult<()> {
        self.viewer.account = match self.credential() {
            Some((kind, secret)) if self.service.has_accounts() => {
                self.service.store.account_with_credential(kind, secret, self.now)?
            }
            _ => self.service.local_account.clone(),
        };
        Ok(())
    }

    /// Returns the request's token or session. A token counts only in the API and at `/metrics`. A
    /// request with a bad token does not fall back to its session cookie.
    fn credential(&self) -> Option<(Credential, &str)> {
        if let Some((scheme, token)) =
            self.header("authorization").and_then(|value| value.split_once(' '))
            && scheme.eq_ignore_ascii_case("bearer")
        {
            return is_for_programs(&self.request).then_some((Credential::Token, token.trim()));
        }
        Some((Credential::Session, self.session_secret()?))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header_text(&self.request.headers, name)
    }

    /// Starts a session for `account`, and adds its cookies to `response`.
    pub fn start_session(&self, account: &Account, response: Response) -> HttpResult {
        let secret = new_credential(&self.service.store, Credential::Session, account, "")?;
        let seconds = Credential::SESSION_LIFETIME.as_secs();
        let response = self.with_cookie(response, self.session_cookie(), &secret, seconds);
        Ok(self.with_cookie(response, PROOF_COOKIE, &browser_proof(account).to_hex(), YEAR_SECONDS))
    }

    /// Ends the request's session, and has `response` remove its cookie.
    pub fn end_session(&self, response: Response) -> HttpResult {
        if let Some(secret) = self.session_secret() {
            self.service.store.end_session(secret)?;
        }
        Ok(self.with_cookie(response, self.session_cookie(), "", 0))
    }

    fn session_secret(&self) -> Option<&str> {
        self.cookie(self.session_cookie())
    }

    pub fn cookie(&self, name: &str) -> Option<&str> {
        cookie(&self.request.headers, name)
    }

    fn session_cookie(&self) -> &str {
        if self.is_secure { SECURE_SESSION_COOKIE } else { SESSION_COOKIE }
    }

    pub fn with_cookie(
        &self,
        response: Response,
        name: &str,
        value: &str,
        seconds: i64,
    ) -> Response {
        let name = full_cookie_name(&self.request.headers, name);
        let secure = if self.is_secure { "; Secure" } else { "" };
        let cookie =
            format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}");
        (AppendHeaders([(SET_COOKIE, cookie)]), response).into_response()
    }
}

impl Deref for RequestContext {
    type Target = Viewer;

    fn deref(&self) -> &Viewer {
        &self.viewer
    }
}

impl FromRequestParts<()> for RequestContext {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &()) -> HttpResult<Self> {
        parts.extensions.remove().ok_or_else(|| HttpError::internal("a request was not admitted"))
    }
}

fn is_for_programs(request: &Parts) -> bool {
    let path = request.uri.path();
    path.starts_with("/api/") || path == "/metrics"
}

/// Returns the last address in `X-Forwarded-For`. The proxy wrote that address, and the client may
/// have made up the others.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    list.rsplit(',').next()?.trim().parse().ok()
}

/// Browsers share cookies among all the ports of a host, so a judge on a port of its own adds that to
/// their names.
fn full_cookie_name(headers: &HeaderMap, name: &str) -> String {
    let host = header_text(headers, "host").and_then(|host| host.parse::<Authority>().ok());
    match host.and_then(|host| host.port_u16()) {
        None | Some(DEFAULT_PORT) => name.to_owned(),
        Some(port) => format!("{name}-{port}"),
    }
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let name = &full_cookie_name(headers, name);
    // The header is split as bytes, since another program on this host may have left a cookie that
    // is not text.
    let lines = headers.get_all(COOKIE).iter();
    let mut pairs = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    pairs.find_map(|pair| str::from_utf8(pair).ok()?.trim().strip_prefix(name)?.strip_prefix('='))
}
