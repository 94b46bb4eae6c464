//! The ids of the evidence, and what only looks like one.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use counterfoil_facts::payments::{Payment, Subscription};

use super::atoms::{Atom, Shape, is_invisible};
use super::token::Named;
use super::vocabulary::VOCABULARY;
use super::{Read, Tag, Tagger, Value, label, paypal, spelt_out};
use crate::report::Report;
use crate::span::Span;
use crate::{Grounds, ProblemKind, is_paypals};

/// Anything shorter could begin or end as a PayPal id does by chance.
const SHORTEST_SLIP: usize = 10;
/// In tokens.
const LABELLED_WITHIN: usize = 8;

const NOT_IN_EVIDENCE: &str = "This reference is not in the evidence. Check where it came from.";

pub(super) struct Ids<'a> {
    payments: &'a [Payment],
    subscriptions: &'a [Subscription],
    /// Only those that the reply holds, since most of a long history goes unmentioned.
    named: HashMap<&'a str, Named>,
    /// Sorted, then sorted by their endings: an id's nearest neighbours are beside it in one or the other.
    sorted: OnceCell<[Vec<&'a str>; 2]>,
    prefixes: OnceCell<BTreeSet<&'a str>>,
}

impl Tagger<'_> {
    /// Ids are settled as they are read, since no context excuses one.
    pub(super) fn id(&self, at: usize, report: &mut Report<'_>) -> Option<Read> {
        let atom = &self.atoms[at];
        let code = atom.text.as_str();
        let mut span = atom.span;
        if !may_be_an_id(atom) {
            return None;
        }
        span.start -=
            self.chars[..span.start].iter().rev().take_while(|c| is_invisible(**c)).count();
        span.end += self.chars[span.end..]
            .iter()
            .take_while(|c| {
                is_invisible(**c) || unicode_normalization::char::is_combining_mark(**c)
            })
            .count();
        if let Some(named) = self.ids.get(code) {
            if self.chars[span.start..span.end].iter().copied().eq(code.chars()) {
                report.verified(span, named.payment.as_slice());
            } else {
                let why = "This id holds hidden or look-alike characters. Replace it.";
                report.block(ProblemKind::UnverifiedId, span, why, Some(code.to_owned()));
            }
            return Some((Some(Tag::Id), Value::Named(named), 1));
        }
        let digits = code.bytes().filter(u8::is_ascii_digit).count();
        let long_number = digits == code.len() && digits >= 15;
        let elided = self.before(at) == "…"
            || (at > 1 && self.before(at) == "." && self.before(at - 1) == ".")
            || self.follows(1, &[Tag::Ending]);
        let traced = self.follows(6, &[Tag::BankReference])
            && digits >= 6
            && !code.contains(['-', '/', '.', ',']);
        let is_of_order = |it: &Payment| it.order.as_ref().is_some_and(|it| it.contains(code));
        let order = paypal::is_id(code) && self.grounds.payments.iter().any(is_of_order);
        if order && self.follows(3, &[Tag::OtherThing]) {
            return None;
        }
        let is_like_paypals = !order && self.is_like_paypals(code);
        if is_like_paypals && !traced && !self.may_be_paypals(code, span) {
            report.review(ProblemKind::UnverifiedId, span, NOT_IN_EVIDENCE);
            return Some((Some(Tag::Number), Value::None, 1));
        }
        let stray = order || (is_random(code) && (code.len() >= 12 || elided));
        let shaped =
            (self.ids.is_shaped_like_one(code) && spelt_out(code).is_none()) || is_like_paypals;
        if !(shaped || traced || long_number || stray) {
            return None;
        }
        let near = self.ids.nearest(code);
        if shaped || traced || near.is_some() || (long_number && digits >= 23) {
            let why = match near {
                Some(id) => format!("This is not an id in this case's evidence. The nearest is {id}."),
                None => "This is not an id in this case's evidence. Remove it, or link its payment to the case.".to_owned(),
            };
            report.block(ProblemKind::UnverifiedId, span, why, near.map(str::to_owned));
        } else {
            report.review(ProblemKind::UnverifiedId, span, NOT_IN_EVIDENCE);
        }
        Some((Some(Tag::Id), Value::None, 1))
    }

    /// Parcels and orders have such numbers too, so in a shop without PayPal the spelling is not enough.
    fn may_be_paypals(&self, code: &str, span: Span) -> bool {
        let recent = self.tokens.iter().rev().take(LABELLED_WITHIN);
        let sentence: Vec<Tag> =
            recent.map(|it| it.tag).take_while(|it| *it != Tag::Stop).collect();
        // "The transaction ID for your order is".
        let is_named = sentence
            .windows(2)
            .any(|it| matches!(it, [Tag::Reference, Tag::Payment | Tag::Refund]));
        self.grounds.has_paypal
            || self.grounds.payments.iter().any(is_paypals)
            || code.starts_with("PP-")
            || is_named
            || label::is_a_payments(span, self.chars)
    }

    /// It is spelt as PayPal's ids are, or is a slip for one of them.
    fn is_like_paypals(&self, code: &str) -> bool {
        let is_labelled =
            self.follows(2, &[Tag::Reference]) || self.follows(1, &[Tag::Payment, Tag::Refund]);
        let is_a_slip = || {
            code.len() >= SHORTEST_SLIP
                && self.grounds.payments.iter().any(is_paypals)
                && self.ids.nearest(code).is_some_and(paypal::is_id)
        };
        (paypal::is_id(code) && (is_labelled || !paypal::may_be_a_word(code))) || is_a_slip()
    }
}

/// Each id of a payment, with the position of the refund that it names.
fn ids_of(payment: &Payment) -> impl Iterator<Item = (&str, Option<usize>)> {
    let own = [
        Some(payment.id.as_str()),
        payment.also_known_as.as_ref().map(|id| id.as_str()),
        payment.intent.as_deref(),
        payment.invoice.as_deref(),
        payment.subscription.as_deref(),
        payment.customer.as_ref().map(|id| id.as_str()),
    ];
    let disputes = payment.disputes.iter().map(|dispute| dispute.id.as_str());
    let refunds = payment.refunds.iter().enumerate().flat_map(|(position, refund)| {
        let id = (!refund.has_stand_in_id()).then_some(refund.id.as_str());
        let ids = [id, refund.bank_reference.as_deref()];
        ids.into_iter().flatten().map(move |id| (id, Some(position)))
    });
    own.into_iter().flatten().chain(disputes).map(|id| (id, None)).chain(refunds)
}

fn billing_ids(subscriptions: &[Subscription]) -> impl Iterator<Item = &str> {
    let invoices = subscriptions.iter().flat_map(|it| it.invoices.iter().flatten());
    subscriptions.iter().map(|it| it.id.as_str()).chain(invoices.map(|it| it.id.as_str()))
}

fn may_be_an_id(atom: &Atom) -> bool {
    atom.shape == Shape::Code || (atom.shape == Shape::Number && atom.text.len() >= 6)
}

impl<'a> Ids<'a> {
    pub(super) fn of(grounds: &Grounds<'a>, atoms: &[Atom]) -> Self {
        let Grounds { payments, subscriptions, .. } = *grounds;
        let written: BTreeSet<&str> =
            atoms.iter().filter(|atom| may_be_an_id(atom)).map(|atom| atom.text.as_str()).collect();
        let mut named = HashMap::new();
        for (index, payment) in payments.iter().enumerate() {
            ids_of(payment).filter(|(id, _)| written.contains(id)).for_each(|(id, refund)| {
                let this = Named { payment: Some(index), refund };
                let known = named.entry(id).or_insert(this);
                if *known != this {
                    *known = Named::default();
                }
            });
        }
        for id in billing_ids(subscriptions).filter(|id| written.contains(id)) {
            named.entry(id).or_default();
        }
        Self { payments, subscriptions, named, sorted: OnceCell::new(), prefixes: OnceCell::new() }
    }

    fn all(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.payments
            .iter()
            .flat_map(ids_of)
            .map(|(id, _)| id)
            .chain(billing_ids(self.subscriptions))
    }

    fn get(&self, id: &str) -> Option<Named> {
        self.named.get(id).copied()
    }

    /// Whether a reader would take `code` for one of the provider's ids.
    fn is_shaped_like_one(&self, code: &str) -> bool {
        let parts: Vec<&str> = code.split('_').collect();
        let known = |prefix: &str| {
            let in_use = self
                .prefixes
                .get_or_init(|| self.all().filter_map(|id| Some(id.split_once('_')?.0)).collect());
            let usual = VOCABULARY.id_prefixes.iter().map(String::as_str);
            usual.chain(in_use.iter().copied()).any(|known| known.eq_ignore_ascii_case(prefix))
        };
        parts.len() > 1
            && (known(parts[0]) || parts[1..].iter().any(|part| part.len() >= 8 && is_random(part)))
    }

    /// The one id that `code` is most plainly a slip for.
    fn nearest(&self, code: &str) -> Option<&'a str> {
        let backwards = |id: &'_ str| {
            id.bytes().rev().map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>()
        };
        let [by_start, by_end] = self.sorted.get_or_init(|| {
            let mut ids: Vec<&str> = self.all().collect();
            ids.sort_unstable();
            ids.dedup();
            let mut by_start = ids.clone();
            let mut by_end = ids;
            by_start.sort_by_cached_key(|id| id.to_ascii_lowercase());
            by_end.sort_by_cached_key(|id| backwards(id));
            [by_start, by_end]
        });
        let lower = code.to_ascii_lowercase();
        let reversed = backwards(code);
        let around =
            |ids: &[&'a str], at: usize| ids[at.saturating_sub(2)..ids.len().min(at + 2)].to_vec();
        let mut near =
            around(by_start, by_start.partition_point(|id| id.to_ascii_lowercase() < lower));
        near.extend(around(by_end, by_end.partition_point(|id| backwards(id) < reversed)));
        near.sort_unstable_by_key(|id| (std::cmp::Reverse(shared(code, id)), *id));
        near.dedup();
        let best = *near.first()?;
        let common = shared(code, best);
        let clear = near.get(1).is_none_or(|second| shared(code, second) < common);
        (clear && common >= best.len().min(4) && common + 2 >= code.len().min(best.len()))
            .then_some(best)
    }
}

/// How many characters two ids share at their start and their end, in any letter case.
fn shared(a: &str, b: &str) -> usize {
    let same = |(x, y): &(u8, u8)| x.eq_ignore_ascii_case(y);
    let start = a.bytes().zip(b.bytes()).take_while(same).count();
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(same).count();
    (start + end).min(a.len()).min(b.len())
}

/// Letters of both cases among digits, as in the body of an id.
fn is_random(code: &str) -> bool {
    [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase]
        .iter()
        .all(|class| code.chars().any(|c| class(&c)))
}
