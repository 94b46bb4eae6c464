//! Which writes may be proposed at all, and who must approve them.

mod admit;
mod approval;

use std::collections::BTreeSet;

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{Payment, Refund};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{Code, Error, WriteId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::case::{Case, Context};
use crate::writes::{Write, WriteKind, WriteRow, WriteState};

pub use admit::Wish;
pub(crate) use admit::not_in_case;
pub use approval::Approval;

/// The rule that applies to a write. `earlier` is what the customer's other refunds of the last
/// 24 hours add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Rule {
    LeftoverHold,
    WithinLimit { limit: i64, earlier: i64 },
    OverLimit { limit: i64, earlier: i64 },
    NotDuplicate,
}

/// A place that an approver fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Agent,
    Supervisor,
}

impl Rule {
    fn needs_supervisor(self) -> bool {
        matches!(self, Self::OverLimit { .. } | Self::NotDuplicate)
    }

    pub fn plain_words(self, currency: Currency) -> String {
        let money = |amount| Money::new(amount, currency);
        let counting = |earlier| match earlier {
            0 => String::new(),
            _ => format!(", counting {} for this customer in the last 24 hours", money(earlier)),
        };
        match self {
            Self::LeftoverHold => "A leftover hold: an agent alone approves.".into(),
            Self::WithinLimit { limit, earlier } => format!(
                "A duplicate within the agent's limit of {}{}: an agent alone approves.",
                money(limit),
                counting(earlier)
            ),
            Self::OverLimit { limit, earlier } => format!(
                "Above the agent's limit of {}{}: a supervisor must approve too.",
                money(limit),
                counting(earlier)
            ),
            Self::NotDuplicate => {
                "No strong finding calls this payment a duplicate: a supervisor must approve too."
                    .into()
            }
        }
    }
}

impl Case {
    /// Every write of this case's customer, here and in other cases.
    pub(crate) fn customer_writes(&self, cx: &Context<'_>) -> Vec<WriteRow> {
        let own = self.writes.iter().map(|write| write.row(&self.id));
        own.chain(cx.elsewhere.iter().cloned()).collect()
    }

    pub fn rule(&self, write: &Write, cx: &Context<'_>) -> Rule {
        let Money { amount, currency } = write.proposal.money;
        match (write.proposal.duplicate, write.kind()) {
            (false, _) => Rule::NotDuplicate,
            (true, WriteKind::Void) => Rule::LeftoverHold,
            (true, WriteKind::Refund) => {
                let limit = cx.workspace.settings.policy.agent_limit(currency);
                let earlier = (self.customer_writes(cx).iter())
                    .filter(|other| other.id != *write.id() && other.money.currency == currency)
                    .filter(|other| other.counted_at.is_some_and(|at| cx.now.since(at) < DAY))
                    .fold(0, |sum: i64, other| sum.saturating_add(other.money.amount));
                if earlier.saturating_add(amount) > limit {
                    Rule::OverLimit { limit, earlier }
                } else {
                    Rule::WithinLimit { limit, earlier }
                }
            }
        }
    }

    /// The places that are still to be filled. Two places take two different people.
    pub fn needs(&self, write: &Write, cx: &Context<'_>) -> Vec<Place> {
        let standing: Vec<_> = write.approvals.iter().filter(|it| it.stands(cx)).collect();
        let people = standing.iter().map(|it| &it.by).collect::<BTreeSet<_>>().len();
        let senior = standing.iter().any(|it| it.is_a_supervisors(cx));
        let solo =
            cx.workspace.settings.policy.solo && standing.iter().any(|it| it.solo_reason.is_some());
        match (self.rule(write, cx).needs_supervisor() && !solo, people, senior) {
            (false, 0, _) | (true, 1, true) => vec![Place::Agent],
            (true, 0, _) => vec![Place::Agent, Place::Supervisor],
            (true, _, false) => vec![Place::Supervisor],
            _ if write.awaits_a_supervisors_desk(cx) => vec![Place::Supervisor],
            (false, _, _) | (true, _, true) => Vec::new(),
        }
    }

    /// Why no new write may be proposed, approved or sent for this customer, if none may.
    pub(crate) fn suspension(&self, cx: &Context<'_>) -> Option<Error> {
        if cx.workspace.restore.is_some() {
            return Some(Code::WritesSuspended.because(
                "All writes are suspended: the workspace was restored from a backup. They resume \
                 once it is reconciled with Stripe.",
            ));
        }
        let writes = self.customer_writes(cx);
        let why = if let Some(open) = writes.iter().find(|it| it.state == WriteState::Unresolved) {
            format!(
                "it is not known whether an earlier write of {} on {} went through. They resume \
                 once it is reconciled",
                open.money, open.payment
            )
        } else {
            let (payment, refund) = self.stray_refunds(cx).into_iter().next()?;
            format!(
                "refund {} on {} was made by Counterfoil but is not in this workspace's record, \
                 as after restoring a backup. They resume once a supervisor adopts it",
                refund.id, payment.id
            )
        };
        Some(
            Code::WritesSuspended
                .because(format!("Writes for this customer are suspended: {why}.")),
        )
    }

    /// Refunds that carry a write id which this workspace does not know.
    pub(crate) fn stray_refunds(&self, cx: &Context<'_>) -> Vec<(&Payment, &Refund)> {
        let known = |id: &WriteId| {
            self.writes.iter().any(|it| it.id() == id) || cx.elsewhere.iter().any(|it| it.id == *id)
        };
        (self.evidence.payments().iter())
            .flat_map(|payment| payment.refunds.iter().map(move |refund| (payment, refund)))
            .filter(|(_, refund)| refund.write.as_ref().is_some_and(|id| !known(id)))
            .collect()
    }
}
