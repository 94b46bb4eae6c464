//! The Claude Messages API, through the official SDK. One call is one attempt: retries, budgets
//! and what a stop reason means are the loop's business.

mod batches;
mod client;
mod failure;
mod fault;
mod masking;
mod message;
mod model;
pub mod models;
mod pages;
mod prompt;
mod request;
mod stream;

pub use client::{Claude, DEFAULT_URL, Route};
pub use prompt::prompt;
