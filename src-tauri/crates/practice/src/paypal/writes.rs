//! Refunds, voids and cancellations, and the keys that keep a repeat from acting twice.

use std::time::Duration;

use counterfoil_facts::money::{Money, parse_decimal};
use counterfoil_facts::payments::{Payment, PaymentStatus, Refund, RefundStatus};
use counterfoil_facts::{Time, WriteId};
use rusqlite::OptionalExtension;
use serde_json::{Value, json};

use super::answer::{Answer, Outcome};
use super::book::Book;
use super::shapes;
use super::spelling::{new_id, smallest};

#[derive(Clone)]
pub(super) struct Write {
    pub path: String,
    pub body: String,
    pub key: Option<String>,
    /// It asked for the whole object, and not for the short answer.
    pub wants_all: bool,
}

impl Write {
    /// Refuses while another request holds the key. This one then holds it for `stall`.
    pub fn claim(&self, book: Book<'_>, stall: Duration) -> Outcome<()> {
        let Some(key) = &self.key else { return Ok(()) };
        let now = book.now()?;
        let busy =
            "SELECT 1 FROM keys WHERE key = ? AND path = ? AND made IS NULL AND busy_until > ?";
        if book.db.prepare_cached(busy)?.exists((key, &self.path, now.millis()))? {
            let conflict = Answer::error(409, "RESOURCE_CONFLICT", "A request is in progress.");
            return Err(conflict.with("PREVIOUS_REQUEST_IN_PROGRESS"));
        }
        let claim = "INSERT INTO keys VALUES (?1, ?2, NULL, ?3)
                     ON CONFLICT DO UPDATE SET busy_until = ?3";
        book.db.execute(claim, (key, &self.path, now.plus(stall).millis()))?;
        Ok(())
    }

    /// A refund that this makes has `status`.
    pub fn run(&self, book: Book<'_>, status: RefundStatus) -> Outcome<Answer> {
        let segments: Vec<_> = self.path.split('/').skip(1).collect();
        match segments[..] {
            ["v2", "payments", "captures", id, "refund"] => self.refund(book, id, status),
            ["v2", "payments", "authorizations", id, "void"] => self.void(book, id),
            // It takes no key.
            ["v1", "billing", "subscriptions", id, "cancel"] => {
                let body = self.json()?;
                let reason = body["reason"].as_str().filter(|it| (1..=128).contains(&it.len()));
                cancel(book, id, Some(reason.ok_or_else(|| Answer::invalid("Give a reason."))?))?;
                note(book, "cancel", id)?;
                Ok(Answer::new(204, Value::Null))
            }
            _ => Err(Answer::missing()),
        }
    }

    /// A repeat is answered with the refund as it is now.
    fn refund(&self, book: Book<'_>, id: &str, status: RefundStatus) -> Outcome<Answer> {
        let mut payment = book.capture(id)?;
        let earlier = self.made(book)?.and_then(|made| payment.refund(&made.into()).cloned());
        let (http_status, made) = match earlier {
            Some(made) => (200, made),
            None => {
                let body = self.json()?;
                let amount = asked_amount(&body["amount"], &payment)?;
                let write = body["custom_id"].as_str().map(Into::into);
                (201, refund(book, &mut payment, amount, status, write)?)
            }
        };
        self.keep(book, made.id.as_str())?;
        let whole = shapes::refund(&payment, &made);
        let short = json!({"id": whole["id"], "status": whole["status"], "links": whole["links"]});
        Ok(Answer::new(http_status, if self.wants_all { whole } else { short }))
    }

    fn void(&self, book: Book<'_>, id: &str) -> Outcome<Answer> {
        let mut hold = book.hold(id)?;
        if self.made(book)?.is_none() {
            match hold.status {
                PaymentStatus::Voided => return Err(Answer::refusal("PREVIOUSLY_VOIDED")),
                _ if !shapes::is_hold(&hold) => return Err(Answer::refusal("PREVIOUSLY_CAPTURED")),
                _ if shapes::hold_ends(&hold) <= book.now()? => {
                    return Err(Answer::refusal("CANNOT_BE_VOIDED"));
                }
                _ => hold.status = PaymentStatus::Voided,
            }
            book.put(&hold)?;
            note(book, "void", id)?;
            self.keep(book, id)?;
        }
        Ok(match self.wants_all {
            true => Answer::new(200, shapes::authorization(&hold, id)),
            false => Answer::new(204, Value::Null),
        })
    }

    fn json(&self) -> Outcome<Value> {
        let body = if self.body.is_empty() { "{}" } else { &self.body };
        serde_json::from_str(body).map_err(|_| Answer::invalid("The body is not JSON."))
    }

    /// The id of what an earlier request under this key made.
    fn made(&self, book: Book<'_>) -> Outcome<Option<String>> {
        let sql = "SELECT made FROM keys WHERE key = ? AND path = ?";
        Ok(book.db.query_row(sql, (&self.key, &self.path), |row| row.get(0)).optional()?.flatten())
    }

    fn keep(&self, book: Book<'_>, made: &str) -> Outcome<()> {
        let sql = "UPDATE keys SET made = ? WHERE key = ? AND path = ?";
        Ok(book.db.execute(sql, (made, &self.key, &self.path)).map(drop)?)
    }
}

/// With none, all that is left.
fn asked_amount(asked: &Value, payment: &Payment) -> Outcome<i64> {
    if asked.is_null() {
        return Ok(payment.refundable());
    }
    if asked["currency_code"] != payment.currency.as_str().to_uppercase() {
        return Err(Answer::refusal("REFUND_CAPTURE_CURRENCY_MISMATCH"));
    }
    let value = asked["value"].as_str().unwrap_or_default();
    let takes_decimals = smallest(payment.money()) == 1 && payment.currency.exponent() > 0;
    if value.contains('.') && !takes_decimals {
        return Err(Answer::refusal("DECIMALS_NOT_SUPPORTED"));
    }
    parse_decimal(value, payment.currency.exponent())
        .map_err(|_| Answer::invalid("Give an amount."))
}

pub(super) fn refund(
    book: Book<'_>,
    payment: &mut Payment,
    amount: i64,
    status: RefundStatus,
    write: Option<WriteId>,
) -> Outcome<Refund> {
    let step = smallest(Money::new(amount, payment.currency));
    let refusals = [
        (payment.status == PaymentStatus::Processing, "PENDING_CAPTURE"),
        (!payment.status.took_money(), "REFUND_NOT_ALLOWED"),
        (payment.disputes.iter().any(|it| it.open), "TRANSACTION_DISPUTED"),
        (
            payment.disputes.iter().any(|it| it.status == "lost"),
            "REFUND_NOT_PERMITTED_DUE_TO_CHARGEBACK",
        ),
        (payment.refundable() == 0, "CAPTURE_FULLY_REFUNDED"),
        (amount <= 0, "CANNOT_BE_ZERO_OR_NEGATIVE"),
        (amount % step != 0, "DECIMALS_NOT_SUPPORTED"),
        (amount > payment.refundable(), "REFUND_AMOUNT_EXCEEDED"),
    ];
    if let Some((_, issue)) = refusals.iter().find(|(applies, _)| *applies) {
        return Err(Answer::refusal(issue));
    }
    let now = Time::from_seconds(book.now()?.seconds());
    let made = Refund { write, ..Refund::new(new_id().into(), status, amount, now) };
    payment.refunds.push(made.clone());
    payment.restate();
    book.put(payment)?;
    Ok(made)
}

pub(super) fn cancel(book: Book<'_>, id: &str, reason: Option<&str>) -> Outcome<()> {
    let (subscriber, mut subscription) = book.subscription(id)?;
    if matches!(subscription.status.as_str(), "canceled" | "incomplete") {
        return Err(Answer::refusal("SUBSCRIPTION_STATUS_INVALID"));
    }
    let in_brackets = reason.and_then(|reason| reason.rsplit_once('(')?.1.strip_suffix(')'));
    subscription.status = "canceled".into();
    subscription.canceled = Some(book.now()?);
    subscription.write = in_brackets.map(Into::into);
    book.put_subscription(&subscriber, &subscription)
}

fn note(book: Book<'_>, kind: &str, subject: &str) -> Outcome<()> {
    Ok(book.db.execute("INSERT INTO changes VALUES (?, ?)", (kind, subject)).map(drop)?)
}
