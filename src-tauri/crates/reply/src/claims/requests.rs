//! "I have asked for a refund": the write that a clause says is under way.

use super::status::{Stage, Status};
use crate::sentences::Clause;
use crate::words::Tag;

/// The write that "asked", "requested" or "awaiting approval" says is under way.
pub(super) fn request(clause: &Clause<'_>, at: usize, topic_is_refund: bool) -> Option<Status> {
    use Tag::*;
    let token = clause.tokens[at];
    let awaited =
        token.tag == Unapproved || (token.tag == Waiting && clause.has(&[Approved, Asked]));
    // "I have asked a colleague to look at the refund" asks for none.
    let errand = clause
        .positions(To)
        .any(|to| to > at && matches!(clause.after(to), Some(Plain | Unknown | Find)));
    let made = (token.past || clause.before(at) == Some(Be))
        && token.tag != Waiting
        && !errand
        && !clause.tags_before(at).any(|tag| tag == You);
    if clause.stances[at].negated || !(awaited || made) {
        return None;
    }
    let refund = clause.has(&[Refund, Refunds, Refunded, Back, Reissued])
        || (topic_is_refund && (awaited || clause.has(&[New])));
    match () {
        () if refund && (awaited || clause.has(&[New, Reissued, Rest])) => {
            Some(Status::Refund(Stage::Proposed))
        }
        () if refund => Some(Status::Refund(Stage::Requested)),
        () if clause.has(&[Voided, Gone]) && !clause.has(&[Subscription]) => {
            Some(Status::VoidRequested)
        }
        () if awaited || clause.has(&[Reversed]) => Some(Status::Refund(Stage::Proposed)),
        () => None,
    }
}
