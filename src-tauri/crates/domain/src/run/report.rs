//! Draws what a driver is told from the evidence, within bounds, saying what was left out.

use std::collections::BTreeSet;
use std::time::Duration;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::Finding;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{GapKind, Payment, Period};
use counterfoil_facts::{Code, PaymentId};

use super::brief::{
    KnownSoFar, LookupBrief, PartialCapture, PaymentBrief, RefundBrief, SubscriptionBrief,
    ToolReport, WriteBrief,
};
use crate::case::{Case, Context};
use crate::policy::not_in_case;
use crate::writes::{Write, WriteState};

const PAYMENTS_PER_LOOKUP: usize = 50;
const PAYMENTS_PER_COMPACTION: usize = 400;
const MOST_SUBSCRIPTIONS: usize = 20;
const MOST_FINDINGS: usize = 10;
const PAYMENTS_PER_FINDING: usize = 20;

impl Case {
    pub(super) fn lookup_report(&self, cx: &Context<'_>) -> ToolReport {
        let Some(coverage) = self.evidence.coverage() else { return ToolReport::default() };
        let Period { since, until } = coverage.period;
        let (findings, linked) = (self.findings_in_brief(), self.scope().payments);
        let named = |id| linked.contains(id) || findings.iter().any(|it| it.payments.contains(id));
        let found: Vec<_> = (self.evidence.payments().iter())
            .filter(|payment| coverage.period.contains(payment.created) || named(&payment.id))
            .collect();
        let (payments, left_out) = self.most_relevant(&found, PAYMENTS_PER_LOOKUP);
        ToolReport {
            subscriptions: self.subscriptions_in_brief(&payments),
            unexplained: self.unexplained(),
            payments: Some(payments),
            lookup: Some(LookupBrief {
                since: since.date(),
                until: until.map_or(cx.now, |end| end.minus(Duration::from_secs(1))).date(),
                complete: self.evidence.completeness_of_payments() == Completeness::Complete,
                gaps: coverage.gaps.iter().map(|gap| gap.detail.clone()).collect(),
                payments_unread: coverage.gaps.iter().any(|gap| gap.kind == GapKind::Unread),
                left_out,
            }),
            findings: Some(findings),
            earlier_writes: self.writes().map(WriteBrief::of).collect(),
            ..self.standing_report(cx)
        }
    }

    pub(super) fn status_report(
        &self,
        id: &PaymentId,
        missing: &[PaymentId],
        cx: &Context<'_>,
    ) -> ToolReport {
        match self.evidence.payment(id) {
            None => ToolReport::failure(not_in_case(), false, false),
            Some(_) if missing.contains(id) => {
                let why = "Stripe does not know this payment under the key now in use.";
                ToolReport::failure(Code::WrongMode.because(why), true, false)
            }
            Some(payment) => ToolReport {
                payments: Some(vec![PaymentBrief::of(payment)]),
                ..self.standing_report(cx)
            },
        }
    }

    pub(super) fn write_report(&self, write: &Write, cx: &Context<'_>) -> ToolReport {
        let why = write.why.as_deref().unwrap_or_default();
        let (attempted, possible) = (!write.attempts.is_empty(), write.may_have_happened());
        let failure = match write.state {
            WriteState::Confirmed if write.refund_failed => Some(Code::WriteFailed.because(
                "Stripe took the refund, and it then failed. The customer has not got the money.",
            )),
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
        let bound = write.bound_payments().filter_map(|id| self.evidence.payment(&id));
        ToolReport {
            error: failure.and_then(|error| ToolReport::failure(error, attempted, possible).error),
            write: Some(WriteBrief::of(write)),
            payments: Some(bound.map(PaymentBrief::of).collect()),
            findings: Some(self.findings_in_brief()),
            unexplained: self.unexplained(),
            ..self.standing_report(cx)
        }
    }

    /// The compact state for a new conversation, or `None` if there is no past to tell of.
    pub fn known_so_far(&self) -> Option<KnownSoFar> {
        let (evidence, lookup) = (&self.evidence, self.evidence.completeness());
        if lookup == Completeness::NotLookedUp
            && self.writes().next().is_none()
            && self.open_questions.is_empty()
        {
            return None;
        }
        let all: Vec<_> = evidence.payments().iter().collect();
        let (payments, left_out) = self.most_relevant(&all, PAYMENTS_PER_COMPACTION);
        let gaps = evidence.gaps().iter();
        Some(KnownSoFar {
            payments,
            findings: self.findings_in_brief(),
            lookup,
            gaps: gaps.map(|gap| gap.detail.clone()).chain(left_out).collect(),
            writes: self.writes().map(WriteBrief::of).collect(),
            open_questions: self.open_questions.clone(),
        })
    }

    fn standing_report(&self, cx: &Context<'_>) -> ToolReport {
        let writes_suspended = self.suspension(cx).map(|suspension| suspension.message);
        ToolReport { writes_suspended, ..ToolReport::default() }
    }

    /// The newest.
    fn subscriptions_in_brief(&self, shown: &[PaymentBrief]) -> Vec<SubscriptionBrief> {
        let shown = || shown.iter().filter_map(|brief| self.evidence.payment(&brief.id));
        let newest = self.evidence.subscriptions().iter().rev().take(MOST_SUBSCRIPTIONS).rev();
        let briefs = newest.map(|subscription| {
            let own = shown().filter(|it| it.subscription.as_ref() == Some(&subscription.id));
            SubscriptionBrief {
                status: subscription.status.clone(),
                will_renew: subscription.will_renew(),
                started: subscription.created.date(),
                payments: own.map(|payment| payment.id.clone()).collect(),
            }
        });
        briefs.collect()
    }

    fn findings_in_brief(&self) -> Vec<Finding> {
        let brief = |finding: &Finding| {
            let mut finding = finding.clone();
            let older = finding.payments.len().saturating_sub(PAYMENTS_PER_FINDING);
            if older > 0 {
                finding
                    .reasons
                    .push(format!("{older} older payments of this finding are left out"));
                finding.payments.drain(..older);
                let keep = finding.keep.clone().filter(|keep| !finding.payments.contains(keep));
                finding.payments.splice(0..0, keep);
            }
            finding
        };
        self.evidence.findings().iter().take(MOST_FINDINGS).map(brief).collect()
    }

    /// At most `limit` payments: those of writes, links and findings first, and then the newest.
    fn most_relevant(
        &self,
        found: &[&Payment],
        limit: usize,
    ) -> (Vec<PaymentBrief>, Option<String>) {
        let of_findings = self.findings_in_brief().into_iter().flat_map(|finding| finding.payments);
        let by_relevance = (self.writes.iter().flat_map(Write::bound_payments))
            .chain(self.scope().payments)
            .chain(of_findings)
            .chain(self.run.asked_about.iter().cloned())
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
            self.evidence.findings().len().checked_sub(MOST_FINDINGS).filter(|it| *it > 0)
        {
            left_out.push(format!("{more} less pressing findings are left out."));
        }
        let left_out = (!left_out.is_empty()).then(|| left_out.join(" "));
        (shown.into_iter().map(PaymentBrief::of).collect(), left_out)
    }
}

impl PaymentBrief {
    pub fn of(payment: &Payment) -> Self {
        let refunds = payment.refunds.iter().map(|refund| RefundBrief {
            id: refund.id.clone(),
            status: refund.status,
            amount: refund.amount,
            shown: Money::new(refund.amount, payment.currency).to_string(),
            created: refund.created,
            reversal: refund.reversal,
            bank_reference: refund.bank_reference.clone(),
            reason_code: refund.reason_code.clone(),
        });
        let order = payment.order.as_ref().map(|order| format!("Order reference: {order}"));
        let words: Vec<_> = order.into_iter().chain(payment.description.clone()).collect();
        Self {
            id: payment.id.clone(),
            status: payment.status,
            amount: payment.amount,
            currency: payment.currency,
            shown: payment.money().to_string(),
            captured: payment.captured,
            refundable: payment.refundable(),
            created: payment.created,
            partial_capture: (payment.released() > 0).then(|| PartialCapture {
                taken: Money::new(payment.captured, payment.currency).to_string(),
                released: Money::new(payment.released(), payment.currency).to_string(),
            }),
            card: payment.paid_with(),
            refunds: refunds.collect(),
            disputes: payment.disputes.clone(),
            hold_expires: payment.hold_expires,
            failure_code: payment.failure_code.clone(),
            customer_saw: payment.presented.map(|money| money.to_string()),
            cautions: payment.cautions.clone(),
            untrusted_text: (!words.is_empty()).then(|| words.join(". ")),
        }
    }
}

impl WriteBrief {
    fn of(write: &Write) -> Self {
        Self {
            kind: write.kind(),
            payment: write.payment().clone(),
            amount: write.proposal.money.amount,
            currency: write.proposal.money.currency,
            state: write.state,
            refund: write.refund.clone(),
            why: write.why.clone(),
            before_latest_message: write.before_latest_message,
        }
    }
}
