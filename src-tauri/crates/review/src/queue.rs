//! Which cases are put before a reviewer.

use counterfoil_domain::view::{Summary, is_sampled};
use counterfoil_facts::Email;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum QueueFilter {
    /// Flagged or sampled, and not reviewed since the case last changed.
    #[default]
    Waiting,
    Reviewed,
    All,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Queue {
    /// How many cases fit the filter, listed or not.
    pub total: u64,
    pub cases: Vec<QueueRow>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct QueueRow {
    #[serde(flatten)]
    pub summary: Summary,
    /// Empty once erased.
    pub email: Email,
    pub sampled: bool,
    pub reviewed: bool,
    /// The finding, in plain words.
    pub headline: Option<String>,
    /// Each flag, and the sample, in plain words.
    pub reasons: Vec<String>,
}

impl QueueRow {
    pub fn new(summary: Summary, email: Email, sampled: bool) -> Self {
        let flags = summary.flags.iter().map(|flag| flag.plain_words());
        let reasons = flags.chain(sampled.then_some("Random sample")).map(str::to_owned).collect();
        let headline = summary.finding.map(|finding| finding.plain_words().to_owned());
        Self { reviewed: summary.is_reviewed(), summary, email, sampled, headline, reasons }
    }

    /// A case is drawn only once the customer has had a reply, so that there is work to judge.
    pub fn is_drawn(summary: &Summary, percent: u64) -> bool {
        summary.replies > 0 && is_sampled(&summary.id, percent)
    }
}

impl QueueFilter {
    pub fn admits(self, summary: &Summary, percent: u64) -> bool {
        match self {
            Self::Waiting => {
                !summary.is_reviewed()
                    && (!summary.flags.is_empty() || QueueRow::is_drawn(summary, percent))
            }
            Self::Reviewed => summary.is_reviewed(),
            Self::All => true,
        }
    }

    /// What waits goes by its most pressing flag and then by age; the rest, the newest first.
    pub fn sort(self, summaries: &mut [Summary]) {
        match self {
            Self::Waiting => {
                summaries
                    .sort_by_key(|it| (it.flags.is_empty(), it.flags.first().copied(), it.opened));
            }
            Self::Reviewed | Self::All => summaries.sort_by_key(|it| std::cmp::Reverse(it.opened)),
        }
    }
}
