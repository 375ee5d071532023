//! The table of all routes, each with the audience that may use it.
//!
//! `admission` enforces a route's rules before its handler runs. The tests walk this table, so a new
//! route fails them until they say what each kind of visitor gets from it.

use axum::handler::Handler;
use axum::routing::{self, MethodRouter};

use super::pages::{
    account, contests, history, login, notices, problem, problem_list, results, solving, teacher,
};
use super::{api, assets, monitoring};
use crate::web::service::limits::MAX_SOURCE_BYTES;

/// The size of the largest body of an ordinary form.
pub(super) const MAX_FORM_BYTES: usize = 16 << 10;
/// The size of the largest body that holds a source and an input. A form or JSON may spell each of
/// their bytes with several.
const MAX_PROGRAM_BYTES: usize = 8 << 20;

/// Who may use a route.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    /// Load balancers and monitors. They may use any host name, and need not log in.
    Probes,
    /// Anyone, whether or not they are logged in.
    Anyone,
    /// Anyone who is logged in.
    Members,
    Teachers,
}

/// What must be checked and limited before a route's handler runs.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub audience: Audience,
    /// If this is `None`, the route takes no body and ignores any that is sent.
    pub max_body_bytes: Option<usize>,
    /// Whether the handler hashes a password, which only a few requests may do at once.
    pub hashes_password: bool,
}

/// One method at one path.
pub struct Route {
    pub method: &'static str,
    pub path: &'static str,
    /// Whether a server without accounts lacks this route.
    pub(super) needs_accounts: bool,
    pub(super) rules: Rules,
    pub(super) handler: MethodRouter,
}

pub fn all_routes() -> Vec<Route> {
    use Audience::{Anyone, Members, Probes, Teachers};

    vec![
        get("/assets/{name}", Anyone, assets::serve),
        get("/login", Anyone, login::login_form).needs_accounts(),
        post("/login", Anyone, login::log_in).hashes_password(),
        get("/join", Anyone, login::join_form).needs_accounts(),
        post("/join", Anyone, login::join).hashes_password(),
        post("/logout", Anyone, login::log_out).needs_accounts(),
        get("/account", Members, account::page).needs_accounts(),
        post("/account/details", Members, account::correct).needs_accounts(),
        post("/account/password", Members, account::change_password).hashes_password(),
        post("/account/tokens", Members, account::make_token).needs_accounts(),
        post("/account/tokens/{id}/revoke", Members, account::revoke_token).needs_accounts(),
        get("/notices/{id}", Members, notices::page),
        get("/", Members, problem_list::page),
        get("/problems/{problem}", Members, problem::page),
        get("/problems/{problem}/files/{name}", Members, problem::attachment),
        get("/problems/{problem}/handouts/{name}", Members, problem::handout),
        post("/problems/{problem}/submit", Members, solving::submit).max_body(MAX_PROGRAM_BYTES),
        post("/problems/{problem}/run", Members, solving::run).max_body(MAX_PROGRAM_BYTES),
        post("/problems/{problem}/upload", Members, solving::upload).max_body(MAX_PROGRAM_BYTES),
        post("/editor/decode", Members, solving::decode_file).max_body(MAX_SOURCE_BYTES),
        get("/runs/{id}", Members, results::run_page),
        get("/runs/{id}/panel", Members, results::run_panel),
        get("/runs/{id}/input", Members, results::run_input),
        get("/submissions", Members, history::page),
        get("/submissions/{id}", Members, results::submission_page),
        get("/submissions/{id}/panel", Members, results::submission_panel),
        get("/submissions/{id}/source", Members, results::source),
        get("/submissions/{id}/input", Members, results::submission_input),
        post("/submissions/{id}/stress", Members, solving::search),
        post("/submissions/{id}/rejudge", Teachers, teacher::rejudge_one),
        get("/scoreboard", Members, contests::practice_scoreboard),
        get("/contests", Members, contests::list),
        get("/contests/{contest}", Members, contests::page),
        get("/teacher", Teachers, teacher::page),
        get("/teacher/gradebook.csv", Teachers, teacher::gradebook),
        post("/teacher/rejudge", Teachers, teacher::rejudge_many),
        post("/teacher/join-code", Teachers, teacher::change_joining).needs_accounts(),
        post("/teacher/accounts/{id}/password", Teachers, teacher::reset_password)
            .hashes_password(),
        post("/teacher/accounts/{id}/role", Teachers, teacher::change_role).needs_accounts(),
        post("/teacher/accounts/{id}/details", Teachers, teacher::correct_account).needs_accounts(),
        get("/healthz", Probes, monitoring::health),
        get("/metrics", Teachers, monitoring::metrics),
        get("/api/v1/openapi.json", Anyone, api::description),
        post("/api/v1/tokens", Anyone, api::make_token).hashes_password(),
        get("/api/v1/languages", Members, api::languages),
        get("/api/v1/problems", Members, api::problems),
        get("/api/v1/problems/{problem}", Members, api::problem),
        get("/api/v1/submissions", Members, api::submissions),
        post("/api/v1/submissions", Members, api::submit).max_body(MAX_PROGRAM_BYTES),
        get("/api/v1/submissions/{id}", Members, api::submission),
    ]
}

fn get<T: 'static>(path: &'static str, audience: Audience, handler: impl Handler<T, ()>) -> Route {
    let rules = Rules::without_body(audience);
    Route { method: "GET", path, needs_accounts: false, rules, handler: routing::get(handler) }
}

fn post<T: 'static>(path: &'static str, audience: Audience, handler: impl Handler<T, ()>) -> Route {
    let rules = Rules { audience, max_body_bytes: Some(MAX_FORM_BYTES), hashes_password: false };
    Route { method: "POST", path, needs_accounts: false, rules, handler: routing::post(handler) }
}

impl Rules {
    pub fn without_body(audience: Audience) -> Self {
        Self { audience, max_body_bytes: None, hashes_password: false }
    }
}

impl Route {
    fn needs_accounts(self) -> Self {
        Self { needs_accounts: true, ..self }
    }

    /// Only accounts have passwords, so such a route needs accounts too.
    fn hashes_password(mut self) -> Self {
        self.rules.hashes_password = true;
        self.needs_accounts()
    }

    fn max_body(mut self, bytes: usize) -> Self {
        self.rules.max_body_bytes = Some(bytes);
        self
    }
}
