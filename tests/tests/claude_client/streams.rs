//! From events to a turn.

use std::time::Duration;

use counterfoil_domain::events::{Block, DriverFailureKind, StopReason, Tool};
use counterfoil_domain::workspace::Usage;
use counterfoil_facts::Code;
use counterfoil_tests::messages_api::{MessagesApi, Response};
use serde_json::{Value, json};

use crate::{ask, host, outcome_of};

fn framed(events: &[Value]) -> String {
    let frame =
        |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
    events.iter().map(frame).collect()
}

fn start() -> Value {
    json!({ "type": "message_start", "message": { "usage": { "input_tokens": 9 } } })
}

fn block(index: usize, block: Value) -> Value {
    json!({ "type": "content_block_start", "index": index, "content_block": block })
}

fn delta(index: usize, delta: Value) -> Value {
    json!({ "type": "content_block_delta", "index": index, "delta": delta })
}

fn stop() -> Value {
    json!({ "type": "message_stop" })
}

#[tokio::test]
async fn a_turn_has_its_blocks_usage_and_request_id() {
    let usage = Usage {
        input_tokens: 3,
        output_tokens: 41,
        cache_write_tokens: 500,
        cache_read_tokens: 6000,
        web_searches: 1,
    };
    let words = "Grüße, 二重請求 \"🙂\"\n\ndata: no event";
    let response = (Response::text(words).and_server_call("srvtoolu_1"))
        .and_server_result("srvtoolu_1")
        .and_block(json!({ "type": "redacted_thinking", "data": "AAAA" }))
        .and_block(json!({ "type": "hologram" }))
        .and(Response::status_of("ch_1").id("toolu_a"));
    let turn = outcome_of(response.usage(usage)).await.unwrap();

    let call = turn.calls().next().unwrap().clone();
    assert_eq!(call.id.as_str(), "toolu_a");
    assert_eq!(Tool::parse(&call), Ok(Tool::GetPaymentStatus { payment_id: "ch_1".into() }));
    let blocks = [
        Block::Thinking,
        Block::Text { text: words.into() },
        Block::ServerCall { id: "srvtoolu_1".into(), tool: "web_search".into() },
        Block::ServerResult { call: "srvtoolu_1".into() },
        Block::Thinking,
        Block::Other { label: "hologram".into() },
        Block::Call(call),
    ];
    assert_eq!(turn.blocks, blocks);
    assert_eq!((turn.usage, turn.request_id.as_deref()), (usage, Some("req_1")));
    assert_eq!((turn.model.as_str(), turn.stop_reason), (crate::MODEL, StopReason::ToolUse));
}

#[tokio::test]
async fn every_stop_reason_keeps_its_meaning() {
    let other = |name: &str| StopReason::Other(name.into());
    for (sent, meant) in [
        (json!("end_turn"), StopReason::EndTurn),
        (json!("tool_use"), StopReason::ToolUse),
        (json!("max_tokens"), StopReason::MaxTokens),
        (json!("stop_sequence"), StopReason::StopSequence),
        (json!("pause_turn"), StopReason::PauseTurn),
        (json!("refusal"), StopReason::Refusal),
        (json!("model_context_window_exceeded"), StopReason::ModelContextWindowExceeded),
        (json!("schema_enforcement_failed"), StopReason::SchemaEnforcementFailed),
        (json!("END_TURN"), other("END_TURN")),
        (json!("server_timeout"), other("server_timeout")),
        (json!(null), other("null")),
        (json!({ "end_turn": null }), other(r#"{"end_turn":null}"#)),
    ] {
        assert_eq!(outcome_of(Response::empty().stop(sent)).await.unwrap().stop_reason, meant);
    }
    let no_reason = outcome_of(Response::sse(framed(&[start(), stop()]))).await.unwrap();
    assert_eq!(no_reason.stop_reason, other("null"));
    let refusal = outcome_of(Response::refusal("Not this one.")).await.unwrap();
    assert_eq!(refusal.explanation.as_deref(), Some("Not this one."));
}

#[tokio::test]
async fn an_input_that_is_cut_invalid_or_unclosed_is_never_a_tool() {
    let whole = r#"{"payment_id":"ch_1","reason":"duplicate","explanation":"x","amount":1250}"#;
    let raw = |tool, input: &str| Response::message().and_raw_call(tool, input);
    let parsed = async |response| {
        Tool::parse(outcome_of(response).await.unwrap().calls().next().unwrap()).map_err(|e| e.code)
    };
    assert!(parsed(raw("propose_refund", whole)).await.is_ok());
    assert!(parsed(raw("lookup_payments", "")).await.is_ok());

    let cut = whole.strip_suffix("50}").unwrap();
    for response in [
        Response::cut_off_call("propose_refund", cut),
        raw("propose_refund", cut),
        raw("propose_refund", &format!("{whole}}}")),
        raw("propose_refund", whole).unclosed(),
        raw("lookup_payments", "").unclosed(),
        raw("lookup_payments", "{}").unclosed(),
        raw("lookup_payments", "[]"),
        raw("lookup_payments", &"[".repeat(5000)),
    ] {
        assert_eq!(parsed(response).await, Err(Code::InvalidInput));
    }
}

#[tokio::test]
async fn a_broken_stream_is_transient_and_reports_what_it_used() {
    let refund = || Response::refund("ch_1", 4900).tokens(700, 30);
    for (response, words, output_tokens) in [
        (refund().then_error("overloaded_error"), "broke off", 1),
        (refund().then_cut(), "ended early", 30),
        (refund().then_reset(), "connection to Claude failed", 1),
        (refund().then_restart(), "started twice", 1),
    ] {
        let failure = outcome_of(response).await.unwrap_err();
        assert_eq!(failure.kind, DriverFailureKind::Transient);
        assert!(failure.message.contains(words), "{failure}");
        assert_eq!((failure.usage.input_tokens, failure.usage.output_tokens), (700, output_tokens));
        assert_eq!(failure.request_id.as_deref(), Some("req_1"));
    }
}

#[tokio::test]
async fn events_that_make_no_message_are_discarded() {
    let text = || json!({ "type": "text", "text": "" });
    let more = || json!({ "type": "text_delta", "text": "x" });
    let close = json!({ "type": "content_block_stop", "index": 0 });
    let nameless = json!({ "type": "tool_use", "id": "toolu_a", "input": {} });
    for (body, words) in [
        (framed(&[stop()]), "out of order"),
        (framed(&[start(), block(4_000_000_000, text()), stop()]), "out of order"),
        (framed(&[start(), delta(0, more()), stop()]), "out of order"),
        (framed(&[start(), block(0, text()), close, delta(0, more()), stop()]), "out of order"),
        (framed(&[start(), block(0, json!(7)), stop()]), "unreadable"),
        (framed(&[start(), block(0, nameless), stop()]), "lacked"),
        (framed(&[start()]) + "event: message_delta\ndata: {\"ty\n\n", "unreadable"),
        (framed(&[start()]) + "event: message_st", "connection"),
        (String::new(), "ended early"),
    ] {
        let failure = outcome_of(Response::sse(&body)).await.unwrap_err();
        assert_eq!(failure.kind, DriverFailureKind::Transient, "{body}");
        assert!(failure.message.contains(words), "{body}: {failure}");
    }
}

#[tokio::test]
async fn unknown_events_are_skipped_and_usage_is_replaced_not_added() {
    let totals = |input: u64, output: u64| {
        let usage = json!({ "input_tokens": input, "output_tokens": output });
        json!({ "type": "message_delta", "delta": { "stop_reason": "end_turn" }, "usage": usage })
    };
    let events = framed(&[
        start(),
        json!({ "type": "weather" }),
        block(0, json!({ "type": "text", "text": "a" })),
        delta(0, json!({ "type": "sparkle_delta" })),
        json!({ "type": "content_block_note" }),
        delta(0, json!({ "type": "text_delta", "text": "b" })),
        totals(40, 5),
        totals(90, 7),
        stop(),
    ]);
    let body = format!(": hello\n\n{events}").replace('\n', "\r\n");
    let turn = outcome_of(Response::sse(body)).await.unwrap();
    assert_eq!(turn.last_text(), Some("ab"));
    assert_eq!((turn.usage.input_tokens, turn.usage.output_tokens), (90, 7));
}

#[tokio::test]
async fn the_turn_is_over_at_message_stop_though_the_socket_stays_open() {
    let turn = outcome_of(Response::text("Done.").then_hang()).await.unwrap();
    assert_eq!(turn.last_text(), Some("Done."));
}

#[tokio::test]
async fn silence_is_a_stall_and_slowness_is_not() {
    let api = MessagesApi::scripted([
        Response::text("Never").then_stall(),
        Response::text("Late").after(Duration::from_secs(600)),
        Response::text("Slow but steady").paced(Duration::from_millis(100)),
    ]);
    let claude = api.claude().with_idle_timeout(Duration::from_secs(1));
    for input_tokens in [100, 0] {
        let failure = ask(&claude, &[host("Hi")]).await.unwrap_err();
        assert_eq!(failure.kind, DriverFailureKind::Transient);
        assert!(failure.message.contains("nothing for 1 s"), "{failure}");
        assert_eq!(failure.usage.input_tokens, input_tokens);
    }
    assert_eq!(ask(&claude, &[host("Hi")]).await.unwrap().last_text(), Some("Slow but steady"));
}

#[tokio::test]
async fn a_response_past_the_size_limit_is_refused() {
    let mebibyte = format!(": {}\n\n", "x".repeat(1 << 20));
    let body = framed(&[start()]) + &mebibyte.repeat(32) + &framed(&[stop()]);
    let failure = outcome_of(Response::sse(body)).await.unwrap_err();
    assert_eq!(failure.kind, DriverFailureKind::Permanent);
    assert!(failure.message.contains("over 32 MiB"), "{failure}");
}

#[tokio::test]
async fn a_turn_too_large_for_a_bundle_is_refused_and_still_paid_for() {
    let huge = json!({"type": "tool_use", "id": "t", "name": "propose_void", "input": {"payment_id": "x".repeat(2 << 20)}});
    let events = [
        start(),
        json!({"type": "content_block_start", "index": 0, "content_block": huge}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 9}}),
        json!({"type": "message_stop"}),
    ];
    let failure = outcome_of(Response::sse(framed(&events))).await.unwrap_err();
    assert!(failure.message.contains("limit of 4 MiB"), "{failure}");
    assert_eq!((failure.kind, failure.usage.output_tokens), (DriverFailureKind::Permanent, 9));
}

#[tokio::test]
async fn no_card_number_leaves_the_client_in_a_turn_or_an_error() {
    let card = "4000 0566 5566 5556";
    let input = json!({"id": card, "amount": 4_000_056_655_665_556_u64});
    let response =
        Response::answer("unresolved", &card.replace(' ', "\n")).and_call("propose_refund", input);
    let turn = outcome_of(response).await.unwrap();
    let refusal = outcome_of(Response::refusal(card)).await;
    let failure = outcome_of(Response::bad_request(card)).await;
    for told in [format!("{turn:?}"), format!("{refusal:?}"), format!("{failure:?}")] {
        assert!(told.contains("•••• 5556") && !told.contains("0566"), "{told}");
    }
}

#[tokio::test]
async fn a_text_block_of_white_space_is_not_sent_back() {
    let blank = Response::text("\n\n").and_call("lookup_payments", json!({}));
    let api = MessagesApi::scripted([blank, Response::text("Done")]);
    let turn = ask(&api.claude(), &[host("Hi")]).await.unwrap();
    ask(&api.claude(), &[host("Hi"), crate::said(&turn), crate::results_for(&turn)]).await.unwrap();
    api.assert_played_out();
}
