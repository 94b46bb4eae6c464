//! Every payment of one customer: who they are at Stripe, what they paid, and what for.

mod newest;
mod other;
mod others;
mod payer;
mod suggestions;
mod twins;
mod walks;

use crate::gaps::Gaps;
use crate::{invoices, read, subscriptions};
use std::collections::BTreeMap;

use counterfoil_facts::PaymentId;
use counterfoil_facts::findings::{Finding, diagnose};
use counterfoil_facts::payments::{
    Coverage, GapKind, Payment, Period, ReadFailure, Reading, Scope,
};
use futures_util::future::{join, join_all, join3};

use self::others::Others;
use self::payer::Payer;
use crate::Stripe;
use crate::fault::Fault;
use crate::read::Assembled;
use crate::reader::Reader;

pub(crate) use self::twins::twins;
pub(crate) use self::walks::Walks;

/// The most guest payments that are read one by one.
const MOST_GUESTS: usize = 50;

/// The customer's payments so far.
#[derive(Default)]
struct Found {
    payments: BTreeMap<PaymentId, Payment>,
    missing: Vec<PaymentId>,
    gaps: Gaps,
}

impl Found {
    fn add(&mut self, Assembled { payment, unread, .. }: Assembled) {
        let what = "The refunds, hold or disputes of some payments were not read";
        self.gaps.note(GapKind::Unread, what, unread.as_ref());
        self.payments.entry(payment.id.clone()).or_insert(payment);
    }

    fn add_by_id(&mut self, id: &PaymentId, answer: Result<Assembled, Fault>) {
        match answer {
            _ if self.payments.contains_key(id) => {}
            Ok(assembled) => self.add(assembled),
            Err(fault) if fault.missing => self.missing.push(id.clone()),
            Err(fault) => {
                self.gaps.note(
                    GapKind::Unread,
                    "A payment of this case was not read",
                    Some(&fault),
                );
            }
        }
    }

    fn oldest_first(&self) -> Vec<Payment> {
        let mut payments: Vec<_> = self.payments.values().cloned().collect();
        payments.sort_by_key(|payment| payment.created);
        payments
    }

    /// Whether they show a repeat already, so that a longer search would add little.
    fn show_a_repeat(&self) -> bool {
        diagnose(&self.oldest_first(), &[]).iter().any(Finding::shows_a_repeat)
    }
}

#[tracing::instrument(name = "stripe_lookup", skip_all)]
pub(crate) async fn lookup(
    stripe: &Stripe,
    scope: &Scope,
    period: Period,
) -> Result<Reading, ReadFailure> {
    let reader = &Reader::new(stripe);
    let mut found = Found::default();
    let listed = async {
        let gaps = &mut found.gaps;
        let payer =
            payer::identify(reader, &scope.addresses, &scope.customers, period, gaps).await?;
        let subscriptions = subscriptions::of_customer(reader, payer.records.keys());
        let (payments, subscriptions) =
            join(payer::payments_of(reader, &payer, period, gaps), subscriptions).await;
        Ok::<_, Fault>((payments?, subscriptions, payer))
    };
    let linked = join_all(scope.payments.iter().map(|id| read::by_id(reader, id)));
    let (listed, linked, mut others) = join3(listed, linked, Others::latest(reader, period)).await;
    let (listed, subscribed, payer) = listed?;

    let only_links = scope.addresses.is_empty() && scope.customers.is_empty();
    let mut faults = linked.iter().map(|each| each.as_ref().err().filter(|it| !it.missing));
    if only_links && faults.clone().all(|fault| fault.is_some()) {
        faults.next().flatten().map_or(Ok(()), |fault| Err(fault.clone()))?;
    }
    listed.into_iter().for_each(|assembled| found.add(assembled));
    scope.payments.iter().zip(linked).for_each(|(id, answer)| found.add_by_id(id, answer));

    add_guests(reader, &mut found, &payer, &mut others).await;
    let repeat = found.show_a_repeat();
    others.go_further(reader, scope, &found.oldest_first(), repeat).await;
    add_guests(reader, &mut found, &payer, &mut others).await;
    if !scope.addresses.is_empty() {
        others.note_gap(&mut found.gaps);
    }
    // A guest's payment can have dropped out of the bounded search since it was found.
    let lost: Vec<_> = scope.seen.iter().filter(|id| !found.payments.contains_key(id)).collect();
    let answers = join_all(lost.iter().map(|id| read::by_id(reader, id))).await;
    lost.into_iter().zip(answers).for_each(|(id, answer)| found.add_by_id(id, answer));

    let mut payments = found.oldest_first();
    let repeat = found.show_a_repeat();
    let Found { missing, mut gaps, .. } = found;
    subscribed.note_gaps(&mut gaps);
    invoices::add_invoices(reader, &mut payments, subscribed.may_have_any(), &mut gaps).await;
    let suggestions = suggestions::suggest(reader, scope, period, &payments, &others, repeat).await;

    others.leave_for_twins(stripe);

    let customers = payer.records.into_keys().map(Into::into).collect();
    let subscriptions = subscribed.subscriptions;
    let coverage =
        Coverage { period, customers, gaps: gaps.0, subscriptions, accounts: Vec::new() };
    let provider_time = reader.provider_time();
    Ok(Reading {
        payments,
        missing,
        coverage: Some(coverage),
        suggestions,
        provider_time,
        ..Reading::default()
    })
}

/// Takes in the charges that carry the customer's address, and that no list by address gave.
async fn add_guests(reader: &Reader<'_>, found: &mut Found, payer: &Payer, others: &mut Others) {
    let mut claimed = others.claimed_by(|address| payer.has_address(address));
    claimed.retain(|(id, _)| !found.payments.contains_key(id));
    let what = "Some guest payments were not read";
    if claimed.len() > MOST_GUESTS {
        let cap = Fault::new(format!("there are more than the limit of {MOST_GUESTS}"));
        found.gaps.note(GapKind::Guests, what, Some(&cap));
        claimed.truncate(MOST_GUESTS);
    }
    let answers = join_all(claimed.iter().map(|(id, _)| read::by_id(reader, id))).await;
    for ((_, address), answer) in claimed.into_iter().zip(answers) {
        match answer.and_then(|assembled| Ok((assembled.owner.clone()?, assembled))) {
            // Whatever was typed at the checkout, it belongs to the record or session it is on.
            Ok((Some(owner), _)) if !payer.has_address(&owner) => {}
            Ok((owner, mut assembled)) => {
                assembled.payment.email = owner.or(Some(address));
                found.add(assembled);
            }
            Err(fault) => found.gaps.note(GapKind::Unread, what, Some(&fault)),
        }
    }
}
