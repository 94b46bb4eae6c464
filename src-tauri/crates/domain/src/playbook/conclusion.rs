//! How the playbook ends a case.

use counterfoil_facts::PaymentId;
use counterfoil_facts::findings::Pattern;

use crate::briefs::{PaymentBrief, WriteBrief};
use crate::events::Outcome;

pub(super) enum Conclusion<'a> {
    Explained,
    /// The findings do not answer the question, and the customer has nothing more to tell.
    Unexplained,
    /// The customer has answered a question, and the playbook cannot read the answer.
    Answered,
    NothingFound,
    NeedsDetails,
    WhichSubscription,
    StillProcessing,
    CouldNotRead,
    PartlyRead,
    /// A person rejected the write, or approved less than the whole extra.
    LeftStanding(&'a WriteBrief),
    InDoubt(&'a WriteBrief),
    Escalate(Cause<'a>),
}

pub(super) enum Cause<'a> {
    Dispute,
    RefundFailed,
    UnknownState(&'a PaymentId),
    WriteFailed(&'a WriteBrief),
    Denied(&'a str),
    Suspended(&'a str),
    UnclearCapture(&'a PaymentBrief),
    /// Something is owed, and only a person can work out how much.
    AmountUnclear(Pattern),
    /// A schedule manages this second subscription.
    Scheduled(&'a str),
    KeepsChanging,
    OutOfTurns,
    AnswerRefused(&'a [String]),
}

impl Conclusion<'_> {
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Explained => Outcome::Resolved,
            Self::NothingFound | Self::NeedsDetails | Self::WhichSubscription => Outcome::NeedsInfo,
            Self::Unexplained
            | Self::Answered
            | Self::StillProcessing
            | Self::CouldNotRead
            | Self::PartlyRead
            | Self::LeftStanding(_)
            | Self::InDoubt(_) => Outcome::Unresolved,
            Self::Escalate(_) => Outcome::Escalate,
        }
    }
}
