//! From a payment to the Stripe objects that would describe it.

use counterfoil_facts::payments::{Caution, Payment, PaymentStatus, Refund, RefundStatus};
use counterfoil_facts::{Time, text};
use serde_json::{Value, json};

use super::answer::Outcome;
use super::book::{Book, Kind, word};
use super::{Listing, billing};

pub(super) const WRITE_KEY: &str = "counterfoil_write";

/// Describes the Refund by which, in the old shape, a hold without an intent is released.
pub(super) const RELEASE: &str = "Release of a hold";

pub(super) fn add(book: Book<'_>, payment: &Payment, listing: Listing) -> Outcome<()> {
    if book.has(Kind::Charge, payment.id.as_str())? {
        return Ok(());
    }
    for (kind, mut object) in objects(payment, listing) {
        // Failed tries share an intent and an invoice with the charge that decides their state.
        let shared = matches!(kind, Kind::Customer | Kind::Subscription)
            || matches!(kind, Kind::Intent | Kind::Invoice)
                && payment.status == PaymentStatus::Failed;
        if !shared || book.stored(kind, word(&object["id"]))?.is_none() {
            book.put(kind, &mut object)?;
        }
    }
    Ok(())
}

/// The charge comes first.
pub(super) fn objects(payment: &Payment, listing: Listing) -> Vec<(Kind, Value)> {
    let mut objects = Vec::new();
    let mut put = |kind: Kind, mut object: Value| {
        object["object"] = kind.name().into();
        objects.push((kind, object));
    };
    let created = payment.created.seconds();
    let address = payment.email.as_ref().filter(|_| listing == Listing::ByAddress);
    let checkout = (payment.customer.is_none() && address.is_some()) || payment.reference.is_some();
    let billed = payment.invoice.is_some() || payment.subscription.is_some();
    // Stripe can say none of these things of a charge that has no intent.
    let needs_intent = checkout || billed || payment.status == PaymentStatus::Authorized;
    let intent = payment.intent.clone().or_else(|| needs_intent.then(|| own_id("pi", payment)));
    let intent = intent.as_deref();

    put(Kind::Charge, charge(payment, intent));
    if let Some(id) = &payment.customer {
        let balance = if payment.cautions.contains(&Caution::CreditOnAccount) { -100 } else { 0 };
        put(
            Kind::Customer,
            json!({"id": id, "created": created, "email": address, "balance": balance}),
        );
    }
    if let Some(id) = intent {
        put(Kind::Intent, self::intent(payment, id));
    }
    if checkout {
        let session = json!({
            "id": own_id("cs", payment), "created": created, "mode": "payment",
            "status": if payment.status == PaymentStatus::Failed { "open" } else { "complete" },
            "customer": payment.customer, "customer_details": {"email": address},
            "payment_intent": intent, "client_reference_id": payment.reference,
        });
        put(Kind::Session, session);
    }
    if billed {
        let id = payment.invoice.clone().unwrap_or_else(|| own_id("in", payment));
        put(Kind::Invoice, billing::invoice(&id, payment));
        let link = json!({
            "id": own_id("inpay", payment), "created": created, "invoice": id,
            "payment": {"type": "payment_intent", "payment_intent": intent},
        });
        put(Kind::InvoicePayment, link);
    }
    if let Some(subscription) = billing::subscription_behind(payment) {
        put(Kind::Subscription, subscription);
    }
    let mut refunds: Vec<Value> = payment.refunds.iter().map(refund).collect();
    if released_by_refund(payment, intent) {
        let expired = payment.status == PaymentStatus::Expired;
        refunds.push(json!({
            "id": own_id("re", payment), "created": created, "amount": payment.amount,
            "status": "succeeded", "description": RELEASE,
            "reason": expired.then_some("expired_uncaptured_charge"),
        }));
    }
    let disputes = payment.disputes.iter().map(|dispute| {
        let refundable = dispute.refundable || dispute.is_inquiry() || dispute.status == "won";
        let dispute = json!({
            "id": dispute.id, "created": created, "amount": dispute.amount,
            "status": dispute.status, "is_charge_refundable": refundable,
            "reason": dispute.reason,
            "evidence_details": {"due_by": dispute.due_by.map_or(0, Time::seconds)},
        });
        (Kind::Dispute, dispute)
    });
    for (kind, mut child) in refunds.into_iter().map(|each| (Kind::Refund, each)).chain(disputes) {
        child["charge"] = json!(payment.id);
        child["payment_intent"] = json!(intent);
        child["currency"] = json!(payment.currency);
        put(kind, child);
    }
    objects
}

fn own_id(prefix: &str, payment: &Payment) -> String {
    id_from(prefix, payment.id.as_str())
}

pub(super) fn id_from(prefix: &str, charge: &str) -> String {
    format!("{prefix}_{}", charge.replace('_', ""))
}

fn released_by_refund(payment: &Payment, intent: Option<&str>) -> bool {
    intent.is_none() && matches!(payment.status, PaymentStatus::Voided | PaymentStatus::Expired)
}

fn charge(payment: &Payment, intent: Option<&str>) -> Value {
    let status = match payment.status {
        PaymentStatus::Failed => "failed",
        PaymentStatus::Processing => "pending",
        PaymentStatus::Unknown => "unrecognised",
        _ => "succeeded",
    };
    let has = |caution| payment.cautions.contains(&caution);
    let refunded = match payment.refunded() {
        _ if released_by_refund(payment, intent) => payment.amount,
        0 if has(Caution::FlagsDisagree) => payment.amount,
        _ if has(Caution::FlagsDisagree) => 0,
        refunded => refunded,
    };
    let network = match payment.status {
        _ if has(Caution::ReversedAfterApproval) => "reversed_after_approval",
        PaymentStatus::Failed => "declined_by_network",
        _ => "approved_by_network",
    };
    json!({
        "id": payment.id, "created": payment.created.seconds(), "livemode": payment.live,
        "amount": payment.amount, "currency": payment.currency,
        "status": status, "paid": status == "succeeded",
        "captured": payment.status.took_money() || payment.captured > 0,
        "amount_captured": payment.captured,
        "refunded": refunded > 0 && refunded >= payment.amount, "amount_refunded": refunded,
        "disputed": payment.status == PaymentStatus::Disputed || !payment.disputes.is_empty(),
        "customer": payment.customer, "payment_intent": intent,
        "billing_details": {"email": payment.email},
        "metadata": payment.order.as_ref().map_or(json!({}), |order| json!({"order_id": order})),
        "description": payment.description,
        "calculated_statement_descriptor": payment.statement,
        "failure_code": payment.failure_code, "outcome": {"network_status": network},
        "transfer": payment.connect.then(|| own_id("tr", payment)),
        "application_fee": payment.platform_fee.then(|| own_id("fee", payment)),
        "presentment_details": payment.presented.map(|seen| {
            json!({"presentment_amount": seen.amount, "presentment_currency": seen.currency})
        }),
        "payment_method_details": method(payment),
    })
}

fn method(payment: &Payment) -> Value {
    let card = payment.card.as_ref();
    let kind = payment.method.as_deref();
    let mut details = json!({"type": kind});
    if card.is_some() || payment.hold_expires.is_some() {
        let card = json!({
            "brand": card.map(|card| &card.brand), "last4": card.map(|card| &card.last4),
            "fingerprint": card.and_then(|card| card.fingerprint.as_ref()),
            "wallet": card.and_then(|card| card.wallet.as_ref()).map(|kind| json!({"type": kind})),
            "capture_before": payment.hold_expires.map(Time::seconds),
        });
        match kind {
            Some(reader @ ("card_present" | "interac_present")) => details[reader] = card,
            Some("link") => details["link"] = json!({"funding_sources": [{"card": card}]}),
            _ => details["card"] = card,
        }
    } else if let Some((kind, account)) = kind.zip(payment.paying_account.as_ref()) {
        details[kind] = json!(account);
    }
    if let Some(at_paypal) = &payment.also_known_as {
        details["paypal"]["transaction_id"] = json!(at_paypal);
    }
    details
}

fn intent(payment: &Payment, id: &str) -> Value {
    let (status, reason) = match payment.status {
        PaymentStatus::Authorized => ("requires_capture", None),
        PaymentStatus::Voided => ("canceled", Some("abandoned")),
        PaymentStatus::Expired => ("canceled", Some("expired")),
        PaymentStatus::Failed => ("requires_payment_method", None),
        PaymentStatus::Processing | PaymentStatus::Unknown => ("processing", None),
        _ => ("succeeded", None),
    };
    json!({
        "id": id, "created": payment.created.seconds(), "livemode": payment.live,
        "amount": payment.amount, "currency": payment.currency,
        "amount_capturable": if status == "requires_capture" { payment.amount } else { 0 },
        "amount_received": payment.captured,
        "status": status, "cancellation_reason": reason,
        "customer": payment.customer, "latest_charge": payment.id,
        // Present as at Stripe, so that a leak of it would show.
        "client_secret": format!("{id}_secret_practice"),
    })
}

fn refund(refund: &Refund) -> Value {
    let pending = refund.status == RefundStatus::Pending;
    json!({
        "id": refund.id, "created": refund.created.seconds(), "amount": refund.amount,
        "status": text::name_of(&refund.status),
        "metadata": refund.write.as_ref().map_or(json!({}), |write| json!({WRITE_KEY: write})),
        "pending_reason": refund.reason_code.as_ref().filter(|_| pending),
        "failure_reason": refund.reason_code.as_ref().filter(|_| !pending),
        "destination_details": {"type": "card", "card": {
            "type": if refund.reversal { "reversal" } else { "refund" },
            "reference": refund.bank_reference,
        }},
    })
}
