//! Which desk sends a write, and how that passes to another.

use counterfoil_facts::payments::Payment;
use counterfoil_facts::text::name_of;
use counterfoil_facts::{Code, DeskId, Result, WriteId};

use super::{Action, Attempt, Proposal, SendOutcome, Sent, Write, WriteState, WriteStep};
use crate::case::{Change, Context};
use crate::workspace::Duty;

pub(super) const PASSED_ON: &str = "The Stripe key at the desk that approved this may not write, \
    so no money moved. A supervisor's approval, at a desk whose key may, sends it.";

impl Write {
    /// The desk that is to send it, or send it again, while it is approved and unfinished.
    pub fn sender(&self) -> Option<&DeskId> {
        let own = match self.state {
            WriteState::Prepared => self.approvals.last().map(|approval| &approval.desk),
            state if state.is_in_doubt() => self.attempts.last().map(|attempt| &attempt.desk),
            _ => return None,
        };
        self.taken_over.as_ref().or(own)
    }

    /// Whether its first attempt may leave from this desk.
    pub(super) fn may_leave_here(&self, cx: &Context<'_>) -> bool {
        match &self.taken_over {
            Some(desk) => desk == cx.desk,
            None => self.approvals.iter().any(|it| it.desk == *cx.desk && it.stands(cx)),
        }
    }

    /// Whether it was passed on, and no supervisor has approved it since.
    pub(crate) fn awaits_a_supervisors_desk(&self, cx: &Context<'_>) -> bool {
        self.passed_on.is_some_and(|earlier| {
            let mut since = self.approvals.iter().skip(earlier);
            !since.any(|it| it.is_a_supervisors(cx))
        })
    }
}

impl Proposal {
    /// Whether what would be sent is what people were shown. In a team, another desk wrote both.
    pub(super) fn is_true_to(&self, read: &[Payment]) -> bool {
        let id = self.action.payment();
        let fits = |payment: &Payment| {
            payment.currency == self.money.currency
                && match &self.action {
                    Action::Refund { amount, .. } => *amount == self.money.amount,
                    Action::Void { intent, .. } => {
                        payment.intent.as_ref() == Some(intent)
                            && payment.amount == self.money.amount
                    }
                }
        };
        self.basis.iter().any(|standing| standing.payment == *id)
            && read.iter().filter(|payment| payment.id == *id).all(fits)
    }
}

impl Change<'_> {
    /// A supervisor makes this desk the only one that may send a write. Its approvals still have to
    /// hold, and its idempotency key stays the same.
    pub fn take_over(&mut self, id: &WriteId) -> Result<()> {
        self.require(Duty::Supervise)?;
        let write = self.case.write(id)?;
        if write.sender().is_none() {
            return Err(Code::WriteNotOpen.because(format!(
                "The {} is {}. Only a write that is approved and unfinished can be taken over.",
                write.description(),
                name_of(&write.state)
            )));
        }
        self.step(id, WriteStep::TakenOver { desk: self.cx.desk.clone() });
        Ok(())
    }

    /// Puts a write before the supervisors if `sent` shows that this desk's key may not write, and
    /// no other attempt can have moved money. Returns whether it did; if not, nothing is recorded.
    pub fn pass_on(&mut self, id: &WriteId, attempt: usize, sent: &Sent) -> Result<bool> {
        let write = self.case.write(id)?;
        let harmless =
            |(n, other): (usize, &Attempt)| n == attempt || other.certainly_did_nothing();
        let passes = matches!(sent.outcome, SendOutcome::Refused { forbidden: true, .. })
            && write.state.is_in_doubt()
            && write.attempts.iter().enumerate().all(harmless);
        if passes {
            self.step(id, WriteStep::AttemptEnded { attempt, sent: sent.clone() });
            self.step(id, WriteStep::PassedOn);
        }
        Ok(passes)
    }
}
