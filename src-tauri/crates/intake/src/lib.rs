//! Mail and CSV files in, plain records out. What becomes of a record is decided elsewhere.

mod body;
mod file;
mod lines;
mod mail;
mod payments;
mod table;
mod tickets;

use std::path::{Path, PathBuf};

use counterfoil_domain::case::Letter;
use counterfoil_domain::{Code, Result, Time};
pub use file::files_in;
pub use payments::{DateOrder, DecimalMark, Export, Row};
use serde::{Deserialize, Serialize};
pub use tickets::{Columns, Sheet};
use ts_rs::TS;

use crate::file::Kind;

/// What a person settles where a file leaves it open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(default)]
pub struct ImportChoices {
    /// A label such as `windows-1252`, for a CSV file that is not Unicode.
    pub encoding: Option<String>,
    pub date_order: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    pub columns: Columns,
    /// The team's own addresses or domains, whose mail opens no case.
    pub team: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Skipped {
    pub file: String,
    /// Where the row or the message begins.
    pub line: u64,
    pub reason: String,
}

/// A message, and where it stands.
#[derive(Clone, Debug)]
pub struct Found {
    pub file: String,
    pub line: u64,
    /// Or why it is not a customer's message.
    pub letter: Result<Letter, String>,
}

/// What a file holds, as far as its beginning tells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FileContents {
    Mail,
    Tickets { sheet: Sheet },
    Payments,
}

pub fn contents(path: &Path, choices: &ImportChoices) -> Result<FileContents> {
    if file::kind(path)? != Kind::Table {
        return Ok(FileContents::Mail);
    }
    let table = tickets::open(path, choices)?;
    if payments::is_export(&table) {
        return Ok(FileContents::Payments);
    }
    Ok(FileContents::Tickets { sheet: tickets::sheet(table)? })
}

/// Every message of `.eml` files, mboxes, CSV files of tickets and folders of them. Mail comes
/// oldest first, so that a follow-up comes after what it follows.
pub fn messages_in(paths: &[PathBuf], choices: &ImportChoices) -> Result<Vec<Found>> {
    let (mut found, mut text) = (Vec::new(), 0);
    for path in files_in(paths)? {
        let more = messages(&path, choices)?;
        text += file::text_of(&more);
        found.extend(more);
        file::check_size(&path.display().to_string(), found.len(), text)?;
    }
    // A message without a date stays behind the one before it.
    let mut last = Time::default();
    let mut dated: Vec<_> = (found.into_iter())
        .map(|found| {
            last = found.letter.as_ref().ok().and_then(|it| it.envelope.sent).unwrap_or(last);
            (last, found)
        })
        .collect();
    dated.sort_by_key(|(sent, _)| *sent);
    Ok(dated.into_iter().map(|(_, found)| found).collect())
}

fn messages(path: &Path, choices: &ImportChoices) -> Result<Vec<Found>> {
    match file::kind(path)? {
        Kind::Message => mail::read_message(path),
        Kind::Mailbox => mail::read_mailbox(path),
        Kind::Table => match tickets::open(path, choices)? {
            table if payments::is_export(&table) => Err(Code::InvalidInput.because(format!(
                "{} is a Stripe payments export, not a list of tickets. `ledger import` loads it.",
                table.name
            ))),
            table => tickets::read(path, table, choices),
        },
    }
}
