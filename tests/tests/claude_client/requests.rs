//! From a history to what is sent.

use counterfoil_domain::briefs::{Brief, News};
use counterfoil_domain::case::Message;
use counterfoil_domain::events::{DriverFailureKind, ToolResult};
use counterfoil_facts::text;
use counterfoil_tests::messages_api::{KEY, MessagesApi, Response};
use serde_json::json;

use crate::{MODEL, ask, host, results_for, said, usual_prompt};

#[tokio::test]
async fn a_request_holds_the_stored_prompt_and_nothing_optional() {
    let api = MessagesApi::scripted([Response::lookup()]);
    ask(&api.claude(), &[host("Hello")]).await.unwrap();
    let (request, prompt) = (api.last(), usual_prompt());
    let body = json!({
        "model": MODEL,
        "max_tokens": 4096,
        "stream": true,
        "tools": prompt.tools,
        "system": prompt.system,
        "output_config": { "format": prompt.format },
        "cache_control": { "type": "ephemeral" },
        "messages": [{ "role": "user", "content": [{ "type": "text", "text": "Hello" }] }],
    });
    assert_eq!(request.body, body);
    assert_eq!(request.body["system"][0]["cache_control"]["type"], "ephemeral");
    assert_eq!(request.key(), Some(KEY));
    assert_eq!(request.header("anthropic-version"), Some("2026-10-21"));
    assert_eq!(request.header("anthropic-beta"), None);
}

#[tokio::test]
async fn blocks_go_back_untouched_but_for_empty_text() {
    let citation = json!({ "type": "web_search_result_location", "encrypted_index": "Zm9v" });
    let blocks = [
        json!({ "type": "thinking", "thinking": "", "signature": "c2ln" }),
        json!({ "type": "redacted_thinking", "data": "AAAA" }),
        json!({ "type": "hologram", "z": [1.5e-7, null], "a": { "big": u64::MAX }, "text": "" }),
        json!({ "type": "text", "text": " Cited. ", "citations": [citation, citation], "new": 1 }),
        json!({ "type": "tool_use", "id": "toolu_a", "name": "x", "input": { "b": 1, "a": "é" } }),
    ];
    let response = blocks.iter().cloned().fold(Response::empty().and_text(""), Response::and_block);
    let api = MessagesApi::scripted([response.stop("tool_use"), Response::empty()]);
    let turn = ask(&api.claude(), &[host("Hi")]).await.unwrap();
    ask(&api.claude(), &[host("Hi"), said(&turn), results_for(&turn)]).await.unwrap();
    assert_eq!(api.last().messages()[1]["content"].to_string(), json!(blocks).to_string());
    api.assert_played_out();
}

#[tokio::test]
async fn what_the_host_says_between_turns_is_one_message_with_results_first() {
    let api = MessagesApi::scripted([Response::lookup().and(Response::void("ch_1"))])
        .then_always(Response::empty().and_text(""));
    let claude = api.claude();
    let mut history = vec![host("One"), host("Two")];
    let calls = ask(&claude, &history).await.unwrap();
    let results: Vec<_> = (calls.calls().zip([false, true]))
        .map(|(call, is_error)| ToolResult {
            call: call.id.clone(),
            is_error,
            content: "{}".into(),
        })
        .collect();
    let news = vec![News::HostNotice { text: "Go on.".into() }];
    let brief =
        Brief { today: jiff::civil::date(2026, 3, 1), news, known_so_far: None, reply: None };
    history.extend([
        said(&calls),
        host(&text::json(&brief).unwrap()),
        Message::Results(results.clone()),
    ]);
    let blank = ask(&claude, &history).await.unwrap();
    assert_eq!((api.last().results(), api.last().briefs()), (results, vec![brief]));

    history.extend([said(&blank), host("Three")]);
    ask(&claude, &history).await.unwrap();
    let outline = [
        "user: text text",
        "assistant: thinking tool_use tool_use",
        "user: tool_result tool_result text text",
    ];
    assert_eq!(api.last().outline(), outline);
}

#[tokio::test]
async fn the_prefix_only_grows_through_pauses_mixed_turns_and_bad_input() {
    let api = MessagesApi::scripted([
        Response::text("").and_server_call("srvtoolu_1").stop("pause_turn"),
        Response::message().and_server_result("srvtoolu_1").and_text("Read.").stop("pause_turn"),
        Response::lookup().and_server_call("srvtoolu_2"),
        Response::message().and_server_result("srvtoolu_2").and_raw_call("propose_void", "{\"p"),
        Response::answer("resolved", "You paid once."),
    ]);
    let (claude, mut history) = (api.claude(), vec![host("Hi")]);
    for _ in 0..5 {
        let turn = ask(&claude, &history).await.unwrap();
        history.extend([said(&turn), results_for(&turn)]);
    }
    api.assert_played_out();
    let requests = api.requests();
    assert_eq!(requests[1].outline(), ["user: text", "assistant: thinking server_tool_use"]);
    for pair in requests.windows(2) {
        assert!(pair[1].messages().starts_with(pair[0].messages()));
    }
}

#[tokio::test]
async fn a_turn_that_cannot_be_read_back_is_not_sent() {
    let api = MessagesApi::scripted([Response::text("Hello")]);
    let mut turn = ask(&api.claude(), &[host("Hi")]).await.unwrap();
    turn.raw.clear();
    let failure = ask(&api.claude(), &[host("Hi"), said(&turn), host("More")]).await.unwrap_err();
    assert_eq!((failure.kind, api.requests().len()), (DriverFailureKind::HistoryRefused, 1));
}
