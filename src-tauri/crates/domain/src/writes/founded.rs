//! A write rests on a finding, and lasts only as long as the present evidence gives that finding.

use counterfoil_facts::findings::Strength;

use super::{Action, Payer, Standing, Withdrawal, Write, WriteStep};
use crate::case::Change;

impl Change<'_> {
    /// Why the evidence no longer supports a write whose payments still stand as they did.
    pub(super) fn unfounded(&self, write: &Write) -> Option<Withdrawal> {
        let proposal = &write.proposal;
        let stands = |basis: &Standing| {
            self.case.evidence.payment(&basis.payment).is_some_and(|it| Standing::of(it) == *basis)
        };
        let payment = self.case.evidence.payment(write.payment())?;
        if !proposal.basis.iter().all(stands) {
            return None;
        }
        let payer_fits = match proposal.action {
            Action::Refund { payer: Some(Payer::Both), .. } => {
                payment.connect && payment.platform_fee
            }
            Action::Refund { payer: Some(_), .. } => payment.connect,
            // It may only just have been passed on. While it waits, the approver is asked.
            Action::Refund { payer: None, .. } => !payment.connect || write.approvals.is_empty(),
            Action::Void { .. } => true,
        };
        let found = proposal.keeps.as_ref().is_none_or(|kept| {
            let mut findings =
                self.case.repeats_with(payment).filter(|it| it.payments.contains(kept));
            findings.any(|finding| finding.strength == Strength::Strong || !proposal.duplicate)
        });
        match (found || self.trusts_findings, payer_fits) {
            (false, _) => Some(Withdrawal::FindingChanged),
            (_, false) => Some(Withdrawal::PaymentChanged),
            _ => None,
        }
    }

    /// Returns whether it withdrew any.
    pub(crate) fn withdraw_unfounded(&mut self) -> bool {
        let unsent = self.case.writes.iter().filter(|write| write.state.is_unsent());
        let unfounded = unsent.filter_map(|it| Some((it.id().clone(), self.unfounded(it)?)));
        let unfounded: Vec<_> = unfounded.collect();
        for (id, withdrawal) in &unfounded {
            self.step(id, WriteStep::Withdrawn { withdrawal: *withdrawal });
        }
        !unfounded.is_empty()
    }
}
