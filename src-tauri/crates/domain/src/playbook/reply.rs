//! What the reply to the customer is to say: the answer, the payments behind it, and what happens next.

use counterfoil_facts::findings::{Finding, FindingKind, Strength};
use counterfoil_facts::question::Unexplained;
use counterfoil_facts::text::name_of;
use counterfoil_reply::Say::{self, *};
use counterfoil_reply::{Grounds, Outline};

use super::asks;
use super::conclusion::{Cause, Conclusion};
use super::memory::Memory;
use crate::briefs::{PaymentBrief, SubscriptionBrief};
use crate::events::{Claim, WriteState};

/// The most payments that a reply lists.
const MOST_LISTED: usize = 12;

/// The reply, and the claims that it relies on. Empty where only a person can know what to say.
pub(super) fn draft(
    memory: &Memory,
    conclusion: &Conclusion<'_>,
    topics: &[&Finding],
    grounds: &Grounds<'_>,
) -> (String, Vec<Claim>) {
    let payments = match conclusion {
        Conclusion::Escalate(Cause::AnswerRefused(_)) => return Default::default(),
        Conclusion::CouldNotRead => Vec::new(),
        _ => listed(memory, topics),
    };
    let (mut answer, mut next) = frame(memory, conclusion, topics);
    if memory.unprompted {
        answer.push(FoundOurselves);
        if matches!(conclusion, Conclusion::Explained) {
            next = vec![NothingToDo];
        }
        next.push(NeverAsk);
    } else {
        next.push(Thanks);
    }
    let settled = payments.iter().filter(|payment| !grounds.in_doubt.contains(&payment.id));
    let claims = settled.flat_map(|payment| claims(payment)).collect();
    let payments = payments.iter().map(|payment| payment.id.clone()).collect();
    let outline = Outline { answer, subscriptions: changed(memory), payments, next };
    (counterfoil_reply::draft(&outline, grounds), claims)
}

/// The subscriptions that this case has ended, and then those that go on beside them.
fn changed(memory: &Memory) -> Vec<String> {
    let was_ended = |it: &&SubscriptionBrief| {
        let mut writes = memory.billing_writes();
        writes.any(|write| write.subject.as_str() == it.id && write.state == WriteState::Confirmed)
    };
    let ended = memory.subscriptions.iter().filter(was_ended);
    let going_on = memory.subscriptions.iter().filter(|it| it.will_renew && memory.has_cancelled());
    ended.chain(going_on).map(|subscription| subscription.id.clone()).collect()
}

fn claims(payment: &PaymentBrief) -> impl Iterator<Item = Claim> {
    let refunds = payment
        .refunds
        .iter()
        .map(|refund| Claim { id: refund.id.to_string(), status: name_of(&refund.status) });
    [Claim { id: payment.id.to_string(), status: name_of(&payment.status) }]
        .into_iter()
        .chain(refunds)
}

/// Oldest first. Past the limit, the newest payments of the first topics are the ones listed.
fn listed<'a>(memory: &'a Memory, topics: &[&'a Finding]) -> Vec<&'a PaymentBrief> {
    let newest_first = topics.iter().flat_map(|finding| finding.payments.iter().rev());
    let mut listed: Vec<&PaymentBrief> = Vec::new();
    for payment in newest_first.filter_map(|id| memory.payments.get(id)) {
        if listed.len() < MOST_LISTED && listed.iter().all(|other| other.id != payment.id) {
            listed.push(payment);
        }
    }
    listed.sort_by_key(|payment| (payment.created, &payment.id));
    listed
}

/// The sentences before the payments, and those after them. The host leaves out any that is untrue.
fn frame(
    memory: &Memory,
    conclusion: &Conclusion<'_>,
    topics: &[&Finding],
) -> (Vec<Say>, Vec<Say>) {
    let headline =
        || topics.first().map(|topic| headline(memory, conclusion, topic)).unwrap_or_default();
    let questions = || asks::questions(memory, conclusion, topics);
    match conclusion {
        Conclusion::Explained => (headline(), vec![LookAgain]),
        Conclusion::Unexplained if memory.payments.is_empty() => (vec![NoMatch], vec![Colleague]),
        Conclusion::Unexplained if memory.unexplained.contains(&Unexplained::OtherWayOfPaying) => {
            (headline(), vec![OtherWays, Colleague])
        }
        Conclusion::Unexplained => (headline(), vec![Colleague]),
        Conclusion::Answered => (vec![Noted], vec![Colleague]),
        Conclusion::NothingFound => (vec![NeedDetails], questions()),
        Conclusion::WhichSubscription => (headline(), [vec![WillRecur], questions()].concat()),
        Conclusion::NeedsDetails => (headline(), questions()),
        Conclusion::StillProcessing => (vec![NotFinal], vec![WillWrite]),
        Conclusion::CouldNotRead => (vec![CouldNotRead], vec![WillWrite]),
        Conclusion::PartlyRead => (vec![PartlyRead, PaypalIsLate, StillChecking], vec![WillWrite]),
        Conclusion::LeftStanding(_) if memory.has_cancelled() => (vec![HadTwo], vec![TellMore]),
        Conclusion::LeftStanding(_) => (vec![LookedInto], vec![TellMore]),
        Conclusion::InDoubt(_) => (vec![Working], vec![NothingToDo, WillWrite]),
        Conclusion::Escalate(Cause::Dispute) => (vec![InDispute, InPaypalDispute], vec![Colleague]),
        Conclusion::Escalate(Cause::RefundFailed) => (vec![SorryRefundFailed], vec![PutRight]),
        Conclusion::Escalate(_) => (vec![CloserLook], vec![WillWrite]),
    }
}

/// The answer to "was I charged twice?", as far as a finding gives one.
fn headline(memory: &Memory, conclusion: &Conclusion<'_>, finding: &Finding) -> Vec<Say> {
    let asks = memory.question.asks_whether();
    let yes = if asks { YesTwice } else { Twice };
    let is_explained = matches!(conclusion, Conclusion::Explained);
    // A customer whose question is still open may have been charged where we cannot see.
    let no = Vec::from_iter(is_explained.then_some(if asks { NoNotTwice } else { NotTwice }));
    let is_strong = finding.strength == Strength::Strong;
    let may_be_found = memory.unexplained.iter().all(|reason| reason.may_be_found());
    match finding.kind {
        _ if memory.has_cancelled() => vec![HadTwo],
        _ if memory.repeats().next().is_some() => vec![TwoSubscriptions],
        // They ask about another purchase than this finding's.
        _ if memory.unexplained.contains(&Unexplained::AmountNotFound) => vec![HereIs],
        FindingKind::AlreadyRefunded | FindingKind::RefundPending if !finding.shows_a_repeat() => {
            if asks {
                no
            } else {
                Vec::new()
            }
        }
        FindingKind::AlreadyRefunded | FindingKind::RefundPending => {
            vec![yes, ManyTimes, OldSubscription]
        }
        FindingKind::VoidedAndSettled if is_strong => [no, vec![WasAHold]].concat(),
        FindingKind::FailedAndSettled if is_strong => [no, vec![AttemptFailed]].concat(),
        FindingKind::TwoSubscriptions => vec![TwoSubscriptions],
        FindingKind::SinglePayment if is_strong && may_be_found => {
            [no, vec![OnlyOneFound]].concat()
        }
        _ if !memory.unexplained.is_empty() => vec![HereIs],
        _ if !is_strong => vec![NeedHelp],
        FindingKind::SeparatePurchases => [no, vec![Renewals, SeparateOrders]].concat(),
        _ => vec![HereIs],
    }
}
