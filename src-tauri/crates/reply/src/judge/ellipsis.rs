//! Clauses that leave their claim out: "the second has been", "and the first too".

use super::Judge;
use crate::claims::Claim;
use crate::sentences::Clause;
use crate::words::Tag;

/// The claim of a clause that leaves it to the one before, or to a heading.
pub(super) fn implied(
    judge: &Judge<'_, '_>,
    clause: &Clause<'_>,
    heading: Option<Claim>,
) -> Option<Claim> {
    let at = clause.tokens.iter().rposition(|token| token.tag != Tag::Filler)?;
    let last = clause.tokens[at];
    let stance = clause.stances[at];
    let verb = if last.tag == Tag::Not { clause.before(at)? } else { last.tag };
    // "And so did the second", "as was the second".
    let word =
        clause.tokens.iter().position(|token| !matches!(token.tag, Tag::And | Tag::Comma))?;
    let inverted = matches!(clause.tokens[word].tag, Tag::Break | Tag::Preposition)
        && clause.after(word).is_some_and(Tag::is_finite_verb)
        && !clause.tags_after(word).any(|tag| tag == Tag::Preposition);
    let subject = clause.tokens.iter().any(|token| token.tag.is_of_payments());
    let verbs = clause.tokens.iter().filter(|token| token.tag.is_finite_verb()).count();
    // "The second too", "but not the second".
    let fragment = verbs == 0
        && !clause.tokens.iter().any(|token| token.tag.is_status())
        && (clause.has_shade(Tag::Echo) || clause.has(&[Tag::Not, Tag::No]))
        && !clause.has(&[Tag::Amount, Tag::Date, Tag::Digits, Tag::Twice, Tag::Once]);
    if ((verb.is_finite_verb() || inverted) && verbs == 1 || fragment)
        && subject
        && !(last.tag == Tag::Be && clause.before(at) == Some(Tag::Amount))
        && !clause.has(&[Tag::Plain, Tag::Unknown])
        && !clause.has(&[Tag::We, Tag::You, Tag::Find])
    {
        return judge.last_claim.map(|claim| Claim {
            span: last.span,
            mode: stance.mode,
            negated: stance.negated || (fragment && clause.has(&[Tag::No])),
            direct: claim.direct && !fragment,
            mention: false,
            ..claim
        });
    }
    let id = clause.positions(Tag::Id).next()?;
    heading.map(|claim| Claim { span: clause.tokens[id].span, ..claim })
}
