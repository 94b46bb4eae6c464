//! One attempt to send a write, and what it proves.

use counterfoil_domain::actions::BillingChange;
use counterfoil_domain::events::{Request, SendOutcome, Sent};
use counterfoil_facts::WriteId;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::ReadFailureKind;
use counterfoil_http::{Answer, Broken};
use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE};

use crate::fault::{Fault, request_id};
use crate::reader::{Reader, retry_after};
use crate::request::Asked;
use crate::{PayPal, amounts, payment, subscriptions, wire};

const CANCELLED: SendOutcome = SendOutcome::Changed { change: BillingChange::Cancelled };

/// Sends the write at most once, and never retries.
#[tracing::instrument(name = "paypal_send", skip_all, fields(write = %key))]
pub(crate) async fn send(paypal: &PayPal, request: &Request, key: &WriteId) -> Sent {
    let unanswered = |outcome| Sent { outcome, request_id: None };
    let asked = match Asked::by(request, key) {
        Ok(asked) => asked,
        Err(why) => return unanswered(refused(why)),
    };
    let token = match paypal.tokens.get(paypal).await {
        Ok(token) => token,
        Err(fault) if fault.kind == ReadFailureKind::KeyRefused => {
            return unanswered(refused(fault.message()));
        }
        Err(fault) => return Sent::kept_back(&fault.message()),
    };
    let post = (paypal.http.post(paypal.url(&request.path)))
        .bearer_auth(token.bearer())
        .header(CONTENT_TYPE, "application/json")
        // An empty body would otherwise go without one.
        .header(CONTENT_LENGTH, request.body.len())
        .header("paypal-request-id", key.as_str())
        .header("prefer", "return=representation")
        .body(request.body.clone());
    let answer = match Answer::to(post).await {
        Ok(answer) => answer,
        Err(broken) => {
            tracing::warn!(?broken, "not answered");
            return match broken {
                Broken::NoConnection(_) => Sent::kept_back(&broken.sentence("PayPal")),
                _ => unanswered(unknown(&broken.into())),
            };
        }
    };
    paypal.clock.set_by(&answer);
    if answer.status == 401 {
        paypal.tokens.forget(&token).await;
    }
    let (outcome, request_id) = if (200..300).contains(&answer.status) {
        let done = success(paypal, asked, key, &answer);
        (done.unwrap_or_else(|| unknown(&Fault::unreadable())), request_id(&answer))
    } else {
        let fault = Fault::refusal(&answer);
        (failure(paypal, asked, key, &answer, &fault).await, fault.request_id)
    };
    tracing::info!(status = answer.status, request = request_id, "answered");
    Sent { outcome, request_id }
}

/// `None` unless the answer shows the very thing that was asked for.
fn success(
    paypal: &PayPal,
    asked: Asked<'_>,
    key: &WriteId,
    answer: &Answer,
) -> Option<SendOutcome> {
    match (asked, answer.status) {
        (Asked::Refund(id, money), 200 | 201) => refunded(paypal, id, money, key, answer),
        (Asked::Void(_), 204) => Some(SendOutcome::Voided),
        (Asked::Void(id), 200) => {
            let hold: wire::Transaction = serde_json::from_slice(&answer.body).ok()?;
            (hold.id == id && hold.status == "VOIDED").then_some(SendOutcome::Voided)
        }
        (Asked::Cancel(_), 204) => Some(CANCELLED),
        _ => None,
    }
}

fn refunded(
    paypal: &PayPal,
    capture: &str,
    money: Money,
    key: &WriteId,
    answer: &Answer,
) -> Option<SendOutcome> {
    let mut made: wire::Refund = serde_json::from_slice(&answer.body).ok()?;
    // PayPal's short answer has only an id, a status and links.
    made.amount.get_or_insert_with(|| amounts::written(money));
    made.create_time.get_or_insert_with(|| paypal.clock.now().to_string());
    let mut refund = payment::refund(&made, money.currency)?;
    let is_ours = refund.amount == money.amount
        && !made.status.is_empty()
        && made.capture().is_none_or(|of| of == capture)
        && refund.write.get_or_insert_with(|| key.clone()) == key;
    is_ours.then(|| {
        paypal.index.note_refund(capture, &made.id);
        SendOutcome::Refunded { refund }
    })
}

/// A refusal speaks for this attempt alone. "Already refunded" or "already voided" may be the work
/// of our own first try, so none is ever called a replay.
async fn failure(
    paypal: &PayPal,
    asked: Asked<'_>,
    key: &WriteId,
    answer: &Answer,
    fault: &Fault,
) -> SendOutcome {
    let did_nothing = matches!(fault.status, Some(400 | 401 | 403 | 404 | 422 | 429));
    if !did_nothing
        || fault.has("PREVIOUS_REQUEST_IN_PROGRESS")
        || fault.has("DUPLICATE_REQUEST_ID")
    {
        return unknown(fault);
    }
    // A cancellation takes no key, so only its note tells whose it was.
    if let Asked::Cancel(id) = asked
        && fault.has("SUBSCRIPTION_STATUS_INVALID")
    {
        match subscriptions::by_id(&Reader::new(paypal), id).await {
            Ok(Some(present)) if present.write.as_ref() == Some(key) => return CANCELLED,
            Ok(_) => {}
            Err(unread) => return unknown(&unread),
        }
    }
    let wait = retry_after(answer).filter(|_| answer.status == 429);
    SendOutcome::Refused {
        message: match answer.status {
            401 => "PayPal refused the access token, which is renewed for the next try.".into(),
            _ => fault.message(),
        },
        transient: matches!(answer.status, 401 | 429),
        replayed: false,
        forbidden: answer.status == 403,
        retry_after: wait.map(|wait| wait.as_secs() as u32),
    }
}

fn refused(message: String) -> SendOutcome {
    SendOutcome::Refused {
        message,
        transient: false,
        replayed: false,
        forbidden: false,
        retry_after: None,
    }
}

fn unknown(fault: &Fault) -> SendOutcome {
    SendOutcome::Unknown { message: fault.message(), resend_useless: false }
}
