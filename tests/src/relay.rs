//! Stands between an office and its ledger, to hold up or answer chosen reads.

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use tokio::runtime::Runtime;

use crate::office::Office;

pub struct ReadRelay {
    pub url: String,
    _runtime: Runtime,
}

impl ReadRelay {
    /// `before` is given each request's path, and may answer in the ledger's place.
    pub fn new<F>(
        office: &Office,
        before: impl Fn(String) -> F + Clone + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Option<Response>> + Send,
    {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        office.set("stripe.base_url", &url);
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let ledger = reqwest::Url::parse(office.ledger_url()).unwrap();
        let routes = axum::Router::new().fallback(move |request: Request| async move {
            let (head, _) = request.into_parts();
            if let Some(answer) = before(head.uri.path().to_owned()).await {
                return answer;
            }
            let url = ledger.join(&head.uri.to_string()).unwrap();
            forward(client.request(head.method, url).headers(head.headers)).await
        });
        let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap());
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self { url, _runtime: runtime }
    }
}

async fn forward(request: reqwest::RequestBuilder) -> Response {
    let Ok(answer) = request.send().await else { return StatusCode::BAD_GATEWAY.into_response() };
    let (status, headers) = (answer.status(), answer.headers().clone());
    (status, headers, answer.bytes().await.unwrap_or_default()).into_response()
}
