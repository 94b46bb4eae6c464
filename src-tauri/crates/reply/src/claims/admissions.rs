//! What a reply owns up to anywhere in it, which keeps a half truth from misleading.
//!
//! "We issued a refund" is true of one that failed only if the reply also says that it failed.

use crate::sentences::{Clause, Mode, Sentence};
use crate::words::Tag::*;

#[derive(Clone, Copy, Default)]
pub struct Admissions {
    pub failure: bool,
    /// Something is unfinished, in any words.
    pub pending: bool,
    /// Something is called pending outright.
    pub says_pending: bool,
    pub ended_hold: bool,
}

impl Admissions {
    pub fn of(sentences: &[Sentence<'_>]) -> Self {
        let mut admits = Self::default();
        for tokens in sentences.iter().flat_map(Sentence::clauses) {
            let clause = Clause::new(tokens, false);
            for (token, stance) in tokens.iter().zip(&clause.stances) {
                let affirmed = stance.mode == Mode::Stated && !stance.negated;
                let undone = !clause.conditional
                    && stance.negated
                    && matches!(token.tag, Done | Settled | Arrived);
                admits.failure |= (undone && token.tag != Arrived)
                    || (affirmed && matches!(token.tag, Failed | Voided));
                admits.says_pending |= affirmed && token.tag == Pending;
                admits.pending |= undone || (affirmed && matches!(token.tag, Pending | OnItsWay));
                admits.ended_hold |=
                    !stance.negated && matches!(token.tag, Voided | Expired | Gone | Reversed);
            }
        }
        admits
    }
}
