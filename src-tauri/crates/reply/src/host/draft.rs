//! Puts true sentences together into a reply.

use std::collections::BTreeSet;

use counterfoil_facts::PaymentId;
use counterfoil_facts::payments::ProviderKind;

use serde::Serialize;
use ts_rs::TS;

use super::facts::true_statements;
use super::say::{Class, Say};
use super::statement::{Purpose, Statement, told};
use super::subscriptions;
use crate::wording::Phrase;
use crate::{Grounds, catalogue};

/// More sentences about payments than this become a list.
const MOST_IN_A_PARAGRAPH: usize = 3;
/// The most payments that sentences are offered for.
const MOST_OFFERED: usize = 20;

/// The ways to say how a subscription stands. The first that is true says the most.
const STATES: [Say; 7] = {
    use Say::*;
    [WeCancelled, WasCancelled, IsCancelled, WillEnd, SetToEnd, Continues, IsActive]
};

/// What a reply is to say. Whatever of it is not true now is left out.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub answer: Vec<Say>,
    /// The ids of the subscriptions that it is about: those that were ended, then those that go on.
    pub subscriptions: Vec<String>,
    pub payments: Vec<PaymentId>,
    pub next: Vec<Say>,
}

/// A whole sentence that the evidence bears out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Sentence {
    pub text: String,
    pub about: Vec<PaymentId>,
}

/// The grounds, narrowed to some of their payments.
struct Topic<'a, 'g> {
    grounds: &'a Grounds<'g>,
    payments: BTreeSet<usize>,
}

/// The answer, then what was paid and for what, then what happens next.
pub fn draft(outline: &Outline, grounds: &Grounds<'_>) -> String {
    let Grounds { language, wording, .. } = *grounds;
    let topic = Topic::of(&outline.payments, grounds);
    let texts = |statements: Vec<Statement<'_>>| -> Vec<String> {
        statements.iter().filter_map(|it| it.text(language, wording)).collect()
    };
    let (stopped, going_on): (Vec<_>, Vec<_>) = (outline.subscriptions.iter())
        .map(|id| of_subscription(id, grounds))
        .partition(|told| told.iter().any(|it| it.say.is_an_ending()));
    let chosen = |says: &[Say]| -> Vec<Statement<'_>> {
        // With a third subscription both can be true, but together they read as a contradiction.
        let says = says.iter().filter(|say| **say != Say::WillRecur || stopped.is_empty());
        says.filter_map(|say| topic.best(*say)).collect()
    };
    let mut answer =
        [chosen(&outline.answer), stopped.concat(), topic.refunds(), going_on.concat()].concat();
    if answer.is_empty() {
        answer = chosen(&[Say::HereIs]);
    }
    let (purchase, payments) = topic.details().into_iter().partition(|it| it.say == Say::About);
    let mut details = texts(purchase);
    let payments = texts(payments);
    let details = if payments.len() > MOST_IN_A_PARAGRAPH {
        details.extend(payments.iter().map(|text| format!("- {text}")));
        details.join("\n")
    } else {
        [details, payments].concat().join(language.gap())
    };
    let mut next = [topic.all(Class::Outlook), chosen(&outline.next)].concat();
    if next.iter().any(|it| it.say == Say::PendingShows) {
        next.retain(|it| it.say != Say::RefundShows);
    }
    let paragraphs = [
        wording.greeting(language, grounds.name),
        texts(answer).join(language.gap()),
        details,
        texts(next).join(language.gap()),
        wording.own(Phrase::Closing, language).unwrap_or_default().to_owned(),
        topic.references().filter(|_| wording.references).unwrap_or_default(),
        wording.signature(language),
    ];
    paragraphs.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// How it stands, and then its voided invoices.
fn of_subscription<'g>(id: &str, grounds: &Grounds<'g>) -> Vec<Statement<'g>> {
    let of = |say| subscriptions::statements(say, Purpose::Writing, |it| it.id == id, grounds);
    let state = STATES.into_iter().find_map(|say| of(say).pop());
    state.into_iter().chain(of(Say::InvoiceVoided)).collect()
}

/// Those about the payments of the leading findings, and then about the newest.
pub fn sentences(grounds: &Grounds<'_>) -> Vec<Sentence> {
    let of_findings = grounds.findings.iter().flat_map(|finding| finding.payments.iter().rev());
    let mut ids: Vec<PaymentId> = Vec::new();
    for id in of_findings.chain(grounds.payments.iter().rev().map(|payment| &payment.id)) {
        if ids.len() < MOST_OFFERED && !ids.contains(id) {
            ids.push(id.clone());
        }
    }
    let topic = Topic::of(&ids, grounds);
    let mut answers = topic.all(Class::Answer);
    answers.retain(|it| !matches!(it.say, Say::YesTwice | Say::NoNotTwice | Say::RefundCompleted));
    let newest = grounds.subscriptions.iter().rev().take(MOST_OFFERED);
    let statements = [
        answers,
        newest.flat_map(|subscription| of_subscription(&subscription.id, grounds)).collect(),
        topic.statements(Say::AskWhichPlan),
        topic.refunds(),
        topic.details(),
        topic.all(Class::Outlook),
    ];
    let mut seen = BTreeSet::new();
    let usable =
        statements.iter().flatten().filter(|it| !(grounds.stale && it.say.is_completion()));
    let sentences = usable.filter_map(|statement| {
        let text = statement.text(grounds.language, grounds.wording)?;
        let places: BTreeSet<_> = statement.about.iter().take(MOST_OFFERED).collect();
        let about = places.into_iter().map(|&at| grounds.payments[at].id.clone()).collect();
        seen.insert(text.clone()).then_some(Sentence { text, about })
    });
    sentences.collect()
}

impl<'a, 'g> Topic<'a, 'g> {
    fn of(ids: &[PaymentId], grounds: &'a Grounds<'g>) -> Self {
        let places = grounds.payments.iter().enumerate().filter(|(_, it)| ids.contains(&it.id));
        Self { grounds, payments: places.map(|(at, _)| at).collect() }
    }

    fn statements(&self, say: Say) -> Vec<Statement<'g>> {
        let mut statements = true_statements(say, Purpose::Writing, self.grounds);
        statements.retain(|it| {
            it.about.is_empty() || it.about.iter().any(|at| self.payments.contains(at))
        });
        statements
    }

    /// A question is put as exactly as the evidence allows.
    fn best(&self, say: Say) -> Option<Statement<'g>> {
        let ways: &[Say] = match say {
            Say::AskCancel => &[Say::AskCancel, Say::AskWhichPlan, Say::AskWhich],
            Say::AskWhich => &[Say::AskWhichPlan, Say::AskWhich],
            _ => &[say],
        };
        ways.iter().find_map(|say| self.statements(*say).into_iter().next())
    }

    fn refunds(&self) -> Vec<Statement<'g>> {
        let mut shares = self.statements(Say::ProRata);
        shares.dedup_by_key(|share| share.values);
        [self.all(Class::Refund), shares].concat()
    }

    /// In the order of their payments.
    fn all(&self, class: Class) -> Vec<Statement<'g>> {
        let says = Say::ALL.iter().filter(|say| say.class() == class);
        let mut statements: Vec<_> = says.flat_map(|say| self.statements(*say)).collect();
        if class == Class::Payment {
            statements.sort_by_key(|statement| statement.about.first().copied());
        }
        statements
    }

    /// One purchase is named first. Several are each given their payment.
    fn details(&self) -> Vec<Statement<'g>> {
        let purchases = self.statements(Say::About);
        let payments = self.all(Class::Payment);
        let is_of_all = |it: &Statement<'_>| self.payments.iter().all(|at| it.about.contains(at));
        match &purchases[..] {
            [only] if is_of_all(only) => [purchases, payments].concat(),
            _ => [payments, self.statements(Say::OneFor)].concat(),
        }
    }

    /// PayPal shows a buyer other ids than the seller's, so ours would find them nothing.
    fn references(&self) -> Option<String> {
        let payments = self.payments.iter().map(|&at| &self.grounds.payments[at]);
        let payments = payments.filter(|it| it.provider != ProviderKind::Paypal);
        let refunds = payments.clone().flat_map(told).filter(|refund| !refund.has_stand_in_id());
        let ids = payments.map(|it| it.id.as_str()).chain(refunds.map(|it| it.id.as_str()));
        let ids = Some(ids.collect::<Vec<_>>().join(", ")).filter(|ids| !ids.is_empty())?;
        Some(catalogue::text(self.grounds.language, "references", &[("ids", ids.into())]))
    }
}
