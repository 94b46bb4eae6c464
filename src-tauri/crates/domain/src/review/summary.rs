//! A case in figures and codes, with nobody's words. It is stored beside the case.

use std::collections::BTreeMap;

use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::money::Money;
use counterfoil_facts::{CaseId, Time, digest};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Review;
use crate::case::{Case, CaseState, StopCause};
use crate::run::Outcome;
use crate::writes::{Write, WriteKind, WriteState};

/// The share of words, in per cent, above which an edit is heavy.
pub(super) const HEAVY_EDIT: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Summary {
    pub id: CaseId,
    pub opened: Time,
    pub updated: Time,
    pub state: CaseState,
    /// Of the driver's latest answer.
    pub outcome: Option<Outcome>,
    /// What the case was about, even if a refund has since put it right.
    pub finding: Option<FindingKind>,
    /// Every stop, oldest first.
    pub stops: Vec<StopCause>,
    pub flags: Vec<Flag>,
    pub replies: usize,
    /// Each refund that the provider has, and that has not failed.
    pub refunded: Vec<Money>,
    /// For each approved write, from its proposal to its last approval.
    pub seconds_to_approval: Vec<u64>,
    pub turns: u64,
    /// `None` when a model with no price was used.
    pub micro_usd: Option<u64>,
    pub protocol_faults: u32,
    pub failed_attempts: u32,
    pub incomplete_answers: u32,
    pub review: Option<Review>,
}

/// Why a case is put before a reviewer, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    UnresolvedWrite,
    RefundWithoutDuplicate,
    ConfirmedSentences,
    BlockedDraft,
    HeavyEdit,
    Stopped,
}

impl Flag {
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::UnresolvedWrite => "A write was unresolved",
            Self::RefundWithoutDuplicate => "Refund with no duplicate",
            Self::ConfirmedSentences => "Sentences vouched for",
            Self::BlockedDraft => "A draft was blocked",
            Self::HeavyEdit => "Heavily edited",
            Self::Stopped => "The run stopped",
        }
    }
}

impl Summary {
    /// Whether nothing has happened in the case since a review.
    pub fn is_reviewed(&self) -> bool {
        self.review.as_ref().is_some_and(|review| review.at >= self.updated)
    }
}

impl Case {
    pub fn summary(&self) -> Summary {
        let (past, total, faults) = (&self.past, self.run.total, self.run.faults);
        let refunds = || self.writes.iter().filter(|write| write.kind() == WriteKind::Refund);
        let left = |write: &Write| !write.attempts.is_empty() || write.refund.is_some();
        let flags = [
            (Flag::UnresolvedWrite, past.unresolved_write),
            (Flag::RefundWithoutDuplicate, refunds().any(|it| left(it) && !it.proposal.duplicate)),
            (
                Flag::ConfirmedSentences,
                self.released.iter().any(|it| !it.release.confirmed.is_empty()),
            ),
            (Flag::BlockedDraft, past.blocked_draft),
            (Flag::HeavyEdit, past.heavy_edit),
            (Flag::Stopped, !past.stops.is_empty()),
        ];
        let paid = refunds().filter(|it| it.state == WriteState::Confirmed && !it.refund_failed);
        let approved = self.writes.iter().filter(|it| left(it) || it.state == WriteState::Prepared);
        Summary {
            id: self.id.clone(),
            opened: self.opened,
            updated: self.updated,
            state: self.state(),
            outcome: past.outcome,
            finding: self.subject(),
            stops: past.stops.clone(),
            flags: flags.into_iter().filter_map(|(flag, raised)| raised.then_some(flag)).collect(),
            replies: self.released.len(),
            refunded: paid.map(|write| write.proposal.money).collect(),
            seconds_to_approval: approved
                .filter_map(|it| Some(it.approvals.last()?.at.since(it.proposed_at).as_secs()))
                .collect(),
            turns: total.turns,
            micro_usd: (total.unpriced_tokens == 0).then_some(total.micro_usd),
            protocol_faults: faults.protocol_faults,
            failed_attempts: faults.failed_attempts,
            incomplete_answers: faults.incomplete_answers,
            review: past.review.clone(),
        }
    }

    fn subject(&self) -> Option<FindingKind> {
        match self.writes.iter().find(|write| write.proposal.duplicate).map(Write::kind) {
            Some(WriteKind::Refund) => Some(FindingKind::SettledTwice),
            Some(WriteKind::Void) => Some(FindingKind::HoldAndSettled),
            None if self.past.wordless => None,
            None => self.evidence.findings().first().map(|finding| finding.kind),
        }
    }
}

/// The draw rests on the id alone, so every desk makes the same one, and a higher rate only adds.
pub fn is_sampled(id: &CaseId, percent: u64) -> bool {
    let digest = digest(&["sample", id.as_str()]);
    u64::from_str_radix(&digest[..12], 16).is_ok_and(|draw| draw % 100 < percent)
}

/// The per cent of the words of both texts that the other one lacks. Their order plays no part.
pub(super) fn share_changed(draft: &str, released: &str) -> usize {
    if draft == released {
        return 0;
    }
    let (mut surplus, mut words) = (BTreeMap::<&str, isize>::new(), 0);
    for (text, sign) in [(draft, 1), (released, -1)] {
        for word in text.split_whitespace() {
            *surplus.entry(word).or_default() += sign;
            words += 1;
        }
    }
    (surplus.values().map(|count| count.unsigned_abs()).sum::<usize>() * 100).div_ceil(words.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_has_its_rate_and_a_higher_rate_keeps_every_case() {
        let drawn = |percent| -> Vec<_> {
            (0..4_000).filter(|n| is_sampled(&format!("case_{n}").into(), percent)).collect()
        };
        let (few, more) = (drawn(5), drawn(20));
        assert!((150..250).contains(&few.len()), "{}", few.len());
        assert!(few.iter().all(|case| more.contains(case)));
        assert_eq!((drawn(0).len(), drawn(100).len()), (0, 4_000));
    }

    #[test]
    fn an_edit_is_measured_in_words() {
        assert_eq!(share_changed("one two\nthree", "one  two three"), 0);
        assert_eq!(share_changed("one two three four", "one two three five"), 25);
        assert_eq!(share_changed("one two", "three"), 100);
        assert_eq!(share_changed("", " "), 0);
    }
}
