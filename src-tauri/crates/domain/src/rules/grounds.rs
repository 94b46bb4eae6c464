//! What a case's reply is written from, and checked against.

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{ProviderKind, ReadStart};
use counterfoil_facts::{PaymentId, Time};
use counterfoil_reply::{Grounds, Outline, Reply, Say, Sentence, Wording};

use super::context::Context;
use crate::actions::WriteKind;
use crate::case::{Case, Write};

pub struct CaseGrounds<'a> {
    case: &'a Case,
    wording: &'a Wording,
    now: Time,
    completeness: Completeness,
    stale: bool,
    in_doubt: Vec<PaymentId>,
    requested: Vec<PaymentId>,
    proposed: Vec<(PaymentId, Money)>,
    billing_in_doubt: Vec<String>,
}

impl<'a> CaseGrounds<'a> {
    pub fn of(case: &'a Case, cx: &Context<'a>) -> Self {
        Self::new(case, &cx.workspace.settings.wording, cx.now)
    }

    pub fn new(case: &'a Case, wording: &'a Wording, now: Time) -> Self {
        let payments_with = |wanted: fn(&Write) -> bool| {
            case.writes.iter().filter(|it| wanted(it)).filter_map(Write::payment).cloned().collect()
        };
        let completeness = match case.evidence.completeness() {
            Completeness::Failed => Completeness::Failed,
            _ => case.evidence.completeness_of_payments(),
        };
        Self {
            case,
            wording,
            now,
            completeness,
            stale: is_stale_since(case, case.reread),
            in_doubt: payments_with(Write::may_have_happened),
            requested: payments_with(|write| write.state.is_open()),
            proposed: (case.writes.iter())
                .filter(|write| write.kind() == WriteKind::Refund && write.state.is_open())
                .filter_map(|write| Some((write.payment()?.clone(), write.proposal.money)))
                .collect(),
            billing_in_doubt: (case.writes.iter())
                .filter(|write| write.payment().is_none() && write.may_have_happened())
                .map(|write| write.subject().to_string())
                .collect(),
        }
    }

    /// On the strength of the whole lookup that `began`.
    pub fn since(self, began: ReadStart) -> Self {
        Self { stale: is_stale_since(self.case, began), ..self }
    }

    /// As a release would find them, if its own read brought nothing new.
    pub(crate) fn last_read(self) -> Self {
        Self { stale: false, completeness: self.case.evidence.completeness_of_payments(), ..self }
    }

    pub fn get(&self) -> Grounds<'_> {
        let Self { case, wording, now, completeness, stale, .. } = *self;
        let mut accounts = case.evidence.coverage().into_iter().flat_map(|it| &it.accounts);
        Grounds {
            payments: case.evidence.payments(),
            findings: case.evidence.findings(),
            completeness,
            gaps: case.evidence.gaps(),
            has_paypal: accounts.any(|account| account.provider == ProviderKind::Paypal),
            stale,
            in_doubt: &self.in_doubt,
            requested: &self.requested,
            proposed: &self.proposed,
            subscriptions: case.evidence.subscriptions(),
            billing_in_doubt: &self.billing_in_doubt,
            now,
            wording,
            language: case.addressee.language(wording),
            name: case.addressee.name.as_deref(),
        }
    }

    pub fn check(&self, text: &str) -> Reply {
        counterfoil_reply::check(text, &self.get())
    }

    pub fn sentences(&self) -> Vec<Sentence> {
        counterfoil_reply::sentences(&self.get())
    }

    /// For a customer who has to wait. It promises nothing.
    pub fn holding_reply(&self) -> String {
        let has_written = self.case.customer_words().is_some();
        let leading = self.case.evidence.findings().first();
        let outline = match has_written {
            true => Outline {
                answer: vec![Say::Looking],
                next: vec![Say::NothingToDo, Say::WillWrite],
                ..Outline::default()
            },
            false => Outline {
                answer: vec![Say::Twice, Say::ManyTimes, Say::FoundOurselves],
                payments: leading.map(|finding| finding.payments.clone()).unwrap_or_default(),
                next: vec![Say::NothingToDo, Say::WillWrite, Say::NeverAsk],
                ..Outline::default()
            },
        };
        counterfoil_reply::draft(&outline, &self.get())
    }
}

pub(crate) fn is_stale_since(case: &Case, began: ReadStart) -> bool {
    let evidence = &case.evidence;
    let old = |id| evidence.provenance(id).is_none_or(|known| known.began < began);
    evidence.completeness() == Completeness::Failed
        || evidence.payments().iter().any(|payment| old(&payment.id))
}
