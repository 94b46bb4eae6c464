//! Exports that are for reading, and that nothing reads back.

use counterfoil_reply::Wording;
use std::io::Write;
use std::path::Path;

use counterfoil_facts::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CaseJournal, Transcript, finance, page, unwritable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ExportFormat")]
pub enum Format {
    Bundle,
    Html,
    Csv,
}

impl Format {
    /// What a file's name suggests.
    pub fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "html" | "htm" => Self::Html,
            "csv" => Self::Csv,
            _ => Self::Bundle,
        }
    }
}

/// Written a case at a time.
pub enum Sheet<W> {
    /// Transcripts, to print.
    Page(W),
    /// A row for each write.
    Writes(W),
}

impl<W: Write> Sheet<W> {
    /// `None` for a bundle, which is no sheet. `origin` says where a page's cases come from.
    pub fn begin(format: Format, out: W, origin: &str) -> Result<Option<Self>> {
        let (mut sheet, start) = match format {
            Format::Bundle => return Ok(None),
            Format::Html => (Self::Page(out), page::start(origin).into_bytes()),
            Format::Csv => (Self::Writes(out), finance::headings()?),
        };
        sheet.write(&start)?;
        Ok(Some(sheet))
    }

    pub fn case(&mut self, journal: &CaseJournal, wording: &Wording) -> Result<()> {
        let bytes = match self {
            Self::Page(_) => {
                page::case(&Transcript::of(journal, wording)?).into_string().into_bytes()
            }
            Self::Writes(_) => finance::rows(journal)?,
        };
        self.write(&bytes)
    }

    pub fn finish(mut self) -> Result<()> {
        match self {
            Self::Page(_) => self.write(page::END.as_bytes()),
            Self::Writes(_) => Ok(()),
        }
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let (Self::Page(out) | Self::Writes(out)) = self;
        out.write_all(bytes).map_err(unwritable)
    }
}
