//! The loop, over HTTP and through the real binary: what was sent, and how each case ended.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod branches;
mod budgets;
mod gate;
mod history;
mod job;
mod people;
mod reads;
mod record;
mod relay;
mod trial;
mod untrusted;
