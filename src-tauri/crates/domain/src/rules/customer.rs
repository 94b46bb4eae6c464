//! Whose payments a case may read, and where its reply may go.

use std::collections::BTreeSet;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::payments::{Payment, Period, Scope};
use counterfoil_facts::sweep::Swept;
use counterfoil_facts::{Code, Email, Result, Time};

use crate::case::{Case, CaseState};
use crate::events::Target;

pub fn scope(case: &Case) -> Scope {
    let own = Some(case.email.clone()).filter(|address| !address.as_str().is_empty());
    let mut scope = Scope { addresses: own.into_iter().collect(), ..Scope::default() };
    for target in case.origin.swept.iter().chain(case.links.iter().map(|link| &link.target)) {
        match target {
            Target::Payment { id } => scope.payments.push(id.clone()),
            Target::Customer { id } => scope.customers.push(id.clone()),
            Target::Address { email } => scope.addresses.push(email.clone()),
        }
    }
    let records: BTreeSet<_> = case.evidence.customers().collect();
    let unlisted = |it: &&Payment| it.customer.as_ref().is_none_or(|id| !records.contains(id));
    scope.seen = case.evidence.payments().iter().filter(unlisted).map(|it| it.id.clone()).collect();
    let known = scope.payments.iter().chain(&scope.seen).filter_map(|id| case.evidence.payment(id));
    scope.homes = known.map(|it| (it.id.clone(), it.account.clone())).collect();
    scope.asked_at = asked_at(case);
    scope.hints = case.question.hints.clone();
    scope.hints.addresses.retain(|named| !scope.addresses.iter().any(|it| it.same_as(named)));
    scope
}

/// When the customer last wrote. That can be long before their message was taken in.
pub fn asked_at(case: &Case) -> Time {
    let sent = case.origin.latest_envelope().and_then(|envelope| envelope.sent);
    sent.map_or(case.heard, |sent| sent.min(case.heard))
}

/// Cases that share a key are one customer's, and share limits and suspensions.
pub fn customer_keys(case: &Case) -> BTreeSet<String> {
    let payments = case.evidence.payments();
    let records = payments.iter().filter_map(|payment| payment.customer.as_ref());
    let records: BTreeSet<_> = records.chain(case.evidence.customers()).collect();
    let billed = payments.iter().filter_map(|payment| payment.email.as_ref());
    let refunded = payments.iter().filter(|it| it.refunds.iter().any(|it| it.write.is_some()));
    let written = (case.writes().flat_map(|write| write.bound_payments()))
        .chain(refunded.map(|payment| payment.id.clone()));
    let linked = case.links.iter().map(|link| link.target.clone());
    linked
        .chain(records.into_iter().map(|id| Target::Customer { id: id.clone() }))
        .chain(billed.chain([&case.email]).map(|email| Target::Address { email: email.clone() }))
        .chain(written.map(|id| Target::Payment { id }))
        // An erased address would make one customer of everyone who was erased.
        .filter(|it| !matches!(it, Target::Address { email } if email.as_str().is_empty()))
        .map(|target| target.key())
        .collect()
}

/// The case's own address, unless a link is unverified: then only the billed address will
/// do, and only if the reply can say nothing about anyone else's payments.
pub fn recipient(case: &Case) -> Result<&Email> {
    let address = own_address(case)?;
    let own = |billed: &Option<Email>| billed.as_ref().is_some_and(|it| it.same_as(address));
    let mut doubtful = case.links.iter().filter(|it| it.verified.is_none() && !own(&it.billed));
    let Some(link) = doubtful.next() else { return Ok(address) };
    let others = case.evidence.payments().iter().map(|payment| &payment.email);
    let mut others = others.chain(doubtful.map(|link| &link.billed));
    match &link.billed {
        Some(billed) if others.all(|it| it.as_ref().is_some_and(|it| it.same_as(billed))) => {
            Ok(billed)
        }
        _ => Err(Code::RecipientUnverified.because(format!(
            "Nobody has verified that {} is this customer's, and the case's payments were not \
             all billed to one address. Record how it was verified, or unlink it.",
            link.target
        ))),
    }
}

/// A swept case may have none, until an agent links one and vouches for it.
fn own_address(case: &Case) -> Result<&Email> {
    let vouched = case.links.iter().find_map(|link| match (&link.target, &link.verified) {
        (Target::Address { email }, Some(_)) => Some(email),
        _ => None,
    });
    Some(&case.email).filter(|it| !it.as_str().is_empty()).or(vouched).ok_or_else(|| {
        Code::RecipientUnverified.because(
            "This case has no email address. Link the customer's, and record how it was verified.",
        )
    })
}

pub fn is_bound_to(case: &Case, address: &Email) -> bool {
    scope(case).addresses.iter().any(|bound| bound.same_as(address))
}

/// Whether an agent has verified that this other address is the customer's.
pub fn is_vouched_for(case: &Case, address: &Email) -> bool {
    let target = Target::Address { email: address.clone() };
    case.links.iter().any(|link| link.verified.is_some() && link.target.same_as(&target))
}

/// Whether a sweep's finding is this case's business already, or will be once it is run.
pub fn covers(case: &Case, swept: &Swept, now: Time) -> bool {
    if swept.finding.extras().all(|id| case.evidence.payment(id).is_some()) {
        return true;
    }
    case.state() != CaseState::Closed
        && matches!(case.evidence.completeness(), Completeness::NotLookedUp | Completeness::Failed)
        && swept.email.as_ref().is_some_and(|address| is_bound_to(case, address))
        && Period::recent(now).contains(swept.first)
}
