//! A helpdesk's export of tickets. Columns are found by name, or chosen.

use std::path::Path;

use counterfoil_domain::events::Envelope;
use counterfoil_domain::letter::Letter;
use counterfoil_facts::text::shorten;
use counterfoil_facts::{Code, Email, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::file::{self, MOST_TEXT};
use crate::table::{Table, key};
use crate::ticket_columns::{EMAIL, ID, MESSAGE, SUBJECT};
use crate::{ImportChoices, Placed, body, letter, payments};

/// By name, or by number from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "TicketColumns")]
pub struct Columns {
    pub email: Option<String>,
    pub message: Option<String>,
    pub subject: Option<String>,
    pub id: Option<String>,
}

/// What a person needs in order to choose columns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "TicketSheet")]
pub struct Sheet {
    pub names: Vec<String>,
    pub first_row: Vec<String>,
    /// Those that are recognised.
    pub columns: Columns,
}

pub(crate) fn open(path: &Path, choices: &ImportChoices) -> Result<Table> {
    let Columns { email, message, subject, id } = &choices.columns;
    let chosen: Vec<_> =
        [email, message, subject, id].into_iter().flatten().map(|it| key(it)).collect();
    Table::open(path, choices.encoding.as_deref(), |key| {
        [EMAIL, MESSAGE, SUBJECT, ID].iter().any(|names| names.contains(&key))
            || chosen.iter().any(|name| name == key && name.parse::<usize>().is_err())
            || payments::is_known(key)
    })
}

pub(crate) fn sheet(mut table: Table) -> Result<Sheet> {
    let filled = table.advance()?;
    let cells = (0..table.header.len()).filter(|_| filled);
    let [email, message, subject, id] = [EMAIL, MESSAGE, SUBJECT, ID]
        .map(|names| table.column(names).map(|column| table.header[column].clone()));
    Ok(Sheet {
        first_row: cells.map(|column| shorten(table.cell(Some(column)), 80)).collect(),
        columns: Columns { email, message, subject, id },
        names: table.header,
    })
}

/// Adds to `notes` what a person should know about the file.
pub(crate) fn read(
    path: &Path,
    mut table: Table,
    choices: &ImportChoices,
    notes: &mut Vec<String>,
) -> Result<Vec<Placed<Letter>>> {
    // Tickets are held in memory, so their limit is lower than a table's.
    file::open(path, MOST_TEXT)?;
    let chosen = &choices.columns;
    let file = table.name.clone();
    let email = column(&table, chosen.email.as_deref(), EMAIL)?;
    let message = column(&table, chosen.message.as_deref(), MESSAGE)?;
    let subject = column(&table, chosen.subject.as_deref(), SUBJECT)?;
    let id = column(&table, chosen.id.as_deref(), ID)?;
    let lacking = |what: &str, flag: &str, table: &Table| {
        Code::ColumnsNeeded.because(format!(
            "{file} has no column that is known to hold the {what}. Name it with {flag}. Its \
             columns are: {}.",
            table.column_names()
        ))
    };
    let no_address = lacking("customer's email address", "--email-column", &table);
    if email.is_none() {
        return Err(no_address);
    }
    match (message, subject) {
        (Some(_), _) => {}
        (None, None) => return Err(lacking("customer's message", "--message-column", &table)),
        (None, Some(_)) => notes.push(format!(
            "{file} has no column of messages, so each ticket's subject stands for its words. If \
             one of these holds them, import the file again and name it with --message-column: {}.",
            table.column_names()
        )),
    }
    let mut found = Vec::new();
    let mut any_address = false;
    while table.advance()? {
        file::check_size(&file, found.len() + 1, 0)?;
        if [email, message, subject].into_iter().any(|column| table.is_garbled(column)) {
            let why = "the text is not UTF-8. Save the file as CSV UTF-8, or name its encoding, \
                       such as --encoding windows-1252.";
            return Err(table.refuse(Code::UnknownEncoding, why));
        }
        any_address |= table.cell(email).contains('@');
        let letter = match table.misshapen() {
            Some(why) => Err(why),
            None => letter([email, message, subject, id].map(|column| table.cell(column))),
        };
        found.push(Placed { file: file.clone(), line: table.line, item: letter });
    }
    // A column such as "Customer" may hold names.
    let guessed_wrong = !any_address && !found.is_empty() && chosen.email.is_none();
    if guessed_wrong { Err(no_address) } else { Ok(found) }
}

/// An empty choice means no column.
fn column(table: &Table, chosen: Option<&str>, names: &[&str]) -> Result<Option<usize>> {
    let Some(chosen) = chosen else { return Ok(table.column(names)) };
    let numbered = || chosen.parse::<usize>().ok()?.checked_sub(1);
    let exact = table.header.iter().position(|name| name == chosen);
    match exact.or_else(|| table.column(&[&key(chosen)])).or_else(numbered) {
        _ if chosen.is_empty() => Ok(None),
        Some(column) if column < table.header.len() => Ok(Some(column)),
        _ => Err(Code::ColumnsNeeded.because(format!(
            "{} has no column {:?}. Its columns are: {}.",
            table.name,
            shorten(chosen, 60),
            table.column_names()
        ))),
    }
}

fn letter([email, message, subject, id]: [&str; 4]) -> Result<Letter, String> {
    if email.is_empty() {
        return Err("It has no email address.".into());
    }
    let sender = Email::parse(email).map_err(|error| error.message)?;
    let text =
        if body::looks_like_html(message) { body::from_html(message) } else { message.into() };
    let filled = |cell: &str| (!cell.is_empty()).then(|| body::one_line(cell));
    let envelope = Envelope { subject: filled(subject), ticket: filled(id), ..Envelope::default() };
    letter::of_words(sender, &text, envelope)
}
