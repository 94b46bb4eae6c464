//! From Stripe's objects to a payment and its state.

use counterfoil_domain::evidence::{
    Card, Caution, Dispute, ORDER_KEYS, Payment, PaymentStatus, Refund, RefundStatus,
};
use counterfoil_domain::money::Money;
use counterfoil_domain::text::shorten;
use counterfoil_domain::{Email, Time};
use serde_json::Value;

use crate::fault::scrub;
use crate::wire::{self, Charge, Intent, Session, expanded, id_of};

/// The metadata key under which a refund carries the id of the write that made it.
pub(crate) const WRITE_KEY: &str = "counterfoil_write";

const EXPIRY_REFUND: &str = "expired_uncaptured_charge";

/// `refunds` is `None` where the list could not be read, which leaves the state unknown.
pub(crate) fn payment(
    charge: &Charge,
    refunds: Option<&[wire::Refund]>,
    key_is_live: bool,
) -> Payment {
    let status = refunds.map_or(PaymentStatus::Unknown, |refunds| status(charge, refunds));
    let taken = charge.captured == Some(true)
        && !matches!(charge.status.as_deref(), Some("failed" | "pending"));
    let method = charge.payment_method_details.as_ref();
    let card = method.and_then(|method| method.card.as_ref());
    let intent = expanded(&charge.payment_intent);
    let connect = [
        &charge.transfer,
        &charge.transfer_data,
        &charge.transfer_group,
        &charge.source_transfer,
        &charge.application_fee_amount,
        &charge.on_behalf_of,
    ];
    let mut payment = Payment {
        captured: if taken { charge.amount_captured.unwrap_or(charge.amount) } else { 0 },
        card: card.and_then(self::card),
        method: method.and_then(|method| method.kind.clone()),
        intent: id_of(&charge.payment_intent).map(Into::into),
        customer: id_of(&charge.customer).map(Into::into),
        hold_expires: card.and_then(|card| card.capture_before).map(Time::from_seconds),
        failure_code: charge.failure_code.clone(),
        presented: presented(charge),
        live: charge.livemode.unwrap_or(key_is_live),
        connect: connect.iter().any(|marker| marker.is_some()),
        email: address(charge.billing_details.as_ref().and_then(|billed| billed.email.as_ref()))
            .or_else(|| address(charge.receipt_email.as_ref())),
        order: order(&charge.metadata).or_else(|| order(&intent?.metadata)),
        description: charge.description.as_deref().and_then(words),
        statement: charge.calculated_statement_descriptor.as_deref().and_then(words),
        ..Payment::new(
            charge.id.as_str().into(),
            status,
            Money::new(charge.amount, charge.currency),
            Time::from_seconds(charge.created),
        )
    };
    // In the old shape the release of a hold is a Refund, though no money was taken.
    if charge.captured != Some(false) || status == PaymentStatus::Processing {
        let real = |refund: &&wire::Refund| refund.reason.as_deref() != Some(EXPIRY_REFUND);
        payment.refunds = refunds.unwrap_or_default().iter().filter(real).map(refund).collect();
        payment.refunds.sort_by(|a, b| (a.created, &a.id).cmp(&(b.created, &b.id)));
    }
    payment.restate();
    let network = charge.outcome.as_ref().and_then(|outcome| outcome.network_status.as_deref());
    let partial = taken && payment.captured < payment.amount;
    let cautions = [
        (Caution::FlagsDisagree, status.took_money() && flags_disagree(charge, &payment)),
        (Caution::OtherMode, payment.live != key_is_live),
        (Caution::PartialCapture, partial && !payment.refunds.is_empty()),
        (Caution::ReversedAfterApproval, network == Some("reversed_after_approval")),
    ];
    payment.cautions =
        cautions.into_iter().filter_map(|(caution, holds)| holds.then_some(caution)).collect();
    payment
}

fn status(charge: &Charge, refunds: &[wire::Refund]) -> PaymentStatus {
    match (charge.status.as_deref(), charge.captured) {
        (Some("failed"), _) => PaymentStatus::Failed,
        (Some("pending"), _) => PaymentStatus::Processing,
        (Some("succeeded"), Some(false)) => hold(charge, expanded(&charge.payment_intent), refunds),
        (Some("succeeded"), Some(true)) if charge.disputed == Some(true) => PaymentStatus::Disputed,
        (Some("succeeded"), Some(true)) => PaymentStatus::Settled,
        _ => PaymentStatus::Unknown,
    }
}

/// Since basil, an open hold and a released one differ only on the intent.
fn hold(charge: &Charge, intent: Option<&Intent>, refunds: &[wire::Refund]) -> PaymentStatus {
    let state = intent.and_then(|intent| intent.status.as_deref());
    let reason = intent.and_then(|intent| intent.cancellation_reason.as_deref());
    let canceled = state == Some("canceled");
    if canceled && matches!(reason, Some("expired" | "automatic"))
        || refunds.iter().any(|refund| refund.reason.as_deref() == Some(EXPIRY_REFUND))
    {
        PaymentStatus::Expired
    } else if canceled || charge.refunded == Some(true) {
        PaymentStatus::Voided
    } else if state == Some("requires_capture") {
        PaymentStatus::Authorized
    } else {
        PaymentStatus::Unknown
    }
}

/// The flags may or may not count pending refunds, so either reading agrees.
fn flags_disagree(charge: &Charge, payment: &Payment) -> bool {
    let reserving = payment.refunds.iter().filter(|refund| refund.status.reserves_money());
    let most = reserving.fold(0, |total: i64, refund| total.saturating_add(refund.amount));
    let least = payment.refunded();
    charge.amount_refunded.is_some_and(|flagged| !(least..=most).contains(&flagged))
        || match charge.refunded {
            Some(true) => most < payment.captured,
            Some(false) => least > 0 && least >= payment.amount.max(payment.captured),
            None => false,
        }
}

pub(crate) fn refund(refund: &wire::Refund) -> Refund {
    let status = match refund.status.as_deref() {
        Some("pending") => RefundStatus::Pending,
        Some("requires_action") => RefundStatus::RequiresAction,
        Some("succeeded") => RefundStatus::Succeeded,
        Some("failed") => RefundStatus::Failed,
        Some("canceled") => RefundStatus::Canceled,
        _ => RefundStatus::Unknown,
    };
    let details = refund.destination_details.as_ref();
    let destination = details.and_then(|details| details.get(details["type"].as_str()?));
    let detail = |name: &str| destination?[name].as_str();
    let write = refund.metadata.as_ref().and_then(|metadata| metadata[WRITE_KEY].as_str());
    Refund {
        write: write.and_then(words).map(Into::into),
        reversal: detail("type") == Some("reversal"),
        bank_reference: detail("reference").and_then(words),
        reason_code: refund.failure_reason.clone().or_else(|| refund.pending_reason.clone()),
        ..Refund::new(
            refund.id.as_str().into(),
            status,
            refund.amount,
            Time::from_seconds(refund.created),
        )
    }
}

pub(crate) fn dispute(dispute: wire::Dispute) -> Dispute {
    Dispute::new(dispute.id, dispute.status.unwrap_or_else(|| "unknown".into()), dispute.amount)
}

/// Adds what only the Checkout Session knows.
pub(crate) fn paid_through(payment: &mut Payment, session: &Session) {
    payment.email = session_address(session).or(payment.email.take());
    payment.order = (payment.order.take())
        .or_else(|| order(&session.metadata))
        .or_else(|| session.client_reference_id.as_deref().and_then(words));
}

pub(crate) fn session_address(session: &Session) -> Option<Email> {
    let entered = session.customer_details.as_ref().and_then(|details| details.email.as_ref());
    address(entered.or(session.customer_email.as_ref()))
}

pub(crate) fn address(text: Option<&String>) -> Option<Email> {
    Email::parse(text?).ok()
}

fn card(card: &wire::Card) -> Option<Card> {
    Some(Card {
        brand: card.brand.clone().unwrap_or_else(|| "unknown".into()),
        last4: card.last4.clone()?,
        fingerprint: card.fingerprint.clone(),
        wallet: card.wallet.as_ref().and_then(|wallet| wallet.kind.clone()),
    })
}

fn presented(charge: &Charge) -> Option<Money> {
    let details = charge.presentment_details.as_ref()?;
    let currency = details.presentment_currency.as_ref()?.parse().ok()?;
    (currency != charge.currency).then_some(Money::new(details.presentment_amount?, currency))
}

fn order(metadata: &Option<Value>) -> Option<String> {
    let ranked = metadata.as_ref()?.as_object()?.iter().filter_map(|(key, value)| {
        let key = key.to_ascii_lowercase().replace(['_', '-', ' ', '.'], "");
        Some((ORDER_KEYS.iter().position(|known| *known == key)?, words(value.as_str()?)?))
    });
    ranked.min().map(|(_, order)| order)
}

/// A merchant's free text.
fn words(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| shorten(&scrub(text), 1000))
}
