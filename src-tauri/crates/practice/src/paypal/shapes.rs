//! From a payment to the PayPal objects that would describe it.

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Caution, Dispute, Payment, PaymentStatus, Refund, RefundStatus, Subscription,
};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{Email, Time, text};
use serde_json::{Value, json};

use super::spelling::{INVOICE_PREFIX, account_id, amount, link, pacific, smallest, utc};

/// In hundredths of a payment, and of a refund.
const FEE: i64 = 3;
const FEE_RETURNED: i64 = 2;

pub(super) fn is_hold(payment: &Payment) -> bool {
    use PaymentStatus::{Authorized, Expired, Voided};
    matches!(payment.status, Authorized | Expired | Voided)
}

/// Its own id, or that of the hold which it was captured from.
pub(super) fn hold_id(payment: &Payment) -> Option<&str> {
    let own = is_hold(payment).then_some(&payment.id);
    own.or(payment.also_known_as.as_ref()).map(|id| id.as_str())
}

pub(super) fn is_listed_only(payment: &Payment) -> bool {
    payment.cautions.contains(&Caution::ListedOnly)
}

/// A hold with no order has its own id for an intent.
pub(super) fn order_id(payment: &Payment) -> Option<&str> {
    payment.intent.as_deref().filter(|id| *id != payment.id.as_str())
}

pub(super) fn invoice_id(payment: &Payment) -> Option<String> {
    let prefix = if payment.order_is_shared { INVOICE_PREFIX } else { "" };
    payment.order.as_ref().map(|order| format!("{prefix}{order}"))
}

pub(super) fn hold_ends(payment: &Payment) -> Time {
    match payment.status {
        PaymentStatus::Expired => payment.hold_expires.unwrap_or(payment.created),
        _ => payment.hold_expires.unwrap_or(payment.created.plus(29 * DAY)),
    }
}

pub(super) fn fee(money: Money) -> Money {
    share(money, FEE)
}

pub(super) fn fee_returned(money: Money) -> Money {
    share(money, FEE_RETURNED)
}

fn share(money: Money, hundredths: i64) -> Money {
    let share = money.amount.saturating_mul(hundredths) / 100;
    Money::new(share - share % smallest(money), money.currency)
}

pub(super) fn capture_status(payment: &Payment) -> &'static str {
    match payment.status {
        PaymentStatus::Processing => "PENDING",
        PaymentStatus::Failed => "DECLINED",
        PaymentStatus::Unknown => "UNRECOGNISED",
        _ if payment.refundable() == payment.captured => "COMPLETED",
        _ if payment.refundable() == 0 => "REFUNDED",
        _ => "PARTIALLY_REFUNDED",
    }
}

/// As an order lists it.
pub(super) fn capture(payment: &Payment) -> Value {
    let money = payment.money();
    let net = Money::new(money.amount - fee(money).amount, money.currency);
    let hold = hold_id(payment).map(|id| format!("/v2/payments/authorizations/{id}"));
    let up = hold.or_else(|| Some(format!("/v2/checkout/orders/{}", order_id(payment)?)));
    let own = link("self", &format!("/v2/payments/captures/{}", payment.id));
    json!({
        "id": payment.id, "status": capture_status(payment), "amount": amount(money),
        "status_details":
            (payment.status == PaymentStatus::Processing).then(|| json!({"reason": "ECHECK"})),
        "final_capture": true,
        "invoice_id": invoice_id(payment), "custom_id": payment.reference,
        "seller_receivable_breakdown": {
            "gross_amount": amount(money), "paypal_fee": amount(fee(money)),
            "net_amount": amount(net),
        },
        "create_time": utc(payment.created), "update_time": utc(payment.created),
        "links": Vec::from_iter([own].into_iter().chain(up.map(|path| link("up", &path)))),
    })
}

/// As an order lists it.
pub(super) fn authorization(payment: &Payment, id: &str) -> Value {
    let status = match payment.status {
        PaymentStatus::Voided => "VOIDED",
        // There is no status for one that has expired.
        PaymentStatus::Authorized | PaymentStatus::Expired => "CREATED",
        _ => "CAPTURED",
    };
    json!({
        "id": id, "status": status, "amount": amount(payment.money()),
        "invoice_id": invoice_id(payment), "custom_id": payment.reference,
        "expiration_time": utc(hold_ends(payment)),
        "create_time": utc(payment.created), "update_time": utc(payment.created),
        "links": [link("self", &format!("/v2/payments/authorizations/{id}"))],
    })
}

/// With what only a read by id has.
pub(super) fn read_alone(mut object: Value, payment: &Payment, merchant: &str) -> Value {
    let hold = payment.also_known_as.as_ref().filter(|_| object["id"] == payment.id.as_str());
    let related = json!({"order_id": order_id(payment), "authorization_id": hold});
    object["supplementary_data"] = json!({"related_ids": related});
    object["payee"] = json!({"merchant_id": merchant});
    object
}

pub(super) fn refund(payment: &Payment, refund: &Refund) -> Value {
    let money = |units| Money::new(units, payment.currency);
    let returned = fee_returned(money(refund.amount));
    let earlier = payment.refunds.iter().take_while(|it| it.id != refund.id).chain([refund]);
    let total: i64 = earlier.filter(|it| it.status.reserves_money()).map(|it| it.amount).sum();
    let status = match refund.status {
        RefundStatus::Succeeded => "COMPLETED",
        RefundStatus::Pending | RefundStatus::RequiresAction => "PENDING",
        RefundStatus::Failed => "FAILED",
        RefundStatus::Canceled => "CANCELLED",
        RefundStatus::Unknown => "UNRECOGNISED",
    };
    json!({
        "id": refund.id, "status": status, "amount": amount(money(refund.amount)),
        "status_details": (status == "PENDING").then(|| json!({"reason": "ECHECK"})),
        "invoice_id": invoice_id(payment), "custom_id": custom_id(payment, refund),
        "acquirer_reference_number": refund.bank_reference,
        "seller_payable_breakdown": {
            "gross_amount": amount(money(refund.amount)), "paypal_fee": amount(returned),
            "net_amount": amount(money(refund.amount - returned.amount)),
            "total_refunded_amount": amount(money(total)),
        },
        "create_time": pacific(refund.created), "update_time": pacific(refund.created),
        "links": [
            link("self", &format!("/v2/payments/refunds/{}", refund.id)),
            link("up", &format!("/v2/payments/captures/{}", payment.id)),
        ],
    })
}

/// A refund that has none of its own inherits the capture's.
pub(super) fn custom_id<'a>(payment: &'a Payment, refund: &'a Refund) -> Option<&'a str> {
    refund.write.as_ref().map(|write| write.as_str()).or(payment.reference.as_deref())
}

pub(super) fn payer_id(email: &Email) -> String {
    account_id(&email.normalised())
}

/// `first` speaks for the order, and `all` are its payments.
pub(super) fn order(id: &str, first: &Payment, all: &[Payment], merchant: &str) -> Value {
    let some = |list: Vec<Value>| Some(list).filter(|list| !list.is_empty());
    let holds = some(all.iter().filter_map(|it| Some(authorization(it, hold_id(it)?))).collect());
    let captures = all.iter().filter(|it| !is_hold(it)).map(capture);
    let listing = all.iter().filter(|it| !it.cautions.contains(&Caution::RefundsUnlisted));
    let refunds = listing.flat_map(|of| of.refunds.iter().map(|it| refund(of, it)));
    let payer =
        first.email.as_ref().map(|it| json!({"email_address": it, "payer_id": payer_id(it)}));
    let source = match &first.card {
        Some(card) => {
            json!({"card": {"brand": card.brand.to_uppercase(), "last_digits": card.last4}})
        }
        None => json!({"paypal": {"email_address": first.email}}),
    };
    json!({
        "id": id, "intent": if holds.is_some() { "AUTHORIZE" } else { "CAPTURE" },
        "status": "COMPLETED", "payment_source": source, "payer": payer,
        "purchase_units": [{
            "reference_id": "default", "amount": amount(first.money()),
            "payee": {"merchant_id": merchant},
            "description": first.description, "soft_descriptor": first.statement,
            "invoice_id": invoice_id(first), "custom_id": first.reference,
            "payments": {
                "authorizations": holds, "captures": some(captures.collect()),
                "refunds": some(refunds.collect()),
            },
        }],
        "create_time": utc(first.created), "update_time": utc(first.created),
        "links": [link("self", &format!("/v2/checkout/orders/{id}"))],
    })
}

/// As the list has it, without its outcome or its transaction.
pub(super) fn listed_dispute(payment: &Payment, dispute: &Dispute) -> Value {
    let status = match dispute.status.trim_start_matches("warning_") {
        "needs_response" => "WAITING_FOR_SELLER_RESPONSE",
        "under_review" => "UNDER_REVIEW",
        "won" | "lost" | "closed" => "RESOLVED",
        _ => "OTHER",
    };
    let reason = match dispute.reason.as_deref() {
        Some("duplicate") => "DUPLICATE_TRANSACTION",
        Some("fraudulent") => "UNAUTHORISED",
        Some("product_not_received") => "MERCHANDISE_OR_SERVICE_NOT_RECEIVED",
        _ => "OTHER",
    };
    json!({
        "dispute_id": dispute.id, "status": status, "reason": reason,
        "dispute_amount": amount(Money::new(dispute.amount, payment.currency)),
        "dispute_life_cycle_stage": if dispute.is_inquiry() { "INQUIRY" } else { "CHARGEBACK" },
        "seller_response_due_date": dispute.due_by.map(utc),
        "create_time": utc(payment.created), "update_time": utc(payment.created),
        "links": [link("self", &format!("/v1/customer/disputes/{}", dispute.id))],
    })
}

pub(super) fn dispute(payment: &Payment, dispute: &Dispute) -> Value {
    let outcome = match dispute.status.as_str() {
        "won" => Some("RESOLVED_SELLER_FAVOUR"),
        "warning_closed" => Some("CANCELED_BY_BUYER"),
        "lost" => Some("RESOLVED_BUYER_FAVOUR"),
        _ => None,
    };
    let mut whole = listed_dispute(payment, dispute);
    whole["dispute_outcome"] = json!(outcome.map(|code| json!({"outcome_code": code})));
    whole["disputed_transactions"] = json!([{"seller_transaction_id": payment.id}]);
    whole
}

pub(super) fn subscription(subscription: &Subscription, subscriber: &Email) -> Value {
    let status = match subscription.status.as_str() {
        "canceled" => "CANCELLED",
        "incomplete" => "APPROVAL_PENDING",
        "paused" => "SUSPENDED",
        _ if subscription.paused => "SUSPENDED",
        _ => "ACTIVE",
    };
    let item = subscription.items.first();
    let price = item.and_then(|item| item.price);
    let cycle = item.and_then(|item| item.interval).map(|interval| {
        json!([{
            "tenure_type": "REGULAR", "sequence": 1, "total_cycles": 0,
            "frequency": {
                "interval_unit": text::name_of(&interval.kind).to_uppercase(),
                "interval_count": interval.count,
            },
            "pricing_scheme": {"fixed_price": price.map(amount)},
        }])
    });
    let owed = Money::new(0, price.map_or(Currency::USD, |it| it.currency));
    let term = subscription.term;
    json!({
        "id": subscription.id, "status": status,
        "status_update_time": utc(subscription.canceled.unwrap_or(subscription.created)),
        "status_change_note":
            subscription.write.as_ref().map(|write| format!("Duplicate subscription ({write})")),
        "plan_id": item.map(|item| &item.id), "quantity": item.map(|it| it.quantity.to_string()),
        "subscriber": {"email_address": subscriber, "payer_id": payer_id(subscriber)},
        "billing_info": {
            "outstanding_balance": amount(owed),
            "failed_payments_count": u8::from(subscription.status == "past_due"),
            "last_payment": term.map(|it| json!({"amount": price.map(amount), "time": utc(it.since)})),
            "next_billing_time": term.map(|term| utc(term.until)),
        },
        "plan": {"name": item.and_then(|item| item.plan.as_ref()), "billing_cycles": cycle},
        "start_time": utc(subscription.created), "create_time": utc(subscription.created),
    })
}
