//! Access tokens and their scopes. A token says when it lapses, so none is stored.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::answer::{Answer, Outcome};
use super::book::Book;

/// Any other client id is accepted too, as another app of the same merchant.
pub const CLIENT_ID: &str = "practice-client-id";
pub const SECRET: &str = "practice-paypal-secret";

pub(super) const PATH: &str = "/v1/oauth2/token";

const START: &str = "A21AApractice";
const LASTS_S: i64 = 32_400;

/// Each after `https://uri.paypal.com/services/`.
const SCOPES: [&str; 5] = [
    "reporting/search/read",
    "payments/refund",
    "payments/payment/authcapture",
    "subscriptions",
    "disputes/read-seller",
];

pub(super) fn withheld(scope: &str) -> String {
    format!("withheld {scope}")
}

pub(super) fn issue(book: Book<'_>, authorization: &str, body: &str) -> Outcome<Answer> {
    let pair = authorization.strip_prefix("Basic ").and_then(|it| STANDARD.decode(it).ok());
    let pair = String::from_utf8(pair.unwrap_or_default()).unwrap_or_default();
    if pair.split_once(':').is_none_or(|(_, secret)| secret != SECRET) {
        return Err(Answer::unauthorized("invalid_client"));
    }
    if body != "grant_type=client_credentials" {
        return Err(Answer::new(400, json!({"error": "unsupported_grant_type"})));
    }
    let mut scopes = Vec::new();
    for scope in SCOPES {
        if book.setting(&withheld(scope))? == 0 {
            scopes.push(format!("https://uri.paypal.com/services/{scope}"));
        }
    }
    let token = format!("{START}{}_{}", book.setting("revoked")?, book.now()?.seconds() + LASTS_S);
    let body = json!({
        "scope": scopes.join(" "), "access_token": token, "token_type": "Bearer",
        "expires_in": LASTS_S,
    });
    Ok(Answer::new(200, body))
}

pub(super) fn admit(book: Book<'_>, authorization: &str, path: &str) -> Outcome<()> {
    let start = format!("Bearer {START}{}_", book.setting("revoked")?);
    let lapses = authorization.strip_prefix(&start).and_then(|end| end.parse::<i64>().ok());
    if lapses <= Some(book.now()?.seconds()) {
        return Err(Answer::unauthorized("invalid_token"));
    }
    let [search, refunds, payments, subscriptions, disputes] = SCOPES;
    let scope = match path {
        _ if path.starts_with("/v1/reporting") => search,
        _ if path.starts_with("/v1/billing") => subscriptions,
        _ if path.starts_with("/v1/customer") => disputes,
        _ if path.contains("/refund") => refunds,
        _ => payments,
    };
    if book.setting(&withheld(scope))? == 0 { Ok(()) } else { Err(Answer::forbidden()) }
}
