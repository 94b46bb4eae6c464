//! One customer's payments. Nobody else's rows leave here, except as suggestions and twins.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use counterfoil_facts::PaymentId;
use counterfoil_facts::payments::{
    ALIKE_WITHIN, Coverage, Gap, GapKind, Payment, PaymentStatus, Period, ReadFailure, Reading,
    Scope, Suggestion, SuggestionReason,
};
use futures_util::future::{join, join_all};

use crate::fold::Rows;
use crate::read::{self, Gathered};
use crate::reader::Reader;
use crate::row::Row;
use crate::{PayPal, subscriptions};

/// Of one customer's payments. Each takes three requests.
const MOST_READ: usize = 500;
const MOST_SUGGESTED: usize = 10;

#[derive(Default)]
struct Gaps(Vec<Gap>);

impl Gaps {
    fn note(&mut self, kind: GapKind, what: &str, why: &str) {
        let gap = Gap { kind, detail: format!("{what}: {why}.") };
        if !self.0.contains(&gap) {
            self.0.push(gap);
        }
    }
}

#[tracing::instrument(name = "paypal_lookup", skip_all)]
pub(crate) async fn lookup(
    paypal: &PayPal,
    scope: &Scope,
    period: Period,
) -> Result<Reading, ReadFailure> {
    let reader = &Reader::new(paypal);
    let covered = paypal.index.cover(reader, period.since).await?;
    let mut gaps = Gaps::default();
    if let Some((since, why)) = &covered.short {
        let kind = if covered.failure.is_some() { GapKind::Unread } else { GapKind::OlderGuests };
        gaps.note(kind, &format!("PayPal payments before {} were not searched", since.date()), why);
    }
    let named: BTreeSet<&PaymentId> = scope.payments.iter().chain(&scope.seen).collect();
    let wanted = paypal.index.with(|rows| wanted(rows, scope, &named, period, &mut gaps));
    let subscribed: BTreeSet<_> = wanted.values().flatten().cloned().collect();
    let reads = join_all(wanted.keys().map(|id| read::by_id(reader, id.as_str(), None)));
    let (answers, subscribed) = join(reads, subscriptions::all(reader, &subscribed)).await;

    let mut gathered = Gathered::default();
    let mut missing = Vec::new();
    for (id, answer) in wanted.keys().zip(answers) {
        match answer {
            Ok(found) => {
                if let Some(fault) = &found.unread {
                    let what = "The disputes of some PayPal payments were not read";
                    gaps.note(GapKind::Unread, what, &fault.cause);
                }
                missing.extend(found.own.is_none().then(|| id.clone()));
                gathered.add(found, named.contains(id));
            }
            Err(fault) => {
                gaps.note(GapKind::Unread, "Some PayPal payments were not read", &fault.cause);
            }
        }
    }
    if let Some(why) = subscribed.shortfall() {
        gaps.note(GapKind::Subscriptions, "Some PayPal subscriptions were not read", why);
    }
    let payments = gathered.oldest_first();
    let suggestions = paypal.index.with(|rows| suggest(rows, paypal, scope, period, &payments));
    let coverage = Coverage {
        period,
        customers: Vec::new(),
        gaps: gaps.0,
        subscriptions: subscribed.subscriptions,
        accounts: Vec::new(),
    };
    Ok(Reading {
        payments,
        missing,
        coverage: Some(coverage),
        suggestions,
        provider_time: reader.provider_time(),
        listed_until: Some(covered.until),
        ..Reading::default()
    })
}

/// The ids to read, each with the subscription that its row names.
fn wanted(
    rows: &Rows,
    scope: &Scope,
    named: &BTreeSet<&PaymentId>,
    period: Period,
    gaps: &mut Gaps,
) -> BTreeMap<PaymentId, Option<String>> {
    let is_theirs = |row: &&Row| period.contains(row.at) && row.is_from(&scope.addresses);
    let mut own: Vec<_> = rows.iter().filter(|row| row.is_purchase()).filter(is_theirs).collect();
    if own.iter().any(|row| row.is_garbled) {
        let why = "PayPal lists them with an id, a time or an amount that makes no sense";
        gaps.note(GapKind::Unread, "Some PayPal payments were not read", why);
    }
    own.retain(|row| rows.counts(row));
    own.sort_by_key(|row| Reverse(row.at));
    if own.len() > MOST_READ {
        let why = format!("there are more than the limit of {MOST_READ}");
        gaps.note(GapKind::Unread, "The customer's oldest PayPal payments were not read", &why);
        own.truncate(MOST_READ);
    }
    let ids = own.iter().map(|row| row.id.as_str()).chain(named.iter().map(|id| id.as_str()));
    let subscription = |id| rows.purchase(id)?.subscription().map(Into::into);
    ids.map(|id| (id.into(), subscription(id))).collect()
}

/// From rows alone: nothing is claimed about these payments.
fn suggest(
    rows: &Rows,
    paypal: &PayPal,
    scope: &Scope,
    period: Period,
    own: &[Payment],
) -> Vec<Suggestion> {
    let hints = &scope.hints;
    if hints.addresses.is_empty() {
        return Vec::new();
    }
    let named = rows.iter().filter(|row| period.contains(row.at) && row.is_from(&hints.addresses));
    let named = named.filter(|row| rows.counts(row)).map(|row| rows.fold(row, paypal).payment);
    let mut suggestions: Vec<_> = named
        .filter(|it| it.status != PaymentStatus::Failed && own.iter().all(|own| own.id != it.id))
        .map(|payment| Suggestion::of(&payment, SuggestionReason::NamedAddress))
        .collect();
    suggestions.sort_by_key(|it| (!hints.amounts.contains(&it.money), Reverse(it.created)));
    suggestions.truncate(MOST_SUGGESTED);
    suggestions
}

/// Goes by the rows that the lookup before it has left in the index.
pub(crate) async fn twins(paypal: &PayPal, of: &[Payment]) -> Result<Vec<Payment>, ReadFailure> {
    let is_twin = |payment: &Payment| of.iter().any(|other| payment.names_order_of(other));
    let ids: Vec<PaymentId> = paypal.index.with(|rows| {
        let alike = rows.iter().filter(|row| of.iter().any(|other| other.money() == row.money));
        let alike = alike.filter(|row| is_near(row, of) && rows.counts(row));
        let alike = alike.map(|row| rows.fold(row, paypal).payment);
        alike.filter(is_twin).map(|payment| payment.id).take(MOST_READ).collect()
    });
    let reader = &Reader::new(paypal);
    let mut gathered = Gathered::default();
    for answer in join_all(ids.iter().map(|id| read::by_id(reader, id.as_str(), None))).await {
        gathered.add(answer?.whole()?, false);
    }
    Ok(gathered.oldest_first().into_iter().filter(is_twin).collect())
}

/// Spares folding every payment of a shop that has one price.
fn is_near(row: &Row, of: &[Payment]) -> bool {
    of.iter().any(|other| other.created.apart_from(row.at) <= ALIKE_WITHIN)
}
