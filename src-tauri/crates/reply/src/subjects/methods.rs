//! "Your PayPal payment" and "the payment on your card", where the customer has paid with PayPal.

use counterfoil_facts::payments::Payment;

use super::scope::{Ledger, Scope};
use crate::is_paypals;
use crate::sentences::Clause;
use crate::words::{PAYPAL, Tag, Token, Value};

/// `None` unless the word names a way of paying. A guest's card at PayPal is both.
pub fn was_paid_by(payment: &Payment, word: &Token) -> Option<bool> {
    match word.tag {
        _ if word.value == PAYPAL => Some(is_paypals(payment)),
        Tag::Card | Tag::Brand => Some(payment.card.is_some() || !is_paypals(payment)),
        _ => None,
    }
}

/// The payments that the clause calls by how they were paid: those of `pool`, if it has any.
pub(super) fn by_method(clause: &Clause<'_>, ledger: &Ledger<'_>, pool: &Scope) -> Option<Scope> {
    let words = (0..clause.tokens.len()).filter(|&at| ledger.has_paypal && picks(clause, at));
    let words: Vec<&Token> = words.map(|at| &clause.tokens[at]).collect();
    if words.is_empty() {
        return None;
    }
    let is_meant = |index: &usize| {
        words.iter().any(|word| was_paid_by(&ledger.payments[*index], word) == Some(true))
    };
    let within: Vec<usize> = pool.payments.iter().copied().filter(is_meant).collect();
    if within.is_empty() {
        return Some(Scope {
            payments: ledger.all().into_iter().filter(is_meant).collect(),
            sure: false,
        });
    }
    Some(Scope { payments: within, sure: pool.sure })
}

fn picks(clause: &Clause<'_>, at: usize) -> bool {
    use Tag::*;
    if !matches!(clause.tokens[at].tag, Card | Brand) || clause.is_aside(at) {
        return false;
    }
    let is_noun = |tag: Tag| tag.is_payment_noun() || tag == Hold;
    let is_the_one = clause.tokens.get(at + 1).is_some_and(|it| it.value == Value::Count(1));
    let mut before = clause.tags_before(at).filter(|tag| *tag != The);
    let leads_up = |tag: &Tag| matches!(tag, You | Issued | Paid | Relative | Amount | Of);
    is_the_one
        || clause.noun_after(at).is_some_and(is_noun)
        || (before.next() == Some(Preposition)
            && before.find(|tag| !leads_up(tag)).is_some_and(is_noun))
}
