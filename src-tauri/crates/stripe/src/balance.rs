//! A period's refunds, with what each did to the balance.

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{BookedRefund, Booking, Period, ReadFailure};
use counterfoil_facts::{AccountName, Time};
use serde::Deserialize;

use crate::reader::{Reader, created};
use crate::wire::{self, Expandable, Object, expanded};
use crate::{Stripe, pages, payment};

/// A key that may not read the balance is asked again without them.
const EXPAND: [&str; 2] = ["data.balance_transaction", "data.failure_balance_transaction"];

#[derive(Deserialize)]
struct Listed {
    #[serde(flatten)]
    refund: wire::Refund,
    currency: Currency,
    balance_transaction: Option<Expandable<Transaction>>,
    failure_balance_transaction: Option<Expandable<Transaction>>,
}

#[derive(Deserialize)]
struct Transaction {
    /// Negative where money leaves.
    amount: i64,
    currency: Currency,
    fee: i64,
    created: i64,
}

impl Object for Listed {
    fn id(&self) -> &str {
        &self.refund.id
    }
}

pub(crate) async fn refunds(
    stripe: &Stripe,
    period: Period,
) -> Result<Vec<BookedRefund>, ReadFailure> {
    let reader = Reader::new(stripe);
    let listed = pages::list(&reader, "/v1/refunds", created(period), &EXPAND).await.whole()?;
    Ok(listed.iter().map(booked).collect())
}

fn booked(listed: &Listed) -> BookedRefund {
    let booking = |it: &Transaction| Booking {
        at: Time::from_seconds(it.created),
        money: Money::new(it.amount.saturating_neg(), it.currency),
        fee: it.fee,
    };
    BookedRefund {
        account: AccountName::default(),
        refund: payment::refund(&listed.refund),
        currency: listed.currency,
        paid_out: expanded(&listed.balance_transaction).map(booking),
        returned: expanded(&listed.failure_balance_transaction).map(booking),
    }
}

#[test]
fn a_refund_is_booked_in_the_currency_of_the_balance() -> Result<(), Box<dyn std::error::Error>> {
    let entry = |amount: i64, created: i64| serde_json::json!({ "id": "txn_1", "amount": amount, "currency": "eur", "fee": 7, "created": created });
    let mut refund = serde_json::json!({
        "id": "re_1", "amount": 4900, "currency": "usd", "created": 100, "status": "failed",
        "balance_transaction": entry(-4512, 101), "failure_balance_transaction": entry(4512, 900),
    });
    let read = booked(&serde_json::from_value(refund.clone())?);
    let booking = |amount, at| Booking {
        at: Time::from_seconds(at),
        money: Money::new(amount, Currency::EUR),
        fee: 7,
    };
    assert_eq!(
        (read.paid_out, read.returned),
        (Some(booking(4512, 101)), Some(booking(-4512, 900)))
    );
    refund["balance_transaction"] = "txn_1".into();
    assert_eq!(booked(&serde_json::from_value(refund)?).paid_out, None);
    Ok(())
}
