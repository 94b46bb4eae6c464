//! The gate that every proposed write passes, whether a driver or a person asks.

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{
    Caution, Payment, PaymentStatus, ProviderKind, RefundStatus, Subscription,
};
use counterfoil_facts::text::{mask_cards, shorten};
use counterfoil_facts::{Code, Error, PaymentId, Result, Subject, WriteId};

use super::change::Change;
use crate::actions::{Action, CancelAction, NewWrite, RefundAction, VoidAction, VoidInvoiceAction};
use crate::events::WriteState::Confirmed;
use crate::events::{Proposal, WriteRow};
use crate::rules::reports::not_in_case;
use crate::rules::{policy, repeats, subscriptions};

const LONGEST_EXPLANATION: usize = 2_000;

/// Turns a new write into a proposal drawn from the evidence, or says why it is denied.
pub(super) fn admit(
    change: &Change<'_>,
    write: &NewWrite,
    explanation: &str,
    replaces: Option<&WriteId>,
    rather_keep: Option<&PaymentId>,
) -> Result<Proposal> {
    let mut others = policy::customer_writes(&change.case, &change.cx);
    others.retain(|row| Some(&row.id) != replaces);
    let gate = Gate { change, others };
    let proposal = match write {
        NewWrite::Refund(refund) => gate.refund(refund, rather_keep)?,
        NewWrite::Void { payment } => gate.void(payment)?,
        NewWrite::CancelSubscription { subscription, keep, at_period_end } => {
            gate.cancellation(subscription, keep.as_ref(), *at_period_end)?
        }
        NewWrite::VoidInvoice { invoice } => gate.void_invoice(invoice)?,
    };
    Ok(Proposal {
        explanation: shorten(&mask_cards(explanation.trim()), LONGEST_EXPLANATION),
        replaces: replaces.cloned(),
        ..proposal
    })
}

struct Gate<'a, 'c> {
    change: &'a Change<'c>,
    /// The customer's writes, but for the one that is being replaced.
    others: Vec<WriteRow>,
}

impl<'a> Gate<'a, '_> {
    fn refund(&self, refund: &RefundAction, rather_keep: Option<&PaymentId>) -> Result<Proposal> {
        let case = &self.change.case;
        let payment = self.payment(&refund.payment)?;
        let billed_by = payment.subscription.as_ref();
        let cancellation = billed_by.and_then(|id| subscriptions::cancellation_of(case, id));
        let overlap =
            cancellation.and_then(|it| subscriptions::overlap_of(&case.evidence, payment, it));
        let (kept, duplicate) = match &overlap {
            Some(it) => (case.evidence.payment(&it.kept), refund.amount <= it.owed.amount),
            None => self.kept_instead_of(payment, rather_keep),
        };
        // A person may choose to give more back, as a refund that no finding bears out.
        let is_a_drivers = self.change.cx.actor.name().is_none();
        if let Some(overlap) = overlap.as_ref().filter(|_| is_a_drivers && !duplicate) {
            return Err(Code::ExceedsRefundable.because(format!(
                "Only {} of {} was for time that the other subscription covers.",
                overlap.owed, payment.id
            )));
        }
        if is_disputed(payment) {
            check_inquiry(payment, duplicate, refund.amount)?;
        }
        let action = Action::Refund(refund.admit(payment)?);
        let money = Money::new(refund.amount, payment.currency);
        Ok(Proposal {
            after: cancellation.filter(|_| overlap.is_some()).map(|it| it.id().clone()),
            ..self.proposal(action, money, duplicate).on_payments(payment, kept)
        })
    }

    fn void(&self, id: &PaymentId) -> Result<Proposal> {
        let payment = self.payment(id)?;
        if is_disputed(payment) {
            return Err(disputed(payment));
        }
        let (kept, duplicate) = self.kept_instead_of(payment, None);
        let action = Action::Void(VoidAction::admit(payment, duplicate)?);
        Ok(self.proposal(action, payment.money(), duplicate).on_payments(payment, kept))
    }

    fn cancellation(
        &self,
        id: &Subject,
        keep: Option<&Subject>,
        at_period_end: bool,
    ) -> Result<Proposal> {
        let case = &self.change.case;
        let goes = case.evidence.subscription(id.as_str());
        let goes = goes.ok_or_else(|| not_the_customers("subscription"))?;
        self.check_free(id)?;
        CancelAction::check(goes)?;
        if at_period_end && goes.provider == ProviderKind::Paypal {
            return Err(Code::NotCancellable.because(format!(
                "PayPal cannot end {id} with its period, but only at once. That stops later \
                 payments, and takes nothing back."
            )));
        }
        if subscriptions::cancellations(&goes.id, &self.others).any(|it| it == Confirmed) {
            return Err(Code::NotCancellable.because(format!(
                "Counterfoil has already cancelled {id}. If somebody has undone that, ask the \
                 customer, and handle it in {}.",
                goes.provider.site()
            )));
        }
        let stays = self.kept_beside(goes, keep)?;
        // A customer who was written to may have answered by telephone.
        let was_asked = self.change.cx.actor.name().is_some() && !case.released.is_empty();
        if case.customer_words().is_none() && !was_asked {
            return Err(Code::AskCustomerFirst.because(
                "A sweep opened this case, and the customer may want both subscriptions. Ask them \
                 first, and record their answer.",
            ));
        }
        let action = Action::CancelSubscription(CancelAction {
            subscription: id.clone(),
            keeps: stays.id.as_str().into(),
            at_period_end,
        });
        let money = CancelAction::money(goes, &case.evidence);
        Ok(self.proposal(action, money, goes.is_twin_of(stays)).on_subscription(goes))
    }

    fn void_invoice(&self, id: &Subject) -> Result<Proposal> {
        let case = &self.change.case;
        let mut known = case.evidence.subscriptions().iter();
        let found = known.find_map(|it| Some((it, it.invoice(id.as_str())?)));
        let (goes, invoice) = found.ok_or_else(|| not_the_customers("unpaid invoice"))?;
        self.check_free(id)?;
        VoidInvoiceAction::check(invoice)?;
        let cancellation = subscriptions::cancellation_of(case, &goes.id);
        if cancellation.is_none() && goes.will_renew() {
            return Err(Code::NotVoidable.because(format!(
                "Invoice {id} belongs to {}, which goes on billing. Propose cancelling that first.",
                goes.id
            )));
        }
        let keep = cancellation.and_then(|it| it.subscriptions()).map(|pair| pair.stays);
        let stays = self.kept_beside(goes, keep)?;
        let action = Action::VoidInvoice(VoidInvoiceAction {
            invoice: id.clone(),
            subscription: goes.id.as_str().into(),
            keeps: stays.id.as_str().into(),
        });
        Ok(Proposal {
            after: cancellation.map(|it| it.id().clone()),
            ..self.proposal(action, invoice.money, goes.is_twin_of(stays)).on_subscription(goes)
        })
    }

    fn proposal(&self, action: Action, money: Money, duplicate: bool) -> Proposal {
        Proposal { duplicate, ..Proposal::new(self.change.fresh_write_id(), action, money) }
    }

    fn payment(&self, id: &PaymentId) -> Result<&'a Payment> {
        let payment = self.change.case.evidence.payment(id).ok_or_else(not_in_case)?;
        if let Some(same) = self.change.case.evidence.standing_for(payment) {
            return Err(Code::NotRefundable.because(format!(
                "{id} is the same money as {}, and no payment of its own. Act on that one.",
                same.id
            )));
        }
        self.check_free(&id.into())?;
        check_known(payment)?;
        Ok(payment)
    }

    fn check_free(&self, id: &Subject) -> Result<()> {
        if let Some(suspension) = policy::suspension(&self.change.case, &self.change.cx) {
            return Err(suspension);
        }
        match self.others.iter().find(|row| row.state.is_open() && row.subject == *id) {
            None => Ok(()),
            Some(other) => Err(Code::WriteOpen.because(format!(
                "A change of {} on {id} is already open, in {}. Finish that one first.",
                other.money, other.case
            ))),
        }
    }

    fn kept_instead_of(
        &self,
        payment: &Payment,
        rather: Option<&PaymentId>,
    ) -> (Option<&'a Payment>, bool) {
        let open: Vec<_> = self.others.iter().filter(|it| it.state.is_open()).cloned().collect();
        repeats::kept_instead_of(&self.change.case.evidence, payment, &open, rather)
    }

    fn kept_beside(&self, goes: &Subscription, keep: Option<&Subject>) -> Result<&'a Subscription> {
        let evidence = &self.change.case.evidence;
        subscriptions::kept_instead_of(evidence, goes, &self.others, keep).ok_or_else(|| {
            let lack = match keep {
                Some(keep) => format!("{} is not one", shorten(keep.as_str(), 64)),
                None => "this customer has none".into(),
            };
            Code::NotCancellable.because(format!(
                "Counterfoil only ends a subscription while another goes on billing, and {lack}."
            ))
        })
    }
}

/// The same words whether it is another customer's or does not exist.
fn not_the_customers(what: &str) -> Error {
    Code::NotFound.because(format!(
        "This customer has no such {what} among those found so far. Use an id from a lookup."
    ))
}

fn check_known(payment: &Payment) -> Result<()> {
    let id = &payment.id;
    let site = payment.provider.site();
    if payment.cautions.contains(&Caution::ListedOnly) {
        return Err(Code::PaymentStateUnknown.because(format!(
            "{} lists {id}, but does not let Counterfoil read or refund it. Handle it in {site}.",
            payment.provider
        )));
    }
    if payment.cautions.contains(&Caution::OtherMode) {
        return Err(Code::WrongMode
            .because(format!("{id} and the Stripe key in use differ in mode, live and test.")));
    }
    let unknown_refund = payment.refunds.iter().any(|it| it.status == RefundStatus::Unknown);
    if payment.status == PaymentStatus::Unknown || unknown_refund {
        return Err(Code::PaymentStateUnknown.because(format!(
            "The state of {id} could not be established. Look at it in {site}."
        )));
    }
    if payment.cautions.contains(&Caution::PartialCapture) {
        return Err(Code::PaymentStateUnknown.because(format!(
            "{id} was captured in part, and its refund may only be the released rest of the hold. \
             Handle it in {site}."
        )));
    }
    Ok(())
}

fn is_disputed(payment: &Payment) -> bool {
    payment.status == PaymentStatus::Disputed || payment.disputes.iter().any(|it| it.open)
}

/// The bank has taken nothing during an inquiry, and a full refund ends it.
fn check_inquiry(payment: &Payment, duplicate: bool, amount: i64) -> Result<()> {
    if !payment.is_only_queried() || !duplicate {
        return Err(disputed(payment));
    }
    if amount < payment.refundable() {
        return Err(Code::PaymentDisputed.because(format!(
            "The customer's bank is asking about {}. Only a full refund ends that: after a \
             partial one, the bank could still take the whole payment.",
            payment.id
        )));
    }
    Ok(())
}

fn disputed(payment: &Payment) -> Error {
    let with = match payment.provider {
        ProviderKind::Stripe => "the customer's bank",
        ProviderKind::Paypal => "PayPal",
    };
    Code::PaymentDisputed.because(format!(
        "{} is disputed with {with}, and a refund could pay out twice.",
        payment.id
    ))
}
