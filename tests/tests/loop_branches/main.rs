//! The loop, over HTTP and through the real binary: what was sent, and how each case ended.

mod branches;
mod budgets;
mod caching;
mod gate;
mod history;
mod job;
mod people;
mod reads;
mod record;
mod relay;
mod resuming;
mod trial;
mod untrusted;
