//! POST: refunds and the release of holds, under Stripe's rules.

use counterfoil_facts::time::DAY;
use serde_json::{Map, Value, json};

use super::answer::{Answer, Outcome, Params};
use super::book::{Book, Kind, figure, new_id, word};

pub(super) const REFUNDS: &str = "/v1/refunds";

fn canceled_intent(path: &str) -> Option<&str> {
    path.strip_prefix("/v1/payment_intents/")?.strip_suffix("/cancel")
}

fn metadata_key(name: &str) -> Option<&str> {
    name.strip_prefix("metadata[")?.strip_suffix(']')
}

/// The checks that come before a request runs, whose refusals are not stored under its key.
pub(super) fn validate(path: &str, params: &Params) -> Outcome<()> {
    let refunding = path == REFUNDS;
    if !refunding && canceled_intent(path).is_none() {
        return Err(Answer::no_route());
    }
    for (name, value) in params {
        let reason = matches!(value.as_str(), "duplicate" | "fraudulent" | "requested_by_customer");
        let valid = match (refunding, name.as_str(), metadata_key(name)) {
            (true, "charge" | "payment_intent", _) => true,
            (true, "amount", _) => value.parse::<i64>().is_ok_and(|amount| amount > 0),
            (true, "reason", _) => reason,
            (true, "reverse_transfer" | "refund_application_fee", _) => {
                value.parse::<bool>().is_ok()
            }
            (true, _, Some(key)) => key.chars().count() <= 40 && value.chars().count() <= 500,
            (false, "cancellation_reason", _) => reason || value == "abandoned",
            _ => return Err(Answer::unknown_parameter(name)),
        };
        if !valid {
            return Err(Answer::invalid(name));
        }
    }
    if refunding && params.contains_key("charge") == params.contains_key("payment_intent") {
        return Err(Answer::invalid("charge"));
    }
    Ok(())
}

/// Changes nothing before it has passed every check. A refund comes out `pending` if asked.
pub(super) fn run(book: Book<'_>, path: &str, params: &Params, pending: bool) -> Outcome<Value> {
    validate(path, params)?;
    match canceled_intent(path) {
        Some(intent) => cancel(book, intent, params),
        None => refund(book, params, pending),
    }
}

fn refund(book: Book<'_>, params: &Params, pending: bool) -> Outcome<Value> {
    let named = match params.get("payment_intent") {
        Some(intent) => book.get(Kind::Intent, intent, 400)?["latest_charge"].take(),
        None => json!(params.get("charge")),
    };
    let charge = book.get(Kind::Charge, word(&named), 400)?;
    if charge["status"] != "succeeded" || charge["captured"] != true {
        let message = "This charge took no money. To release a hold, cancel its PaymentIntent.";
        return Err(Answer::refusal("charge_not_refundable", message));
    }
    let disputes = book.of_charge(Kind::Dispute, &charge)?;
    let allowed = |dispute: &Value| dispute["is_charge_refundable"] == true;
    if !disputes.iter().all(allowed) || charge["disputed"] == true && disputes.is_empty() {
        return Err(Answer::refusal("charge_disputed", "This charge is disputed."));
    }
    for (flag, needs) in
        [("reverse_transfer", "transfer"), ("refund_application_fee", "application_fee")]
    {
        if params.get(flag).is_some_and(|value| value == "true") && charge[needs].is_null() {
            return Err(
                Answer::error(400, format!("This charge has no {needs}.")).with("param", flag)
            );
        }
    }
    let left = (book.of_charge(Kind::Refund, &charge)?.iter())
        .filter(|refund| !matches!(word(&refund["status"]), "failed" | "canceled"))
        .fold(figure(&charge["amount_captured"]), |left, refund| {
            left.saturating_sub(figure(&refund["amount"]))
        });
    if left <= 0 {
        return Err(Answer::refusal("charge_already_refunded", "This charge is already refunded."));
    }
    let amount = params.get("amount").and_then(|amount| amount.parse().ok()).unwrap_or(left);
    if amount > left {
        let message = format!("The amount, {amount}, is more than the {left} that is left.");
        return Err(Answer::error(400, message).with("param", "amount"));
    }
    let metadata: Map<String, Value> = (params.iter())
        .filter_map(|(name, value)| Some((metadata_key(name)?.to_owned(), json!(value))))
        .collect();
    let mut refund = json!({
        "id": new_id("re"), "created": book.now()?.seconds(),
        "amount": amount, "currency": charge["currency"],
        "charge": charge["id"], "payment_intent": charge["payment_intent"],
        "reason": params.get("reason"), "metadata": metadata,
        "destination_details": {"type": "card", "card": {"type": "refund"}},
    });
    set_status(book, &mut refund, if pending { "pending" } else { "succeeded" })?;
    Ok(refund)
}

pub(super) fn restate(book: Book<'_>, refund: &str, status: &str) -> Outcome<()> {
    set_status(book, &mut book.get(Kind::Refund, refund, 404)?, status)
}

/// The charge's flags count succeeded refunds alone, the harder reading for a client.
fn set_status(book: Book<'_>, refund: &mut Value, status: &str) -> Outcome<()> {
    let sign = i64::from(status == "succeeded") - i64::from(refund["status"] == "succeeded");
    refund["status"] = status.into();
    refund["pending_reason"] = json!((status == "pending").then_some("processing"));
    refund["failure_reason"] = json!((status == "failed").then_some("expired_or_canceled_card"));
    book.put(Kind::Refund, refund)?;
    let mut charge = book.get(Kind::Charge, word(&refund["charge"]), 500)?;
    let change = figure(&refund["amount"]).saturating_mul(sign);
    let refunded = figure(&charge["amount_refunded"]).saturating_add(change).max(0);
    charge["amount_refunded"] = refunded.into();
    charge["refunded"] = (refunded >= figure(&charge["amount_captured"])).into();
    book.put(Kind::Charge, &mut charge)
}

/// As since basil, the charge stays as it is and no Refund is made.
fn cancel(book: Book<'_>, id: &str, params: &Params) -> Outcome<Value> {
    let mut intent = book.get(Kind::Intent, id, 404)?;
    let status = word(&intent["status"]);
    if !status.starts_with("requires_") {
        let message = format!("A PaymentIntent with the status {status} cannot be canceled.");
        let refusal = Answer::refusal("payment_intent_unexpected_state", message);
        return Err(refusal.with("payment_intent", intent));
    }
    if status == "requires_capture" {
        book.db.execute("REPLACE INTO voids VALUES (?)", [word(&intent["latest_charge"])])?;
    }
    intent["status"] = "canceled".into();
    intent["amount_capturable"] = 0.into();
    intent["canceled_at"] = book.now()?.seconds().into();
    intent["cancellation_reason"] = json!(params.get("cancellation_reason"));
    book.put(Kind::Intent, &mut intent)?;
    Ok(intent)
}

/// Sets the write aside for Stripe's own approval, and gives the error that says so.
pub(super) fn hold_for_approval(book: Book<'_>, path: &str, params: &Params) -> Outcome<Answer> {
    let now = book.now()?;
    let mut request = json!({
        "id": new_id("apreq"), "created": now.seconds(), "status": "pending",
        "expires_at": now.plus(DAY).seconds(),
    });
    let answer = Answer::refusal("approval_required", "This request needs approval at Stripe.")
        .with("approval_request", request.clone());
    request["path"] = path.into();
    request["params"] = json!(params);
    book.put(Kind::Approval, &mut request)?;
    Ok(answer)
}

pub(super) fn approve(book: Book<'_>) -> Outcome<()> {
    let now = book.now()?.seconds();
    let waiting = |each: &Value| each["status"] == "pending" && figure(&each["expires_at"]) > now;
    let mut request = (book.all(Kind::Approval)?.into_iter().find(waiting)).ok_or_else(|| {
        Answer::refusal("resource_missing", "No request is waiting for approval.")
    })?;
    run(book, word(&request["path"]), &serde_json::from_value(request["params"].clone())?, false)?;
    request["status"] = "approved".into();
    book.put(Kind::Approval, &mut request)
}
