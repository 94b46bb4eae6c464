//! What is said about money in words that no rule can settle. It goes to a person.

use super::Judge;
use crate::ProblemKind;
use crate::claims::{Claim, referent, unclaimed};
use crate::sentences::{Clause, Mode, Sentence};
use crate::words::{Tag, Value};

/// Sends what no claim accounts for to review. True if that may change what the clause means.
pub(super) fn unread(judge: &mut Judge<'_, '_>, clause: &Clause<'_>, claims: &[Claim]) -> bool {
    let statement = unclaimed::unread_deed(clause, claims)
        .or_else(|| unclaimed::unread_predicate(clause, claims));
    if let Some(at) = statement {
        judge.report.review(ProblemKind::Unsettled, clause.tokens[at].span, UNKNOWN_WORD);
    }
    judge.answers.extend(unclaimed::answer(clause, claims).map(|at| clause.tokens[at].span));
    unread_words(judge, clause, claims) || statement.is_some()
}

/// For a clause that got no ruling: whatever it denies of a payment has gone unchecked.
pub(super) fn unread_denial(judge: &mut Judge<'_, '_>, clause: &Clause<'_>) {
    use Tag::*;
    let denies = |at: &usize| {
        matches!(clause.tokens[*at].tag, Not | No | Neither)
            && clause.stances[*at].mode == Mode::Stated
    };
    let of_money = clause.tokens.iter().any(|token| is_money_word(token.tag));
    // The evidence does not show what has reached a statement, nor what we may do.
    let beyond = clause.has(&[Arrived, Back, Can, May, Will, Owed, OtherThing])
        || clause.has(&[Find, You]) && !clause.has(&[Payment, Payments]);
    if let Some(at) = (0..clause.tokens.len()).find(denies).filter(|_| of_money && !beyond) {
        judge.report.review(ProblemKind::Unsettled, clause.tokens[at].span, UNKNOWN_WORD);
    }
}

fn unread_words(judge: &mut Judge<'_, '_>, clause: &Clause<'_>, claims: &[Claim]) -> bool {
    use Tag::*;
    let first_money = clause.tokens.iter().position(|token| is_money_word(token.tag));
    let names_money = first_money.is_some();
    let pronoun = (clause.has(&[It, They, This]) || clause.tag(0) == Some(Relative))
        && !clause.has(&[OtherThing]);
    let of_money = names_money || (pronoun && judge.topic.is_some() && clause.has(&[It, They]));
    // To name a refund, a hold or a dispute is not yet to say what became of it.
    let is_read = claims.iter().any(|claim| !claim.mention);
    let mut obscure = false;
    for (at, token) in clause.tokens.iter().enumerate() {
        let stance = clause.stances[at];
        if stance.mode == Mode::Supposed
            || token.is(Harmless)
            || claims.iter().any(|claim| claim.span == token.span)
        {
            continue;
        }
        let before = clause.tags_before(at).find(|tag| !matches!(tag, Not | Only | Still));
        let as_verb = before.is_some_and(|tag| tag.is_finite_verb() || tag == We);
        let doubt = match token.tag {
            Unsettled if !stance.negated => Doubt::BeyondPayments,
            Voided | Gone | Expired if clause.has(&[Subscription, OtherThing]) && token.past => {
                Doubt::Cancellation
            }
            Idiom => Doubt::UnknownWord,
            Number
                if token.span.end - token.span.start == 4
                    && before == Some(Unknown)
                    && clause.tags_before(at).take(2).any(|tag| matches!(tag, Card | Brand)) =>
            {
                Doubt::Card
            }
            _ if stance.mode == Mode::Promised => continue,
            Lately if is_read && !stance.negated => Doubt::VagueTime,
            // "We sent $5 and the rest later" leaves its verb out.
            Rest if is_read
                && clause.tags_before(at).take(2).eq([The, And])
                && !clause
                    .tags_after(at)
                    .any(|tag| tag == Amount || tag.is_status() || tag.is_finite_verb()) =>
            {
                Doubt::UnknownWord
            }
            Share if (of_money || is_read) && !clause.has(&[Amount]) => Doubt::Share,
            Number if before == Some(Ending) => Doubt::Card,

            Number
                if (of_money || !claims.is_empty() || clause.has(&[Total]))
                    && may_be_an_amount(clause, at) =>
            {
                Doubt::BareNumber
            }
            UnknownPast if of_money || !clause.has(&[OtherThing]) => Doubt::UnknownWord,
            Unknown
                if of_money
                    && as_verb
                    && !clause.noun_after(at).is_some_and(Tag::is_payment_noun) =>
            {
                Doubt::UnknownWord
            }
            _ if is_read => continue,
            Unknown if token.value == Value::Name && !matches!(before, Some(Id | Colon | Cell)) => {
                continue;
            }
            Unknown if of_money && !is_framing(clause, at, first_money) => Doubt::UnknownWord,

            // "You have the money."
            Money | Amount if clause.tags_before(at).take(2).eq([The, Have]) => Doubt::UnknownWord,
            Not if claims.iter().any(|claim| claim.affirms())
                && first_money.is_some_and(|money| money < at)
                && clause.after(at) != Some(A)
                && !clause.has(&[Arrived, Find, Can, Owed]) =>
            {
                Doubt::UnknownWord
            }
            tag if tag.is_status() && is_left_over(clause, at, of_money) => Doubt::UnknownWord,
            _ => continue,
        };
        obscure |= doubt == Doubt::UnknownWord;
        judge.report.review(ProblemKind::Unsettled, token.span, doubt.plain_words());
    }
    obscure
}

/// Rows are read without their column names, so a column must not change what a cell means.
pub(super) fn table_head(judge: &mut Judge<'_, '_>, head: &Sentence<'_>) {
    let changes_meaning = |tag: Tag| {
        matches!(
            tag,
            Tag::Refunded
                | Tag::Voided
                | Tag::Settled
                | Tag::Disputed
                | Tag::Reversed
                | Tag::Failed
                | Tag::Pending
        )
    };
    for token in head.tokens.iter().filter(|token| changes_meaning(token.tag)) {
        let why = "The check cannot tie this column to its rows. Confirm each cell.";
        judge.report.review(ProblemKind::Unsettled, token.span, why);
    }
}

/// Why a word is left to the agent.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubt {
    UnknownWord,
    BeyondPayments,
    Cancellation,
    VagueTime,
    BareNumber,
    Card,
    Share,
}

impl Doubt {
    fn plain_words(self) -> &'static str {
        match self {
            Self::UnknownWord => UNKNOWN_WORD,
            Self::BeyondPayments => {
                "The evidence holds only payments and refunds, so it cannot confirm this."
            }
            Self::Cancellation => "The evidence does not show whether this was cancelled.",
            Self::Share => "Write this share as an amount.",
            Self::Card => "Write a card by its last four digits.",
            Self::BareNumber => "If this is an amount, write it with its currency.",
            Self::VagueTime => "Write this time as a date.",
        }
    }
}

const UNKNOWN_WORD: &str =
    "The check does not know what this word says of the payment. Confirm it.";

/// "We refunded 49 to your card."
fn may_be_an_amount(clause: &Clause<'_>, at: usize) -> bool {
    use Tag::*;
    let before = clause.tags_before(at).find(|tag| !matches!(tag, Not | Only | Still));
    matches!(clause.tokens[at].value, Value::Figure(_))
        && clause
            .after(at)
            .is_none_or(|next| matches!(next, To | Preposition | Back | Comma | Both | Total))
        && matches!(
            before,
            Some(Refunded | Charged | Paid | Of | You | Issued | Preposition | Be | Auxiliary)
        )
        && !clause.tags_after(at).take(2).eq([To, Number])
        && !clause.has(&[Reference, OtherThing])
}

/// Whether a status word from which no claim was read may still say that money moved.
fn is_left_over(clause: &Clause<'_>, at: usize, of_money: bool) -> bool {
    use Tag::*;
    match clause.tokens[at].tag {
        _ if clause.stances[at].negated
            || referent::is_of_another_thing(clause, at)
            || clause.has(&[Attempted]) =>
        {
            false
        }
        Asked | Waiting | Take | Refunding => false,
        Arrived if clause.has(&[Payments, Entries]) && !clause.tokens[at].past => false,
        Outcome if clause.before(at) == Some(You) => true,
        // "The payment was made on Monday" only dates it.
        Issued => clause.has(&[Money]),
        Open | Held if clause.has(&[Disputed]) || clause.after(at) == Some(Number) => false,
        Back | Reissued | Approved => clause.tokens[at].past || !clause.has(&[Approved]),
        _ => of_money,
    }
}

fn is_money_word(tag: Tag) -> bool {
    use Tag::*;
    tag.is_payment_noun()
        || tag.is_selector()
        || matches!(
            tag,
            Id | Amount
                | Money
                | Refund
                | Hold
                | Both
                | Neither
                | Rest
                | Digits
                | Brand
                | Disputed
                | Twice
        )
}

/// Whether the word at `at` belongs to thanks or an apology, or only leads up to the payment:
/// "a quick breakdown of the charges".
fn is_framing(clause: &Clause<'_>, at: usize, first_money: Option<usize>) -> bool {
    use Tag::*;
    let courteous =
        clause.tokens.iter().rposition(|token| token.is(Courtesy)).is_some_and(|word| {
            !clause.tokens[word..].iter().any(|token| token.tag.is_finite_verb() || token.tag == We)
        });
    let is_noun = matches!(clause.before(at), Some(The | A | Plain | Unknown))
        && !matches!(clause.after(at), Some(The | A | It | They | Amount | Id));
    courteous || (is_noun && first_money.is_some_and(|money| at < money) && !clause.has(&[Issued]))
}
