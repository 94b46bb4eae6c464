//! What stands in for the world in practice: a ledger that speaks as Stripe does, and cases to work
//! on it.

pub mod ledger;
pub mod scenarios;
