//! Everything that can be put to the rules about a case.

use counterfoil_facts::payments::ReadStart;
use counterfoil_facts::text::Words;
use counterfoil_facts::{
    BatchId, CallId, ChannelName, DeliveryId, Email, Name, PaymentId, RefundId, Subject, Time,
    WriteId,
};
use counterfoil_reply::Language;
use serde::{Deserialize, Serialize};

use super::fetched::Fetched;
use super::listed::Listed;
use crate::actions::{Amendment, NewWrite};
use crate::batch::Returned;
use crate::case::{Epoch, Mark};
use crate::events::{
    AfterRelease, DriverFailure, Envelope, Handed, Outgoing, Saving, Sent, Settlement, SourceKey,
    Target, TicketNews, Turn,
};
use crate::rules::sending::Audience;
use crate::workspace::Driver;

/// A command is recorded with the events that came of it, and replay gives it again. Only replay
/// under the same rules reads it, so this is no stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Command {
    // What customers and sweeps bring
    Open {
        email: Email,
        text: Words,
    },
    OpenSwept {
        email: Email,
        text: Words,
        found: Vec<Target>,
        sources: Vec<SourceKey>,
    },
    CustomerWrote {
        text: Words,
    },
    /// What came with the customer's words just before.
    NoteEnvelope {
        envelope: Box<Envelope>,
        sources: Vec<SourceKey>,
    },

    // What happens at a channel
    ColleagueReplied {
        text: Words,
        source: SourceKey,
    },
    TicketSolved {
        solved: Time,
    },
    /// Closes it, if its ticket is solved and nothing is owed.
    CloseWithTicket,
    TicketTold {
        news: TicketNews,
        told: bool,
    },

    // Sending a reply
    /// Follows the release that it is to send.
    Queue {
        via: Option<ChannelName>,
        seen: Option<u64>,
    },
    Attempt {
        delivery: DeliveryId,
        began: ReadStart,
        audience: Audience,
    },
    Handed {
        delivery: DeliveryId,
        attempts: u32,
        handed: Handed,
    },
    Filed {
        delivery: DeliveryId,
    },
    Bounced {
        message_id: String,
        status: Option<String>,
    },
    Settle {
        settlement: Settlement,
    },

    // What people do to a case
    Instruct {
        text: Words,
    },
    /// An internal note, which no driver and no customer sees.
    Note {
        text: Words,
    },
    Assign {
        person: Option<Name>,
    },
    Close,
    Reopen,
    Cancel,
    Retry {
        driver: Option<Driver>,
    },
    ExtendBudget,
    ChooseLanguage {
        language: Language,
    },
    Link {
        target: Target,
        billed: Option<Email>,
        verified: Option<Words>,
    },
    Unlink {
        target: Target,
    },
    RuleOut {
        payment: PaymentId,
    },
    Readdress {
        email: Email,
        verified: Words,
    },
    SaveDraft {
        text: Words,
    },
    Release {
        text: Words,
        confirmed: Vec<Words>,
        then: Option<AfterRelease>,
        began: ReadStart,
    },
    ReleaseAsShown {
        text: Words,
        /// A paragraph for everyone in an incident, which the agent has vouched for.
        shared: Option<Words>,
        began: ReadStart,
    },
    Review {
        score: u8,
        comment: Option<Words>,
    },
    CommentOnStep {
        seq: u64,
        text: Words,
    },
    Erase,

    // What people decide about a write
    Propose {
        write: NewWrite,
        explanation: Words,
    },
    Edit {
        write: WriteId,
        amendment: Amendment,
    },
    Approve {
        write: WriteId,
        solo_reason: Option<Words>,
    },
    ApproveRemedy {
        shown: Vec<WriteId>,
        left_out: Vec<WriteId>,
        solo_reason: Option<Words>,
    },
    KeepSubscription {
        subscription: Subject,
        at_period_end: bool,
    },
    Reject {
        write: WriteId,
        why: Words,
    },
    HoldBack {
        write: WriteId,
    },
    TakeOver {
        write: WriteId,
    },
    MatchRefund {
        write: WriteId,
        refund: RefundId,
    },
    Abandon {
        write: WriteId,
        why: Words,
    },
    Adopt {
        refund: RefundId,
    },

    // Sending a write
    TakeUp {
        write: WriteId,
    },
    /// A desk that may not send this write has nothing `outgoing`, and only looks.
    Check {
        write: WriteId,
        outgoing: Option<Outgoing>,
        #[serde(flatten)]
        read: Fetched,
    },
    CheckListed {
        write: WriteId,
        listed: Listed,
    },
    Sent {
        write: WriteId,
        attempt: usize,
        sent: Sent,
    },
    WithdrawRestored {
        restored: Time,
    },

    // The loop
    LeaveToWorker,
    LeaveToPlaybook {
        saving: Saving,
    },
    StartRun,
    /// Starts a run only if the last was interrupted, or what it waited for has happened.
    ResumeRun,
    Advance {
        epoch: Epoch,
    },
    TakeTurn {
        asked: Mark,
        turn: Box<Turn>,
        ms: u64,
    },
    TakeFailure {
        asked: Mark,
        failure: DriverFailure,
        ms: u64,
    },
    /// The read that a tool call asked for.
    TakeRead {
        call: CallId,
        ms: u64,
        #[serde(flatten)]
        read: Fetched,
    },
    /// A lookup that the desk made for itself.
    TakeLookup {
        #[serde(flatten)]
        read: Fetched,
    },
    JoinBatch {
        batch: BatchId,
    },
    TakeBatchResult {
        batch: BatchId,
        returned: Returned,
    },
}
