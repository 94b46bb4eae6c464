//! This desk's note of which released replies belong in a file.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use counterfoil_facts::{CaseId, Result, Time};

use crate::disk::{self, io_error};
use crate::files;

/// Names each release just before it is committed, by case and time, so it holds nobody's words.
/// A line whose release never happened matches nothing.
pub(super) struct Filing {
    unsaved: PathBuf,
    last_saved: PathBuf,
}

pub(super) type Noted = Vec<(CaseId, Time)>;

impl Filing {
    pub fn of(home: &Path) -> Self {
        Self { unsaved: home.join("replies.unsaved"), last_saved: home.join("replies.saved") }
    }

    pub fn note(&self, case: &CaseId, at: Time) -> Result<()> {
        let first = !self.unsaved.exists();
        let append = || {
            let mut file = File::options().create(true).append(true).open(&self.unsaved)?;
            // The line break comes first, so that a torn line cannot spoil the next.
            file.write_all(format!("\n{case} {at}").as_bytes())?;
            file.sync_data()
        };
        append().map_err(|fault| io_error("write", &self.unsaved, &fault))?;
        if first {
            disk::sync_name(&self.unsaved);
        }
        Ok(())
    }

    pub fn unsaved(&self) -> Result<Noted> {
        read(&self.unsaved)
    }

    pub fn last_saved(&self) -> Result<Noted> {
        read(&self.last_saved)
    }

    pub fn mark_saved(&self) -> Result<()> {
        files::rename(&self.unsaved, &self.last_saved)
    }
}

fn read(path: &Path) -> Result<Noted> {
    let text = disk::read(path)?.unwrap_or_default();
    let lines = text.lines().filter_map(|line| line.split_once(' '));
    Ok(lines.filter_map(|(case, at)| Some((case.into(), at.parse().ok()?))).collect())
}
