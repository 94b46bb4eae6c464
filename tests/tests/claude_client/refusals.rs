//! Other suites assert that the loopback API refused nothing, so each refusal must be able to
//! happen. Every case spoils one good request, and the client then classifies the real 400.

use counterfoil_domain::case::Message;
use counterfoil_domain::events::DriverFailureKind::{self, HistoryRefused, Permanent};
use counterfoil_domain::events::ToolResult;
use counterfoil_tests::messages_api::{KEY, MessagesApi, Response};
use serde_json::{Value, json};

use crate::{ask, host, outcome_of, results_for, said};

const BRIEF: &str = r#"{"today":"2026-03-01","news":[]}"#;

type Spoil = fn(&mut Value);

/// A server, and a request that it has taken: text; thinking and a call; the call's result.
async fn accepted() -> (MessagesApi, Value) {
    let api = MessagesApi::driven(|_| Response::lookup());
    let turn = ask(&api.claude(), &[host("Hi")]).await.unwrap();
    ask(&api.claude(), &[host("Hi"), said(&turn), results_for(&turn)]).await.unwrap();
    let body = api.last().body;
    (api, body)
}

async fn post(api: &MessagesApi, headers: &[(&str, &str)], body: &Value) -> u16 {
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let request = client.post(format!("{}/v1/messages", api.url())).json(body);
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    request.send().await.unwrap().status().as_u16()
}

const HEADERS: [(&str, &str); 2] = [("x-api-key", KEY), ("anthropic-version", "2026-10-21")];

async fn assert_refused(cases: &[(&str, Spoil)], kind: DriverFailureKind) {
    let (api, good) = accepted().await;
    for (fragment, spoil) in cases {
        let mut body = good.clone();
        spoil(&mut body);
        assert_eq!(post(&api, &HEADERS, &body).await, 400, "{fragment}");
        let why = api.refusals().pop().unwrap();
        assert!(why.contains(fragment), "{fragment}: {why}");
        assert_eq!(outcome_of(Response::bad_request(&why)).await.unwrap_err().kind, kind, "{why}");
    }
    assert_eq!(api.refusals().len(), cases.len());
}

fn content(body: &mut Value, message: usize) -> &mut Vec<Value> {
    body["messages"][message]["content"].as_array_mut().unwrap()
}

fn append(body: &mut Value, role: &str, content: Value) {
    body["messages"].as_array_mut().unwrap().push(json!({ "role": role, "content": content }));
}

fn text(words: &str) -> Value {
    json!({ "type": "text", "text": words })
}

fn search() -> Value {
    json!({ "type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {} })
}

fn repeat_last(body: &mut Value, message: usize) {
    let blocks = content(body, message);
    blocks.push(blocks.last().unwrap().clone());
}

fn amount(body: &mut Value) -> &mut Value {
    &mut body["tools"][2]["input_schema"]["properties"]["amount"]
}

#[tokio::test]
async fn a_bad_history_is_refused() {
    let cases: &[(&str, Spoil)] = &[
        ("immediately after", |body| content(body, 2)[0] = text("No result")),
        ("immediately after", |body| content(body, 2).insert(0, text("Too early"))),
        ("immediately after", |body| drop(body["messages"].as_array_mut().unwrap().pop())),
        ("unexpected `tool_use_id`", |body| content(body, 2)[0]["tool_use_id"] = json!("other")),
        ("single result", |body| repeat_last(body, 2)),
        ("must be unique", |body| repeat_last(body, 1)),
        ("non-empty content", |body| content(body, 0).clear()),
        ("must be non-empty", |body| content(body, 2).push(text(""))),
        ("prefill", |body| append(body, "assistant", json!("Dear"))),
        ("without a corresponding `web_search_tool_result`", |body| {
            content(body, 1).push(search());
            content(body, 2).push(text("Go on"));
        }),
        ("no `web_search` tool", |body| {
            content(body, 1).push(search());
            body["tools"].as_array_mut().unwrap().pop();
        }),
        ("cannot be modified", |body| content(body, 1)[0]["thinking"] = json!("Edited")),
        ("different conversation", |body| content(body, 0)[0] = text("Hi!")),
        ("different conversation", |body| body["system"][0]["text"] = json!("New")),
        ("different conversation", |body| body["tools"][0]["description"] = json!("New")),
    ];
    assert_refused(cases, HistoryRefused).await;
}

#[tokio::test]
async fn a_bad_parameter_or_schema_is_refused() {
    let cases: &[(&str, Spoil)] = &[
        ("sampling", |body| body["temperature"] = json!(1)),
        ("Extra inputs", |body| body["output_format"] = json!({})),
        ("model: Field required", |body| body["model"] = Value::Null),
        ("maximum is 128000", |body| body["max_tokens"] = json!(128_001)),
        ("tool_choice", |body| body["tool_choice"] = json!({ "type": "any" })),
        ("'minimum'", |body| amount(body)["minimum"] = json!(1)),
        ("'format'", |body| amount(body)["format"] = json!("int64")),
        ("'anyOf'", |body| amount(body)["anyOf"] = json!([])),
        ("'additionalProperties'", |body| amount(body)["type"] = json!("object")),
        ("'oneOf'", |body| body["output_config"]["format"]["schema"]["oneOf"] = json!([])),
        ("optional parameters (25)", |body| {
            let properties = (0..25).map(|nth| (format!("p{nth}"), json!({ "type": "string" })));
            body["tools"][0]["input_schema"]["properties"] = properties.collect();
        }),
        ("Found 5", |body| {
            (0..3).for_each(|nth| {
                body["tools"][nth]["cache_control"] = json!({ "type": "ephemeral" })
            });
        }),
    ];
    assert_refused(cases, Permanent).await;
}

#[tokio::test]
async fn the_key_and_the_version_are_required() {
    let (api, body) = accepted().await;
    assert_eq!(post(&api, &HEADERS[1..], &body).await, 401);
    assert_eq!(post(&api, &HEADERS[..1], &body).await, 400);
    assert_eq!(api.refusals().len(), 2);
}

#[tokio::test]
async fn a_signature_ignores_key_order_markers_and_limits() {
    let (api, mut body) = accepted().await;
    content(&mut body, 0)[0] =
        json!({ "text": "Hi", "cache_control": { "type": "ephemeral" }, "type": "text" });
    (body["model"], body["max_tokens"]) = (json!("claude-opus-5-6"), json!(9000));
    assert_eq!(post(&api, &HEADERS, &body).await, 200);
}

#[tokio::test]
async fn a_request_past_the_script_is_a_refusal() {
    let api = MessagesApi::scripted([]);
    assert_eq!(ask(&api.claude(), &[host("Hi")]).await.unwrap_err().kind, Permanent);
    assert_eq!(api.refusals(), ["The script has run out at request 1."]);
}

#[tokio::test]
async fn a_script_that_panics_or_is_chained_in_vain_is_a_refusal() {
    let api = MessagesApi::scripted([
        Response::with(|request| Response::void(&request.payments()[0].id)),
        Response::with(|_| Response::lookup()).then_cut(),
    ]);
    for number in 1..=2 {
        assert_eq!(ask(&api.claude(), &[host(BRIEF)]).await.unwrap_err().kind, Permanent);
        let why = format!("The script panicked at request {number}.");
        assert_eq!(api.refusals().pop(), Some(why));
    }
}

#[tokio::test]
async fn a_script_can_act_on_the_latest_lookup() {
    let api = MessagesApi::scripted([Response::lookup()])
        .then_always(Response::with(|request| Response::void(&request.payments()[0].id)));
    let lookup = ask(&api.claude(), &[host(BRIEF)]).await.unwrap();
    let report = json!({
        "lookup": { "since": "2026-01-01", "until": "2026-03-01", "complete": true, "gaps": [],
                    "payments_unread": false },
        "payments": [{ "id": "ch_held", "status": "authorized", "amount": 500, "currency": "jpy",
                       "shown": "¥500", "captured": 0, "refundable": 0,
                       "created": "2026-02-01T00:00:00Z" }],
    });
    let call = lookup.calls().next().unwrap().id.clone();
    let result = ToolResult { call, is_error: false, content: report.to_string() };
    let history = [host(BRIEF), said(&lookup), Message::Results(vec![result])];
    let void = ask(&api.claude(), &history).await.unwrap();
    assert!(void.calls().next().unwrap().input.contains("ch_held"));
    assert!(api.last().reports()[0].lookup.as_ref().unwrap().complete);
}
