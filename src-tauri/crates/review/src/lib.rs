//! Transcripts, bundles, replay and reports. It knows only the domain, so it is offline by
//! construction.

mod books;
pub mod bundle;
mod finance;
mod journal;
mod page;
mod queue;
mod report;
mod rows;
mod sheet;
mod transcript;

use counterfoil_facts::{Code, Error, Time};

pub use books::{Books, Movement, TiedOut};
pub use journal::{CaseAtStep, CaseJournal};
pub use queue::{Queue, QueueFilter, QueueRow};
pub use report::{Count, Dates, Report, Section, Spread, Tally};
pub use sheet::{Format, Sheet};
pub use transcript::{CheckedReply, EditKind, Field, Moment, Transcript};

fn unwritable(fault: impl std::fmt::Display) -> Error {
    Code::Io.because(format!("The export cannot be written: {fault}."))
}

fn utc(time: Time) -> String {
    time.timestamp().strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// A cost of a few tenths of a cent should not read as nothing.
pub fn dollars(micro_usd: u64) -> String {
    let places = if (1..1_000_000).contains(&micro_usd) { 4 } else { 2 };
    format!("${:.places$}", micro_usd as f64 / 1e6)
}
