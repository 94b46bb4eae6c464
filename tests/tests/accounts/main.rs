//! Several accounts, and PayPal among them. Each test works the real binary, and then asks the
//! ledgers what happened.

mod adding;
mod gaps;
mod kills;
mod lookups;
mod shop;
mod sweeps;
mod teams;
mod writes;
