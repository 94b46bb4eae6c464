//! Writes.

mod wire;

pub use wire::{Action, Payer, RefundReason, Request, SendOutcome, Sent, WriteKind, WriteState};
