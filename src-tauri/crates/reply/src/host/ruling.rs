//! Holds a sentence in the host's shape against what the host would write now.

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::Payment;
use std::collections::BTreeSet;

use super::found::{Found, Value};
use super::label::ranks;
use super::patterns::{Pattern, Slot, plain};
use super::say::{Class, Say};
use super::statement::{Statement, timeline_in};
use crate::language::Language;
use crate::span::Span;
use crate::{Grounds, ProblemKind, is_paypals, locale};

const MOST_NAMED: usize = 20;

pub struct Recognised {
    pub span: Span,
    pub language: Language,
    pub ruling: Ruling,
}

pub enum Ruling {
    /// A greeting or a sign-off.
    Exempt,
    /// The host would write it now. `facts` are the stretches that rest on payments, with theirs.
    True {
        facts: Vec<(Span, Vec<usize>)>,
        is_completion: bool,
    },
    False {
        kind: ProblemKind,
        span: Span,
        why: String,
        fix: Option<String>,
    },
    /// The host would not write it, or not here. It is checked as prose, and never passes.
    Unproven,
    /// The evidence neither bears it out nor contradicts it.
    Unsettled,
    /// An answer in another language that the host would not give, which is not to say that it is false.
    Doubtful {
        in_english: String,
    },
}

/// Whether it is one of the ways to write `truth`.
pub(super) fn says(found: &Found<'_>, truth: &Statement<'_>, grounds: &Grounds<'_>) -> bool {
    found.values.iter().all(|it| agrees(it.0, &it.2, truth, found.pattern, grounds))
}

/// `None` leaves it to be checked as any prose is. `topic` holds the payments of the purchases that
/// the reply says it is about, if it names any.
pub(super) fn rule(
    found: &Found<'_>,
    truths: &[Statement<'_>],
    topic: &BTreeSet<usize>,
    grounds: &Grounds<'_>,
) -> Option<Ruling> {
    let Pattern { say, language, by_paypal, .. } = *found.pattern;
    let is_on_topic = |truth: &Statement<'_>| {
        topic.is_empty()
            || truth.about.is_empty()
            || say == Say::OneFor
            || truth.about.iter().any(|at| topic.contains(at))
    };
    let mut near = Vec::new();
    let mut is_of_another_purchase = false;
    for truth in truths.iter().filter(|it| it.values.by_paypal || !by_paypal) {
        match wrong_in(found, truth, grounds)[..] {
            [] if is_on_topic(truth) => return Some(borne_out(found, truth)),
            [] => is_of_another_purchase = true,
            [(slot, span)] => near.push((slot, span, truth)),
            _ => {}
        }
    }
    if is_of_another_purchase {
        return Some(Ruling::Unproven);
    }
    let has = |wanted| found.values.iter().any(|(slot, ..)| *slot == wanted);
    if say.class() == Class::Answer && language != Language::En {
        let count = found.values.iter().find_map(|(_, _, value)| match value {
            Value::Text(count) => count.parse().ok(),
            _ => None,
        });
        let statement =
            Statement { count: count.unwrap_or(1), ..Statement::plain(say, Vec::new()) };
        return Some(Ruling::Doubtful {
            in_english: statement.text(Language::En, grounds.wording)?,
        });
    }
    let is_settled_by_evidence = match say.class() {
        Class::Payment | Class::Refund => say.is_completion() || grounds.in_doubt.is_empty(),
        Class::Purchase => has(Slot::Order) && truths.iter().any(|it| it.values.order.is_some()),
        Class::Answer => has(Slot::Count) && !truths.is_empty(),
        Class::Outlook => has(Slot::Trace),
        Class::Billing | Class::Courtesy => false,
    };
    let may_be_true = |(slot, _, truth): &(Slot, Span, &Statement<'_>)| match slot {
        Slot::Product => true,
        Slot::Amount => is_another_way_to_count(found, truth, truths, grounds),
        // It may count the payments of several cards.
        Slot::Count => !has(Slot::Last4) && truths.len() > 1,
        _ => false,
    };
    if is_settled_by_evidence && !near.iter().any(may_be_true) {
        return Some(contradicted(found, &near));
    }
    // The prose rules read payments, refunds and general remarks, and would pass the others unread.
    let is_refunded_by_paypal = |it: &Payment| is_paypals(it) && !it.refunds.is_empty();
    let is_read_as_prose = matches!(say.class(), Class::Payment | Class::Refund)
        || (matches!(say, Say::RefundShows | Say::PendingShows)
            && !grounds.payments.iter().any(is_refunded_by_paypal))
        || (say == Say::HoldGoes && !truths.is_empty());
    (!is_read_as_prose).then_some(Ruling::Unproven)
}

/// `allowed` is what may be so, though the evidence does not show it.
pub(super) fn rule_on_billing(
    found: &Found<'_>,
    truths: &[Statement<'_>],
    allowed: &[Statement<'_>],
    grounds: &Grounds<'_>,
) -> Ruling {
    if let Some(truth) = truths.iter().find(|truth| says(found, truth, grounds)) {
        return borne_out(found, truth);
    }
    let Pattern { say, language, .. } = *found.pattern;
    let may_be = |it: &Statement<'_>| {
        let is_unknown = |(slot, _): &(Slot, Span)| right_value(*slot, it, language).is_none();
        wrong_in(found, it, grounds).iter().all(is_unknown)
    };
    let is_unread = grounds.subscriptions.is_empty();
    // A question that does not fit is odd, but it says nothing false.
    if is_unread || allowed.iter().any(may_be) || (say == Say::AskWhichPlan && truths.is_empty()) {
        return Ruling::Unsettled;
    }
    let near = truths.iter().filter_map(|truth| match wrong_in(found, truth, grounds)[..] {
        [(slot, span)] => Some((slot, span, truth)),
        _ => None,
    });
    contradicted(found, &near.collect::<Vec<_>>())
}

fn wrong_in(found: &Found<'_>, truth: &Statement<'_>, grounds: &Grounds<'_>) -> Vec<(Slot, Span)> {
    let is_wrong = |it: &&(Slot, Span, Value)| !agrees(it.0, &it.2, truth, found.pattern, grounds);
    found.values.iter().filter(is_wrong).map(|it| (it.0, it.1)).collect()
}

fn borne_out(found: &Found<'_>, truth: &Statement<'_>) -> Ruling {
    let is_of_evidence = |slot: &Slot| !matches!(slot, Slot::Timeline | Slot::Product);
    let values = found.values.iter().filter(|(slot, ..)| is_of_evidence(slot));
    let facts = match truth.say.class() {
        Class::Answer => vec![found.span],
        _ => values.map(|(_, span, _)| *span).collect(),
    };
    let about = &truth.about[..truth.about.len().min(MOST_NAMED)];
    let facts = facts.into_iter().map(|span| (span, about.to_vec())).collect();
    Ruling::True { facts, is_completion: truth.say.is_completion() }
}

fn agrees(
    slot: Slot,
    value: &Value,
    truth: &Statement<'_>,
    pattern: &Pattern,
    grounds: &Grounds<'_>,
) -> bool {
    let language = pattern.language;
    match value {
        Value::Figure(figure, text) => {
            money_in(slot, truth).is_some_and(|money| match money.currency.exponent() {
                // Only the language tells three decimal places from thousands.
                3 => locale::amount(language, money).chars().map(plain).eq(text.chars()),
                _ => figure.is(money),
            })
        }
        Value::Date(date) if slot == Slot::Started => truth.values.label.started == Some(*date),
        Value::Date(date) => truth.values.date == Some(*date),
        Value::Text(text) if slot == Slot::Timeline => {
            let timeline =
                timeline_in(truth.say).and_then(|it| grounds.wording.timeline(it, language));
            timeline.is_some_and(|it| it.chars().map(plain).eq(text.chars()))
        }
        Value::Text(text) => {
            let is_same_kind =
                truth.values.with.is_some_and(|it| it.is_card != pattern.of_an_account);
            let right = right_value(slot, truth, language);
            right.is_some_and(|it| it.chars().map(plain).eq(text.chars()))
                && (slot != Slot::Last4 || is_same_kind)
        }
    }
}

fn money_in(slot: Slot, truth: &Statement<'_>) -> Option<Money> {
    match slot {
        Slot::Amount => truth.values.amount,
        Slot::Other => truth.values.other,
        Slot::Price => Some(truth.values.label.price?.0),
        Slot::OtherPrice => Some(truth.values.other_label.price?.0),
        _ => None,
    }
}

fn right_value(slot: Slot, truth: &Statement<'_>, language: Language) -> Option<String> {
    let values = truth.values;
    match slot {
        Slot::Amount | Slot::Other | Slot::Price | Slot::OtherPrice => {
            Some(locale::amount(language, money_in(slot, truth)?))
        }
        Slot::Started => Some(locale::date(language, values.label.started?)),
        Slot::Plan => values.label.plan.map(String::from),
        Slot::OtherPlan => values.other_label.plan.map(String::from),
        Slot::Every => Some(values.label.price?.1.text(language)),
        Slot::OtherEvery => Some(values.other_label.price?.1.text(language)),
        Slot::Rank => ranks(language).into_iter().nth(values.label.rank?),
        Slot::Date => Some(locale::date(language, values.date?)),
        Slot::Count => Some(truth.count.to_string()),
        Slot::Brand => values.with?.brand.map(String::from),
        Slot::Last4 => Some(values.with?.last4.into()),
        Slot::Order => values.order.map(String::from),
        Slot::Product => values.product.map(String::from),
        Slot::Trace => values.trace.map(String::from),
        Slot::Timeline => None,
    }
}

/// Whether the amount is a total, or the figure on the customer's statement.
fn is_another_way_to_count(
    found: &Found<'_>,
    truth: &Statement<'_>,
    truths: &[Statement<'_>],
    grounds: &Grounds<'_>,
) -> bool {
    let Some((.., Value::Figure(figure, _))) = found.values.iter().find(|it| it.0 == Slot::Amount)
    else {
        return false;
    };
    let Some(Money { currency, .. }) = truth.values.amount else { return false };
    if found.values.iter().any(|it| it.0 == Slot::Count) {
        return false;
    }
    let same_day = truths.iter().filter(|it| it.values.date == truth.values.date);
    let total = same_day.fold(0_i64, |total, it| {
        let amount =
            it.values.amount.filter(|it| it.currency == currency).map_or(0, |it| it.amount);
        total.saturating_add(amount.saturating_mul(it.count as i64))
    });
    let mut presented = truth.about.iter().filter_map(|&at| grounds.payments[at].presented);
    figure.is(Money::new(total, currency)) || presented.any(|money| figure.is(money))
}

/// `near` are the true statements that differ from it in one value only.
fn contradicted(found: &Found<'_>, near: &[(Slot, Span, &Statement<'_>)]) -> Ruling {
    let Pattern { say, language, .. } = *found.pattern;
    let Some(&(slot, span, truth)) = near.first() else {
        let is_of_refund = say.is_completion() || say.class() == Class::Refund;
        let kind =
            if is_of_refund { ProblemKind::FalseCompletion } else { ProblemKind::WrongStatus };
        let why = "The evidence does not bear this sentence out.".into();
        return Ruling::False { kind, span: found.span, why, fix: None };
    };
    let (kind, what) = match slot {
        Slot::Amount | Slot::Other => (ProblemKind::WrongAmount, "amount"),
        Slot::Price | Slot::OtherPrice => (ProblemKind::WrongAmount, "price"),
        Slot::Every | Slot::OtherEvery => (ProblemKind::WrongAmount, "billing period"),
        Slot::Plan | Slot::OtherPlan | Slot::Rank => (ProblemKind::WrongStatus, "subscription"),
        Slot::Date | Slot::Started => (ProblemKind::WrongDate, "date"),
        Slot::Brand | Slot::Last4 => (ProblemKind::WrongCard, "card"),
        Slot::Order | Slot::Trace => (ProblemKind::UnverifiedId, "reference"),
        Slot::Count | Slot::Product | Slot::Timeline => (ProblemKind::WrongStatus, "number"),
    };
    let fix = right_value(slot, truth, language).filter(|_| near.len() == 1);
    let shows = fix.as_ref().map(|right| format!(" It shows {right}.")).unwrap_or_default();
    Ruling::False {
        kind,
        span,
        why: format!("The evidence does not show this {what} here.{shows}"),
        fix,
    }
}
