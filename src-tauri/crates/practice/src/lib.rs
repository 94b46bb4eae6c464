pub mod ledger;
pub mod scenarios;
