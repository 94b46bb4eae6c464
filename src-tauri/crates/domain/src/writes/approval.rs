//! What people decide about a write before it leaves.

use counterfoil_facts::text::{accept, name_of, shorten};
use counterfoil_facts::{Code, PaymentId, Result, WriteId};
use serde::Deserialize;
use ts_rs::TS;

use super::{Action, Payer, RefundReason, Withdrawal, Write, WriteState, WriteStep};
use crate::case::{Case, Change, Event};
use crate::policy::{Place, Wish};
use crate::workspace::Duty;

/// The parts of a refund that an edit changes. `None` keeps a part as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, TS)]
pub struct Amendment {
    pub amount: Option<i64>,
    pub reason: Option<RefundReason>,
    pub payer: Option<Payer>,
    /// The copy that is to stay. Naming the write's own payment refunds the other copy instead.
    #[serde(default)]
    #[ts(optional = nullable)]
    pub keep: Option<PaymentId>,
}

impl Case {
    /// Whether this is a refund of a Connect charge for which nobody has said who pays.
    pub fn needs_payer(&self, write: &Write) -> bool {
        matches!(write.proposal.action, Action::Refund { payer: None, .. })
            && self.evidence.payment(write.payment()).is_some_and(|payment| payment.connect)
    }

    fn unsent_write(&self, id: &WriteId) -> Result<&Write> {
        let write = self.write(id)?;
        if write.state.is_unsent() { Ok(write) } else { Err(not_open(write)) }
    }
}

fn not_open(write: &Write) -> counterfoil_facts::Error {
    let (what, state) = (write.description(), name_of(&write.state));
    let why = write.why.as_ref().map(|why| format!(" {why}")).unwrap_or_default();
    Code::WriteNotOpen.because(format!("The {what} is already {state}, so nothing was done.{why}"))
}

fn no_other_copy(keep: &PaymentId) -> counterfoil_facts::Error {
    Code::InvalidInput.because(format!(
        "{} cannot be kept instead: it is not an untouched copy of the same purchase.",
        shorten(keep.as_str(), 64)
    ))
}

impl Change<'_> {
    pub(crate) fn step(&mut self, write: &WriteId, step: WriteStep) {
        self.emit(Event::Write { write: write.clone(), step });
        if self.case.write(write).is_ok_and(|write| write.state.has_outcome()) {
            self.outdate_answer();
        }
    }

    /// A write by hand. It passes the same gate as a driver's, and needs the same approvals.
    pub fn propose(&mut self, wish: &Wish, explanation: &str) -> Result<WriteId> {
        self.require(Duty::Work)?;
        let proposal = self.admit(wish, &accept("explanation", explanation)?, None, None)?;
        let id = proposal.id.clone();
        self.emit(Event::WriteProposed { proposal: Box::new(proposal) });
        Ok(id)
    }

    /// Withdraws a refund and proposes another in its place, with no approval carried over.
    pub fn edit(&mut self, id: &WriteId, amendment: Amendment) -> Result<WriteId> {
        self.require(Duty::Work)?;
        let Write { proposal: old, proposed_by, .. } = self.case.unsent_write(id)?;
        let Action::Refund { payment, amount, reason, payer } = &old.action else {
            return Err(
                Code::InvalidInput.because("A void has nothing to edit. Reject it instead.")
            );
        };
        let swapped = amendment.keep.as_ref() == Some(payment);
        let refunded = match &old.keeps {
            Some(other) if swapped => other,
            None if swapped => return Err(no_other_copy(payment)),
            _ => payment,
        };
        let keep = amendment.keep.as_ref().or(old.keeps.as_ref());
        let wish = Wish::Refund {
            payment: refunded.clone(),
            amount: amendment.amount.unwrap_or(*amount),
            reason: amendment.reason.unwrap_or(*reason),
            // The other copy may have gone to another account.
            payer: amendment.payer.or(payer.filter(|_| !swapped)),
        };
        // The new write is the editor's, so the old explanation is marked as someone else's.
        let author = proposed_by.as_ref().map_or("The driver", |name| name.as_str());
        let what = if swapped { format!("a refund of {payment}") } else { old.money.to_string() };
        let explanation = format!("Edited from {what}. {author} had said: {}", old.explanation);
        let mut proposal = self.admit(&wish, &explanation, Some(id), keep)?;
        if let Some(keep) = amendment.keep.filter(|keep| proposal.keeps.as_ref() != Some(keep)) {
            return Err(no_other_copy(&keep));
        }
        proposal.call.clone_from(&old.call);
        let new_id = proposal.id.clone();
        self.step(id, WriteStep::Withdrawn { withdrawal: Withdrawal::Edited });
        self.emit(Event::WriteProposed { proposal: Box::new(proposal) });
        Ok(new_id)
    }

    /// Fills one place. With the last one the write is `prepared`, and this desk may send it.
    pub fn approve(&mut self, id: &WriteId, solo_reason: Option<&str>) -> Result<()> {
        let name = self.require(Duty::Work)?;
        if self.withdraw_unfounded() && self.case.write(id)?.state == WriteState::Withdrawn {
            return Ok(());
        }
        self.return_if_unapproved(id)?;
        let (write, cx) = (self.case.write(id)?, &self.cx);
        if write.state != WriteState::Proposed {
            return Err(not_open(write));
        }
        if let Some(suspension) = self.case.suspension(cx) {
            return Err(suspension);
        }
        if self.case.needs_payer(write) {
            return Err(Code::PayerRequired.because(
                "This payment was passed on to a connected account. Edit the write to say who \
                 pays, then approve that.",
            ));
        }
        let (rule, needs) = (self.case.rule(write, cx), self.case.needs(write, cx));
        let solo = cx.workspace.settings.policy.solo;
        let solo_reason = match solo_reason {
            Some(_) if !solo => {
                return Err(Code::InvalidInput.because(
                    "A reason stands in for a second approver only where policy.solo is on.",
                ));
            }
            reason => reason.map(|reason| accept("reason", reason)).transpose()?,
        };
        let way_out = if solo { ", or a typed reason in their place" } else { "" };
        // With no place left, as after a raised limit, anyone's approval sends the write.
        if solo_reason.is_none() && !needs.is_empty() {
            let mut since_passed_on = write.approvals.iter().skip(write.passed_on.unwrap_or(0));
            if since_passed_on.any(|it| it.by == name && it.stands(cx)) {
                return Err(Code::AlreadyApproved.because(format!(
                    "{name} has already approved this. It needs a different person{way_out}."
                )));
            }
            if needs == [Place::Supervisor] && !cx.workspace.allows(&name, Duty::Supervise, cx.now)
            {
                return Err(Code::SupervisorRequired
                    .because(format!("This write now needs a supervisor{way_out}.")));
            }
        }
        self.step(id, WriteStep::Approved { desk: self.cx.desk.clone(), rule, solo_reason });
        if self.case.needs(self.case.write(id)?, &self.cx).is_empty() {
            self.step(id, WriteStep::Prepared);
        }
        Ok(())
    }

    pub fn reject(&mut self, id: &WriteId, why: &str) -> Result<()> {
        self.require(Duty::Work)?;
        self.case.unsent_write(id)?;
        self.step(id, WriteStep::Rejected { why: accept("reason", why)? });
        Ok(())
    }

    /// Puts a prepared write back before people if policy now asks for more. Returns whether it did.
    pub(super) fn return_if_unapproved(&mut self, id: &WriteId) -> Result<bool> {
        let write = self.case.write(id)?;
        let lacking =
            write.state == WriteState::Prepared && !self.case.needs(write, &self.cx).is_empty();
        if lacking {
            self.step(id, WriteStep::Returned);
        }
        Ok(lacking)
    }

    pub(crate) fn withdraw_unsent(&mut self, withdrawal: Withdrawal) {
        let unsent = self.case.writes.iter().filter(|write| write.state.is_unsent());
        for id in unsent.map(|write| write.id().clone()).collect::<Vec<_>>() {
            self.step(&id, WriteStep::Withdrawn { withdrawal });
        }
    }
}
