//! From `prepared` to an outcome. Holding the write's lease, a host goes round three steps, and
//! commits each before the effect that follows it:
//!
//! 1. [`Change::take_up`], then read the payments that it names;
//! 2. [`Change::checked`], then send what it returns, if anything;
//! 3. [`Change::sent`].

use std::time::Duration;

use counterfoil_facts::payments::{Began, Caution, ReadFailure, Reading, Source};
use counterfoil_facts::time::{HOUR, MINUTE};
use counterfoil_facts::{PaymentId, Result, Time, WriteId};

use super::{
    Attempt, Request, SendOutcome, Sent, Standing, Withdrawal, Write, WriteState, WriteStep,
};
use crate::case::{Change, Event};

/// Stripe may forget a key after 24 hours, and would then run a resend as a new request.
const KEY_SAFE_FOR: Duration = HOUR.saturating_mul(23);
/// An approval given in Stripe's last second takes a moment to show as a refund.
const LAPSE_CERTAIN_AFTER: Duration = MINUTE;
/// Nothing leaves on an older read, as when a laptop slept between reading and deciding.
const READ_FRESH_FOR: Duration = MINUTE.saturating_mul(10);
/// Attempts in quick succession when each was certainly refused, and attempts in all.
const TRIES_WHEN_REFUSED: usize = 3;
const MOST_ATTEMPTS: usize = 12;
const PAUSE: Duration = Duration::from_millis(400);

/// What the host does next with a write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pursuit {
    Send(Dispatch),
    /// Go round again after this pause.
    Again(Duration),
    /// Nothing more until the write is next due.
    Rest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dispatch {
    pub attempt: usize,
    pub key: WriteId,
    pub request: Request,
    /// A host that gets to it only later, as after a sleep, reports it as not sent.
    pub send_by: Time,
}

impl Change<'_> {
    /// Returns the payments to read. An attempt with no outcome was a dead holder's.
    pub fn take_up(&mut self, id: &WriteId) -> Result<Vec<PaymentId>> {
        let write = self.case.write(id)?;
        let payments = match write.state {
            state if state.is_open() => write.bound_payments().collect(),
            _ => vec![write.payment().clone()],
        };
        if write.state == WriteState::Submitted && write.may_have_happened() {
            let why = "Counterfoil stopped while sending this, so Stripe may or may not have it.";
            self.step(id, WriteStep::Unresolved { why: why.into() });
        }
        Ok(payments)
    }

    /// Decides on a fresh read whether `request` leaves. The host commits this under the
    /// customer's lock. A host that may not send this write gives no request, and only looks.
    pub fn checked(
        &mut self,
        id: &WriteId,
        began: Began,
        result: Result<Reading, ReadFailure>,
        request: impl Into<Option<Request>>,
    ) -> Result<Pursuit> {
        let request = request.into();
        let reading = match result {
            Ok(reading) => reading,
            Err(failure) => {
                self.emit(Event::ReadFailed { source: Source::Host, lookup: false, failure });
                self.step(id, WriteStep::Checked);
                return self.give_up_if_refused(id);
            }
        };
        let own_mode =
            reading.payments.iter().filter(|it| !it.cautions.contains(&Caution::OtherMode));
        let found: Vec<_> = own_mode.map(Standing::of).collect();
        let provider_time = reading.provider_time;
        let as_shown = self.case.write(id)?.proposal.is_true_to(&reading.payments);
        self.observe(Source::Host, began, reading);
        let write = self.case.write(id)?;
        let changed = (self.what_changed(write, &found))
            .or((!as_shown).then_some(Withdrawal::PaymentChanged))
            .or_else(|| self.unfounded(write));
        let leaves = match (write.state, changed) {
            (state, _) if state.is_open() && self.cx.now.apart_from(began.at) > READ_FRESH_FOR => {
                return Ok(Pursuit::Again(PAUSE));
            }
            (WriteState::Proposed | WriteState::Prepared, Some(withdrawal)) => {
                self.step(id, WriteStep::Withdrawn { withdrawal });
                return Ok(Pursuit::Rest);
            }
            (WriteState::Prepared, None) => {
                if self.return_if_unapproved(id)? {
                    return Ok(Pursuit::Rest);
                }
                let writes = self.case.customer_writes(&self.cx);
                if writes.iter().any(|other| other.state == WriteState::Submitted) {
                    self.step(id, WriteStep::Checked);
                    return Ok(Pursuit::Again(PAUSE));
                }
                let write = self.case.write(id)?;
                let waited = self.cx.now.apart_from(write.since);
                self.case.suspension(&self.cx).is_none()
                    && write.may_leave_here(&self.cx)
                    && write.postponed_for().is_none_or(|wait| waited >= wait)
            }
            (WriteState::Submitted | WriteState::Unresolved, _) => {
                let ours = request.is_some() && write.sender() == Some(self.cx.desk);
                let read_at = provider_time.unwrap_or(began.at);
                return self.follow_up(id, ours, changed, read_at, provider_time);
            }
            (WriteState::Withdrawn, _) => return Ok(Pursuit::Rest),
            _ => false,
        };
        if let Some(request) = request.filter(|_| leaves) {
            return self.submit(id, request, provider_time);
        }
        self.step(id, WriteStep::Checked);
        Ok(Pursuit::Rest)
    }

    /// Records how an attempt ended.
    pub fn sent(&mut self, id: &WriteId, attempt: usize, sent: Sent) -> Result<Pursuit> {
        let outcome = sent.outcome.clone();
        self.step(id, WriteStep::AttemptEnded { attempt, sent });
        let write = self.case.write(id)?;
        let step = match outcome {
            SendOutcome::Refunded { refund } if write.is_matched_instead_of(&refund) => {
                WriteStep::Confirmed { refund: Some(refund) }
            }
            _ if write.state == WriteState::Confirmed => return Ok(Pursuit::Rest),
            SendOutcome::Refunded { refund } => WriteStep::Confirmed { refund: Some(refund) },
            SendOutcome::Voided => WriteStep::Confirmed { refund: None },
            _ if !write.state.is_in_doubt() => return Ok(Pursuit::Rest),
            SendOutcome::AwaitingProvider { .. } => WriteStep::Unresolved { why: AWAITING.into() },
            SendOutcome::Unknown { message, .. } => WriteStep::Unresolved {
                why: format!("It may or may not have gone through. {message}"),
            },
            SendOutcome::Refused { message, replayed: true, transient: false, .. }
                if write.provider_approval().is_none() =>
            {
                WriteStep::Failed { why: format!("No money moved. {message}") }
            }
            SendOutcome::NotSent { .. }
            | SendOutcome::Refused { transient: true, retry_after: None, .. }
                if !write.may_have_happened() && write.attempts.len() < TRIES_WHEN_REFUSED =>
            {
                return Ok(Pursuit::Again(PAUSE * write.attempts.len() as u32));
            }
            // One attempt's refusal says nothing about another's fate.
            SendOutcome::NotSent { .. } | SendOutcome::Refused { .. } => {
                return self.give_up_if_refused(id);
            }
        };
        self.step(id, step);
        self.settle_writes();
        Ok(Pursuit::Rest)
    }

    /// For a write that was sent, and that the fresh read did not find.
    fn follow_up(
        &mut self,
        id: &WriteId,
        ours: bool,
        changed: Option<Withdrawal>,
        read_at: Time,
        provider_time: Option<Time>,
    ) -> Result<Pursuit> {
        let write = self.case.write(id)?;
        let obstacle = match (write.provider_approval(), write.attempts.first()) {
            (Some(_), _) if changed == Some(Withdrawal::PaymentChanged) => CHANGED,
            (Some(Some(expires)), _)
                if read_at > expires.plus(LAPSE_CERTAIN_AFTER)
                    && changed != Some(Withdrawal::OtherAccount) =>
            {
                let why = "Nobody approved it in the Stripe Dashboard in time. No money moved.";
                self.step(id, WriteStep::Failed { why: why.into() });
                return Ok(Pursuit::Rest);
            }
            (Some(_), _) | (None, None) => AWAITING,
            (None, Some(_)) if !ours || self.cx.workspace.restore.is_some() => {
                self.step(id, WriteStep::Checked);
                return self.give_up_if_refused(id);
            }
            (None, Some(first)) => match self.why_no_resend(write, first, changed, provider_time) {
                Some(obstacle) => obstacle,
                None => {
                    let request = first.request.clone();
                    self.step(id, WriteStep::Checked);
                    return self.submit(id, request, provider_time);
                }
            },
        };
        if write.may_have_happened() && write.why.as_deref() != Some(obstacle) {
            self.step(id, WriteStep::Unresolved { why: obstacle.into() });
        }
        self.step(id, WriteStep::Checked);
        self.give_up_if_refused(id)
    }

    fn why_no_resend(
        &self,
        write: &Write,
        first: &Attempt,
        changed: Option<Withdrawal>,
        provider_time: Option<Time>,
    ) -> Option<&'static str> {
        // Both clocks must agree that the key is alive, since either may be wrong.
        let by_provider = provider_time.zip(first.provider_time).map(|(now, then)| now.since(then));
        let age = self.cx.now.since(first.at).max(by_provider.unwrap_or_default());
        let useless = |attempt: &Attempt| {
            matches!(attempt.outcome(), Some(SendOutcome::Unknown { resend_useless: true, .. }))
        };
        match changed {
            Some(Withdrawal::OtherAccount) => Some(OTHER_ACCOUNT),
            Some(_) => Some(CHANGED),
            None if age >= KEY_SAFE_FOR => Some(TOO_OLD),
            None if !self.case.needs(write, &self.cx).is_empty() => Some(UNAPPROVED),
            None if write.attempts.len() >= MOST_ATTEMPTS || write.attempts.iter().any(useless) => {
                Some(NO_ANSWER)
            }
            None => None,
        }
    }

    fn submit(
        &mut self,
        id: &WriteId,
        request: Request,
        provider_time: Option<Time>,
    ) -> Result<Pursuit> {
        let (attempt, desk) = (self.case.write(id)?.attempts.len(), self.cx.desk.clone());
        self.step(id, WriteStep::Submitted { desk, request: request.clone(), provider_time });
        let send_by = self.cx.now.plus(MINUTE);
        Ok(Pursuit::Send(Dispatch { attempt, key: id.clone(), request, send_by }))
    }

    /// A sent write ends, or is put off, only when every attempt certainly did nothing.
    fn give_up_if_refused(&mut self, id: &WriteId) -> Result<Pursuit> {
        let write = self.case.write(id)?;
        if write.state.is_in_doubt()
            && !write.may_have_happened()
            && let Some(
                last @ (SendOutcome::NotSent { message } | SendOutcome::Refused { message, .. }),
            ) = write.attempts.last().and_then(Attempt::outcome)
        {
            let why = format!("No money moved. {message}");
            let step = match last.wait_after_outage() {
                Some(_) => {
                    WriteStep::Postponed { why: why + " It stays approved, and is tried again." }
                }
                None => WriteStep::Failed { why },
            };
            self.step(id, step);
        }
        Ok(Pursuit::Rest)
    }

    /// How the payments that a write binds differ from what was approved, if they do. Both what
    /// the read `found` and the evidence must agree, since another read may have overtaken it.
    fn what_changed(&self, write: &Write, found: &[Standing]) -> Option<Withdrawal> {
        let others = self.case.customer_writes(&self.cx);
        write.proposal.basis.iter().find_map(|basis| {
            let known = self.case.evidence.payment(&basis.payment).map(Standing::of);
            let Some(fresh) = found.iter().find(|it| it.payment == basis.payment) else {
                return Some(Withdrawal::OtherAccount);
            };
            // Another write may have landed after the read, or not be listed by the provider yet.
            let overtaken = others.iter().any(|other| {
                other.id != *write.id()
                    && other.payment == basis.payment
                    && other.state == WriteState::Confirmed
                    && other.refund.as_ref().is_none_or(|refund| !basis.has_refund(refund))
            });
            (overtaken || fresh != basis || known.as_ref() != Some(basis)).then(|| {
                if basis.payment == *write.payment() {
                    Withdrawal::PaymentChanged
                } else {
                    Withdrawal::KeptPaymentChanged
                }
            })
        })
    }
}

const AWAITING: &str = "Stripe is waiting for its own approval, in the Stripe Dashboard, and will \
    carry this out itself if that is given. It will not be sent again.";
const CHANGED: &str = "Stripe shows no sign of it, but the payments have changed since, so it \
    will not be sent again. A supervisor can match it to a refund, or abandon it.";
const OTHER_ACCOUNT: &str =
    "The Stripe key in use belongs to another account or mode, so this cannot be looked for.";
const TOO_OLD: &str = "Stripe shows no sign of it, and it is too old to send again safely. A \
    supervisor can match it to a refund, or abandon it.";
const UNAPPROVED: &str = "Stripe shows no sign of it, and its approval no longer holds, so it \
    will not be sent again. A supervisor can match it to a refund, or abandon it.";
const NO_ANSWER: &str = "Stripe shows no sign of it and keeps answering with an error, though it \
    may yet complete it. A supervisor can match it to a refund, or abandon it.";
