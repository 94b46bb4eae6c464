//! Text for a terminal.

mod case;
mod delivery;
pub mod review;
mod subscription;
mod write;

use std::collections::BTreeMap;

use counterfoil_facts::text::name_of;
use counterfoil_facts::{AccountName, Time};

pub use case::{case, overview, payments, rows, steps, verdict};
pub use delivery::delivery;
pub use write::{effect, goes_and_stays, remedy, towards_approval, towards_remedy, write, writes};

/// A JSON name as words: `awaiting approval`.
pub fn words(value: &impl serde::Serialize) -> String {
    name_of(value).replace('_', " ")
}

pub fn time(time: Time) -> String {
    time.timestamp().strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
}

/// Someone's words, set off so that no line of them can pass for one of ours.
pub fn quoted(text: &str) -> String {
    text.lines()
        .map(|line| format!("  │ {line}").trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

/// Columns as wide as their widest cell, or `empty` if there are no rows.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>, empty: &str) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned()
    };
    if rows.is_empty() {
        empty.to_owned()
    } else {
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// Such as "398 confirmed, 2 withdrawn".
pub fn tally(states: impl IntoIterator<Item = String>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for state in states {
        *counts.entry(state).or_default() += 1;
    }
    counts.iter().map(|(state, count)| format!("{count} {state}")).collect::<Vec<_>>().join(", ")
}

pub fn count(number: usize, one: &str, several: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { several })
}

pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Accounts are named only where something is outside the Stripe key's.
fn are_worth_naming<'a>(accounts: impl IntoIterator<Item = &'a AccountName>) -> bool {
    accounts.into_iter().any(|account| *account != AccountName::default())
}
