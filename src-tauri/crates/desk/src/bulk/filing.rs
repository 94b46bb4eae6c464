//! The file that many replies go into, and this desk's note of which replies belong in it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use counterfoil_domain::text::inert_cell;
use counterfoil_domain::{CaseId, Code, Error, Result, Time};
use tempfile::NamedTempFile;

use super::FiledReply;

/// Names each release just before it is committed, by case and time, so it holds nobody's words.
/// A line whose release never happened matches nothing.
pub(super) struct Filing {
    unsaved: PathBuf,
    last_saved: PathBuf,
}

pub(super) type Noted = Vec<(CaseId, Time)>;

fn failed(path: &Path, fault: impl std::fmt::Display) -> Error {
    Code::Io.because(format!("{} cannot be written: {fault}.", path.display()))
}

impl Filing {
    pub fn of(home: &Path) -> Self {
        Self { unsaved: home.join("replies.unsaved"), last_saved: home.join("replies.saved") }
    }

    pub fn note(&self, case: &CaseId, at: Time) -> Result<()> {
        let append = || {
            let mut file = File::options().create(true).append(true).open(&self.unsaved)?;
            // The line break comes first, so that a torn line cannot spoil the next.
            file.write_all(format!("\n{case} {at}").as_bytes())?;
            file.sync_data()
        };
        append().map_err(|fault| failed(&self.unsaved, fault))
    }

    pub fn unsaved(&self) -> Result<Noted> {
        read(&self.unsaved)
    }

    pub fn last_saved(&self) -> Result<Noted> {
        read(&self.last_saved)
    }

    pub fn mark_saved(&self) -> Result<()> {
        fs::rename(&self.unsaved, &self.last_saved).map_err(|fault| failed(&self.last_saved, fault))
    }
}

fn read(path: &Path) -> Result<Noted> {
    let text = match fs::read_to_string(path) {
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => String::new(),
        text => text.map_err(|fault| {
            Code::Io.because(format!("{} cannot be read: {fault}.", path.display()))
        })?,
    };
    let lines = text.lines().filter_map(|line| line.split_once(' '));
    Ok(lines.filter_map(|(case, at)| Some((case.into(), at.parse().ok()?))).collect())
}

/// Where replies go, known to be writable before any is released.
#[derive(Clone, Debug)]
pub struct ReplyFile {
    path: PathBuf,
    format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Mbox,
    Csv,
}

impl ReplyFile {
    /// The name's ending chooses the format.
    pub fn at(path: PathBuf) -> Result<Self> {
        let ending = path.extension().map(|it| it.to_string_lossy().to_lowercase());
        let format = match ending.as_deref() {
            Some("mbox") => Format::Mbox,
            Some("csv") => Format::Csv,
            _ => {
                return Err(Code::InvalidInput.because(format!(
                    "{} does not end in .mbox or .csv, which is how the format is chosen.",
                    path.display()
                )));
            }
        };
        if path.is_dir() {
            return Err(failed(&path, "it is a folder"));
        }
        let file = Self { path, format };
        file.temporary()?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn format(&self) -> Format {
        self.format
    }

    fn temporary(&self) -> Result<NamedTempFile> {
        let folder = self.path.parent().filter(|it| *it != Path::new(""));
        NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))
            .map_err(|fault| failed(&self.path, fault.kind()))
    }

    /// The file appears whole or not at all.
    pub(super) fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut file = self.temporary()?;
        let written = file.write_all(bytes).and_then(|()| file.as_file().sync_all());
        written.map_err(|fault| failed(&self.path, fault))?;
        file.persist(&self.path).map(drop).map_err(|fault| failed(&self.path, fault))
    }
}

/// One message of an mboxrd file.
pub(super) fn mbox_entry(at: Time, message: &[u8]) -> Vec<u8> {
    let date = at.timestamp().strftime("%a %b %e %H:%M:%S %Y");
    let mut entry = format!("From counterfoil {date}\n");
    for line in String::from_utf8_lossy(message).lines() {
        let quote = if line.trim_start_matches('>').starts_with("From ") { ">" } else { "" };
        entry.extend([quote, line, "\n"]);
    }
    (entry + "\n").into_bytes()
}

pub(super) fn csv(replies: &[FiledReply]) -> Result<Vec<u8>> {
    let unwritable = |fault: &dyn std::fmt::Display| failed(Path::new("The CSV"), fault);
    // Without this mark, Excel takes UTF-8 for the system's code page.
    let mut table = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let rows = replies.iter().map(|FiledReply { case, to, released_at, text }| {
        [case.to_string(), to.to_string(), released_at.to_string(), text.clone()]
    });
    for row in [["case", "to", "released_at", "text"].map(String::from)].into_iter().chain(rows) {
        let cells = row.iter().map(|cell| inert_cell(cell).into_owned());
        table.write_record(cells).map_err(|fault| unwritable(&fault))?;
    }
    table.into_inner().map_err(|fault| unwritable(&fault))
}
