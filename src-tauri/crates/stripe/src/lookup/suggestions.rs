//! Payments that are not known to be the customer's, and that an agent may want to link.

use super::payer;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use counterfoil_facts::payments::{
    Payment, PaymentStatus, Period, Scope, Suggestion, SuggestionReason,
};

use super::other::Other;
use super::others::Others;
use crate::gaps::Gaps;
use crate::reader::Reader;

const MOST_SUGGESTED: usize = 10;

/// What the customer gave is followed up only where their `own` payments show no `repeat`.
pub(super) async fn suggest(
    reader: &Reader<'_>,
    scope: &Scope,
    period: Period,
    own: &[Payment],
    others: &Others,
    repeat: bool,
) -> Vec<Suggestion> {
    let mut taken: BTreeSet<_> = own.iter().map(|payment| payment.id.clone()).collect();
    let candidates = others.all().filter(|it| !it.failed && !taken.contains(&it.payment.id));
    let mut suggestions: Vec<_> = candidates
        .filter_map(|it| Some(Suggestion::of(&it.payment, reason(it, scope, own)?)))
        .filter(|it| !repeat || it.reason == SuggestionReason::LookAlike)
        .collect();
    if !repeat && !scope.hints.addresses.is_empty() {
        let named = under_named_addresses(reader, scope, period).await;
        let named = named.iter().filter(|payment| payment.status != PaymentStatus::Failed);
        suggestions.extend(named.map(|it| Suggestion::of(it, SuggestionReason::NamedAddress)));
    }
    let other_amount = |it: &Suggestion| !scope.hints.amounts.contains(&it.money);
    suggestions.sort_by_key(|it| (it.reason, other_amount(it), Reverse(it.created)));
    suggestions.retain(|suggestion| taken.insert(suggestion.payment.clone()));
    suggestions.truncate(MOST_SUGGESTED);
    suggestions
}

/// A failure is no gap: nothing is claimed about these payments.
async fn under_named_addresses(reader: &Reader<'_>, scope: &Scope, period: Period) -> Vec<Payment> {
    let gaps = &mut Gaps::default();
    let Ok(payer) = payer::identify(reader, &scope.hints.addresses, &[], period, gaps).await else {
        return Vec::new();
    };
    let listed = payer::payments_of(reader, &payer, period, gaps).await.unwrap_or_default();
    listed.into_iter().map(|assembled| assembled.payment).collect()
}

fn reason(other: &Other, scope: &Scope, own: &[Payment]) -> Option<SuggestionReason> {
    let payment = &other.payment;
    let hints = &scope.hints;
    // One that is billed to someone else is theirs, unless an agent has crossed that line already.
    let nameless = other.addresses.is_empty() && payment.customer.is_none();
    let mut anchors = own.iter().filter(|it| nameless || scope.payments.contains(&it.id));
    let named = |address| hints.addresses.iter().any(|it| it.same_as(address));
    let digits = payment.last4().is_some_and(|last4| hints.last4.iter().any(|it| it == last4));
    if anchors.any(|anchor| anchor.looks_like(payment)) {
        Some(SuggestionReason::LookAlike)
    } else if other.addresses.iter().any(named) {
        Some(SuggestionReason::NamedAddress)
    } else {
        let amount = hints.amounts.is_empty() || hints.amounts.contains(&payment.money());
        (digits && amount).then_some(SuggestionReason::NamedDigits)
    }
}
