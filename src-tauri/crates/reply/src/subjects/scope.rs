//! Which of the evidence's payments a reply is about. Positions are always in order of time.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::time::Duration;

use counterfoil_facts::findings::{Finding, Strength};
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::Payment;
use counterfoil_facts::time::DAY;

use crate::words::{Tag, Token, Value};

/// Payments of one amount that are closer than this look like a repeat. A weekly renewal is not.
const REPEAT: Duration = DAY.saturating_mul(5);
/// Among more payments than this, "the second one" is anyone's guess.
const FEW: usize = 4;
/// No more of a reply's amounts and dates than this choose its scope.
const CLUES: usize = 16;

#[derive(Clone, Debug)]
pub struct Scope {
    pub payments: Vec<usize>,
    /// No other reading is likely.
    pub sure: bool,
}

pub struct Ledger<'a> {
    pub payments: &'a [Payment],
    findings: &'a [Finding],
    /// For each payment, the first of its run of repeats.
    runs: Vec<usize>,
    pub repeated: Vec<bool>,
    pub has_paypal: bool,
    /// The payments of each finding of one purchase, with its strength.
    purchases: OnceCell<Vec<(Vec<usize>, Strength)>>,
}

impl<'a> Ledger<'a> {
    pub fn new(payments: &'a [Payment], findings: &'a [Finding]) -> Self {
        let mut latest: HashMap<Money, usize> = HashMap::with_capacity(payments.len());
        let mut runs = Vec::<usize>::new();
        let mut repeated = vec![false; payments.len()];
        for (index, payment) in payments.iter().enumerate() {
            let previous = latest.insert(payment.money(), index);
            match previous
                .filter(|&previous| payment.created.since(payments[previous].created) < REPEAT)
            {
                Some(previous) => {
                    runs.push(runs[previous]);
                    (repeated[previous], repeated[index]) = (true, true);
                }
                None => runs.push(index),
            }
        }
        let has_paypal = payments.iter().any(crate::is_paypals);
        Self { payments, findings, runs, repeated, has_paypal, purchases: OnceCell::new() }
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.payments.len()).collect()
    }

    pub fn are_repeats(&self, payments: &[usize]) -> bool {
        payments.len() > 1
            && payments.iter().all(|&index| self.runs[index] == self.runs[payments[0]])
    }

    /// Whether any two of `payments` are repeats of each other.
    pub fn has_repeat(&self, payments: &[usize]) -> bool {
        let mut seen = vec![false; self.payments.len()];
        payments.iter().any(|&index| std::mem::replace(&mut seen[self.runs[index]], true))
    }

    /// How sure the diagnosis is that two of `payments` are one purchase, if it thinks so at all.
    pub fn tie(&self, payments: &[usize]) -> Option<Strength> {
        let mut asked = vec![false; self.payments.len()];
        payments.iter().for_each(|&index| asked[index] = true);
        let purchases = self.purchases.get_or_init(|| self.find_purchases()).iter();
        let tied =
            purchases.filter(|(members, _)| members.iter().filter(|&&it| asked[it]).count() > 1);
        tied.map(|(_, strength)| *strength).max_by_key(|strength| *strength == Strength::Strong)
    }

    fn find_purchases(&self) -> Vec<(Vec<usize>, Strength)> {
        let places: HashMap<_, _> = self.payments.iter().map(|it| &it.id).zip(0..).collect();
        let paired = self.findings.iter().filter(|it| it.keep.is_some());
        paired
            .map(|it| {
                let members = it.payments.iter().filter_map(|id| places.get(id).copied());
                (members.collect(), it.strength)
            })
            .collect()
    }

    /// The payments that the whole reply names or describes, or else the evident pair.
    pub fn scope(&self, tokens: &[Token]) -> Scope {
        if self.payments.len() <= 2 {
            return Scope { payments: self.all(), sure: true };
        }
        let named: Vec<usize> = tokens
            .iter()
            .filter_map(|token| match token.value {
                Value::Named(named) => named.payment,
                _ => None,
            })
            .collect();
        let described = self.described(tokens, &self.all());
        let pointed = !named.is_empty() || described.is_some();
        let spoken = match described {
            Some(described)
                if named.is_empty()
                    || (named.iter().all(|&index| index == named[0]) && described.len() <= 2) =>
            {
                [named, described].concat()
            }
            None if named.is_empty() => self.all(),
            _ => named,
        };
        let mut scope = self.settle(self.with_repeats(&spoken));
        // One payment is mentioned, yet the evident pair is elsewhere.
        if pointed && scope.payments.len() == 1 && self.repeated.contains(&true) {
            scope.sure = false;
            if tokens.iter().any(|token| matches!(token.tag, Tag::Duplicate | Tag::Both)) {
                return self.settle(self.all());
            }
        }
        scope
    }

    /// The payments that one clause's amounts and dates leave, within `scope` if any are there.
    pub fn narrow(&self, scope: &Scope, tokens: &[Token]) -> Scope {
        let dates = tokens.iter().filter(|token| token.tag == Tag::Date).count();
        if dates == 0 && !tokens.iter().any(|token| token.tag == Tag::Amount) {
            return scope.clone();
        }
        let inside = self.described(tokens, &scope.payments);
        let fit = |payments: &[usize]| {
            tokens
                .iter()
                .filter(|token| payments.iter().any(|&index| self.fits(token, index)))
                .count()
        };
        let clues =
            tokens.iter().filter(|token| matches!(token.tag, Tag::Amount | Tag::Date)).count();
        let inside_fit = inside.as_deref().map_or(0, fit);
        let outside = (inside_fit < clues).then(|| self.described(tokens, &self.all())).flatten();
        match (inside, outside) {
            (_, Some(outside)) if fit(&outside) > inside_fit => self.settle(outside),
            (Some(inside), _) if scope.sure => Scope { payments: inside, sure: true },
            (Some(inside), _) => Scope {
                sure: inside.len() <= dates.max(2)
                    || (inside.len() <= FEW && self.are_repeats(&inside)),
                payments: inside,
            },
            (None, _) => scope.clone(),
        }
    }

    fn settle(&self, spoken: Vec<usize>) -> Scope {
        let repeats: Vec<usize> =
            spoken.iter().copied().filter(|&index| self.repeated[index]).collect();
        if self.are_repeats(&repeats) {
            return Scope { sure: repeats.len() <= FEW, payments: repeats };
        }
        Scope { sure: spoken.len() <= 2, payments: spoken }
    }

    fn with_repeats(&self, payments: &[usize]) -> Vec<usize> {
        let mut chosen = vec![false; self.payments.len()];
        payments.iter().for_each(|&index| chosen[self.runs[index]] = true);
        (0..self.payments.len()).filter(|&index| chosen[self.runs[index]]).collect()
    }

    /// Those of `among` with one of the amounts and one of the dates. A kind that fits none is ignored.
    fn described(&self, tokens: &[Token], among: &[usize]) -> Option<Vec<usize>> {
        let mut left: Option<Vec<usize>> = None;
        for kind in [Tag::Amount, Tag::Date] {
            let mut clues: Vec<&Token> = Vec::new();
            for token in tokens.iter().filter(|token| token.tag == kind) {
                if clues.len() < CLUES && clues.iter().all(|clue| clue.value != token.value) {
                    clues.push(token);
                }
            }
            let from = left.as_deref().unwrap_or(among).iter().copied();
            let fitting: Vec<usize> =
                from.filter(|&index| clues.iter().any(|clue| self.fits(clue, index))).collect();
            left = if fitting.is_empty() { left } else { Some(fitting) };
        }
        left
    }

    fn fits(&self, token: &Token, index: usize) -> bool {
        let payment = &self.payments[index];
        let mut refunds = payment.refunds.iter();
        match (token.tag, token.value) {
            (Tag::Amount, Value::Figure(figure)) => {
                figure.is(payment.money())
                    || payment.presented.is_some_and(|money| figure.is(money))
                    || refunds.any(|refund| figure.is(Money::new(refund.amount, payment.currency)))
            }
            (_, Value::Day(day)) => {
                day.is_of_calendar()
                    && (day.covers(payment.created)
                        || refunds.any(|refund| day.covers(refund.created)))
            }
            _ => false,
        }
    }
}
