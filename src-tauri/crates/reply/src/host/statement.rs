//! A sentence with its values, in no language yet.

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Caution, Payment, Refund};
use fluent_bundle::FluentValue;
use jiff::civil::Date;

use super::label::Label;
use super::say::{Class, Say};
use crate::catalogue;
use crate::language::Language;
use crate::locale;
use crate::wording::{Phrase, Wording};

/// Some sentences are true of more payments than the host would say them of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Writing,
    Checking,
    /// Of subscriptions: all that is not known to be false.
    Allowing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Statement<'a> {
    pub say: Say,
    pub values: Values<'a>,
    /// How many payments or refunds it is true of.
    pub count: usize,
    /// Places in the grounds' payments.
    pub about: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Values<'a> {
    pub amount: Option<Money>,
    pub other: Option<Money>,
    pub date: Option<Date>,
    pub with: Option<PaidWith<'a>>,
    pub by_paypal: bool,
    pub order: Option<&'a str>,
    pub product: Option<&'a str>,
    pub trace: Option<&'a str>,
    pub label: Label<'a>,
    pub other_label: Label<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PaidWith<'a> {
    pub brand: Option<&'a str>,
    pub is_card: bool,
    pub last4: &'a str,
}

impl<'a> PaidWith<'a> {
    pub fn of(payment: &'a Payment) -> Option<Self> {
        let is_four_digits = |it: &&str| it.len() == 4 && it.bytes().all(|it| it.is_ascii_digit());
        let last4 = payment.last4().filter(is_four_digits)?;
        let card = payment.card.as_ref();
        Some(Self {
            brand: card.and_then(|card| card.brand_name()),
            is_card: card.is_some(),
            last4,
        })
    }

    pub fn text(self, language: Language) -> String {
        let id = match self {
            Self { brand: Some(_), .. } => "with-brand",
            Self { is_card: true, .. } => "with-card",
            Self { is_card: false, .. } => "with-account",
        };
        let brand = self.brand.unwrap_or_default();
        catalogue::text(language, id, &[("brand", brand.into()), ("last4", self.last4.into())])
    }
}

/// A failed refund that another has replaced would only confuse.
pub(super) fn told(payment: &Payment) -> impl Iterator<Item = &Refund> {
    let last = payment.refunds.last().map(|refund| &refund.id);
    let is_clear = !payment.cautions.contains(&Caution::PartialCapture);
    let stands = move |it: &&Refund| it.status.reserves_money() || Some(&it.id) == last;
    payment.refunds.iter().filter(move |_| is_clear).filter(stands)
}

pub(super) fn purchase(language: Language, order: Option<&str>, product: Option<&str>) -> String {
    let id = match (order, product) {
        (Some(_), Some(_)) => "purchase-both",
        (Some(_), None) => "purchase-order",
        (None, Some(_)) => "purchase-product",
        (None, None) => return String::new(),
    };
    let order = order.unwrap_or_default().into();
    catalogue::text(
        language,
        id,
        &[("order", order), ("product", product.unwrap_or_default().into())],
    )
}

/// The words that make a sentence one about PayPal: beside "payment", or else as "through PayPal".
pub(super) fn paypal(
    language: Language,
    is_said: bool,
) -> [(&'static str, FluentValue<'static>); 2] {
    let words = |id| if is_said { catalogue::text(language, id, &[]) } else { String::new() };
    [("paypal", words("paypal").into()), ("via", words("via-paypal").into())]
}

/// The team's timeline that a sentence quotes, if it quotes one.
pub(super) fn timeline_in(say: Say) -> Option<Phrase> {
    match say {
        Say::RefundShows | Say::PendingShows => Some(Phrase::RefundTimeline),
        Say::HoldGoes => Some(Phrase::HoldTimeline),
        _ => None,
    }
}

impl Statement<'_> {
    pub fn plain(say: Say, about: Vec<usize>) -> Self {
        Self { say, values: Values::default(), count: 1, about }
    }

    /// `None` if the team has no timeline for it in that language.
    pub fn text(&self, language: Language, wording: &Wording) -> Option<String> {
        let Values { amount, other, date, with, order, product, trace, label, other_label, .. } =
            self.values;
        let timeline = match timeline_in(self.say) {
            Some(phrase) => Some(wording.timeline(phrase, language)?),
            None => None,
        };
        let texts = [
            ("amount", amount.map(|money| locale::amount(language, money))),
            ("other", other.map(|money| locale::amount(language, money))),
            ("date", date.map(|date| locale::date(language, date))),
            ("with", with.map(|with| with.text(language))),
            ("purchase", Some(purchase(language, order, product))),
            ("trace", trace.map(String::from)),
            ("timeline", timeline),
        ];
        let texts = texts.map(|(name, text)| (name, text.unwrap_or_default().into()));
        let mut arguments = [&texts[..], &[("count", self.count.into())]].concat();
        arguments.extend(paypal(language, self.values.by_paypal));
        if self.say.class() == Class::Billing {
            let parts = label.written(language).parts(&other_label.written(language), language);
            arguments.extend(parts.map(|(name, text)| (name, text.into())));
        }
        Some(catalogue::text(language, &self.say.id(), &arguments))
    }
}
