//! The Stripe client over HTTP: against the practice ledger, and against small servers for the
//! shapes that the ledger never produces.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod ledger;
mod lookups;
mod outcomes;
mod rig;
mod shapes;
mod stub;
mod writes;
