//! Whether the evidence agrees with a status.

use counterfoil_facts::payments::{Caution, Payment, PaymentStatus, Refund, RefundStatus};

use super::extent::Extent;
use super::{Judge, Statement};
use crate::claims::{Admissions, Claim, Stage, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    No,
    Maybe,
    Yes,
}

impl Truth {
    pub(super) fn of(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }

    pub(super) fn opposite(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Maybe => Self::Maybe,
            Self::Yes => Self::No,
        }
    }
}

/// What else the reply says that bears on a status.
#[derive(Clone, Copy, Default)]
pub(super) struct Context<'a> {
    /// Refunds named by id, as positions of payment and refund.
    pub refunds: &'a [(usize, usize)],
    pub extent: Extent,
    pub current: bool,
    pub negated: bool,
    pub admits: Admissions,
}

impl Context<'_> {
    /// The refunds of the payment at `index` that the clause can mean.
    pub(super) fn refunds_of<'p>(
        &self,
        index: usize,
        payment: &'p Payment,
    ) -> impl Iterator<Item = &'p Refund> {
        let meant = move |position: &usize| {
            self.refunds.is_empty() || self.refunds.contains(&(index, *position))
        };
        (0..payment.refunds.len()).filter(meant).map(|position| &payment.refunds[position])
    }
}

pub(super) fn context<'s>(
    judge: &Judge<'_, '_>,
    claim: Claim,
    statement: &'s Statement<'_>,
) -> Context<'s> {
    let current = claim.current;
    let negated = claim.negated;
    Context {
        refunds: &statement.subject.refunds,
        extent: statement.extent,
        current,
        negated,
        admits: judge.admits,
    }
}

pub(super) fn truth(
    judge: &Judge<'_, '_>,
    claim: Claim,
    statement: &Statement<'_>,
    index: usize,
) -> Truth {
    claim.status.holds(index, &judge.ledger.payments[index], &context(judge, claim, statement))
}

/// Whether any of `payments` has a write whose outcome is unknown.
pub(super) fn any_in_doubt(judge: &Judge<'_, '_>, payments: &[usize]) -> bool {
    payments.iter().any(|&index| judge.grounds.in_doubt.contains(&judge.ledger.payments[index].id))
}

impl Status {
    pub(super) fn holds(self, index: usize, payment: &Payment, context: &Context<'_>) -> Truth {
        use PaymentStatus::*;
        use Truth::{Maybe, No, Yes};
        let refunded = || Stage::Done.holds(index, payment, context);
        match (self, payment.status) {
            // Its refund may be nothing but the released rest of the hold.
            (Self::Refund(stage), _) if payment.cautions.contains(&Caution::PartialCapture) => {
                stage.holds(index, payment, context).min(Maybe)
            }
            (Self::Refund(Stage::OnItsWay | Stage::Pending), Processing) if !context.negated => {
                Maybe
            }
            (Self::Refund(stage), _) => stage.holds(index, payment, context),
            (Self::Voided | Self::Gone, _) if payment.released() > 0 && !context.negated => {
                match context.extent {
                    Extent::Figure | Extent::Part => Yes,
                    Extent::Unstated | Extent::Full => Maybe,
                }
            }
            (Self::Hold, _) if payment.released() > 0 && !context.negated => {
                if context.current {
                    Maybe
                } else {
                    Yes
                }
            }
            (Self::Unknowable, _) | (_, Unknown) => Maybe,
            (Self::Settled, Refunded | PartlyRefunded | Disputed)
                if context.current && !context.negated =>
            {
                Maybe
            }
            (Self::Taken, Processing) => Maybe,
            (Self::Taken | Self::Settled, status) => Truth::of(status.took_money()),
            (Self::Stands, Settled | PartlyRefunded) => Yes,
            (Self::Stands, Disputed | Authorized | Processing) => Maybe,
            (Self::Pending, Processing | Authorized) | (Self::Hold | Self::Held, Authorized) => Yes,
            (Self::Pending, Voided | Expired | Failed)
                if (context.admits.ended_hold || context.admits.failure) && !context.negated =>
            {
                Maybe
            }
            (Self::Pending, _) if !context.negated => {
                Stage::Pending.holds(index, payment, context).min(Maybe)
            }
            (Self::Hold, Voided | Expired) if context.negated => {
                Truth::of(!context.current).min(Maybe)
            }
            (Self::Hold, Voided | Expired) if context.current && !context.admits.ended_hold => {
                Maybe
            }
            (Self::Hold, Voided | Expired) => Yes,
            (Self::Hold, Failed | Processing) | (Self::Held, Disputed) if !context.negated => Maybe,
            (
                Self::Voided | Self::VoidRequested | Self::Gone | Self::Reversed | Self::Mended,
                Voided,
            ) => Yes,
            (Self::Expired | Self::Gone, Expired) => Yes,
            (Self::Voided | Self::Reversed, Expired)
            | (Self::Expired, Voided)
            | (Self::Gone, Failed) => Maybe,
            (Self::Gone, _) => refunded().min(Maybe),
            (Self::Reversed, _)
                if payment
                    .refunds
                    .iter()
                    .any(|refund| refund.reversal && refund.status == RefundStatus::Pending) =>
            {
                Maybe
            }
            (Self::Reversed | Self::Mended, _) => refunded(),
            (Self::Failed, status) => Truth::of(status == Failed),
            (Self::Disputed, Disputed) => Yes,
            (Self::Disputed, _) if !payment.disputes.is_empty() => Maybe,
            _ => No,
        }
    }

    /// Whether what is promised follows from the evidence with nobody's help.
    pub(super) fn is_in_prospect(self, payment: &Payment) -> bool {
        let live = |refund: &Refund| {
            matches!(refund.status, RefundStatus::Pending | RefundStatus::Succeeded)
        };
        let returning = payment.refunds.iter().any(live);
        match self {
            Self::Refund(Stage::Reissued) => false,
            Self::Refund(Stage::Issued) => {
                payment.refunds.iter().any(|refund| refund.status == RefundStatus::Pending)
            }
            Self::Refund(_) => returning,
            Self::Voided | Self::Expired => !payment.status.took_money(),
            Self::Gone | Self::Reversed => returning || !payment.status.took_money(),
            _ => true,
        }
    }
}

impl Stage {
    fn holds(self, index: usize, payment: &Payment, context: &Context<'_>) -> Truth {
        let mut best = Truth::No;
        let mut worst = Truth::Yes;
        let mut total = 0_i64;
        for refund in context.refunds_of(index, payment) {
            let truth = self.fits(refund, payment, context);
            best = best.max(truth);
            worst = worst.min(truth);
            if truth > Truth::No {
                total = total.saturating_add(refund.amount);
            }
        }
        // What is said of refunds by their ids has to hold for each.
        if !context.refunds.is_empty() && !context.negated {
            best = best.min(worst);
        }
        let whole = total >= payment.captured;
        match context.extent {
            Extent::Full if !whole => Truth::No,
            Extent::Part if whole && !context.negated && self == Self::Done => Truth::No,
            Extent::Part if whole && !context.negated => best.min(Truth::Maybe),
            Extent::Unstated if !whole && self == Self::Done && context.refunds.is_empty() => {
                best.min(Truth::Maybe)
            }
            _ => best,
        }
    }

    pub(super) fn fits(self, refund: &Refund, payment: &Payment, context: &Context<'_>) -> Truth {
        use RefundStatus::*;
        use Truth::{Maybe, No, Yes};
        let is_first = payment.refunds.first().is_some_and(|first| first.id == refund.id);
        match (self, refund.status) {
            (Self::Proposed, _) => No,
            (Self::Requested, Failed | Canceled) if context.current => Maybe,
            (Self::Exists | Self::Requested, Failed | Canceled)
                if !context.admits.failure && !context.negated =>
            {
                Maybe
            }
            (Self::Exists | Self::Requested, _) => Yes,
            (_, Unknown) => Maybe,
            (Self::Reissued, _) if is_first => No,
            (Self::Issued | Self::Reissued | Self::OnItsWay, Pending | Succeeded) => Yes,
            (Self::Issued | Self::Reissued | Self::OnItsWay | Self::Processed, RequiresAction) => {
                Maybe
            }
            (Self::Issued, Failed | Canceled) if context.negated => Maybe,
            (Self::Issued, Failed | Canceled) if context.current && context.admits.failure => Maybe,
            (Self::Issued, Failed | Canceled) => Truth::of(context.admits.failure),
            (Self::Processed, Failed) if context.admits.failure && !context.negated => Maybe,
            (Self::Processed, Pending) if context.admits.pending => Truth::of(!context.negated),
            (Self::Processed, Pending) => Maybe,
            (Self::Done, Pending | RequiresAction)
                if context.negated && !context.admits.pending =>
            {
                Maybe
            }
            (Self::Done | Self::Processed, Succeeded)
            | (Self::Pending, Pending | RequiresAction) => Yes,
            (Self::Failed, Failed) | (Self::Canceled, Canceled) => Yes,
            (Self::Failed, Canceled) | (Self::Canceled, Failed) => Maybe,
            _ => No,
        }
    }
}
