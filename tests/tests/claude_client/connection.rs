//! Setting the client up, and what it leaves behind: connections, logs, nothing else.

use std::time::Duration;

use counterfoil_claude::models::{self, ListedModel};
use counterfoil_claude::{Claude, DEFAULT_URL};
use counterfoil_domain::events::DriverFailureKind;
use counterfoil_facts::Code;
use counterfoil_tests::messages_api::{KEY, MessagesApi, Response};
use serde_json::json;

use crate::{ask, host};

async fn until(holds: impl Fn() -> bool) {
    let waiting = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), waiting).await.unwrap();
}

#[test]
fn only_https_or_loopback_is_given_the_key() {
    for url in [DEFAULT_URL, "http://localhost:1", "http://127.0.0.1:1/base/", "http://[::1]:1"] {
        let claude = Claude::new(url, format!(" {KEY}\n").into()).unwrap();
        assert!(!format!("{claude:?}").contains(KEY));
    }
    for url in [
        "",
        "example.com",
        "http://example.com",
        "http://localhost.example.com",
        "ftp://localhost",
        "https://me:hunter2@example.com",
    ] {
        let error = Claude::new(url, KEY.into()).unwrap_err();
        assert_eq!(error.code, Code::InvalidInput, "{url}");
        assert!(error.message.contains("model.base_url") && !error.message.contains("hunter2"));
    }
    for key in ["", " ", "hunter2\r\nx: y", "hunter2é"] {
        let error = Claude::new(DEFAULT_URL, key.into()).unwrap_err();
        assert!(error.message.contains("secret set") && !error.message.contains("hunter2"));
    }
}

/// Runs again in a process of its own, where it can have an environment and a logger to itself.
#[tokio::test]
async fn nothing_comes_from_the_environment_and_nothing_private_is_logged() {
    if let Ok(url) = std::env::var("LOOPBACK_API") {
        tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).init();
        let claude = Claude::new(&url, KEY.into()).unwrap();
        ask(&claude, &[host("private question")]).await.unwrap();
        ask(&claude, &[host("private question")]).await.unwrap_err();
        return;
    }
    let refusal = Response::bad_request(&format!("private question {KEY}"));
    let api = MessagesApi::scripted([Response::text("private answer"), refusal]);
    let decoy = MessagesApi::scripted([]);
    let name = "connection::nothing_comes_from_the_environment_and_nothing_private_is_logged";
    let child = std::process::Command::new(std::env::current_exe().unwrap())
        .args([name, "--exact", "--nocapture"])
        .env_clear()
        .env("LOOPBACK_API", api.url())
        .envs(["ANTHROPIC_BASE_URL", "HTTP_PROXY", "ALL_PROXY"].map(|name| (name, decoy.url())))
        .envs(["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"].map(|name| (name, "planted")))
        .env("ANTHROPIC_CUSTOM_HEADERS", "x-planted: planted")
        .output()
        .unwrap();
    let log = String::from_utf8([child.stdout, child.stderr].concat()).unwrap();
    assert!(child.status.success(), "{log}");
    api.assert_played_out();
    assert_eq!((api.last().key(), decoy.connections()), (Some(KEY), 0));
    assert!(!format!("{:?}", api.last().headers).contains("planted"));
    for expected in ["req_1", "req_2", "Claude answered", "sending request"] {
        assert!(log.contains(expected), "{expected}: {log}");
    }
    for private in [KEY, "private question", "private answer"] {
        assert!(!log.contains(private), "{private}: {log}");
    }
}

#[tokio::test]
async fn clones_reuse_a_connection() {
    let api = MessagesApi::driven(|_| Response::text("Hello"));
    let claude = api.claude();
    for _ in 0..10 {
        ask(&claude.clone(), &[host("Hi")]).await.unwrap();
    }
    // A request can set off just before the last one's connection is free.
    assert!(api.connections() <= 5, "{}", api.connections());
}

#[tokio::test]
async fn a_cancelled_turn_closes_its_request_and_the_client_goes_on() {
    let api = MessagesApi::scripted([Response::text("Never").then_stall(), Response::text("Next")]);
    let (claude, history) = (api.claude(), [host("Hi")]);
    tokio::select! {
        outcome = ask(&claude, &history) => panic!("{outcome:?}"),
        () = until(|| api.open_streams() == 1) => {}
    }
    until(|| api.open_streams() == 0).await;
    assert_eq!(ask(&claude, &history).await.unwrap().last_text(), Some("Next"));
}

#[tokio::test]
async fn models_are_listed_across_pages() {
    let api = MessagesApi::scripted([]);
    let supports = [Some(true), Some(false), None];
    let model = |nth: usize| ListedModel {
        id: format!("model-{nth}"),
        name: format!("ListedModel {nth}"),
        structured_outputs: supports[nth % 3],
    };
    let models: Vec<ListedModel> = (0..250).map(model).collect();
    api.set_models(models.iter().map(|model| {
        let supported = |is| json!({ "structured_outputs": { "supported": is } });
        let capabilities = model.structured_outputs.map(supported);
        json!({ "id": model.id, "display_name": model.name, "capabilities": capabilities })
    }));
    assert_eq!(models::models(&api.claude()).await.unwrap(), models);

    api.set_models(vec![json!({ "id": "again" }); 200]);
    assert!(models::models(&api.claude()).await.unwrap_err().message.contains("did not end"));

    let api = api.accept_only("another");
    let failure = models::models(&api.claude()).await.unwrap_err();
    assert_eq!(failure.kind, DriverFailureKind::Permanent);
    assert!(failure.message.contains("refused the key"), "{failure}");
}
