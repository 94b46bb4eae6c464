//! Every way a turn can end. Each row starts after a lookup, so that a refund could be proposed.

use std::time::Duration;

use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::{FIRST, SECOND, THANKS};
use serde_json::{Value, json};

use crate::trial::{ASKED, COMPACT, INVENTED, LOOKED, Trial, done, faults, refund};

/// `name: responses => ending, requests after the first two, words of the fault;`
macro_rules! branches {
    ($($name:ident: $script:expr => $ending:literal, $sent:expr $(, $words:literal)?;)*) => {$(
        #[test]
        fn $name() {
            check($script.into(), $ending, &$sent, concat!($($words)?));
        }
    )*};
}

fn check(script: Vec<Response>, ending: &str, later: &[&str], words: &str) {
    let trial = Trial::new([Response::lookup()].into_iter().chain(script));
    if later.iter().any(|gist| gist.contains("search")) {
        trial.set("model.help_domains", "help.example.com");
    }
    let view = trial.runs_to(ending);
    trial.assert_sent(&[&[ASKED, LOOKED], later].concat());
    assert_eq!(view["writes"], json!([]), "nobody is asked to approve");
    assert_eq!(view["payments"].as_array().unwrap().len(), 2, "the evidence is kept");
    assert_eq!(view["has_draft"], matches!(ending, "ready" | "reply_blocked" | "driver_asked"));
    let said = if ending == "ready" {
        assert_eq!(view["reply"]["text"], THANKS);
        faults(&trial.api.last())
    } else {
        assert_eq!(view["state"], "escalated");
        assert_eq!(view["stop"]["money"], "No money has moved.");
        view["stop"]["detail"].as_str().unwrap().to_owned()
    };
    assert!(said.contains(words), "{said:?} lacks {words:?}");
}

const DOUBLED: &str = "message > call > ok @16384";
const DOUBLED_AGAIN: &str = "message > call > ok @32768";
const FOLLOWED_UP: &str = "message > call > ok > text > refused";
const FOLLOWED_UP_AGAIN: &str = "message > call > ok > text > refused > text > refused";
const NUDGED: &str = "message > call > ok refused";

fn thrice(response: Response) -> Vec<Response> {
    vec![response; 3]
}

/// An answer that would show as the draft, were it taken.
fn stray() -> Response {
    Response::answer("resolved", "This turn was never finished.")
}

fn answer_with(field: &str, value: Value) -> Response {
    let mut answer = json!({
        "outcome": "resolved", "summary": "Looked.", "claims": [], "open_questions": [],
        "reply": THANKS,
    });
    answer[field] = value;
    Response::json(answer)
}

fn claiming(id: &str, status: &str) -> Response {
    Response::answer_claiming("resolved", THANKS, &[(id, status)])
}

fn untrue() -> Response {
    Response::answer("resolved", &format!("We have refunded {SECOND}."))
}

fn cut_at_twelve() -> Response {
    let input = format!(
        r#"{{"payment_id":"{SECOND}","reason":"duplicate","explanation":"Twice.","amount":12"#
    );
    Response::cut_off_call("propose_refund", &input)
}

fn paused() -> Response {
    Response::message().and_server_call("srvtoolu_1").stop("pause_turn")
}

fn found() -> Response {
    Response::message().and_server_result("srvtoolu_1")
}

fn busy() -> Response {
    Response::overloaded().header("retry-after", "0")
}

branches! {
    end_turn_with_a_whole_answer: [claiming(FIRST, "settled")] => "ready", [];
    end_turn_with_the_answer_after_other_text: [Response::text("One moment.").and(done())]
        => "ready", [];
    end_turn_that_asks_the_customer: [Response::answer("needs_info", THANKS)] => "ready", [];
    end_turn_that_escalates: [Response::answer("escalate", "")]
        => "driver_asked", [], "reported double charge";
    end_turn_in_prose: [Response::text("All done!"), done()]
        => "ready", [FOLLOWED_UP], "not the JSON";
    end_turn_with_a_field_missing: [Response::json(json!({ "outcome": "resolved" })), done()]
        => "ready", [FOLLOWED_UP], "summary";
    end_turn_with_an_unknown_outcome: [answer_with("outcome", json!("fine")), done()]
        => "ready", [FOLLOWED_UP], "fine";
    end_turn_with_a_blank_summary: [answer_with("summary", json!(" ")), done()]
        => "ready", [FOLLOWED_UP], "summary is empty";
    end_turn_with_a_blank_reply: [answer_with("reply", json!("")), done()]
        => "ready", [FOLLOWED_UP], "reply is empty";
    end_turn_unresolved_with_no_question: [answer_with("outcome", json!("unresolved"))]
        => "ready", [];
    end_turn_needing_info_with_no_question: [answer_with("outcome", json!("needs_info"))]
        => "ready", [];
    end_turn_with_a_wrong_claim: [claiming(SECOND, "refunded"), done()]
        => "ready", [FOLLOWED_UP], "its status is settled";
    end_turn_with_an_invented_claim: [claiming(INVENTED, "settled"), done()]
        => "ready", [FOLLOWED_UP], "nothing that a tool has verified";
    end_turn_with_a_blocked_reply: [untrue(), done()]
        => "ready", [FOLLOWED_UP], "We have refunded";
    end_turn_mended_at_the_second_follow_up: [Response::text("Done."), untrue(), done()]
        => "ready", [FOLLOWED_UP, FOLLOWED_UP_AGAIN], "blocked";
    end_turn_never_complete: thrice(answer_with("reply", json!("")))
        => "incomplete", [FOLLOWED_UP, FOLLOWED_UP_AGAIN], "reply is empty";
    end_turn_always_blocked: thrice(untrue())
        => "reply_blocked", [FOLLOWED_UP, FOLLOWED_UP_AGAIN], "We have refunded";
    end_turn_empty: [Response::empty(), done()] => "ready", [NUDGED], "no answer";
    end_turn_with_only_thinking: [Response::message(), done()] => "ready", [NUDGED], "no answer";
    end_turn_with_only_blank_text: [Response::text(" \n"), done()]
        => "ready", [NUDGED], "no answer";
    end_turn_always_empty: thrice(Response::empty())
        => "incomplete", [NUDGED, "message > call > ok refused refused"], "no answer";

    max_tokens_with_a_whole_refund_call: [refund().stop("max_tokens"), done()]
        => "ready", [DOUBLED];
    max_tokens_inside_the_amount: [cut_at_twelve(), done()] => "ready", [DOUBLED];
    max_tokens_with_a_valid_answer: [stray().stop("max_tokens"), done()] => "ready", [DOUBLED];
    max_tokens_after_thinking: [Response::message().stop("max_tokens"), done()]
        => "ready", [DOUBLED];
    max_tokens_every_time: thrice(stray().stop("max_tokens"))
        => "truncated", [DOUBLED, DOUBLED_AGAIN], "32768";
    a_cut_call_under_tool_use: [cut_at_twelve().stop("tool_use"), done()]
        => "ready", ["message > call > ok > call > invalid_input!"];

    context_window_filled: [refund().stop("model_context_window_exceeded"), done()]
        => "ready", [COMPACT];
    context_window_filled_again: vec![stray().stop("model_context_window_exceeded"); 2]
        => "context", [COMPACT], "context window";
    prompt_too_long: [Response::too_long(), done()] => "ready", [COMPACT];
    prompt_too_long_again: vec![Response::too_long(); 2] => "context", [COMPACT];
    request_too_large: [Response::error(413, "request_too_large", "Too large."), done()]
        => "ready", [COMPACT];
    history_refused: [Response::history_refused(), done()] => "ready", [COMPACT];
    history_refused_again: vec![Response::history_refused(); 2]
        => "provider", [COMPACT], "will not take this conversation";

    pause_turn_is_resent: [paused(), found().and(done())]
        => "ready", ["message > call > ok > search"];
    pause_turn_is_never_the_answer: [stray().stop("pause_turn"), done()]
        => "ready", ["message > call > ok > text"];
    pause_turn_empty: [Response::empty().stop("pause_turn"), done()] => "ready", [LOOKED];
    a_mixed_turn_answers_only_our_call:
        [paused().and(Response::status_of(FIRST)), found().and(done())]
        => "ready", ["message > call > ok > search call > ok"];

    refusal_before_any_output: [Response::refusal("Against the policy.")]
        => "refusal", [], "Against the policy.";
    refusal_with_a_whole_refund_call: [refund().stop("refusal")] => "refusal", [], "no reason";
    refusal_with_a_valid_answer: [stray().stop("refusal")] => "refusal", [];
    schema_failure_with_a_whole_refund_call: [refund().stop("schema_enforcement_failed"), done()]
        => "ready", [LOOKED];
    schema_failure_every_time: thrice(stray().stop("schema_enforcement_failed"))
        => "protocol", [LOOKED, LOOKED], "3 times";

    stop_sequence: [stray().stop("stop_sequence")] => "protocol", [], "stop sequence";
    an_unknown_stop_reason: [refund().stop("server_timeout")] => "protocol", [], "server_timeout";
    no_stop_reason: [stray().stop(Value::Null)] => "protocol", [], "unknown reason";
    tool_use_with_no_call: [stray().stop("tool_use")] => "protocol", [], "named none";
    a_call_under_end_turn: [refund().and(stray())] => "protocol", [], "tool call";
    a_call_under_pause_turn: [refund().stop("pause_turn")] => "protocol", [], "tool call";
    a_call_with_a_blank_id: [refund().id("")] => "protocol", [], "no id";
    two_calls_share_an_id: [refund().id("toolu_a").and(Response::lookup().id("toolu_a"))]
        => "protocol", [], "toolu_a";
    a_call_reuses_an_earlier_id: [Response::status_of(FIRST).id("toolu_a"), refund().id("toolu_a")]
        => "protocol", ["message > call > ok > call > ok"], "toolu_a";

    overloaded: [Response::overloaded(), done()] => "ready", [LOOKED];
    overloaded_every_time: vec![busy(); 4] => "provider", [LOOKED; 3], "attempt 4";
    a_gateway_page: [Response::http(502, "text/html", "<h1>Bad gateway</h1>"), done()]
        => "ready", [LOOKED];
    rate_limited_briefly: [Response::rate_limited(Duration::from_millis(50)), done()]
        => "ready", [LOOKED];
    rate_limited_past_the_deadline: [Response::rate_limited(Duration::from_secs(600))]
        => "provider", [], "Waiting 600 s would pass the deadline";
    a_spend_cap: [Response::spend_cap()] => "provider", [], "spend limit";
    a_bad_key: [Response::bad_key()] => "provider", [], "secret set anthropic";
    an_unknown_model: [Response::error(404, "not_found_error", "model")]
        => "provider", [], "model.name";
    an_error_event_after_a_refund_call: [refund().then_error("overloaded_error"), done()]
        => "ready", [LOOKED];
    a_stream_without_message_stop: [refund().then_cut(), done()] => "ready", [LOOKED];
    a_dropped_connection: [stray().then_reset(), done()] => "ready", [LOOKED];
    a_stream_that_breaks_every_time: vec![stray().then_cut(); 4]
        => "provider", [LOOKED; 3], "ended early";
    a_socket_left_open_after_message_stop: [done().then_hang()] => "ready", [];
}
