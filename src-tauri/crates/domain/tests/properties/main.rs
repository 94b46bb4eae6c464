//! Seeded properties of the loop and the journal, and directed tests of rare orders of events.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod accounts;
mod arbitrary;
mod batches;
mod compaction;
mod host;
mod journal;
mod life;
mod present;
mod races;
mod replay;
mod the_loop;
