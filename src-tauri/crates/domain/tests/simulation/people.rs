//! What people do, wisely or not.

use counterfoil_domain::case::Change;
use counterfoil_domain::policy::Wish;
use counterfoil_domain::workspace::{Role, Term, WorkspaceEvent};
use counterfoil_domain::writes::{Amendment, RefundReason, WriteState};
use counterfoil_facts::payments::PaymentStatus;
use counterfoil_facts::{RefundId, Result, WriteId};

use crate::driver::amount;
use crate::process::Job;
use crate::world::World;

/// The admin comes first, and is never changed.
pub const STAFF: [(&str, Role); 6] = [
    ("ada", Role::Admin),
    ("sam", Role::Supervisor),
    ("ann", Role::Agent),
    ("bob", Role::Agent),
    ("cai", Role::Agent),
    ("rex", Role::Reviewer),
];

#[derive(Clone, Debug)]
pub enum Click {
    Open(String),
    Propose(Wish),
    Approve { write: WriteId, with_reason: bool },
    Reject(WriteId),
    Edit(WriteId, i64),
    FollowUp,
    Cancel,
    Close,
    Retry,
    Abandon(WriteId),
    Match(WriteId, RefundId),
}

impl Click {
    pub fn command(&self, change: &mut Change<'_>) -> Result<Job> {
        match self {
            Self::Open(address) => change.open(address, "Was I charged twice?")?,
            Self::Propose(wish) => drop(change.propose(wish, "By hand.")?),
            Self::Approve { write, with_reason } => {
                change.approve(write, with_reason.then_some("Nobody else is here."))?;
                if change.case().write(write)?.state == WriteState::Prepared {
                    return Ok(Job::Lease(write.clone()));
                }
            }
            Self::Reject(write) => change.reject(write, "No.")?,
            Self::Edit(write, amount) => {
                change.edit(write, Amendment { amount: Some(*amount), ..Amendment::default() })?;
            }
            Self::FollowUp => change.customer_wrote("Please do not refund it.")?,
            Self::Cancel => change.cancel()?,
            Self::Close => change.close()?,
            Self::Retry => return change.retry(None).map(|()| Job::StartRun),
            Self::Abandon(write) => change.abandon(write, "I accept the risk.")?,
            Self::Match(write, refund) => change.match_refund(write, refund)?,
        }
        Ok(Job::Done)
    }
}

impl World {
    /// Somebody looks at a case and does something about it.
    pub fn someone_acts(&mut self) {
        let index = self.rng.usize(..self.store.cases.len());
        let (case, rng) = (&self.store.cases[index].case, &mut self.rng);
        let open: Vec<_> = case.writes.iter().filter(|write| write.state.is_open()).collect();
        let job = match (rng.choice(open), rng.u8(..40)) {
            (_, 0) => Job::Click(Click::FollowUp),
            (_, 1) => Job::Click(Click::Cancel),
            (_, 2) => Job::Click(Click::Close),
            (_, 3) => Job::LookUp,
            (Some(write), roll) => {
                let id = write.id().clone();
                match (write.state, roll) {
                    (_, 4) => Job::StartRun,
                    (_, 5 | 6) => {
                        let payment = rng.choice(&write.proposal.basis).unwrap().payment.clone();
                        return self.ledger.meddle(&payment, write.proposal.money.amount);
                    }
                    (WriteState::Unresolved, 7..11) => Job::Click(Click::Abandon(id)),
                    (WriteState::Unresolved, 11..19) => {
                        let refunds = &case.evidence.payment(write.payment()).unwrap().refunds;
                        let Some(refund) = rng.choice(refunds) else { return };
                        Job::Click(Click::Match(id, refund.id.clone()))
                    }
                    (_, 7) => Job::Click(Click::Reject(id)),
                    (_, 8) => Job::Click(Click::Edit(id, amount(rng))),
                    (WriteState::Proposed, 10..) | (_, 9) => {
                        Job::Click(Click::Approve { write: id, with_reason: rng.u8(..8) == 0 })
                    }
                    _ => Job::Lease(id),
                }
            }
            (None, 4..8) => Job::Click(Click::Retry),
            (None, 8..20) => Job::StartRun,
            (None, _) => match rng.choice(case.evidence.payments()) {
                None => Job::LookUp,
                Some(hold) if hold.status == PaymentStatus::Authorized => {
                    Job::Click(Click::Propose(Wish::Void { payment: hold.id.clone() }))
                }
                Some(payment) => Job::Click(Click::Propose(Wish::Refund {
                    payment: payment.id.clone(),
                    amount: amount(rng),
                    reason: RefundReason::Duplicate,
                    payer: None,
                })),
            },
        };
        let (person, desk) = (self.rng.usize(..STAFF.len()), self.rng.usize(..self.desks.len()));
        if let (Job::Click(click), 0) = (&job, self.rng.u8(..6)) {
            let second_desk = self.rng.usize(..self.desks.len());
            self.spawn(index, person, second_desk, Job::Click(click.clone()));
        }
        self.spawn(index, person, desk, job);
    }

    /// The admin changes a person or the policy, and the auditor takes its own note.
    pub fn admin_acts(&mut self) {
        let (now, who) = (self.ledger.now, self.rng.usize(1..STAFF.len()));
        let (workspace, name) = (&self.store.workspace, STAFF[who].0);
        let member = &mut self.auditor.staff[who];
        let setting =
            |key: &str, value| Ok(WorkspaceEvent::SettingChanged { key: key.into(), value });
        let event = match self.rng.u8(..6) {
            0 => {
                member.disabled ^= true;
                workspace.set_disabled(name, member.disabled)
            }
            1 => {
                member.role = self.rng.choice(STAFF).unwrap().1;
                workspace.change_role(name, member.role)
            }
            2 if member.role == Role::Agent => {
                member.deputy_on = Some(now.seconds() / 86_400);
                workspace.name_deputy(name, Some(Term { from: now.date(), until: now.date() }))
            }
            3 => {
                self.auditor.solo ^= true;
                setting("policy.solo", self.auditor.solo.to_string())
            }
            _ => {
                let dollars = self.rng.choice([0, 50, 70, 100, 200]).unwrap();
                self.auditor.limit = dollars * 100;
                setting("policy.agent_limit.usd", dollars.to_string())
            }
        };
        self.auditor.staff_changed();
        self.store.administer(now, &event.unwrap());
    }
}
