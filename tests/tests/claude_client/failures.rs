//! HTTP errors: their class, their delay and their words.

use std::time::Duration;

use counterfoil_domain::events::DriverFailureKind::{
    HistoryRefused, Permanent, TooLong, Transient,
};
use counterfoil_tests::messages_api::{KEY, MessagesApi, Response};
use serde_json::json;

use crate::{ask, host, outcome_of};

#[tokio::test]
async fn each_error_has_its_class_and_remedy_after_one_attempt() {
    let (error, coded, bad) = (Response::error, Response::coded_error, Response::bad_request);
    let retry = |response: Response, advice| response.header("x-should-retry", advice);
    let page = |status| Response::http(status, "text/html", "<html>Gateway</html>");
    for (response, kind, words) in [
        (Response::overloaded(), Transient, "overloaded"),
        (error(500, "api_error", "Oops"), Transient, "HTTP 500"),
        (error(504, "timeout_error", "Slow"), Transient, "HTTP 504"),
        (error(408, "timeout_error", "Slow"), Transient, "HTTP 408"),
        (error(409, "conflict_error", "Busy"), Transient, "HTTP 409"),
        (page(502), Transient, "HTTP 502"),
        (page(200), Transient, "model.base_url"),
        (error(200, "overloaded_error", "Overloaded"), Transient, "Overloaded"),
        (coded(429, "rate_limit_error", "ramp_limit_exceeded"), Transient, "rate limit"),
        (
            error(429, "rate_limit_error", "prompt is too long to admit now"),
            Transient,
            "rate limit",
        ),
        (retry(bad("Not yet"), "true"), Transient, "Not yet"),
        (retry(Response::overloaded(), "false"), Permanent, "HTTP 529"),
        (Response::spend_cap(), Permanent, "spend limit"),
        (retry(Response::spend_cap(), "true"), Permanent, "spend limit"),
        (coded(429, "rate_limit_error", "contract_spend_limit_reached"), Permanent, "spend limit"),
        (bad("You have reached your specified API usage limits."), Permanent, "Claude Console"),
        (error(402, "billing_error", "Unpaid"), Permanent, "billing"),
        (Response::bad_key(), Permanent, "secret set anthropic"),
        (retry(Response::bad_key(), "true"), Permanent, "secret set anthropic"),
        (error(403, "permission_error", "No"), Permanent, "Claude Console"),
        (error(404, "not_found_error", "model: claude-x"), Permanent, "model.name"),
        (coded(400, "invalid_request_error", "organization_on_hold"), Permanent, "doctor"),
        (bad("Schema is too complex for compilation"), Permanent, "too complex"),
        (Response::too_long(), TooLong, "too long"),
        (error(413, "request_too_large", "Big"), TooLong, "too long"),
        (page(413), TooLong, "too long"),
        (
            coded(400, "invalid_request_error", "request_json_values_limit_exceeded"),
            TooLong,
            "long",
        ),
        (Response::history_refused(), HistoryRefused, "new one"),
        (bad("The block is bound to a different account."), HistoryRefused, "new one"),
        (bad("unexpected tool_use_id found in tool_result blocks"), HistoryRefused, "new one"),
    ] {
        let failure = outcome_of(response).await.unwrap_err();
        assert_eq!(failure.kind, kind, "{failure}");
        assert!(failure.message.contains(words), "{words}: {failure}");
        assert_eq!(failure.request_id.as_deref(), Some("req_1"), "{failure}");
    }
}

#[tokio::test]
async fn the_delay_is_read_in_each_of_its_forms() {
    let delay = async |response| outcome_of(response).await.unwrap_err().retry_after_ms;
    let after = |value: &str| Response::overloaded().header("retry-after", value);
    assert_eq!(delay(Response::rate_limited(Duration::from_millis(1500))).await, Some(1500));
    assert_eq!(delay(after("7").header("retry-after-ms", "250.5")).await, Some(250));
    assert_eq!(delay(after("1e18")).await, Some(u64::MAX));
    for nothing in ["soon", "-3", "NaN", "Mon, 01 Jan 2001 00:00:00 GMT"] {
        assert_eq!(delay(after(nothing)).await, None, "{nothing}");
    }
    let in_an_hour = jiff::Timestamp::now() + Duration::from_secs(3600);
    let date = in_an_hour.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string();
    assert!((3_000_000..=3_600_000).contains(&delay(after(&date)).await.unwrap()));
}

#[tokio::test]
async fn a_key_that_the_server_echoes_is_in_no_failure() {
    let echo = format!("Bad key '{KEY}'\n\u{1b}[2J or sk-ant-…1234 {}", "pad ".repeat(5000));
    let event = json!({ "type": "error", "error": { "type": "api_error", "message": echo } });
    for response in [
        Response::error(401, "authentication_error", &echo).header("request-id", KEY),
        Response::sse(format!("event: error\ndata: {event}\n\n")),
    ] {
        let failure = outcome_of(response).await.unwrap_err();
        assert!(!format!("{failure:?}").contains(KEY), "{failure:?}");
        assert!(failure.message.contains("Bad key [key] [2J or [key] pad"), "{failure}");
        assert!(failure.message.len() < 500);
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = MessagesApi::scripted([]);
    let location = format!("{}/v1/messages", elsewhere.url());
    let redirect = Response::http(307, "text/plain", "").header("location", &location);
    let failure = outcome_of(redirect).await.unwrap_err();
    assert_eq!((failure.kind, elsewhere.connections()), (Permanent, 0));
    assert!(failure.message.contains("redirects"), "{failure}");
}

#[tokio::test]
async fn a_server_that_hangs_up_is_transient() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move { drop(listener.accept().await) });
    let claude = counterfoil_claude::Claude::new(&url, KEY.into()).unwrap();
    let failure = ask(&claude, &[host("Hi")]).await.unwrap_err();
    assert_eq!(failure.kind, Transient);
    assert!(failure.message.contains("Check the network"), "{failure}");
}
