//! "I have asked for a refund": the write that a clause says is under way.

use super::status::{Stage, Status};
use crate::sentences::Clause;
use crate::words::Tag;

impl Clause<'_> {
    /// The write that "asked", "requested" or "awaiting approval" says is under way.
    pub(super) fn request(&self, at: usize, topic_is_refund: bool) -> Option<Status> {
        use Tag::*;
        let token = self.tokens[at];
        let awaited =
            token.tag == Unapproved || (token.tag == Waiting && self.has(&[Approved, Asked]));
        // "I have asked a colleague to look at the refund" asks for none.
        let errand = self
            .positions(To)
            .any(|to| to > at && matches!(self.after(to), Some(Plain | Unknown | Find)));
        let made = (token.past || self.before(at) == Some(Be))
            && token.tag != Waiting
            && !errand
            && !self.tags_before(at).any(|tag| tag == You);
        if self.stances[at].negated || !(awaited || made) {
            return None;
        }
        let refund = self.has(&[Refund, Refunds, Refunded, Back, Reissued])
            || (topic_is_refund && (awaited || self.has(&[New])));
        match () {
            () if refund && (awaited || self.has(&[New, Reissued, Rest])) => {
                Some(Status::Refund(Stage::Proposed))
            }
            () if refund => Some(Status::Refund(Stage::Requested)),
            () if self.has(&[Voided, Gone]) && !self.has(&[Subscription]) => {
                Some(Status::VoidRequested)
            }
            () if awaited || self.has(&[Reversed]) => Some(Status::Refund(Stage::Proposed)),
            () => None,
        }
    }
}
