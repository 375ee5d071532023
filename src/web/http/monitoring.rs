//! `/healthz` for load balancers, and `/metrics` for Prometheus.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;
use serde_json::json;

use super::response::{json, with_type};
use super::{HttpResult, RequestContext};
use crate::web::service::monitoring::{health_faults, metrics_text};

pub async fn health(context: RequestContext) -> impl IntoResponse {
    let faults = health_faults(&context.service);
    let status = if faults.is_empty() { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, json(json!({ "healthy": faults.is_empty(), "reasons": faults })))
}

pub async fn metrics(context: RequestContext) -> HttpResult {
    Ok(with_type(CONTENT_TYPE, metrics_text(&context.service)?))
}
