//! The PayPal client over HTTP: against the practice ledger, through a tap that records each
//! exchange and can put another answer in its place.

mod access;
mod books;
mod ledger;
mod lookups;
mod outside;
mod rig;
mod schema;
mod searching;
mod states;
mod sweeps;
mod tap;
mod writes;
