//! The reply check, on model-labelled replies and on each of its rules.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod answers;
mod cancelling;
mod certainty;
mod corpus;
mod customers;
mod host;
mod ledgers;
mod paypal;
mod prices;
mod properties;
mod rules;
mod subscribers;
mod subscriptions;
mod times;
