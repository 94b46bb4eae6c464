//! The use cases, as small services behind the ports. Each asks the rules what to do, commits that,
//! and only then acts.

mod administration;
mod approvals;
mod batch_log;
mod batches;
mod bulk_approvals;
mod cache;
mod cases;
mod collector;
mod courier;
mod erasures;
mod exports;
mod handling;
mod inbox;
mod job;
mod journal;
mod lookups;
mod pile;
mod prefetch;
mod reconciler;
mod reconciliation;
mod replies;
mod restores;
mod reviews;
mod runner;
mod runs;
mod seat;
mod services;
mod situation;
mod sweeps;
mod tables;
mod undertakings;
mod worker;
mod writes;

pub use cache::{Current, Loaded};
pub use inbox::CaseImport;
pub use job::{Job, Progress, Refusal, distinct};
pub use journal::{Journal, Sharing};
pub use pile::{LookAlikes, Pile};
pub use reconciliation::Reconciled;
pub use runs::Runs;
pub use seat::Seat;
pub use services::{Services, Workbench};
pub use undertakings::keep_own_writes;
