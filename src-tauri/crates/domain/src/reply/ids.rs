//! The ids of the evidence, and what only looks like one.

use std::collections::HashMap;

use super::vocabulary::VOCABULARY;
use crate::evidence::Payment;

/// What an id stands for, as positions in the evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Named {
    /// Absent for an id that several payments share, such as a customer's.
    pub payment: Option<usize>,
    pub refund: Option<usize>,
}

pub(super) struct Ids<'a> {
    named: HashMap<&'a str, Named>,
    /// Sorted, then sorted by their endings: an id's nearest neighbours are beside it in one or the other.
    sorted: std::cell::OnceCell<[Vec<&'a str>; 2]>,
    prefixes: Vec<&'a str>,
}

impl<'a> Ids<'a> {
    pub(super) fn of(payments: &'a [Payment]) -> Self {
        let mut named = HashMap::with_capacity(payments.len() * 2);
        let mut prefixes = Vec::new();
        for (index, payment) in payments.iter().enumerate() {
            let mut add = |id: &'a str, refund| {
                let this = Named { payment: Some(index), refund };
                named
                    .entry(id)
                    .and_modify(|known| {
                        if *known != this {
                            *known = Named::default()
                        }
                    })
                    .or_insert(this);
                if let Some((prefix, _)) =
                    id.split_once('_').filter(|(prefix, _)| !prefixes.contains(prefix))
                {
                    prefixes.push(prefix);
                }
            };
            add(payment.id.as_str(), None);
            let customer = payment.customer.as_ref().map(|id| id.as_str());
            let related = [
                payment.intent.as_deref(),
                payment.invoice.as_deref(),
                payment.subscription.as_deref(),
                customer,
            ];
            related.into_iter().flatten().for_each(|id| add(id, None));
            payment.disputes.iter().for_each(|dispute| add(&dispute.id, None));
            for (position, refund) in payment.refunds.iter().enumerate() {
                add(refund.id.as_str(), Some(position));
                refund.bank_reference.iter().for_each(|reference| add(reference, Some(position)));
            }
        }
        Self { named, sorted: std::cell::OnceCell::new(), prefixes }
    }

    pub(super) fn get(&self, id: &str) -> Option<Named> {
        self.named.get(id).copied()
    }

    /// Whether a reader would take `code` for one of the provider's ids.
    pub(super) fn is_shaped_like_one(&self, code: &str) -> bool {
        let parts: Vec<&str> = code.split('_').collect();
        let known = |prefix: &&str| {
            let mut all = VOCABULARY
                .id_prefixes
                .iter()
                .map(String::as_str)
                .chain(self.prefixes.iter().copied());
            all.any(|known| known.eq_ignore_ascii_case(prefix))
        };
        parts.len() > 1
            && (known(&parts[0])
                || parts[1..].iter().any(|part| part.len() >= 8 && is_random(part)))
    }

    /// The one id that `code` is most plainly a slip for.
    pub(super) fn nearest(&self, code: &str) -> Option<&'a str> {
        let backwards = |id: &'_ str| {
            id.bytes().rev().map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>()
        };
        let [by_start, by_end] = self.sorted.get_or_init(|| {
            let mut ids: Vec<&str> = self.named.keys().copied().collect();
            ids.sort_unstable();
            let (mut by_start, mut by_end) = (ids.clone(), ids);
            by_start.sort_by_cached_key(|id| id.to_ascii_lowercase());
            by_end.sort_by_cached_key(|id| backwards(id));
            [by_start, by_end]
        });
        let (lower, reversed) = (code.to_ascii_lowercase(), backwards(code));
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
pub(super) fn is_random(code: &str) -> bool {
    [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase]
        .iter()
        .all(|class| code.chars().any(|c| class(&c)))
}
