//! What is true of each payment and each refund.

use std::collections::HashMap;

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Caution, Payment, PaymentStatus, Refund, RefundStatus};

use super::answers::true_answers;
use super::say::{Class, Say};
use super::statement::{PaidWith, Purpose, Statement, Values, told};
use super::{shares, subscriptions};
use crate::{Grounds, is_paypals, outside};

/// Every way in which `say` is true now, oldest first.
pub(super) fn true_statements<'a>(
    say: Say,
    purpose: Purpose,
    grounds: &Grounds<'a>,
) -> Vec<Statement<'a>> {
    match say.class() {
        Class::Courtesy => return vec![Statement::plain(say, Vec::new())],
        Class::Answer => return true_answers(say, grounds),
        Class::Billing => {
            return match say {
                Say::ProRata => shares::statements(purpose, grounds),
                Say::AskWhichPlan => subscriptions::choices(purpose, grounds),
                _ => subscriptions::statements(say, purpose, |_| true, grounds),
            };
        }
        Class::Purchase | Class::Payment | Class::Refund | Class::Outlook => {}
    }
    let mut statements: Vec<Statement<'a>> = Vec::new();
    let mut places = HashMap::new();
    for (at, payment) in grounds.payments.iter().enumerate() {
        if (say, purpose) == (Say::Checking, Purpose::Writing) && !is_unclear(payment, grounds) {
            continue;
        }
        let of_refunds =
            told(payment).filter_map(|refund| of_refund(say, purpose, payment, refund, grounds));
        for values in of_payment(say, payment, grounds).into_iter().chain(of_refunds) {
            let place = *places.entry(values).or_insert_with(|| {
                statements.push(Statement { say, values, count: 0, about: Vec::new() });
                statements.len() - 1
            });
            statements[place].count += 1;
            statements[place].about.push(at);
        }
    }
    statements
}

/// Whether there is more to find out before a customer is told its state.
fn is_unclear(payment: &Payment, grounds: &Grounds<'_>) -> bool {
    payment.status == PaymentStatus::Unknown
        || payment.cautions.contains(&Caution::PartialCapture)
        || grounds.in_doubt.contains(&payment.id)
}

fn of_payment<'a>(say: Say, payment: &'a Payment, grounds: &Grounds<'_>) -> Option<Values<'a>> {
    use PaymentStatus::*;
    let status = payment.status;
    let money = |amount| Some(Money::new(amount, payment.currency));
    let amount = money(if status.took_money() { payment.captured } else { payment.amount });
    let described = || Values {
        amount,
        date: Some(grounds.wording.zone.date(payment.created)),
        with: PaidWith::of(payment),
        by_paypal: is_paypals(payment),
        ..Values::default()
    };
    let is_clear = !payment.cautions.contains(&Caution::PartialCapture);
    let is_in_doubt = || grounds.in_doubt.contains(&payment.id);
    match say {
        Say::About => purchase(payment),
        Say::OneFor if status.took_money() => Some(Values { amount, ..purchase(payment)? }),
        Say::Taken => (status.took_money() && is_clear).then(described),
        Say::Held => (status == Authorized && !is_in_doubt()).then(described),
        Say::HoldReleased => (status == Voided && !is_in_doubt()).then(described),
        Say::HoldExpired => (status == Expired).then(described),
        Say::Processing => (status == Processing).then(described),
        Say::Failed => (status == Failed).then(described),
        Say::Disputed => {
            // One whose disputes could not be read has only its status to go by.
            let stands = payment.disputes.is_empty() || payment.has_a_standing_dispute();
            (status == Disputed && stands).then(described)
        }
        Say::Checking => Some(described()),
        Say::PartTaken if payment.released() > 0 && is_clear => {
            Some(Values { amount, other: money(payment.released()), ..Values::default() })
        }
        Say::ShownAs => Some(Values {
            amount: money(payment.amount),
            other: Some(payment.presented?),
            ..Values::default()
        }),
        Say::HoldGoes | Say::PaypalHoldGoes
            if is_paypals(payment) == (say == Say::PaypalHoldGoes) =>
        {
            let was_reversed = payment.cautions.contains(&Caution::ReversedAfterApproval);
            (matches!(status, Voided | Expired) || was_reversed).then(Values::default)
        }
        _ => None,
    }
}

fn purchase(payment: &Payment) -> Option<Values<'_>> {
    let order = payment.order.as_deref().filter(|it| outside::is_order(it));
    let product = payment.description.as_deref().filter(|it| outside::is_product(it));
    order.or(product).map(|_| Values { order, product, ..Values::default() })
}

fn of_refund<'a>(
    say: Say,
    purpose: Purpose,
    payment: &'a Payment,
    refund: &'a Refund,
    grounds: &Grounds<'_>,
) -> Option<Values<'a>> {
    use RefundStatus::*;
    let amount = Some(Money::new(refund.amount, payment.currency));
    let bare = Values { amount, ..Values::default() };
    let dated = || Values { date: Some(grounds.wording.zone.date(refund.created)), ..bare };
    let (with, by_paypal) = (PaidWith::of(payment), is_paypals(payment));
    match (say, refund.status) {
        // It may go to a PayPal balance, which no statement shows.
        (Say::RefundShows | Say::PendingShows | Say::Reversal, _) if by_paypal => None,
        (Say::PaypalRefundGoes, Pending | Succeeded) => by_paypal.then(Values::default),
        (Say::RefundStarted, Pending | RequiresAction | Succeeded)
            if refund.has_stand_in_id() || purpose == Purpose::Checking =>
        {
            Some(bare)
        }
        (Say::RefundPending, Pending) if purpose == Purpose::Checking => {
            Some(Values { with, by_paypal, ..bare })
        }
        (Say::PendingShows, Pending) => Some(Values::default()),
        // An export gives a refund's amount, and neither its date nor how far it has come.
        _ if refund.has_stand_in_id() => None,
        (Say::Refunded, Succeeded) => Some(Values { with, by_paypal, ..dated() }),
        (Say::RefundPending, Pending) => Some(Values { with, by_paypal, ..bare }),
        (Say::RefundWaits, RequiresAction) => Some(bare),
        (Say::RefundFailed, Failed) | (Say::RefundCanceled, Canceled) => Some(dated()),
        (Say::Reversal, Succeeded) => refund.reversal.then(Values::default),
        (Say::RefundShows, Succeeded) => (!refund.reversal).then(Values::default),
        (Say::ProviderWrites, RequiresAction) => Some(Values::default()),
        (Say::Trace, Succeeded) if !refund.reversal => {
            let is_code = |it: &&str| it.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
            let trace = refund.bank_reference.as_deref().filter(is_code)?;
            Some(Values { trace: Some(trace), ..Values::default() })
        }
        _ => None,
    }
}
