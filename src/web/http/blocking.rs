//! The middleware that lets everything behind it block.
//!
//! Nearly every request uses the database or files, and some hash a password. Doing that on one of
//! the runtime's few async threads would hold up all other connections.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::Poll;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::task::block_in_place;

/// Runs the rest of the request under `block_in_place`, which first hands this thread's other tasks
/// to another thread. It does so for each poll, so a request holds no thread while it awaits
/// something. A panic becomes a response with the status 500.
pub async fn allow_blocking(request: Request, next: Next) -> Response {
    let mut rest = pin!(next.run(request));
    poll_fn(|context| {
        let poll_rest = || block_in_place(|| rest.as_mut().poll(context));
        catch_unwind(AssertUnwindSafe(poll_rest)).unwrap_or_else(|_panic| {
            let message = "The judge failed. Its log has the details.\n";
            Poll::Ready((StatusCode::INTERNAL_SERVER_ERROR, message).into_response())
        })
    })
    .await
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Barrier};

    use axum::Router;
    use axum::body::Body;
    use axum::middleware::from_fn;
    use hyper::service::Service;
    use hyper_util::service::TowerToHyperService;
    use tokio::task::JoinHandle;

    use super::*;

    fn send(router: &Router) -> JoinHandle<StatusCode> {
        let service = TowerToHyperService::new(router.clone().layer(from_fn(allow_blocking)));
        tokio::spawn(
            async move { service.call(Request::new(Body::empty())).await.unwrap().status() },
        )
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn a_handler_that_blocks_holds_up_no_other_request() {
        // Each request blocks until the other one has arrived.
        let barrier = Arc::new(Barrier::new(2));
        let router = Router::new().fallback(async move || {
            barrier.wait();
        });
        for request in [send(&router), send(&router)] {
            assert_eq!(request.await.unwrap(), StatusCode::OK);
        }
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn a_handler_that_panics_gives_the_status_500() {
        async fn panicking() {
            panic!("this is on purpose");
        }
        let status = send(&Router::new().fallback(panicking)).await.unwrap();
        assert_eq!(status, StatusCode::INTERNAL_SERVER_ERROR);
    }
}
