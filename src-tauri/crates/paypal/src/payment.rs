//! From PayPal's captures and authorizations to a payment and its state.

use counterfoil_facts::Time;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Card, Caution, Dispute, Payment, PaymentStatus, ProviderKind, Refund, RefundCode, RefundStatus,
};

use crate::fault::Fault;
use crate::wire::{self, Order, Transaction};
use crate::{PayPal, amounts, ids};

/// WooCommerce writes this where it has no order yet.
const NO_REFERENCE: &str = "pcp_customer_";

pub(crate) fn plain(
    paypal: &PayPal,
    id: &str,
    status: PaymentStatus,
    money: Money,
    created: Time,
) -> Payment {
    Payment {
        provider: ProviderKind::Paypal,
        method: Some("paypal".into()),
        live: paypal.live,
        ..Payment::new(id.into(), status, money, created)
    }
}

pub(crate) fn name_order(
    payment: &mut Payment,
    paypal: &PayPal,
    invoice_id: Option<String>,
    custom_id: Option<String>,
) {
    let number = invoice_id.as_deref().zip(paypal.invoice_prefix.as_deref());
    let number = number.and_then(|(invoice_id, prefix)| {
        let (start, rest) = invoice_id.split_at_checked(prefix.len())?;
        (start.to_lowercase() == prefix.to_lowercase() && !rest.is_empty()).then(|| rest.to_owned())
    });
    payment.order_is_shared = number.is_some();
    payment.order = number.or(invoice_id);
    payment.reference = custom_id.filter(|id| !id.starts_with(NO_REFERENCE));
}

/// Before its refunds and disputes are known.
pub(crate) fn status_of_capture(capture: &Transaction) -> PaymentStatus {
    match (capture.status.as_str(), capture.status_details.reason.as_deref()) {
        ("COMPLETED" | "PARTIALLY_REFUNDED" | "REFUNDED", _) => PaymentStatus::Settled,
        ("PENDING", Some("CHARGEBACK" | "BUYER_COMPLAINT")) => PaymentStatus::Disputed,
        ("PENDING", _) => PaymentStatus::Processing,
        ("DECLINED" | "FAILED", _) => PaymentStatus::Failed,
        _ => PaymentStatus::Unknown,
    }
}

/// One that was captured is unknown until its capture has been read.
pub(crate) fn status_of_hold(hold: &Transaction, now: Time) -> PaymentStatus {
    let has_expired = wire::time(&hold.expiration_time).is_some_and(|end| end <= now);
    match hold.status.as_str() {
        "CREATED" if !has_expired => PaymentStatus::Authorized,
        "CREATED" | "EXPIRED" => PaymentStatus::Expired,
        "VOIDED" => PaymentStatus::Voided,
        "PENDING" => PaymentStatus::Processing,
        "DENIED" => PaymentStatus::Failed,
        _ => PaymentStatus::Unknown,
    }
}

/// `listed` is what its rows say, which is all that names the payer of one with no order.
pub(crate) fn payment(
    paypal: &PayPal,
    read: &Transaction,
    status: PaymentStatus,
    order: Option<&Order>,
    listed: Option<&Payment>,
) -> Result<Payment, Fault> {
    let money = amounts::read(&read.amount).filter(|money| money.amount >= 0);
    let created = wire::time(&read.create_time).or(listed.map(|it| it.created));
    let (money, created) = money.zip(created).ok_or_else(Fault::unreadable)?;
    let unit = order.and_then(|order| order.unit_of(&read.id));
    let of_order = |order: &Order| order.payer.address().or(order.payment_source.paypal.address());
    let mut payment = Payment {
        intent: read.order().filter(|id| ids::is_transaction(id)).map(Into::into),
        hold_expires: wire::time(&read.expiration_time),
        email: listed.and_then(|it| it.email.clone()).or_else(|| of_order(order?)),
        subscription: listed.and_then(|it| it.subscription.clone()),
        description: match order {
            Some(_) => unit.and_then(|unit| wire::masked(&unit.description)),
            None => listed.and_then(|it| it.description.clone()),
        },
        statement: unit.and_then(|unit| wire::words(&unit.soft_descriptor)),
        ..plain(paypal, &read.id, status, money, created)
    };
    if status == PaymentStatus::Failed {
        payment.failure_code = reason(&read.status_details);
    }
    let invoice_id = wire::words(&read.invoice_id).or_else(|| wire::words(&unit?.invoice_id));
    let custom_id = wire::words(&read.custom_id).or_else(|| wire::words(&unit?.custom_id));
    name_order(&mut payment, paypal, invoice_id, custom_id);
    if let Some(listed) = listed.filter(|_| payment.order.is_none() && order.is_none()) {
        payment.order = listed.order.clone();
        payment.order_is_shared = listed.order_is_shared;
    }
    if let Some(paid_with) = order.and_then(|order| order.payment_source.card.as_ref()) {
        payment.method = Some("card".into());
        payment.card = card(paid_with);
    }
    Ok(payment)
}

fn card(card: &wire::Card) -> Option<Card> {
    let is_four =
        |digits: &&String| digits.len() == 4 && digits.bytes().all(|it| it.is_ascii_digit());
    let brand = match card.brand.as_deref().and_then(wire::code) {
        Some("CHINA_UNION_PAY") => "unionpay".into(),
        brand => brand.unwrap_or("unknown").to_lowercase(),
    };
    let last4 = card.last_digits.as_ref().filter(is_four)?.clone();
    Some(Card { brand, last4, fingerprint: None, wallet: None })
}

fn reason(details: &wire::Reason) -> Option<String> {
    wire::code(details.reason.as_deref()?).map(str::to_lowercase)
}

/// `None` unless it has an id, a time, and an amount in this currency.
pub(crate) fn refund(read: &wire::Refund, currency: Currency) -> Option<Refund> {
    let money = amounts::read(read.amount.as_ref()?)?;
    if money.currency != currency || !ids::is_transaction(&read.id) {
        return None;
    }
    let status = match read.status.as_str() {
        "COMPLETED" => RefundStatus::Succeeded,
        "PENDING" => RefundStatus::Pending,
        "FAILED" => RefundStatus::Failed,
        "CANCELLED" => RefundStatus::Canceled,
        _ => RefundStatus::Unknown,
    };
    let created = wire::time(&read.create_time)?;
    Some(Refund {
        write: read.custom_id.as_deref().and_then(ids::write),
        bank_reference: wire::words(&read.acquirer_reference_number),
        reason_code: reason(&read.status_details).map(RefundCode::Provider),
        // A reversal's amount is negative.
        ..Refund::new(read.id.as_str().into(), status, money.amount.abs(), created)
    })
}

pub(crate) fn set_refunds(payment: &mut Payment, mut refunds: Vec<Refund>) {
    refunds.sort_by(|a, b| (a.created, &a.id).cmp(&(b.created, &b.id)));
    payment.refunds = refunds;
    payment.restate();
}

/// Holds the refunds that could be read against what the capture says of itself.
pub(crate) fn refunded_by(payment: &mut Payment, capture: &Transaction, read: &[&wire::Refund]) {
    let refunds: Vec<_> = read.iter().filter_map(|it| refund(it, payment.currency)).collect();
    let is_all_read = refunds.len() == read.len();
    set_refunds(payment, refunds);
    let gone = payment.captured - payment.refundable();
    let standing = read.iter().filter(|it| matches!(it.status.as_str(), "COMPLETED" | "PENDING"));
    let totals =
        standing.filter_map(|it| it.seller_payable_breakdown.total_refunded_amount.as_ref());
    let stated = totals.filter_map(amounts::read).map(|it| it.amount.abs()).max().unwrap_or(0);
    let adds_up = match capture.status.as_str() {
        "REFUNDED" => payment.refundable() == 0,
        "PARTIALLY_REFUNDED" => gone > 0 && gone >= stated,
        _ => true,
    };
    if !adds_up || !is_all_read {
        doubt_refunds(payment);
    } else if capture.status == "COMPLETED" && payment.refunded() > 0 {
        payment.cautions.push(Caution::FlagsDisagree);
    }
}

pub(crate) fn doubt_refunds(payment: &mut Payment) {
    payment.status = PaymentStatus::Unknown;
    if !payment.cautions.contains(&Caution::RefundsUnlisted) {
        payment.cautions.push(Caution::RefundsUnlisted);
    }
}

/// A dispute that the merchant won no longer decides the state. Any other explains missing money.
pub(crate) fn disputed_by(payment: &mut Payment, disputes: Vec<Dispute>) {
    if disputes.iter().any(|dispute| !dispute.refundable) {
        payment.status = PaymentStatus::Disputed;
        payment.captured = payment.amount;
        payment.cautions.retain(|caution| *caution != Caution::RefundsUnlisted);
    }
    payment.disputes = disputes;
}
