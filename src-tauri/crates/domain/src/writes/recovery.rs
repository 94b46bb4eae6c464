//! How a write whose outcome was lost gets one: from the provider's word, or a supervisor's.

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{PaymentStatus, Refund};
use counterfoil_facts::text::accept;
use counterfoil_facts::{Code, RefundId, Result, WriteId};

use super::{Action, Proposal, RefundReason, Standing, Write, WriteKind, WriteState, WriteStep};
use crate::case::{Case, Change, Context, Event, Phase, StopCause};
use crate::workspace::Duty;

const MOST_STEPS_AT_ONCE: usize = 2;

impl Change<'_> {
    /// Brings every write into line with the evidence.
    pub(crate) fn settle_writes(&mut self) {
        for index in 0..self.case.writes.len() {
            // A refund is found, and then found to have failed. In a forged journal there is no end.
            for _ in 0..MOST_STEPS_AT_ONCE {
                let write = &self.case.writes[index];
                let Some(step) = self.step_shown_by_evidence(write) else { break };
                let (id, what) = (write.id().clone(), write.description());
                // A run that is going to answer the open call tells the driver itself.
                let run_goes_on = matches!(self.case.phase, Phase::Open | Phase::Running);
                let escalate =
                    step == WriteStep::RefundFailed && !(run_goes_on && self.case.run.awaits(&id));
                self.step(&id, step);
                if escalate {
                    let detail = format!("The {what} failed. The customer has not got this money.");
                    self.stop(StopCause::RefundFailed, detail);
                }
            }
        }
    }

    fn step_shown_by_evidence(&self, write: &Write) -> Option<WriteStep> {
        let payment = self.case.evidence.payment(write.payment())?;
        let ours = payment.refunds.iter().find(|it| it.write.as_ref() == Some(write.id()));
        match (write.kind(), write.state) {
            (WriteKind::Refund, WriteState::Confirmed)
                if !ours.is_some_and(|ours| write.is_matched_instead_of(ours)) =>
            {
                let refund = payment.refund(write.refund.as_ref()?)?;
                let newly_failed = !refund.status.reserves_money() && !write.refund_failed;
                newly_failed.then_some(WriteStep::RefundFailed)
            }
            // In any state: a restored backup may not know that the write was ever approved.
            (WriteKind::Refund, _) => Some(WriteStep::Confirmed { refund: Some(ours?.clone()) }),
            (WriteKind::Void, _) if !write.may_have_happened() => None,
            (WriteKind::Void, _) => match payment.status {
                PaymentStatus::Voided => Some(WriteStep::Confirmed { refund: None }),
                PaymentStatus::Authorized | PaymentStatus::Processing | PaymentStatus::Unknown => {
                    None
                }
                status => Some(WriteStep::Failed {
                    why: format!("The hold ended in another way. {}.", status.plain_words()),
                }),
            },
        }
    }

    /// A supervisor says that a refund without our metadata is this write's.
    pub fn match_refund(&mut self, id: &WriteId, refund: &RefundId) -> Result<()> {
        let write = self.unresolved_for_supervisor(id)?;
        let candidates = self.case.refunds_matching(write, &self.cx);
        let Some(refund) = candidates.into_iter().find(|it| it.id == *refund) else {
            return Err(Code::NotFound.because(format!(
                "{refund} is not a new refund of {} on {} that no other write accounts for.",
                write.proposal.money,
                write.payment()
            )));
        };
        self.step(id, WriteStep::Confirmed { refund: Some(refund.clone()) });
        self.settle_writes();
        Ok(())
    }

    /// Lifts the suspension. The write stays watched, and the risk is on the record.
    pub fn abandon(&mut self, id: &WriteId, why: &str) -> Result<()> {
        self.unresolved_for_supervisor(id)?;
        let why = format!(
            "A supervisor accepted the risk that it may still go through, so that a new write \
             could pay twice: {}",
            accept("reason", why)?
        );
        self.step(id, WriteStep::Abandoned { why });
        Ok(())
    }

    /// Takes a refund that carries an unknown write id into this case's record.
    pub fn adopt(&mut self, refund: &RefundId) -> Result<WriteId> {
        self.require(Duty::Supervise)?;
        let stray = self.case.stray_refunds(&self.cx).into_iter().find(|(_, it)| it.id == *refund);
        let Some((payment, Refund { write: Some(id), amount, .. })) = stray else {
            return Err(Code::NotFound
                .because(format!("{refund} is not a refund in this case that awaits adoption.")));
        };
        let (id, reason) = (id.clone(), RefundReason::RequestedByCustomer);
        let proposal = Proposal {
            id: id.clone(),
            action: Action::Refund {
                payment: payment.id.clone(),
                amount: *amount,
                reason,
                payer: None,
            },
            money: Money::new(*amount, payment.currency),
            keeps: None,
            duplicate: false,
            basis: vec![Standing::of(payment)],
            explanation: format!("Adopted {refund}, which Stripe already had."),
            call: None,
            replaces: None,
        };
        self.emit(Event::WriteProposed { proposal: Box::new(proposal) });
        self.settle_writes();
        Ok(id)
    }

    fn unresolved_for_supervisor(&self, id: &WriteId) -> Result<&Write> {
        self.require(Duty::Supervise)?;
        let write = self.case.write(id)?;
        if write.state == WriteState::Unresolved {
            return Ok(write);
        }
        Err(Code::WrongState.because(format!("The {} is not unresolved.", write.description())))
    }
}

impl Case {
    /// The refunds that a supervisor could match a write to: new since it was proposed, for its
    /// amount, and nobody else's.
    pub(crate) fn refunds_matching(&self, write: &Write, cx: &Context<'_>) -> Vec<&Refund> {
        let writes = self.customer_writes(cx);
        let refunds = self.evidence.payment(write.payment()).into_iter().flat_map(|it| &it.refunds);
        refunds
            .filter(|it| it.write.is_none() && it.amount == write.proposal.money.amount)
            .filter(|it| !write.proposal.basis.iter().any(|basis| basis.has_refund(&it.id)))
            .filter(|it| !writes.iter().any(|other| other.refund.as_ref() == Some(&it.id)))
            .collect()
    }
}
