//! The finance file: each write on the day when it moved money, as the provider has it.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_domain::case::{Case, Providers, Write};
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{BookedRefund, Booking, ProviderKind, RefundStatus};
use counterfoil_facts::text::{inert_cell, name_of};
use counterfoil_facts::{AccountName, Result, Time};
use serde::Serialize;
use ts_rs::TS;

use crate::rows::{approvers, encode};
use crate::utc;

#[rustfmt::skip]
const COLUMNS: [&str; 19] = [
    "date", "moved_utc", "account", "kind", "amount", "currency", "amount_minor", "settled_amount",
    "settled_currency", "fee", "order", "invoice", "ticket", "approvers", "subject", "refund",
    "refund_status", "write", "case",
];

/// Money going out with a refund, or coming back as it fails.
#[derive(Clone, Copy, Debug)]
pub struct Movement<'a> {
    pub refund: &'a BookedRefund,
    pub at: Time,
    /// Negative when it comes back.
    money: Money,
    booking: Option<Booking>,
}

impl<'a> Movement<'a> {
    /// A failure with no date of its own stands beside its refund, so that the two add up to nothing.
    pub fn of(refund: &'a BookedRefund) -> impl Iterator<Item = Self> {
        let amount = refund.refund.amount;
        let at = refund.paid_out.map_or(refund.refund.created, |booking| booking.at);
        let money = |amount| Money::new(amount, refund.currency);
        let out = Self { refund, at, money: money(amount), booking: refund.paid_out };
        let reversed = refund.paid_out.map(|it| Booking {
            money: Money::new(it.money.amount.saturating_neg(), it.money.currency),
            fee: 0,
            ..it
        });
        let booking = refund.returned.or(reversed);
        let at = booking.map_or(at, |booking| booking.at);
        let back = Self { refund, at, money: money(amount.saturating_neg()), booking };
        let has_failed =
            matches!(refund.refund.status, RefundStatus::Failed | RefundStatus::Canceled);
        [out].into_iter().chain(has_failed.then_some(back))
    }
}

#[derive(Debug, Default)]
pub struct Books {
    rows: Vec<(Time, [String; COLUMNS.len()])>,
    totals: BTreeMap<Currency, Total>,
    /// The provider of each row that has no booking.
    unbooked: Vec<ProviderKind>,
    lagging: Vec<Lagging>,
}

#[derive(Debug, Default)]
struct Total {
    own: i64,
    others: i64,
    accounts: BTreeSet<(ProviderKind, AccountName)>,
}

/// What a finance file adds up to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct TiedOut {
    pub rows: usize,
    pub totals: Vec<Refunds>,
    /// Rows whose settled amount and fee the provider did not give.
    pub without_settlement: usize,
    /// Whose rows those are, such as "Stripe and PayPal".
    pub without_settlement_at: Option<String>,
    pub lagging: Vec<Lagging>,
}

/// An account whose list stops before the period's end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Lagging {
    pub account: AccountName,
    pub listed_until: Time,
    pub shown: String,
}

/// In one currency, less what failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Refunds {
    pub currency: Currency,
    /// Those in the file.
    pub amount: i64,
    /// Made in other ways. With those in the file, they are all that the provider has.
    pub others: i64,
    pub shown: String,
}

impl Books {
    pub fn add_refund(&mut self, case: &Case, write: &Write, movement: Movement<'_>) {
        let total = self.totals.entry(movement.money.currency).or_default();
        total.own = total.own.saturating_add(movement.money.amount);
        total.accounts.insert((write.provider(), write.proposal.account.clone()));
        self.unbooked.extend(movement.booking.is_none().then(|| write.provider()));
        self.rows.push((movement.at, row(case, write, movement.at, Some(movement))));
    }

    pub fn add_someone_elses(&mut self, movement: Movement<'_>) {
        let BookedRefund { account, refund, .. } = movement.refund;
        let total = self.totals.entry(movement.money.currency).or_default();
        total.others = total.others.saturating_add(movement.money.amount);
        total.accounts.insert((ProviderKind::that_spells(refund.id.as_str()), account.clone()));
    }

    /// A void or a cancellation, which moves no money and so has no amount.
    pub fn add_change(&mut self, case: &Case, write: &Write, at: Time) {
        self.rows.push((at, row(case, write, at, None)));
    }

    /// It has a row too, since whoever gets the file does not see its totals.
    pub fn add_end_of_list(&mut self, provider: ProviderKind, account: &AccountName, at: Time) {
        let cells = COLUMNS.map(|column| match column {
            "date" => at.date().to_string(),
            "moved_utc" => utc(at),
            "account" => inert_cell(account.as_str()).into_owned(),
            "kind" => "listed_until".into(),
            _ => String::new(),
        });
        self.rows.push((at, cells));
        let shown = format!(
            "{} has listed refunds only up to {} UTC. Later ones are counted only if Counterfoil \
             made them.",
            provider.with_account(account),
            utc(at)
        );
        self.lagging.push(Lagging { account: account.clone(), listed_until: at, shown });
    }

    pub fn finish(mut self) -> Result<(Vec<u8>, TiedOut)> {
        self.rows.sort_by_key(|(at, _)| *at);
        let totals = self.totals.into_iter().map(|(currency, total)| total.in_currency(currency));
        let tied_out = TiedOut {
            // Those of writes, which the end of a list is not.
            rows: self.rows.len() - self.lagging.len(),
            totals: totals.collect(),
            without_settlement: self.unbooked.len(),
            without_settlement_at: Providers::from_iter(self.unbooked).joined("and"),
            lagging: self.lagging,
        };
        let rows = self.rows.into_iter().map(|(_, row)| row);
        Ok((encode([COLUMNS.map(str::to_owned)].into_iter().chain(rows))?, tied_out))
    }
}

impl Total {
    fn in_currency(self, currency: Currency) -> Refunds {
        let Self { own: amount, others, accounts } = self;
        let [own, all] = [amount, amount.saturating_add(others)].map(|it| Money::new(it, currency));
        let names: Vec<_> =
            accounts.iter().map(|(provider, account)| provider.with_account(account)).collect();
        let shown = format!("{own} of the {all} that {} refunded", names.join(" and "));
        Refunds { currency, amount, others, shown }
    }
}

/// Only words are made inert: a negative amount has to stay a number.
fn row(
    case: &Case,
    write: &Write,
    at: Time,
    movement: Option<Movement<'_>>,
) -> [String; COLUMNS.len()] {
    let words = |text: Option<&str>| inert_cell(text.unwrap_or_default()).into_owned();
    let money = movement.map(|it| it.money);
    let booking = movement.and_then(|it| it.booking);
    let refund = movement.map(|it| &it.refund.refund);
    let payment = case.payment_of(write);
    let kind = match money {
        Some(money) if money.amount < 0 => "refund_returned".into(),
        _ => name_of(&write.kind()),
    };
    [
        at.date().to_string(),
        utc(at),
        words(Some(write.proposal.account.as_str())),
        kind,
        money.map(|it| it.plain()).unwrap_or_default(),
        money.map(|it| it.currency.to_string()).unwrap_or_default(),
        money.map(|it| it.amount.to_string()).unwrap_or_default(),
        booking.map(|it| it.money.plain()).unwrap_or_default(),
        booking.map(|it| it.money.currency.to_string()).unwrap_or_default(),
        booking.map(|it| Money::new(it.fee, it.money.currency).plain()).unwrap_or_default(),
        words(payment.and_then(|it| it.order.as_deref())),
        words(payment.and_then(|it| it.invoice.as_deref())),
        words(case.origin.ticket()),
        words(Some(&approvers(write))),
        words(Some(write.subject().as_str())),
        words(refund.map(|it| it.id.as_str())),
        refund.map(|it| name_of(&it.status)).unwrap_or_default(),
        words(Some(write.id().as_str())),
        case.id.to_string(),
    ]
}

#[test]
fn a_refund_that_fails_comes_back_on_the_day_that_the_balance_says() {
    use counterfoil_facts::payments::Refund;
    let at = Time::from_seconds;
    let booking =
        |amount, when| Booking { at: at(when), money: Money::new(amount, Currency::EUR), fee: 0 };
    let mut refund = BookedRefund {
        account: "stripe".into(),
        refund: Refund::new("re_1".into(), RefundStatus::Failed, 4900, at(100)),
        currency: Currency::USD,
        paid_out: Some(booking(4512, 101)),
        returned: Some(booking(-4490, 900_000)),
    };
    let told = |refund: &BookedRefund| -> Vec<_> {
        let settled = |it: &Movement<'_>| it.booking.map(|booking| booking.money.amount);
        Movement::of(refund).map(|it| (it.at.seconds(), it.money.amount, settled(&it))).collect()
    };
    assert_eq!(told(&refund), [(101, 4900, Some(4512)), (900_000, -4900, Some(-4490))]);
    (refund.paid_out, refund.returned) = (None, None);
    assert_eq!(told(&refund), [(100, 4900, None), (100, -4900, None)]);
}

#[test]
fn a_total_names_each_account_that_is_in_it() -> Result<()> {
    use counterfoil_facts::payments::Refund;
    let mut books = Books::default();
    for (account, id) in [("paypal", "1JU08902781691411"), ("eu", "re_1"), ("eu", "re_2")] {
        let refund = BookedRefund {
            account: account.into(),
            refund: Refund::new(id.into(), RefundStatus::Succeeded, 1000, Time::default()),
            currency: Currency::USD,
            paid_out: None,
            returned: None,
        };
        Movement::of(&refund).for_each(|movement| books.add_someone_elses(movement));
    }
    let shown = &books.finish()?.1.totals[0].shown;
    assert_eq!(shown, "$0.00 of the $30.00 that Stripe (eu) and PayPal refunded");
    Ok(())
}
