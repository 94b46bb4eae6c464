//! Stage 3: what a clause says happened. Nothing here looks at the evidence.

mod admissions;
mod directness;
mod meanings;
pub mod referent;
mod requests;
mod status;
pub mod unclaimed;

use crate::sentences::{Clause, Mode};
use crate::span::Span;
use crate::words::{Tag, Value};

pub use self::admissions::Admissions;
pub use self::status::{Stage, Status};

#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub status: Status,
    pub span: Span,
    pub mode: Mode,
    pub negated: bool,
    /// The reading is a guess, so a contradiction goes to a person.
    pub unsure: bool,
    /// Said of how things stand now, and not of what once happened.
    pub current: bool,
    /// It only names the thing: "the refund", "your dispute".
    pub mention: bool,
    /// It is made outright, and not inside some other thought.
    pub direct: bool,
}

impl Claim {
    pub fn affirms(&self) -> bool {
        self.mode == Mode::Stated && !self.negated
    }

    /// Whether two claims say much the same, as "issued" and "on its way" do.
    pub fn is_like(&self, other: &Self) -> bool {
        let both = |test: fn(Status) -> bool| test(self.status) && test(other.status);
        let untaken = |claim: &Self| {
            if claim.negated { claim.status.is_taking() } else { claim.status.is_open() }
        };
        let of_a_hold = |status: Status| status == Status::Hold || status.ends_a_hold();
        let kinds = [Status::is_taking, Status::is_completion, Status::is_open, of_a_hold];
        let exists = [self.status, other.status].contains(&Status::Refund(Stage::Exists));
        (untaken(self) && untaken(other))
            || (self.negated == other.negated
                && (self.status == other.status
                    || ((exists || self.negated) && both(Status::is_of_refund))
                    || kinds.into_iter().any(both)))
    }
}

/// `of_refund` says that a pronoun would stand for a refund.
pub fn claims(clause: &Clause<'_>, of_refund: bool) -> Vec<Claim> {
    let reader = Reader { clause, of_refund };
    let mut claims: Vec<Claim> =
        (0..clause.tokens.len()).filter_map(|at| reader.claim(at)).collect();
    // "No refund was issued" denies the issuing; "the refund failed" needs no second claim.
    let exists = Status::Refund(Stage::Exists);
    if claims.iter().any(|claim| {
        claim.status.is_of_refund() && claim.status != exists && claim.mode == Mode::Stated
    }) {
        let attempted = clause.has(&[Tag::Attempted, Tag::Requested]);
        claims.retain(|claim| claim.status != exists || (attempted && claim.negated));
    }
    // "The hold was released" is no claim that it is still held.
    if claims
        .iter()
        .any(|claim| !claim.negated && claim.mode == Mode::Stated && claim.status.ends_a_hold())
    {
        for claim in
            claims.iter_mut().filter(|claim| matches!(claim.status, Status::Pending | Status::Hold))
        {
            claim.status = Status::Hold;
            claim.current = false;
        }
    }
    claims
}

struct Reader<'a> {
    pub clause: &'a Clause<'a>,
    pub of_refund: bool,
}

impl Reader<'_> {
    fn claim(&self, at: usize) -> Option<Claim> {
        let clause = self.clause;
        let token = clause.tokens[at];
        let stance = clause.stances[at];
        if !token.tag.is_status()
            && !matches!(
                token.tag,
                Tag::Refund | Tag::Refunds | Tag::Payment | Tag::Payments | Tag::Original
            )
        {
            return None;
        }
        let status = self.status(at)?;
        let linked = clause.tags_before(at).find(|tag| {
            !matches!(tag, Tag::A | Tag::Only | Tag::Plain | Tag::Preposition | Tag::Find)
        });
        let describes = clause.noun_after(at).is_some_and(Tag::is_payment_noun);
        let labelled = matches!(linked, Some(Tag::Colon | Tag::Cell))
            && clause.after(at) != Some(Tag::Preposition);
        let current = !describes && (labelled || matches!(linked, Some(Tag::Be | Tag::Still)))
            || (status == Status::Hold && !stance.negated && !clause.has(&[Tag::Auxiliary]))
            || (status.is_of_refund() && clause.before(at) == Some(Tag::Have))
            || (status.is_request() && clause.has(&[Tag::Have]));
        let mere_mention = status == Status::Refund(Stage::Exists)
            && !stance.negated
            && !clause.has(&[Tag::Find, Tag::Attempted, Tag::Have]);
        let direct = directness::is_direct(clause, at) && stance.mode == Mode::Stated;
        let unsure = !direct
            || token.value == Value::Guessed
            || mere_mention
            || matches!(token.tag, Tag::Waiting | Tag::Attempted)
                && status != Status::Refund(Stage::Exists)
            || status == Status::Mended;
        // In "I can't see the refund on the disputed charge", neither noun is denied.
        let describes = describes || clause.after(at) == Some(Tag::Money);
        let given = (describes || matches!(token.tag, Tag::Hold | Tag::Disputed | Tag::Refund))
            && clause.before(at) == Some(Tag::The);
        // "It is not part of the dispute" does deny it.
        let given = given
            && (describes
                || token.tag == Tag::Refund
                || clause.tags_before(at).nth(1) == Some(Tag::Preposition)
                    && token.tag == Tag::Hold
                || !clause.tags_before(at).any(|tag| tag == Tag::Be));
        let unsure = unsure || (given && stance.negated);
        let negated =
            (stance.negated && !given) != matches!(token.tag, Tag::Unrefunded | Tag::Undisputed);

        let mode = match stance.mode {
            Mode::Supposed if status.is_of_refund() && directness::was_carried_out(clause, at) => {
                Mode::Stated
            }
            // "No separate credit appears" is about the statement, not the refund.
            Mode::Stated
                if negated
                    && clause
                        .tokens
                        .get(at + 1)
                        .is_some_and(|next| next.value == Value::Habitual) =>
            {
                Mode::Supposed
            }
            Mode::Stated if token.value == Value::Habitual => Mode::Promised,
            mode => mode,
        };
        // "It cost you nothing", "it took no money".
        let negated = negated
            || (token.tag.is_status()
                && clause.after(at) == Some(Tag::No)
                && clause.tags_after(at).nth(1).is_none_or(|object| {
                    matches!(object, Tag::Money | Tag::Payment | Tag::Preposition | Tag::AtAll)
                }));
        // "Refunded: $0.00".
        let is_zero = |at: usize| matches!(clause.tokens[at].value, Value::Figure(figure) if figure.is_zero());
        let zero = clause.positions(Tag::Amount).last().is_some_and(is_zero)
            && clause.positions(Tag::Amount).count() == 1;
        let negated = negated || zero;
        let unsure = unsure || zero;
        // What the customer cannot see may be there all the same.
        let unsure = unsure
            || (negated
                && clause.tags_before(at).any(|tag| tag == Tag::You)
                && clause.has(&[Tag::Find]));
        let noun =
            matches!(status, Status::Refund(Stage::Exists) | Status::Hold | Status::Disputed);
        let determiner =
            clause.tags_before(at).find(|tag| !tag.is_selector() && *tag != Tag::Amount);
        let mention = (noun || describes || clause.after(at) == Some(Tag::Amount))
            && determiner == Some(Tag::The);
        Some(Claim { status, span: token.span, mode, negated, unsure, current, mention, direct })
    }
}
