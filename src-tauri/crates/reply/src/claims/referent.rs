//! What kind of thing a word is said of: a payment, a refund, or something else.

use crate::sentences::Clause;
use crate::words::{Tag, Value};

pub(super) fn names_refund_id(clause: &Clause<'_>, among: std::ops::Range<usize>) -> bool {
    clause.tokens[among]
        .iter()
        .any(|token| matches!(token.value, Value::Named(named) if named.refund.is_some()))
}

/// "It is the real payment", "you made two payments": the noun itself says that money moved.
pub(super) fn calls_it_paid(clause: &Clause<'_>, at: usize) -> bool {
    use Tag::*;
    let mut before = clause.tags_before(at).filter(|tag| !matches!(tag, The | A | Amount));
    let denied = clause.tags_before(at).take(3).eq([Original, A, Not])
        || clause.tags_before(at).take(4).eq([Original, A, Be, Not]);
    denied
        || !clause.stances[at].negated
            && matches!(
                (before.next(), before.next(), before.next()),
                (Some(Original), Some(Be | Auxiliary), _)
                    | (Some(Count | Both), Some(Have | Issued), Some(We | You))
            )
}

/// "The payment made on Monday".
pub(super) fn describes_payment(clause: &Clause<'_>, at: usize) -> bool {
    clause.before(at).is_some_and(Tag::is_payment_noun)
        && clause.after(at) == Some(Tag::Preposition)
        && clause.tags_before(at).any(|tag| matches!(tag, Tag::Of | Tag::Preposition))
}

/// Whether the word at `at` is said of a receipt, a ticket or the like.
pub fn is_of_another_thing(clause: &Clause<'_>, at: usize) -> bool {
    use Tag::*;
    let is_noun = |tag: &Tag| {
        tag.is_payment_noun()
            || matches!(
                tag,
                OtherThing | Subscription | Refund | Refunds | Money | Amount | Id | Hold | It
            )
    };
    let object = clause
        .tags_after(at)
        .take_while(|tag| !matches!(tag, Preposition | To | Comma | Relative | Of))
        .take(4)
        .filter(|tag| is_noun(tag) || tag.is_selector())
        .last();
    // The subject is the first noun since the last verb of finding that follows no preposition.
    let start = clause.tokens[..at]
        .iter()
        .rposition(|token| matches!(token.tag, Find | Relative | Reported))
        .filter(|start| clause.tokens[*start..at].iter().any(|token| is_noun(&token.tag)))
        .unwrap_or(0);
    let free = |index: &usize| {
        !matches!(
            clause.tags_before(*index).find(|tag| !matches!(tag, The | This | A)),
            Some(Preposition | To)
        )
    };
    // In "please note the refund" and "update: refund done", what comes first is no subject.
    let begins_anew = |index: &usize| {
        let mut before =
            clause.tags_before(*index).skip_while(|tag| tag.is_selector() || *tag == Amount);
        clause.tokens[*index].tag != OtherThing
            && matches!(before.next(), Some(The | Colon | Comma))
            && before.next() != Some(Of)
    };
    let nouns = || (start..at).filter(free).filter(|index| is_noun(&clause.tokens[*index].tag));
    let head = nouns().find(begins_anew).or_else(|| nouns().next());
    let subject =
        head.map(|index| clause.after(index).filter(is_noun).unwrap_or(clause.tokens[index].tag));
    let labelled = clause.tokens[..at].iter().any(|token| matches!(token.tag, Id | Cell));
    matches!(object.or(subject), Some(OtherThing | Subscription)) && !(object.is_none() && labelled)
}

/// Whether a word such as "pending" or "failed" is said of a refund rather than a payment.
pub(super) fn is_of_refund(clause: &Clause<'_>, at: usize, topic_is_refund: bool) -> bool {
    use Tag::*;
    // In "ch_1 settled (refund pending)" the refund has a status of its own.
    let mut next = clause.tags_after(at);
    let has_its_own = next.next() == Some(Refund)
        && next.take(3).any(Tag::is_status)
        && clause.before(at).is_some_and(|tag| {
            tag.is_finite_verb() || matches!(tag, Id | Colon | Cell | Comma | Payment | Amount)
        });
    match clause.noun_after(at) {
        Some(Refund) if has_its_own => return false,
        Some(Refund | Refunds) => return true,
        Some(tag) if tag.is_payment_noun() && clause.after(at) != Some(The) => return false,
        _ => {}
    }
    let object = clause
        .tags_after(at)
        .find(|tag| !matches!(tag, The | This | A | Amount | InFull | InPart | New | You));
    let named = clause.tokens[..at].iter().any(|token| matches!(token.tag, Refund | Refunds))
        || names_refund_id(clause, 0..at);
    let after = names_refund_id(clause, at..clause.tokens.len().min(at + 4));
    let another = clause.tokens.iter().enumerate().any(|(index, token)| {
        let prepositional =
            clause.tags_before(index).take(4).any(|tag| matches!(tag, Preposition | Of));
        let of_payment =
            matches!(token.tag, Payment | Payments | Id | Hold | Count | Both | Neither)
                || token.tag.is_selector();
        of_payment && !(prepositional && index > at)
    });
    named || after || matches!(object, Some(Refund | Refunds)) || (topic_is_refund && !another)
}
