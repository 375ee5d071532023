//! The middleware that enforces a route's [`Rules`] before its handler runs.
//!
//! It refuses other sites, identifies the account, and checks the route's audience. Only then does
//! it read the body, so no body is kept for a client who may not use the route. It also gives every
//! error its final form, whichever step the error came from.

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{ConnectInfo, Request, State};
use axum::http::StatusCode;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::middleware::Next;
use axum::response::{AppendHeaders, IntoResponse, Response};
use serde_json::json;
use tokio::sync::Semaphore;

use super::body::{discard_body, read_body};
use super::guard::{PublicUrl, is_cross_site, is_host_loopback};
use super::notice::Notice;
use super::pages::error_page;
use super::recent::Recent;
use super::repeats::Repeats;
use super::response::{json, redirect};
use super::routes::{Audience, MAX_FORM_BYTES, Rules};
use super::{HttpError, HttpResult, RequestContext};
use crate::web::links;
use crate::web::service::{Role, Service, ServiceError};

/// The state that this middleware shares across all routes. Costly requests wait at its semaphores,
/// where they hold neither a thread nor a large body.
pub struct Admission {
    service: Arc<Service>,
    public_url: Option<PublicUrl>,
    repeats: Repeats,
    notices: Arc<Recent<Notice>>,
    password_hashes: Semaphore,
    large_bodies: Semaphore,
    /// An account's id picks one of these, which keeps the account from taking all `large_bodies`.
    large_body_per_account: [Semaphore; 64],
}

pub async fn admit(
    State((admission, rules)): State<(Arc<Admission>, Rules)>,
    ConnectInfo(peer): ConnectInfo<IpAddr>,
    request: Request,
    next: Next,
) -> Response {
    let (parts, body) = request.into_parts();
    let public_url = admission.public_url.as_ref();
    let mut context = RequestContext::new(
        admission.service.clone(),
        admission.notices.clone(),
        public_url,
        peer,
        parts,
    );

    let result = match authorise(&mut context, rules.audience, public_url) {
        Ok(()) => admission.call_handler(context.clone(), rules, body, next).await,
        // A change of password ends the session with which a double click sends it again.
        Err(error) if error.status == StatusCode::UNAUTHORIZED && rules.hashes_password => {
            let body = read_body(body, MAX_FORM_BYTES).await.unwrap_or_default();
            Ok(admission.repeats.respond(&context, &body, async { error.into_response() }).await)
        }
        Err(error) => {
            discard_body(body).await;
            Err(error)
        }
    };
    let mut response = result.into_response();
    match response.extensions_mut().remove() {
        Some(error) => error_response(&context, error),
        None => response,
    }
}

fn authorise(
    context: &mut RequestContext,
    audience: Audience,
    public_url: Option<&PublicUrl>,
) -> HttpResult<()> {
    if audience == Audience::Probes {
        return Ok(());
    }
    if let Some(message) = reason_to_refuse_site(context, public_url) {
        // An error page would show the judge's title, which another site must not learn.
        context.wants_json = true;
        return Err(HttpError::forbidden(message));
    }

    context.identify()?;
    let suspended = context.viewer.account.take_if(|account| account.role == Role::Suspended);
    if audience != Audience::Anyone && suspended.is_some() {
        return Err(ServiceError::Suspended.into());
    }
    if audience != Audience::Anyone {
        context.account()?;
    }
    if audience == Audience::Teachers && !context.is_staff() {
        return Err(HttpError::forbidden("Only a teacher can do this."));
    }
    Ok(())
}

fn reason_to_refuse_site(
    context: &RequestContext,
    public_url: Option<&PublicUrl>,
) -> Option<&'static str> {
    if !context.service.has_accounts() && !is_host_loopback(&context.request.headers) {
        Some(
            "Without accounts, this judge answers only at localhost. \
             Start it with --accounts to use another name.",
        )
    } else if is_cross_site(&context.request, public_url) {
        Some("This request came from another web site, so it was refused.")
    } else {
        None
    }
}

impl Admission {
    pub fn new(service: Arc<Service>, public_url: Option<PublicUrl>) -> Self {
        Self {
            service,
            public_url,
            repeats: Repeats::default(),
            notices: Arc::default(),
            password_hashes: Semaphore::new(2),
            large_bodies: Semaphore::new(16),
            large_body_per_account: std::array::from_fn(|_| Semaphore::new(1)),
        }
    }

    /// Waits for the request's turn, reads its body, and calls the handler. The permits are held
    /// until the handler is done.
    async fn call_handler(
        &self,
        mut context: RequestContext,
        rules: Rules,
        body: Body,
        next: Next,
    ) -> HttpResult {
        let mut permits = Vec::new();
        let mut bytes = Bytes::new();
        if let Some(max_bytes) = rules.max_body_bytes {
            let may_be_large =
                body.size_hint().upper().is_none_or(|size| size > MAX_FORM_BYTES as u64);
            if may_be_large && let Some(account) = &context.account {
                let index = account.id as usize % self.large_body_per_account.len();
                permits.push(self.large_body_per_account[index].acquire().await);
                permits.push(self.large_bodies.acquire().await);
            }
            bytes = read_body(body, max_bytes).await?;
        } else {
            discard_body(body).await;
        }
        if rules.hashes_password {
            permits.push(self.password_hashes.acquire().await);
        }

        // A submission counts from the moment when all of it has arrived.
        context.viewer.refresh();
        let mut request = Request::from_parts(context.request.clone(), bytes.clone().into());
        request.extensions_mut().insert(context.clone());
        Ok(self.repeats.respond(&context, &bytes, next.run(request)).await)
    }
}

/// Shows an error as JSON or as a page, or sends a browser that is not logged in to the login form.
fn error_response(context: &RequestContext, error: HttpError) -> Response {
    let needs_login = error.status == StatusCode::UNAUTHORIZED;
    let body = if context.wants_json {
        json(json!({ "error": error.message }))
    } else if needs_login && context.request.method.is_safe() {
        let wanted_path = context.request.uri.path_and_query().map_or("/", |path| path.as_str());
        return redirect(&format!("/login?next={}", links::encode(wanted_path)));
    } else {
        error_page(context, &error).into_response()
    };
    let retry_after =
        AppendHeaders(error.retry_after_seconds.map(|seconds| (RETRY_AFTER, seconds)));
    let challenge = needs_login.then_some([(WWW_AUTHENTICATE, "Bearer")]);
    (error.status, retry_after, challenge, body).into_response()
}
