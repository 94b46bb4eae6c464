//! Anything that a driver or a provider might come back with.

use counterfoil_domain::events::{
    Block, DriverFailure, DriverFailureKind, StopReason, ToolCall, Turn,
};
use counterfoil_domain::workspace::Usage;
use counterfoil_facts::payments::{Gap, GapKind, ReadFailure, ReadFailureKind, Reading};
use fastrand::Rng;
use serde_json::json;

use crate::host::{self, Host, PLANTED};

/// Mostly small, and now and then as large as the type allows.
fn figure(rng: &mut Rng, usual: u64) -> u64 {
    if rng.u8(..100) == 0 { u64::MAX } else { rng.u64(..usual) }
}

fn usage(rng: &mut Rng) -> Usage {
    let (input_tokens, output_tokens) = (figure(rng, 9_000), figure(rng, 2_000));
    Usage { input_tokens, output_tokens, web_searches: figure(rng, 2), ..Usage::default() }
}

fn call(rng: &mut Rng) -> Block {
    let id = match rng.u8(..30) {
        0 => String::new(),
        1 | 2 => "toolu_again".into(),
        _ => format!("toolu_{}", rng.u32(..)),
    };
    let payment = rng.choice(["ch_0", "ch_1", "ch_1", "ch_2", "ch_3", PLANTED]).unwrap();
    let amount = rng.choice([900, 900, 2_000, 4_900, 0, -1, i64::MAX, i64::MIN]).unwrap();
    let dates = [None, None, Some("2026-09-01"), Some("9999-12-31"), Some("-009999-01-01")];
    let (tool, input) = match rng.u8(..12) {
        0..3 => {
            let (since, until) = (rng.choice(dates).unwrap(), rng.choice(dates).unwrap());
            ("lookup_payments", json!({ "since": since, "until": until }))
        }
        3..5 => ("get_payment_status", json!({ "payment_id": payment })),
        5..9 => (
            "propose_refund",
            json!({ "payment_id": payment, "amount": amount, "reason": "duplicate", "explanation": PLANTED }),
        ),
        9 => ("propose_void", json!({ "payment_id": payment, "explanation": PLANTED })),
        10 => (PLANTED, json!({ "name": PLANTED })),
        _ => {
            let (tool, input) = ("propose_refund".into(), r#"{"amount":12"#.into());
            return Block::Call(ToolCall { id: id.into(), tool, input });
        }
    };
    host::call(&id, tool, &input)
}

fn answer(rng: &mut Rng) -> Block {
    let claims = [json!([]), json!([]), json!([{ "id": PLANTED, "status": PLANTED }])];
    let answer = json!({
        "outcome": rng.choice(["resolved", "unresolved", "needs_info", "escalate"]),
        "summary": format!("About {PLANTED}."),
        "claims": rng.choice(claims),
        "open_questions": [format!("Which card, {PLANTED}? ({})", rng.u32(..))],
        "reply": format!("Dear {PLANTED}, thank you for writing."),
    });
    Block::Text { text: answer.to_string() }
}

fn block(rng: &mut Rng) -> Block {
    let server = format!("srvtoolu_{}", rng.u8(..6)).into();
    match rng.u8(..8) {
        0 => call(rng),
        1 => answer(rng),
        2 => Block::Text { text: rng.choice([" \n", PLANTED]).unwrap().into() },
        3 | 4 => Block::ServerCall { id: server, tool: "web_search".into() },
        5 => Block::ServerResult { call: server },
        6 => Block::Other { label: PLANTED.into() },
        _ => Block::Thinking,
    }
}

/// `roll` picks the kind, so that a caller can make a driver repeat itself.
pub fn turn(rng: &mut Rng, roll: u8) -> Result<Turn, DriverFailure> {
    use DriverFailureKind::{HistoryRefused, Permanent, TooLong, Transient};
    let mut blocks: Vec<_> = (0..rng.choice([0, 0, 1, 2]).unwrap()).map(|_| block(rng)).collect();
    let stop_reason = match roll % 32 {
        0..12 => StopReason::ToolUse,
        12..18 => StopReason::EndTurn,
        18..21 => StopReason::PauseTurn,
        21 => StopReason::MaxTokens,
        22 => StopReason::ModelContextWindowExceeded,
        23 => StopReason::SchemaEnforcementFailed,
        24 => StopReason::Refusal,
        25 if rng.bool() => StopReason::StopSequence,
        25 => StopReason::Other("new_reason".into()),
        failure => {
            let kinds = [Transient, Transient, Transient, TooLong, HistoryRefused, Permanent];
            let failure = DriverFailure::new(kinds[usize::from(failure - 26)], PLANTED);
            let retry_after_ms = rng.bool().then(|| figure(rng, 5_000));
            return Err(DriverFailure { retry_after_ms, usage: usage(rng), ..failure });
        }
    };
    match stop_reason {
        _ if rng.u8(..10) == 0 => {}
        StopReason::EndTurn => blocks.push(answer(rng)),
        StopReason::PauseTurn => blocks.push(block(rng)),
        _ => blocks.extend((0..rng.u8(1..4)).map(|_| call(rng))),
    }
    let explanation = Some(PLANTED.into());
    Ok(Turn { usage: usage(rng), explanation, ..host::turn(stop_reason, blocks) })
}

pub fn reading(rng: &mut Rng, host: &Host) -> Result<Reading, ReadFailure> {
    let mut reading = host.reading();
    match rng.u8(..10) {
        0 => {
            let (kind, message) = (ReadFailureKind::TimedOut, PLANTED.into());
            return Err(ReadFailure { kind, message, request_id: None });
        }
        1 => {
            reading.payments.truncate(1);
            let gap = Gap { kind: GapKind::Unread, detail: format!("{PLANTED} went unread.") };
            reading.coverage.as_mut().unwrap().gaps.push(gap);
        }
        2 => reading.missing = reading.payments.drain(..).map(|payment| payment.id).collect(),
        _ => {}
    }
    Ok(reading)
}
