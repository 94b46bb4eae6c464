//! Where a reply may be sent, and what keeps it back.

use std::time::Duration;

use counterfoil_facts::time::DAY;
use counterfoil_facts::{ChannelName, Code, Email, Result, Time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::context::Context;
use super::explained;
use super::release::ReleaseOrder;
use crate::case::{Case, Delivery};
use crate::events::{DeliveryState, Recall, Route};
use crate::workspace::{PRACTICE_CHANNEL, Workspace};

/// A reply that could not leave for this long goes back to a person.
const LONGEST_WAIT: Duration = DAY.saturating_mul(3);

/// What an agent asks for when sending.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, TS)]
pub struct SendOrder {
    pub release: ReleaseOrder,
    /// A mailbox, in place of the way by which the case came.
    pub via: Option<ChannelName>,
    /// How many messages of the conversation the agent has read. `None` for those before the draft.
    pub seen: Option<u64>,
}

/// Whom a reply would reach, where the channel decides that. An empty address is nobody's for sure.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audience(pub Option<Vec<Email>>);

impl Audience {
    pub fn is_only(&self, recipient: &Email) -> bool {
        let is_them = |all: &Vec<Email>| matches!(&all[..], [only] if only.same_as(recipient));
        self.0.as_ref().is_none_or(is_them)
    }

    pub fn require_only(&self, recipient: &Email) -> Result<()> {
        if self.is_only(recipient) {
            return Ok(());
        }
        Err(Code::RecipientUnverified.because(format!(
            "Nothing was sent. {} Put that right in the helpdesk, or write to {recipient} through \
             a mailbox.",
            Recall::OtherAudience.plain_words()
        )))
    }
}

pub fn route(case: &Case, workspace: &Workspace, via: Option<&ChannelName>) -> Result<Route> {
    let own = case.origin.route();
    let practice = (!workspace.kind.has_real_payments()).then(|| PRACTICE_CHANNEL.into());
    let chosen = match own {
        Some(own) if via.is_none_or(|via| *via == own.channel) => {
            return workspace.channel(&own.channel).map(|_| own);
        }
        _ => via.cloned().or(practice).ok_or_else(|| {
            Code::NoChannel.because(
                "This case came by no channel. Choose a mailbox to send from, or copy the reply.",
            )
        })?,
    };
    if !workspace.channel(&chosen)?.is_mailbox() {
        return Err(Code::NoChannel
            .because(format!("This case is no ticket in {chosen}. Choose a mailbox.")));
    }
    Ok(Route { channel: chosen, ticket: None })
}

/// Refuses a reply to a conversation that has moved on.
pub fn is_up_to_date(case: &Case, seen: Option<u64>) -> Result<()> {
    let correspondence = &case.correspondence;
    if seen.unwrap_or(correspondence.drafted_after) >= correspondence.messages {
        return Ok(());
    }
    let who =
        if correspondence.colleagues_reply.is_some() { "A colleague" } else { "The customer" };
    Err(Code::ReplyOutdated.because(format!(
        "{who} has written since this reply was drafted, so it was not sent. Read that first."
    )))
}

/// Refuses while the customer may or may not have the last reply.
pub fn has_no_doubt(case: &Case) -> Result<()> {
    let why = match case.correspondence.open_delivery().map(|delivery| delivery.state) {
        Some(DeliveryState::Sending) => "The last reply is being sent. Try again in a moment.",
        Some(DeliveryState::Unknown) => {
            "Nobody knows whether the last reply was sent. Look, and say which it is, first."
        }
        _ => return Ok(()),
    };
    Err(Code::DeliveryOpen.because(why))
}

/// Why "send all" leaves this draft to an agent, if it does.
pub(crate) fn needs_own_look(case: &Case, text: &str) -> Option<&'static str> {
    let correspondence = &case.correspondence;
    let was_released = case.releases().iter().any(|released| released.release.text == text);
    let reasons = [
        (correspondence.open_delivery().is_some(), "Its last reply is not through yet."),
        (correspondence.colleagues_reply.is_some(), "A colleague has answered this customer."),
        (correspondence.draft_is_behind(), "The customer has written since the draft."),
        (was_released, "These very words were sent or copied before."),
        (case.origin.sender_failed(), "The sender's address may be forged."),
        (correspondence.is_solved, "The ticket has been solved."),
        (explained::is_about_something_else(case), "It does not seem to be about a payment."),
    ];
    reasons.into_iter().find_map(|(holds, why)| holds.then_some(why))
}

/// Why no desk is to try it any longer, if none is.
pub fn why_given_up(delivery: &Delivery, workspace: &Workspace, now: Time) -> Option<String> {
    if let Err(removed) = workspace.channel(&delivery.route.channel) {
        return Some(removed.message);
    }
    let last = delivery.why.as_deref().unwrap_or("No desk is connected to its channel.");
    (now.since(delivery.asked) > LONGEST_WAIT).then(|| format!("It waited for three days. {last}"))
}

/// Whether the backup that was restored holds it as unfinished. It may have gone since.
pub(crate) fn is_from_before_a_restore(delivery: &Delivery, cx: &Context<'_>) -> bool {
    cx.workspace.restore.as_ref().is_some_and(|restore| delivery.asked <= restore.at)
}

/// Where a channel keeps no mark of ours, our own reply comes back as anyone's, as does a copied
/// one. If it has yet to leave, somebody has sent it by hand.
pub fn may_be_ours(case: &Case, text: &str) -> bool {
    let open = case.correspondence.open_delivery();
    let untried = open.filter(|it| it.state == DeliveryState::Queued && it.attempts == 0);
    case.releases().iter().enumerate().any(|(place, released)| {
        untried.is_none_or(|delivery| delivery.release != place)
            && letters(&released.release.text) == letters(text)
    })
}

/// A text without what its way through HTML may change.
pub fn letters(text: &str) -> String {
    let text = text.replace("amp;", "").replace("&nbsp;", "").replace("&#123;", "{");
    text.replace("&lt;", "<").replace("&gt;", ">").split_whitespace().collect()
}

/// Whether a message is older than all of the case. Channels count whole seconds, and one with no
/// date is not.
pub fn is_from_before(case: &Case, sent: Option<Time>) -> bool {
    sent.is_some_and(|sent| sent.seconds() < conversation_began(case).seconds())
}

/// A channel is searched from this time on for what belongs to the case.
pub fn conversation_began(case: &Case) -> Time {
    let sent = case.origin.envelopes.iter().filter_map(|envelope| envelope.sent);
    sent.chain([case.opened]).min().unwrap_or(case.opened)
}
