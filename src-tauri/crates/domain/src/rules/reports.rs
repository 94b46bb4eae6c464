//! Draws what a driver is told from the evidence, within bounds, saying what was left out.

use super::grounds::CaseGrounds;
use crate::workspace::Driver;
use counterfoil_reply::Phrase;
use std::collections::BTreeSet;
use std::time::Duration;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::{Finding, overlaps};
use counterfoil_facts::payments::{Payment, Period};
use counterfoil_facts::{Code, Error, PaymentId};

use super::context::Context;
use super::{customer, explained, policy, subscriptions};
use crate::briefs::{
    InvoiceBrief, KnownSoFar, LookupBrief, OverlapBrief, PaymentBrief, ReplyBrief,
    SubscriptionBrief, ToolReport, WriteBrief,
};
use crate::case::{Case, Write};
use crate::events::WriteState;

const PAYMENTS_PER_LOOKUP: usize = 50;
const PAYMENTS_PER_COMPACTION: usize = 400;
const MOST_SUBSCRIPTIONS: usize = 20;
const MOST_FINDINGS: usize = 10;
const PAYMENTS_PER_FINDING: usize = 20;

pub(crate) fn lookup_report(case: &Case, cx: &Context<'_>) -> ToolReport {
    let Some(coverage) = case.evidence.coverage() else { return ToolReport::default() };
    let Period { since, until } = coverage.period;
    let findings = findings_in_brief(case);
    let linked = customer::scope(case).payments;
    let named = |id| linked.contains(id) || findings.iter().any(|it| it.payments.contains(id));
    let found: Vec<_> = (case.evidence.payments().iter())
        .filter(|payment| coverage.period.contains(payment.created) || named(&payment.id))
        .collect();
    let (payments, left_out) = most_relevant(case, &found, PAYMENTS_PER_LOOKUP);
    ToolReport {
        subscriptions: subscriptions_in_brief(case, &payments, cx),
        unexplained: explained::unexplained(case),
        sentences: sentences(case, cx),
        payments: Some(payments),
        lookup: Some(LookupBrief {
            since: since.date(),
            until: until.map_or(cx.now, |end| end.minus(Duration::from_secs(1))).date(),
            complete: case.evidence.completeness_of_payments() == Completeness::Complete,
            gaps: coverage.gaps.iter().map(|gap| gap.detail.clone()).collect(),
            payments_unread: case.evidence.has_unread_payments(),
            left_out,
        }),
        findings: Some(findings),
        earlier_writes: case.writes().map(write_brief).collect(),
        ..suspension_report(case, cx)
    }
}

pub(crate) fn status_report(
    case: &Case,
    id: &PaymentId,
    missing: &[PaymentId],
    cx: &Context<'_>,
) -> ToolReport {
    match case.evidence.payment(id) {
        None => ToolReport::failure(not_in_case(), false, false),
        Some(Payment { provider, .. }) if missing.contains(id) => {
            let why = format!("{provider} does not know this payment under the key now in use.");
            ToolReport::failure(Code::WrongMode.because(why), true, false)
        }
        Some(payment) => ToolReport {
            payments: Some(vec![PaymentBrief::of(payment)]),
            ..suspension_report(case, cx)
        },
    }
}

pub(crate) fn write_report(case: &Case, write: &Write, cx: &Context<'_>) -> ToolReport {
    let why = write.why.as_deref().unwrap_or_default();
    let attempted = !write.attempts.is_empty();
    let possible = write.may_have_happened();
    let failure = match write.state {
        WriteState::Confirmed if write.refund_failed => Some(Code::WriteFailed.because(format!(
            "{} took the refund, and it then failed. The customer has not got the money.",
            write.provider()
        ))),
        WriteState::Confirmed => None,
        WriteState::Rejected => {
            Some(Code::WriteRejected.because(format!("A person rejected this, saying: {why}")))
        }
        WriteState::Withdrawn => {
            Some(Code::WriteWithdrawn.because(format!("This was withdrawn unsent. {why}")))
        }
        WriteState::Failed => Some(Code::WriteFailed.because(why)),
        _ => Some(Code::WriteUnresolved.because(format!("The outcome is not known. {why}"))),
    };
    let bound = write.bound_payments().filter_map(|id| case.evidence.payment(&id));
    let payments: Vec<_> = bound.map(PaymentBrief::of).collect();
    ToolReport {
        error: failure.and_then(|error| ToolReport::failure(error, attempted, possible).error),
        write: Some(write_brief(write)),
        subscriptions: subscriptions_in_brief(case, &payments, cx),
        payments: Some(payments),
        findings: Some(findings_in_brief(case)),
        unexplained: explained::unexplained(case),
        sentences: sentences(case, cx),
        ..suspension_report(case, cx)
    }
}

/// The compact state for a new conversation, or `None` if there is no past to tell of.
pub fn known_so_far(case: &Case, cx: &Context<'_>) -> Option<KnownSoFar> {
    let evidence = &case.evidence;
    let lookup = case.evidence.completeness();
    if lookup == Completeness::NotLookedUp
        && case.writes().next().is_none()
        && case.open_questions.is_empty()
    {
        return None;
    }
    let all: Vec<_> = evidence.payments().iter().collect();
    let (payments, left_out) = most_relevant(case, &all, PAYMENTS_PER_COMPACTION);
    let gaps = evidence.gaps().iter();
    Some(KnownSoFar {
        subscriptions: subscriptions_in_brief(case, &payments, cx),
        payments,
        findings: findings_in_brief(case),
        lookup,
        gaps: gaps.map(|gap| gap.detail.clone()).chain(left_out).collect(),
        writes: case.writes().map(write_brief).collect(),
        open_questions: case.open_questions.clone(),
        sentences: sentences(case, cx),
    })
}

pub(crate) fn reply_brief(case: &Case, cx: &Context<'_>) -> Option<ReplyBrief> {
    let wording = &cx.workspace.settings.wording;
    let language = case.addressee.language(wording);
    writes_its_own_words(case, cx).then(|| ReplyBrief {
        language,
        greeting: wording.greeting(language, case.addressee.name.as_deref()),
        closing: wording.own(Phrase::Closing, language).map(String::from),
        signature: wording.signature(language),
        references: wording.references,
        time_zone: wording.zone.name().to_owned(),
        refund_timeline: wording.timeline(Phrase::RefundTimeline, language),
        hold_timeline: wording.timeline(Phrase::HoldTimeline, language),
    })
}

fn sentences(case: &Case, cx: &Context<'_>) -> Vec<String> {
    if !writes_its_own_words(case, cx) {
        return Vec::new();
    }
    CaseGrounds::of(case, cx).sentences().into_iter().map(|sentence| sentence.text).collect()
}

fn writes_its_own_words(case: &Case, cx: &Context<'_>) -> bool {
    case.run.driver(&cx.workspace.settings) == Driver::Claude
}

fn suspension_report(case: &Case, cx: &Context<'_>) -> ToolReport {
    let writes_suspended = policy::suspension(case, cx).map(|suspension| suspension.message);
    ToolReport { writes_suspended, ..ToolReport::default() }
}

/// The newest.
fn subscriptions_in_brief(
    case: &Case,
    shown: &[PaymentBrief],
    cx: &Context<'_>,
) -> Vec<SubscriptionBrief> {
    let evidence = &case.evidence;
    let writes = policy::customer_writes(case, cx);
    let shown = || shown.iter().filter_map(|brief| evidence.payment(&brief.id));
    let newest = evidence.subscriptions().iter().rev().take(MOST_SUBSCRIPTIONS).rev();
    let briefs = newest.map(|subscription| {
        let own = shown().filter(|it| it.subscription.as_ref() == Some(&subscription.id));
        let kept = subscriptions::kept_instead_of(evidence, subscription, &writes, None)
            .filter(|_| subscription.will_renew());
        let overlap = kept.iter().flat_map(|it| overlaps(evidence.payments(), subscription, it));
        let overlap = overlap.map(|it| OverlapBrief {
            why: subscriptions::overlap_words(evidence, &it),
            amount: it.owed.amount,
            payment: it.payment,
        });
        let unpaid = subscription.invoices.iter().flatten().filter(|it| it.can_be_voided());
        SubscriptionBrief {
            id: subscription.id.clone(),
            account: subscription.account.clone(),
            provider: subscription.provider,
            status: subscription.status.clone(),
            will_renew: subscription.will_renew(),
            started: subscription.created.date(),
            price: subscriptions::price_words(subscription),
            untrusted_plan: subscription.plan(),
            payments: own.map(|payment| payment.id.clone()).collect(),
            scheduled: subscription.scheduled,
            repeats: subscriptions::repeated_by(evidence, subscription).map(|it| it.id.clone()),
            overlap: overlap.take(PAYMENTS_PER_FINDING).collect(),
            open_invoices: unpaid
                .take(PAYMENTS_PER_FINDING)
                .map(|it| InvoiceBrief { id: it.id.clone(), shown: it.money.to_string() })
                .collect(),
        }
    });
    briefs.collect()
}

fn findings_in_brief(case: &Case) -> Vec<Finding> {
    let brief = |finding: &Finding| {
        let mut finding = finding.clone();
        let older = finding.payments.len().saturating_sub(PAYMENTS_PER_FINDING);
        if older > 0 {
            finding.reasons.push(format!("{older} older payments of this finding are left out"));
            finding.payments.drain(..older);
            let keep = finding.keep.clone().filter(|keep| !finding.payments.contains(keep));
            finding.payments.splice(0..0, keep);
        }
        finding
    };
    case.evidence.findings().iter().take(MOST_FINDINGS).map(brief).collect()
}

/// At most `limit` payments: those of writes, links and findings first, and then the newest.
fn most_relevant(
    case: &Case,
    found: &[&Payment],
    limit: usize,
) -> (Vec<PaymentBrief>, Option<String>) {
    let of_findings = findings_in_brief(case).into_iter().flat_map(|finding| finding.payments);
    let by_relevance = (case.writes.iter().flat_map(Write::bound_payments))
        .chain(customer::scope(case).payments)
        .chain(of_findings)
        .chain(case.run.asked_about.iter().cloned())
        .chain(found.iter().rev().map(|payment| payment.id.clone()));
    let available: BTreeSet<_> = found.iter().map(|payment| &payment.id).collect();
    let mut chosen = BTreeSet::new();
    for id in by_relevance.filter(|id| available.contains(id)) {
        if chosen.len() == limit {
            break;
        }
        chosen.insert(id);
    }
    let (shown, hidden): (Vec<&Payment>, Vec<&Payment>) =
        found.iter().partition(|payment| chosen.contains(&payment.id));
    let mut left_out = Vec::new();
    if let (Some(first), Some(last)) = (hidden.first(), hidden.last()) {
        left_out.push(format!(
            "{} of {} payments, dated {} to {}, are left out; the findings cover them. Look \
             up a narrower period to see them.",
            hidden.len(),
            found.len(),
            first.created.date(),
            last.created.date()
        ));
    }
    if let Some(more) =
        case.evidence.findings().len().checked_sub(MOST_FINDINGS).filter(|it| *it > 0)
    {
        left_out.push(format!("{more} less pressing findings are left out."));
    }
    let left_out = (!left_out.is_empty()).then(|| left_out.join(" "));
    (shown.into_iter().map(PaymentBrief::of).collect(), left_out)
}

fn write_brief(write: &Write) -> WriteBrief {
    WriteBrief {
        kind: write.kind(),
        subject: write.subject(),
        account: write.proposal.account.clone(),
        provider: write.provider(),
        amount: write.proposal.money.amount,
        currency: write.proposal.money.currency,
        state: write.state,
        refund: write.refund.clone(),
        why: write.why.clone(),
        before_latest_message: write.before_latest_message,
    }
}

/// The same words whether the payment is another customer's or does not exist.
pub(crate) fn not_in_case() -> Error {
    Code::PaymentNotInCase.because(
        "That payment is not among this customer's payments found so far. Use an id from a \
         lookup; an older payment needs a lookup with an earlier date.",
    )
}
