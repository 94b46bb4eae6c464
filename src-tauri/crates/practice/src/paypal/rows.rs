//! From a payment to the rows that the search lists for it. One purchase makes several.

use counterfoil_facts::Time;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{Payment, PaymentStatus, RefundStatus};
use serde_json::{Value, json};

use super::shapes::{self, fee, fee_returned};
use super::spelling::{amount, id, listed_time, without_nulls};

/// The balance is in dollars. Other currencies than these stay as they came.
const CENTS_FOR_ONE: [(Currency, i64); 2] = [(Currency::EUR, 110), (Currency::GBP, 125)];

#[derive(Clone)]
pub(super) struct Row {
    id: String,
    pub code: &'static str,
    status: &'static str,
    pub at: Time,
    money: Money,
    fee: Option<Money>,
    /// With its type.
    refers_to: Option<(String, &'static str)>,
    custom_id: Option<String>,
}

impl Row {
    pub fn moves_money(&self) -> bool {
        !self.code.starts_with("T13") && self.status != "D"
    }

    pub fn body(&self, payment: &Payment) -> Value {
        let payer = payment.email.as_ref().filter(|_| self.code != "T0200");
        without_nulls(json!({
            "transaction_info": {
                "paypal_account_id": payer.map(shapes::payer_id),
                "transaction_id": self.id,
                "paypal_reference_id": self.refers_to.as_ref().map(|(id, _)| id),
                "paypal_reference_id_type": self.refers_to.as_ref().map(|(_, kind)| kind),
                "transaction_event_code": self.code,
                "transaction_initiation_date": listed_time(self.at),
                "transaction_updated_date": listed_time(self.at),
                "transaction_amount": amount(self.money), "fee_amount": self.fee.map(amount),
                "transaction_status": self.status,
                "transaction_subject": payment.description,
                "invoice_id": shapes::invoice_id(payment), "custom_field": self.custom_id,
            },
            "payer_info": {"account_id": payer.map(shapes::payer_id), "email_address": payer},
        }))
    }

    /// Another row that follows from this one.
    fn sequel(&self, code: &'static str, money: Money) -> Self {
        Self {
            id: id(&format!("{} {code} {money}", self.id)),
            code,
            status: "S",
            money,
            fee: None,
            refers_to: Some((self.id.clone(), "TXN")),
            ..self.clone()
        }
    }

    /// The pair that changes what this row moved into dollars.
    fn conversion(&self) -> Vec<Self> {
        let rate = CENTS_FOR_ONE.iter().find(|(currency, _)| *currency == self.money.currency);
        let Some((_, cents)) = rate else { return Vec::new() };
        let net = self.money.amount + self.fee.map_or(0, |fee| fee.amount);
        let dollars = Money::new(net.saturating_mul(*cents) / 100, Currency::USD);
        let sides = [Money::new(-net, self.money.currency), dollars];
        sides.map(|money| self.sequel("T0200", money)).into()
    }
}

pub(super) fn rows(payment: &Payment) -> Vec<Row> {
    let money = payment.money();
    let plain = Row {
        id: payment.id.to_string(),
        code: "T0006",
        status: "S",
        at: payment.created,
        money,
        fee: None,
        refers_to: None,
        custom_id: payment.reference.clone(),
    };
    let mut rows = Vec::new();
    if let Some(id) = shapes::hold_id(payment) {
        let status = if shapes::is_hold(payment) { "P" } else { "S" };
        let hold = Row { id: id.into(), code: "T1300", status, ..plain.clone() };
        rows.extend((payment.status == PaymentStatus::Voided).then(|| hold.sequel("T1302", money)));
        rows.insert(0, hold);
    }
    if shapes::is_hold(payment) {
        return rows;
    }
    let status = match shapes::capture_status(payment) {
        "PENDING" => "P",
        "DECLINED" => "D",
        "REFUNDED" => "V",
        _ => "S",
    };
    let subscription = payment.subscription.clone().map(|id| (id, "SUB"));
    let paid = Row {
        code: if subscription.is_some() { "T0002" } else { "T0006" },
        status,
        fee: payment.status.took_money().then(|| negative(fee(money))),
        refers_to: subscription.or_else(|| Some((shapes::hold_id(payment)?.into(), "TXN"))),
        ..plain
    };
    rows.push(paid.clone());
    if payment.status.took_money() {
        rows.extend(paid.conversion());
    }
    for refund in &payment.refunds {
        let money = Money::new(refund.amount, payment.currency);
        let row = Row {
            id: refund.id.to_string(),
            status: match refund.status {
                RefundStatus::Succeeded => "S",
                RefundStatus::Failed | RefundStatus::Canceled => "D",
                _ => "P",
            },
            at: refund.created,
            fee: Some(fee_returned(money)),
            custom_id: shapes::custom_id(payment, refund).map(Into::into),
            ..paid.sequel("T1107", negative(money))
        };
        rows.push(row.clone());
        rows.extend(row.conversion());
    }
    for dispute in payment.disputes.iter().filter(|dispute| dispute.has_taken_the_money()) {
        let code = if dispute.open { "T1110" } else { "T1201" };
        rows.push(paid.sequel(code, Money::new(-dispute.amount, payment.currency)));
    }
    rows
}

fn negative(money: Money) -> Money {
    Money::new(-money.amount, money.currency)
}
