//! What stands in for the world in practice: ledgers that speak as Stripe and PayPal do, a
//! mailbox, and cases to work on them.

mod fault;
pub mod ledger;
mod ledger_file;
pub mod mailbox;
pub mod paypal;
pub mod scenarios;
