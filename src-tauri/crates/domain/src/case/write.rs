//! One write's state, derived from its steps.

use std::time::Duration;

use counterfoil_facts::evidence::Provenance;
use counterfoil_facts::payments::{ProviderKind, RefundStatus};
use counterfoil_facts::time::{DAY, HOUR, MINUTE};
use counterfoil_facts::{CaseId, DeskId, Name, PaymentId, RefundId, Subject, Time, WriteId};

use super::approval::Approval;
use super::watch::Watch;
use crate::actions::{Approvers, Pair, Receipt, Rules, WriteKind};
use crate::events::{
    Doubt, Guarantees, Proposal, Request, SendOutcome, Sent, Withdrawal, WriteRow, WriteState,
    WriteStep,
};

/// No check is ever planned further ahead than this.
pub const LONGEST_PAUSE: Duration = DAY.saturating_mul(3);

#[derive(Clone, Debug)]
pub struct Write {
    pub proposal: Proposal,
    pub state: WriteState,
    pub approvals: Vec<Approval>,
    pub attempts: Vec<Attempt>,
    pub refund: Option<RefundId>,
    /// Why it was rejected, withdrawn, failed or abandoned, or is unresolved or put off.
    pub why: Option<String>,
    /// Who rejected or abandoned it, or matched it to a refund.
    pub(crate) decided_by: Option<Name>,
    /// `None` when a driver proposed it.
    pub(crate) proposed_by: Option<Name>,
    pub(crate) proposed_at: Time,
    /// When it entered its state.
    pub since: Time,
    pub checked_at: Option<Time>,
    watch: Watch,
    pub(crate) refund_failed: bool,
    /// It set a subscription to end, and somebody has taken that back.
    pub(crate) undone: bool,
    pub(crate) before_latest_message: bool,
    /// What the customer wrote that withdrew an earlier write, and since.
    pub(crate) new_words: Vec<String>,
    pub(crate) withdrawal: Option<Withdrawal>,
    /// The desk at which a supervisor took it over.
    pub(crate) taken_over: Option<DeskId>,
    /// How many approvals it had when it was last passed on to the supervisors.
    pub(crate) passed_on: Option<usize>,
    pub(crate) doubt: Option<Doubt>,
    /// The write that it has to follow is not confirmed yet.
    pub(crate) waits: bool,
    /// An outage has put it off.
    postponed: bool,
    refund_pending: bool,
    /// Its refund does not carry its id, so its own request may yet land beside that one.
    matched: bool,
    /// From when it counts towards the agent's limit.
    counted_at: Option<Time>,
    /// Checks since it entered its state.
    checks: u32,
    revision: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub desk: DeskId,
    pub at: Time,
    pub provider_time: Option<Time>,
    pub request: Request,
    pub guarantees: Guarantees,
    /// `None` while it is in flight, and for ever if its sender died.
    pub sent: Option<Sent>,
}

/// What the case knows as a step is recorded.
#[derive(Clone, Copy)]
pub(crate) struct StepContext<'a> {
    pub by: Option<&'a Name>,
    pub at: Time,
    pub workspace_seq: Option<u64>,
    /// The latest read of the write's payment.
    pub read: Option<&'a Provenance>,
}

impl Attempt {
    pub fn outcome(&self) -> Option<&SendOutcome> {
        self.sent.as_ref().map(|sent| &sent.outcome)
    }

    pub(crate) fn certainly_did_nothing(&self) -> bool {
        matches!(self.outcome(), Some(SendOutcome::NotSent { .. } | SendOutcome::Refused { .. }))
    }
}

impl Write {
    pub(crate) fn new(proposal: Proposal, proposed_by: Option<Name>, at: Time) -> Self {
        Self {
            waits: proposal.after.is_some(),
            proposal,
            state: WriteState::Proposed,
            approvals: Vec::new(),
            attempts: Vec::new(),
            refund: None,
            why: None,
            decided_by: None,
            proposed_by,
            proposed_at: at,
            since: at,
            checked_at: None,
            watch: Watch::default(),
            refund_failed: false,
            undone: false,
            before_latest_message: false,
            new_words: Vec::new(),
            withdrawal: None,
            taken_over: None,
            passed_on: None,
            doubt: None,
            postponed: false,
            refund_pending: false,
            matched: false,
            counted_at: None,
            checks: 0,
            revision: 1,
        }
    }

    pub fn id(&self) -> &WriteId {
        &self.proposal.id
    }

    pub fn kind(&self) -> WriteKind {
        self.proposal.action.kind()
    }

    pub fn provider(&self) -> ProviderKind {
        self.proposal.provider
    }

    pub(crate) fn rules(&self) -> &dyn Rules {
        self.proposal.action.rules()
    }

    pub fn subject(&self) -> Subject {
        self.rules().subject()
    }

    pub fn payment(&self) -> Option<&PaymentId> {
        self.rules().payment()
    }

    pub fn subscriptions(&self) -> Option<Pair<'_>> {
        self.rules().subscriptions()
    }

    /// The payment, and the one that is kept.
    pub fn bound_payments(&self) -> impl Iterator<Item = PaymentId> {
        self.proposal.basis.iter().map(|standing| standing.payment.clone())
    }

    /// The desk that is to send it, or send it again, while it is approved and unfinished.
    pub fn sender(&self) -> Option<&DeskId> {
        let own = match self.state {
            WriteState::Prepared => self.approvals.last().map(|approval| &approval.desk),
            state if state.is_in_doubt() => self.attempts.last().map(|attempt| &attempt.desk),
            _ => return None,
        };
        self.taken_over.as_ref().or(own)
    }

    /// What has to be read afresh before anything more is decided about it.
    pub fn payments_to_read(&self) -> Vec<PaymentId> {
        if self.state.is_open() {
            self.bound_payments().collect()
        } else {
            self.payment().cloned().into_iter().collect()
        }
    }

    pub fn subscriptions_to_read(&self) -> Vec<Subject> {
        let pair = self.subscriptions().into_iter();
        pair.flat_map(|Pair { goes, stays }| [goes.clone(), stays.clone()]).collect()
    }

    /// Whether money may have moved without the provider having said so.
    pub(crate) fn may_have_happened(&self) -> bool {
        (self.state.is_in_doubt() || self.state == WriteState::Abandoned)
            && !self.attempts.iter().all(Attempt::certainly_did_nothing)
    }

    /// Whether it has set a subscription to end, and that is not known to have been taken back.
    pub(crate) fn can_be_undone(&self) -> bool {
        let at_period_end =
            self.proposal.action.as_cancellation().is_some_and(|it| it.at_period_end);
        at_period_end && self.state == WriteState::Confirmed && !self.undone
    }

    /// The refund that it is known to have made, if that is all there is left to watch.
    pub(crate) fn own_refund(&self) -> Option<&RefundId> {
        let is_settled = self.state == WriteState::Confirmed && !self.matched;
        self.refund.as_ref().filter(|_| is_settled && !self.refund_failed)
    }

    /// Nobody is owed money that was only ever a sandbox's.
    pub(crate) fn stop_watching(&mut self) {
        self.watch.end();
    }

    /// Whether a supervisor matched it to a refund other than `own`, which it really made.
    pub(crate) fn is_matched_instead_of(&self, own: &Receipt) -> bool {
        self.matched && own.refund().is_some_and(|own| self.refund.as_ref() != Some(&own.id))
    }

    /// Such as "refund of $49.00 on ch_…".
    pub fn description(&self) -> String {
        let noun = self.kind().about().words.noun;
        match self.payment() {
            Some(payment) => format!("{noun} of {} on {payment}", self.proposal.money),
            None => format!("{noun} {}", self.subject()),
        }
    }

    /// A sentence that tells a driver where the write now stands.
    pub(crate) fn news(&self) -> String {
        let state = counterfoil_facts::text::name_of(&self.state);
        let state = if self.refund_failed { "failed: the customer did not get it" } else { &state };
        let why = self.why.as_ref().map(|why| format!(" {why}")).unwrap_or_default();
        format!("The {} is now {state}.{why} Look up the payments again.", self.description())
    }

    /// When the provider should next be asked, if ever. The pauses double, since the
    /// merchant's checkout shares the rate limit.
    pub fn due(&self) -> Option<Time> {
        let last = self.checked_at.filter(|_| self.checks > 0).unwrap_or(self.since);
        let after = |first: Duration, longest: Duration| {
            last.plus(first.saturating_mul(1 << self.checks.min(20)).min(longest))
        };
        let watched = |first: Duration| self.watch.next(last, after(first, LONGEST_PAUSE));
        match self.state {
            WriteState::Submitted => Some(self.since),
            WriteState::Prepared if self.waits => None,
            WriteState::Prepared if let Some(wait) = self.postponed_for() => {
                let doubled =
                    Duration::from_secs(1 << (self.attempts.len() as u32 + self.checks).min(20));
                Some(self.since.plus(wait).max(last.plus(doubled.min(HOUR))))
            }
            WriteState::Prepared if self.checks == 0 => Some(self.since),
            WriteState::Prepared => Some(after(Duration::from_secs(2), HOUR)),
            WriteState::Unresolved => Some(after(Duration::from_secs(15), HOUR)),
            WriteState::Confirmed if self.can_be_undone() => watched(HOUR),
            WriteState::Confirmed if self.refund.is_none() => None,
            WriteState::Confirmed if self.refund_failed && !self.matched => None,
            WriteState::Confirmed => watched(if self.refund_pending { 2 * MINUTE } else { HOUR }),
            WriteState::Abandoned => watched(HOUR),
            // The provider's own approval may have been given in its last second.
            WriteState::Failed if self.provider_approval().is_some() => watched(MINUTE),
            WriteState::Proposed
            | WriteState::Failed
            | WriteState::Rejected
            | WriteState::Withdrawn => None,
        }
    }

    /// `Some` if an outage has put it off, with the wait that the provider asked for.
    pub fn postponed_for(&self) -> Option<Duration> {
        self.attempts.last().filter(|_| self.postponed)?.outcome()?.wait_after_outage()
    }

    /// Whether it failed because the key may not write.
    pub fn failed_for_permission(&self) -> bool {
        let last = self.attempts.last().and_then(|attempt| attempt.sent.as_ref());
        self.state == WriteState::Failed
            && last.is_some_and(|it| {
                matches!(it.outcome, SendOutcome::Refused { forbidden: true, .. })
            })
    }

    /// `Some` if the provider asked for its own approval, with when that request lapses.
    pub(crate) fn provider_approval(&self) -> Option<Option<Time>> {
        self.attempts.iter().find_map(|attempt| match attempt.outcome() {
            Some(SendOutcome::AwaitingProvider { expires }) => Some(*expires),
            _ => None,
        })
    }

    pub fn row(&self, case: &CaseId) -> WriteRow {
        let counts = self.kind().about().approvers == Approvers::AgentUpToTheLimit;
        WriteRow {
            id: self.id().clone(),
            case: case.clone(),
            kind: self.kind(),
            subject: self.subject(),
            account: self.proposal.account.clone(),
            provider: self.provider(),
            money: self.proposal.money,
            state: self.state,
            refund: self.refund.clone(),
            proposed_at: self.proposed_at,
            counted_at: self.counted_at.filter(|_| counts),
            due: self.due(),
            revision: self.revision,
        }
    }

    pub(crate) fn apply(&mut self, step: &WriteStep, context: StepContext<'_>) {
        let StepContext { at, read, .. } = context;
        let provider_time = read.and_then(|read| read.provider_time);
        match step {
            WriteStep::Confirmed { receipt } => {
                let made = receipt.refund().map(|refund| refund.created);
                self.watch = Watch::begin(at, made.max(provider_time));
            }
            WriteStep::Failed { .. } | WriteStep::Abandoned { .. } => {
                self.watch = Watch::begin(at, provider_time);
            }
            WriteStep::Checked if let Some(read) = read => {
                self.watch.note(read.began.at, read.provider_time);
            }
            WriteStep::Listed { began, provider_time } => self.watch.note(*began, *provider_time),
            _ => {}
        }
        self.take(step, context);
        match step {
            WriteStep::Rejected { .. } | WriteStep::Abandoned { .. } => {
                self.decided_by = context.by.cloned();
            }
            WriteStep::Confirmed { .. } => {
                self.decided_by = context.by.filter(|_| self.matched).cloned();
            }
            _ => {}
        }
    }

    fn take(
        &mut self,
        step: &WriteStep,
        StepContext { by, at, workspace_seq, .. }: StepContext<'_>,
    ) {
        use WriteState as S;
        let provider = self.provider();
        self.revision += u64::from(!step.is_a_look());
        match step {
            WriteStep::Approved { desk, rule, solo_reason } => {
                let desk = desk.clone();
                let rule = *rule;
                let solo_reason = solo_reason.clone();
                self.approvals.extend(by.cloned().map(|by| Approval {
                    by,
                    at,
                    desk,
                    rule,
                    solo_reason,
                    workspace_seq,
                    misdated: false,
                }));
            }
            WriteStep::Prepared => {
                self.taken_over = None;
                self.enter(S::Prepared, None, at);
            }
            WriteStep::TakenOver { desk } => self.taken_over = Some(desk.clone()),
            WriteStep::PassedOn => {
                self.passed_on = Some(self.approvals.len());
                let why = format!(
                    "The {provider} key at the desk that approved this may not write, so no money \
                     moved. A supervisor's approval, at a desk whose key may, sends it."
                );
                self.enter(S::Proposed, Some(&why), at);
            }
            WriteStep::Postponed { why } => {
                self.enter(S::Prepared, Some(why), at);
                self.postponed = true;
            }
            WriteStep::Cleared => self.waits = false,
            WriteStep::Undone => {
                self.undone = true;
                self.why = Some(format!(
                    "Somebody has since undone it at {provider}, so the subscription will renew."
                ));
            }
            WriteStep::Returned => self.enter(S::Proposed, None, at),
            WriteStep::Rejected { why } => self.enter(S::Rejected, Some(why), at),
            WriteStep::Withdrawn { withdrawal } => {
                self.withdrawal = Some(*withdrawal);
                self.enter(S::Withdrawn, Some(&withdrawal.plain_words(provider)), at);
            }
            WriteStep::Submitted { desk, request, provider_time, guarantees } => {
                self.attempts.push(Attempt {
                    desk: desk.clone(),
                    at,
                    provider_time: *provider_time,
                    request: request.clone(),
                    guarantees: *guarantees,
                    sent: None,
                });
                // A resend leaves the write unresolved: the earlier attempt still is.
                if self.state == S::Prepared {
                    self.enter(S::Submitted, None, at);
                }
            }
            WriteStep::AttemptEnded { attempt, sent } => {
                if let Some(attempt) = self.attempts.get_mut(*attempt) {
                    attempt.sent = Some(sent.clone());
                }
            }
            WriteStep::Confirmed { receipt } => {
                let refund = receipt.refund();
                let why = self.refund.take().map(|matched| {
                    format!("It went through after a supervisor had matched it to {matched}, which is another refund.")
                });
                self.enter(S::Confirmed, why.as_deref(), at);
                self.since = at;
                self.checks = 0;
                self.counted_at = Some(at);
                self.refund_failed = false;
                self.matched = refund.is_some_and(|refund| refund.write.is_none());
                self.refund = refund.map(|refund| refund.id.clone());
                self.refund_pending =
                    refund.is_some_and(|refund| refund.status != RefundStatus::Succeeded);
            }
            WriteStep::Failed { why } => self.enter(S::Failed, Some(why), at),
            WriteStep::Unresolved { why, doubt } => {
                self.enter(S::Unresolved, Some(why), at);
                self.doubt = *doubt;
            }
            WriteStep::Abandoned { why } => self.enter(S::Abandoned, Some(why), at),
            WriteStep::Checked | WriteStep::Listed { .. } => {
                self.checks += 1;
                self.checked_at = Some(at);
            }
            WriteStep::RefundFailed => {
                self.refund_failed = true;
                self.counted_at = self.counted_at.filter(|_| self.matched);
            }
        }
    }

    fn enter(&mut self, state: WriteState, why: Option<&str>, at: Time) {
        use WriteState as S;
        self.why = why.map(str::to_owned);
        self.doubt = None;
        self.postponed = false;
        if state == self.state {
            return;
        }
        self.state = state;
        self.since = at;
        self.checks = 0;
        self.counted_at = match state {
            S::Prepared | S::Submitted | S::Confirmed | S::Unresolved | S::Abandoned => Some(at),
            S::Proposed | S::Failed | S::Rejected | S::Withdrawn => None,
        };
    }
}
