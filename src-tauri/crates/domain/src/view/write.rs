//! A write as an approver sees it, drawn from the evidence.

use std::collections::BTreeSet;

use counterfoil_facts::findings::{FindingKind, order_of};
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{Payment, ProviderKind, RefundStatus};
use counterfoil_facts::{
    AccountName, CaseId, Email, Name, PaymentId, RefundId, Subject, Time, WriteId,
};
use serde::Serialize;
use ts_rs::TS;

use super::cancellation::CancellationView;
use super::next::NextStep;
use crate::actions::{Payer, RefundReason, WriteKind};
use crate::case::{Attempt, Case, Providers, Write};
use crate::events::{Rule, WriteState};
use crate::rules::approvers::{self, Place};
use crate::rules::{Context, policy, repeats};

#[derive(Clone, Debug, Serialize, TS)]
pub struct WriteView {
    pub id: WriteId,
    pub kind: WriteKind,
    /// The payment, subscription or invoice that it acts on.
    pub subject: Subject,
    pub account: AccountName,
    pub provider: ProviderKind,
    pub payment: Option<PaymentId>,
    /// Such as "refund of $49.00 on ch_…".
    pub description: String,
    pub cancellation: Option<CancellationView>,
    /// The cancellation that has to go through first.
    pub after: Option<WriteId>,
    /// "Approve all" leaves it out, since it has to be looked at in its case.
    pub only_in_its_case: bool,
    pub amount: i64,
    pub currency: Currency,
    pub state: WriteState,
    /// It was confirmed, and somebody has since resumed the subscription.
    pub undone: bool,
    /// The places still to be filled. Empty unless the write is `proposed`.
    pub needs: Vec<Place>,
    /// For whoever is signed in.
    pub next: Option<NextStep>,
    pub editable: bool,
    pub case: CaseId,
    pub email: Email,
    pub decimals: u32,
    pub decimals_in_doubt: bool,
    pub shown: String,
    pub card_words: Option<String>,
    /// The payment that stands once this one is undone.
    pub keeps: Option<PaymentId>,
    pub kept_account: Option<AccountName>,
    pub kept_provider: Option<ProviderKind>,
    /// What an approver has to know beforehand. Only while unsent.
    pub warnings: Vec<String>,
    /// The copies that could be refunded in its place. Only while unsent.
    pub other_copies: Vec<PaymentId>,
    /// The shop's order number: free text.
    pub order: Option<String>,
    /// What the customer wrote after this was first proposed. "Approve all" leaves it out.
    pub new_words: Vec<String>,
    /// What the customer has paid on these payments, before and after. Only while unsent.
    pub paid_before: Option<i64>,
    pub paid_after: Option<i64>,
    pub reason: Option<RefundReason>,
    pub payer: Option<Payer>,
    /// Its money was passed on: it has to be edited to say who pays before it can be approved.
    pub needs_payer: bool,
    pub rule: Rule,
    pub rule_words: String,
    /// The proposer's words. Unless `proposed_by` is set they are the driver's, and unverified.
    pub explanation: String,
    pub proposed_by: Option<Name>,
    pub proposed_at: Time,
    pub approvals: Vec<ApprovalView>,
    /// Who rejected or abandoned it, or matched it to a refund.
    pub decided_by: Option<Name>,
    pub attempts: Vec<AttemptView>,
    /// When it entered its state.
    pub since: Time,
    /// Why it is in its state, where that needs saying.
    pub why: Option<String>,
    /// It is approved and unfinished, and another desk is to send it.
    pub elsewhere: bool,
    /// The key at its desk may not write, so it waits for a supervisor's desk.
    pub passed_on: bool,
    pub refund: Option<RefundId>,
    pub refund_status: Option<RefundStatus>,
    pub checked_at: Option<Time>,
    pub next_check: Option<Time>,
    /// Refunds that a supervisor could match an unresolved write to.
    pub matchable_refunds: Vec<RefundId>,
    /// The customer's other refunds, newest first. Only while unsent.
    pub earlier_refunds: Vec<EarlierRefund>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ApprovalView {
    pub by: Name,
    pub at: Time,
    pub expires: Time,
    /// It no longer counts, and has to be given again.
    pub lapsed: bool,
    pub solo_reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AttemptView {
    pub at: Time,
    pub result: String,
    pub request_id: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct EarlierRefund {
    pub id: RefundId,
    pub payment: PaymentId,
    pub amount: i64,
    pub currency: Currency,
    pub decimals: u32,
    pub status: RefundStatus,
    pub created: Time,
}

const MOST_EARLIER_REFUNDS: usize = 20;

impl WriteView {
    pub fn of(case: &Case, write: &Write, cx: &Context<'_>) -> Self {
        let proposal = &write.proposal;
        let payment = case.payment_of(write);
        let Money { amount, currency } = proposal.money;
        let as_refund = proposal.action.as_refund();
        let unsent = write.state.is_unsent();
        let paid_before = payment.filter(|_| unsent).map(|_| paid_for_purchase(case, write));
        let returned = write.rules().returns();
        let decided_under =
            write.approvals.last().filter(|_| !unsent).map(|approval| approval.rule);
        let rule = decided_under.unwrap_or_else(|| policy::rule(case, write, cx));
        let approvals = write.approvals.iter().map(|approval| ApprovalView {
            by: approval.by.clone(),
            at: approval.at,
            expires: approval.expires(),
            lapsed: unsent && !approvers::stands(approval, cx),
            solo_reason: approval.solo_reason.clone(),
        });
        let matchable =
            policy::refunds_matching(case, write, cx).into_iter().map(|refund| refund.id.clone());
        let waiting =
            write.state == WriteState::Prepared && (write.waits || write.checked_at.is_some());
        let elsewhere = write.sender().is_some_and(|desk| desk != cx.desk);
        let kept = proposal.keeps.as_ref().and_then(|id| case.evidence.payment(id));
        let marks_the_order = write.provider() == ProviderKind::Paypal && payment.is_some();
        let refund = write.refund.as_ref().and_then(|id| payment?.refund(id));
        Self {
            id: write.id().clone(),
            kind: write.kind(),
            subject: write.subject(),
            account: proposal.account.clone(),
            provider: write.provider(),
            payment: write.payment().cloned(),
            description: write.description(),
            cancellation: CancellationView::of(case, write),
            after: proposal.after.clone(),
            only_in_its_case: write.payment().is_none() || proposal.after.is_some(),
            amount,
            currency,
            state: write.state,
            undone: write.undone,
            needs: if write.state == WriteState::Proposed {
                policy::needs(case, write, cx)
            } else {
                Vec::new()
            },
            next: NextStep::of(case, write, cx),
            editable: unsent && write.kind().about().editable,
            case: case.id.clone(),
            email: case.email.clone(),
            decimals: currency.exponent(),
            decimals_in_doubt: currency.exponent_in_doubt(),
            shown: proposal.money.to_string(),
            card_words: payment.and_then(|payment| payment.paid_with()),
            keeps: proposal.keeps.clone(),
            kept_account: kept.map(|kept| kept.account.clone()),
            kept_provider: kept.map(|kept| kept.provider),
            warnings: Vec::from_iter((unsent && marks_the_order).then(|| CHECK_THE_ORDER.into())),
            other_copies: other_copy(case, write).into_iter().collect(),
            order: payment.and_then(order_of),
            new_words: if unsent { write.new_words.clone() } else { Vec::new() },
            paid_before,
            paid_after: paid_before.map(|paid| paid.saturating_sub(returned).max(0)),
            reason: as_refund.map(|refund| refund.reason),
            payer: as_refund.and_then(|refund| refund.payer),
            needs_payer: unsent && policy::needs_payer(case, write),
            rule,
            rule_words: rule.plain_words(currency),
            explanation: proposal.explanation.clone(),
            proposed_by: write.proposed_by.clone(),
            proposed_at: write.proposed_at,
            approvals: approvals.collect(),
            decided_by: write.decided_by.clone(),
            attempts: write.attempts.iter().map(|it| AttemptView::of(it, write)).collect(),
            since: write.since,
            why: write.why.clone().or_else(|| waiting.then(|| delay(case, write, elsewhere))),
            elsewhere,
            passed_on: unsent && approvers::awaits_a_supervisors_desk(write, cx),
            refund: write.refund.clone(),
            refund_status: refund.map(|refund| refund.status),
            checked_at: write.checked_at,
            next_check: write.due(),
            matchable_refunds: matchable
                .filter(|_| write.state == WriteState::Unresolved)
                .collect(),
            earlier_refunds: if unsent { earlier_refunds(case) } else { Vec::new() },
        }
    }
}

/// Counts every copy of the purchase, and not only the two that the write binds.
fn paid_for_purchase(case: &Case, write: &Write) -> i64 {
    let findings = case.evidence.findings();
    let copies = (findings.iter())
        .filter(|it| it.kind == FindingKind::SettledTwice && it.keep == write.proposal.keeps)
        .flat_map(|it| it.payments.iter().cloned());
    let ids: BTreeSet<PaymentId> = write.bound_payments().chain(copies).collect();
    let payments = ids.iter().filter_map(|id| case.evidence.payment(id));
    payments.map(Payment::refundable).fold(0, i64::saturating_add)
}

fn other_copy(case: &Case, write: &Write) -> Option<PaymentId> {
    let kept = case.evidence.payment(write.proposal.keeps.as_ref()?)?;
    let (instead, _) = repeats::kept_instead_of(&case.evidence, kept, &[], write.payment());
    let swappable = write.state.is_unsent() && write.kind().about().editable;
    (swappable && instead?.id == *write.payment()?).then(|| kept.id.clone())
}

fn earlier_refunds(case: &Case) -> Vec<EarlierRefund> {
    let mut refunds = Vec::new();
    for payment in case.evidence.payments() {
        refunds.extend(payment.refunds.iter().map(|refund| EarlierRefund {
            id: refund.id.clone(),
            payment: payment.id.clone(),
            amount: refund.amount,
            currency: payment.currency,
            decimals: payment.currency.exponent(),
            status: refund.status,
            created: refund.created,
        }));
    }
    refunds.sort_by_key(|refund| std::cmp::Reverse(refund.created));
    refunds.truncate(MOST_EARLIER_REFUNDS);
    refunds
}

/// A shop's PayPal plugin may book a refund or a void without asking how the order was paid.
const CHECK_THE_ORDER: &str = "When PayPal reports this, the shop may mark the order as refunded, \
    even if another payment for it stays. Check the order afterwards.";

/// Why an approved write has not left.
fn delay(case: &Case, write: &Write, elsewhere: bool) -> String {
    if write.waits {
        let first = write.proposal.after.as_ref().and_then(|id| case.write(id).ok());
        let provider = first.unwrap_or(write).provider();
        return format!("Approved. It goes once {provider} has confirmed the cancellation.");
    }
    if elsewhere {
        return "Approved at another desk, which has not sent it yet. If that desk is gone, a \
            supervisor can take it over."
            .into();
    }
    let bound = write.bound_payments().filter_map(|id| case.evidence.payment(&id));
    let read: Providers = bound.map(|it| it.provider).chain([write.provider()]).collect();
    format!(
        "Approved, and not sent yet: {} could not be read just before, or another write for this \
         customer is unfinished. It is tried again at each reconciliation.",
        read.joined("or").unwrap_or_default()
    )
}

impl AttemptView {
    fn of(attempt: &Attempt, write: &Write) -> Self {
        Self {
            at: attempt.at,
            result: attempt
                .outcome()
                .map_or("No answer recorded.".into(), |it| it.plain_words(write.provider())),
            request_id: attempt.sent.as_ref().and_then(|sent| sent.request_id.clone()),
        }
    }
}
