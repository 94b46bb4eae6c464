//! What a cancellation's card adds: both subscriptions, and who asked.

use serde::Serialize;
use ts_rs::TS;

use super::related::SubscriptionView;
use crate::case::{Case, Write};
use crate::events::{Envelope, SenderCheck};

#[derive(Clone, Debug, Serialize, TS)]
pub struct CancellationView {
    pub goes: SubscriptionView,
    pub stays: SubscriptionView,
    pub at_period_end: bool,
    pub identical: bool,
    /// Their latest message. `None` if they have not written.
    pub customer_words: Option<String>,
    /// How far it is known that those words came from the case's address.
    pub address_check: String,
}

impl CancellationView {
    pub(super) fn of(case: &Case, write: &Write) -> Option<Self> {
        let action = write.proposal.action.as_cancellation()?;
        let view = |id: &str| case.evidence.subscription(id).map(SubscriptionView::of);
        Some(Self {
            goes: view(action.subscription.as_str())?,
            stays: view(action.keeps.as_str())?,
            at_period_end: action.at_period_end,
            identical: write.proposal.duplicate,
            customer_words: case.customer_words().map(Into::into),
            address_check: address_check(case, write),
        })
    }
}

fn address_check(case: &Case, write: &Write) -> String {
    let envelope = case.origin.latest_envelope();
    if let (Some(how), None) = (&case.origin.address_verified, envelope) {
        return format!("An agent corrected the address, and wrote: {how}");
    }
    if case.customer_words().is_none() {
        let provider = write.provider();
        return format!(
            "The customer has not written. The address is the one that {provider} has."
        );
    }
    match envelope {
        Some(Envelope { sender_check: Some(SenderCheck::Failed), ticket: Some(_), .. }) => {
            "Not verified. It was given in a chat, where anyone can give any address.".into()
        }
        Some(Envelope { sender_check: Some(SenderCheck::Failed), .. }) => {
            "The mail server's check of the sender failed, so the mail may be forged.".into()
        }
        Some(Envelope { author: Some(author), .. }) => {
            format!("Not checked. The mail came from {author}, and only named this address.")
        }
        Some(Envelope { via: Some(via), .. }) => {
            format!("Not checked. The message was passed on by {}.", via.address)
        }
        Some(Envelope { sender_check: Some(SenderCheck::Passed), .. }) => {
            "The mail server confirmed that the mail came from this address's domain.".into()
        }
        Some(Envelope { ticket: Some(ticket), .. }) => {
            format!(
                "It is the requester's address on ticket {ticket}. Counterfoil checked no more."
            )
        }
        _ => "Not checked. Anyone can put this address on a message.".into(),
    }
}
