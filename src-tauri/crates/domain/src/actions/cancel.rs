//! A cancellation ends one of a customer's subscriptions, while another goes on.

use counterfoil_facts::evidence::Evidence;
use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{ProviderKind, Subscription};
use counterfoil_facts::{Code, Result, Subject, Time, WriteId};
use serde::{Deserialize, Serialize};

use super::rules::{
    Approvers, BillingChange, Kind, Misfit, Pair, Phrases, Receipt, Rules, Trace, Written,
};

pub(super) const KIND: Kind = Kind {
    approvers: Approvers::AgentAndSupervisor,
    mends: FindingKind::TwoSubscriptions,
    editable: false,
    turn: 0,
    words: Phrases {
        noun: "cancellation of subscription",
        counted: ("cancellation", "cancellations"),
        effect: ("cancellation of the ", " subscription"),
        proposed: "Proposed cancelling a subscription",
    },
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CancelAction {
    pub subscription: Subject,
    pub keeps: Subject,
    pub at_period_end: bool,
}

impl CancelAction {
    /// Why this subscription may not be put to people for cancelling, if it may not.
    pub(crate) fn check(subscription: &Subscription) -> Result<()> {
        let id = &subscription.id;
        let why = if subscription.ending {
            "is already set to end".into()
        } else if !subscription.will_renew() {
            format!("is not billing: its status is {}", subscription.status)
        } else if subscription.scheduled {
            "is managed by a schedule, which could undo a cancellation. Cancel the schedule in \
             the Stripe Dashboard, with proration turned off"
                .into()
        } else {
            return Ok(());
        };
        Err(Code::NotCancellable.because(format!("Subscription {id} {why}.")))
    }

    /// What approvers are shown: the price of a renewal, or nothing where that goes by use.
    pub(crate) fn money(subscription: &Subscription, evidence: &Evidence) -> Money {
        let currency = evidence.payments().last().map_or(Currency::USD, |it| it.currency);
        subscription.price().unwrap_or(Money::new(0, currency))
    }
}

impl Rules for CancelAction {
    fn subject(&self) -> Subject {
        self.subscription.clone()
    }

    fn subscriptions(&self) -> Option<Pair<'_>> {
        Some(Pair { goes: &self.subscription, stays: &self.keeps })
    }

    fn misfit(&self, evidence: &Evidence, _: bool) -> Option<Misfit> {
        let own = evidence.subscription(self.subscription.as_str());
        if self.subscription == self.keeps || own.is_some_and(|it| Self::check(it).is_err()) {
            return Some(Misfit::Subscription);
        }
        misfit_of_kept(&self.keeps, evidence)
    }

    fn not_as_shown(&self, shown: Money, fresh: &Evidence) -> Option<Misfit> {
        let price = fresh.subscription(self.subscription.as_str())?.price();
        let is_as_shown = price.map_or(shown.amount == 0, |price| price == shown);
        (!is_as_shown).then_some(Misfit::Subscription)
    }

    /// By its tag, in any state: a restored backup may not know that it was ever approved.
    fn trace(
        &self,
        evidence: &Evidence,
        write: &WriteId,
        may_have_happened: bool,
    ) -> Option<Trace> {
        let subscription = evidence.subscription(self.subscription.as_str())?;
        let is_over = subscription.is_canceled() || (self.at_period_end && subscription.ending);
        let is_ours = match &subscription.write {
            Some(tag) => tag == write,
            // PayPal may not give the tag back, and then only one that was sent can claim it.
            None => subscription.provider == ProviderKind::Paypal && may_have_happened,
        };
        if is_over && is_ours {
            let change =
                if self.at_period_end { BillingChange::SetToEnd } else { BillingChange::Cancelled };
            return Some(Trace::Done(Receipt::Changed(change)));
        }
        // Somebody else's "at the period's end" can be undone, and ours could then still land.
        (subscription.is_canceled() && may_have_happened)
            .then(|| Trace::Impossible("Somebody else has cancelled the subscription.".into()))
    }

    fn after(
        &self,
        _: &Receipt,
        evidence: &Evidence,
        write: &WriteId,
        at: Time,
    ) -> Option<Written> {
        let known = evidence.subscription(self.subscription.as_str())?;
        if !known.will_renew() && known.write.as_ref() == Some(write) {
            return None;
        }
        let status = if self.at_period_end { known.status.clone() } else { "canceled".into() };
        Some(Written::Subscription(Box::new(Subscription {
            status,
            ending: self.at_period_end,
            canceled: Some(at),
            write: Some(write.clone()),
            ..known.clone()
        })))
    }
}

pub(super) fn misfit_of_kept(keeps: &Subject, evidence: &Evidence) -> Option<Misfit> {
    let kept = evidence.subscription(keeps.as_str())?;
    (!kept.is_billing()).then_some(Misfit::KeptSubscription)
}
