//! Stripe's payments export, of any generation. Columns are found by name.

mod amounts;
mod dates;
mod layout;
mod row;
mod spelling;

use std::path::Path;

use counterfoil_facts::{Code, Result};
use counterfoil_ports::Skipped;

use self::layout::Layout;
use self::row::{Doubts, Problem};
use self::spelling::Spelling;
use crate::ImportChoices;
use crate::file::{self, Kind};
use crate::table::Table;

pub(crate) use self::layout::{is_export, is_known};
pub use amounts::DecimalMark;
pub use dates::DateOrder;
pub use row::Row;

const MOST_ROWS: u64 = 5_000_000;

/// An export that is read row by row, so that its size does not matter.
pub struct Export {
    table: Table,
    layout: Layout,
    spelling: Spelling,
    doubts: Doubts,
    rows: u64,
    charges: u64,
    first_unreadable: Option<Skipped>,
}

impl Export {
    pub fn open(path: &Path, choices: &ImportChoices) -> Result<Self> {
        if file::kind(path)? != Kind::Table {
            return Err(Code::InvalidInput.because(format!(
                "{} is mail, not a Stripe payments export. `case import` takes it.",
                path.display()
            )));
        }
        let table = Table::open(path, choices.encoding.as_deref(), is_known)?;
        let layout = Layout::of(&table)?;
        let spelling = Spelling::new(path, choices);
        let doubts = Doubts::default();
        Ok(Self { table, layout, spelling, doubts, rows: 0, charges: 0, first_unreadable: None })
    }

    /// The next charge or skipped row. An error refuses the whole file.
    pub fn next_row(&mut self) -> Result<Option<Result<Row<'_>, Skipped>>> {
        if !self.table.advance()? {
            return match &self.first_unreadable {
                Some(Skipped { file, line, reason }) if self.charges == 0 => {
                    Err(Code::InvalidInput
                        .because(format!("No row of {file} could be read. Line {line}: {reason}")))
                }
                _ => Ok(None),
            };
        }
        self.rows += 1;
        if self.rows > MOST_ROWS {
            return Err(Code::TooLarge.because(format!(
                "{} has more than the limit of {MOST_ROWS} rows. Export a shorter period.",
                self.table.name
            )));
        }
        let table = &self.table;
        let skipped = |reason| Skipped { file: table.name.clone(), line: table.line, reason };
        Ok(Some(match row::read(table, &self.layout, &mut self.spelling, &mut self.doubts) {
            Ok(row) => {
                self.charges += 1;
                Ok(row)
            }
            Err(Problem::NoId) => Err(skipped("It has no id, so it is not a charge.".into())),
            Err(Problem::Unreadable(reason)) => {
                self.first_unreadable.get_or_insert_with(|| skipped(reason.clone()));
                Err(skipped(reason))
            }
            Err(Problem::Refused(error)) => return Err(error),
        }))
    }

    /// What a person should know about the rows read so far.
    pub fn notes(&self) -> Vec<String> {
        self.layout.notes().chain(self.doubts.notes()).collect()
    }
}
