//! What can go wrong with a response, and the limits past which it is refused.

use anthropic::Error;

/// About twice the stream of the longest output that any model gives.
pub(crate) const MAX_RESPONSE_BYTES: usize = 32 << 20;

/// Several times the longest turn that the loop's `max_tokens` allows, searches included. It is
/// measured as it is stored, since its event has to fit a line of a bundle.
pub(crate) const MAX_TURN_BYTES: usize = 4 << 20;

pub(crate) enum Fault {
    Sdk(Error),
    /// The data of an `error` event.
    ErrorEvent(String),
    /// What was wrong with the response.
    Broken(&'static str),
    Stalled,
    TooLarge,
    TurnTooLarge,
}
