//! A team's desk's outbox: a file for each write, outside the team's database.

use std::path::{Path, PathBuf};

use counterfoil_domain::journal::Document;
use counterfoil_facts::{Result, WriteId};
use counterfoil_ports::{Outbox, OutboxEntry};

use crate::disk::{self, io_error};
use crate::files;

pub(crate) struct FileOutbox(PathBuf);

impl FileOutbox {
    pub fn of(home: &Path) -> Self {
        Self(home.join("outbox"))
    }
}

impl Outbox for FileOutbox {
    fn put(&self, entry: &OutboxEntry) -> Result<()> {
        disk::prepare(&self.0)?;
        files::write_toml(&self.0, &file(&entry.write), entry)
    }

    fn get(&self, write: &WriteId) -> Result<Option<OutboxEntry>> {
        files::read_toml(&self.0, &file(write))
    }

    fn remove(&self, write: &WriteId) -> Result<()> {
        let path = self.0.join(file(write));
        match std::fs::remove_file(&path) {
            Err(fault) if path.exists() => Err(io_error("remove", &path, &fault)),
            _ => Ok(()),
        }
    }

    fn entries(&self) -> Vec<OutboxEntry> {
        let names = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        let names = names.filter_map(|file| file.file_name().into_string().ok());
        let names = names.filter(|name| name.ends_with(".toml"));
        names.filter_map(|name| files::read_toml(&self.0, &name).ok()?).collect()
    }
}

/// A write's id comes from the database, so it never becomes a path as it is.
fn file(write: &WriteId) -> String {
    format!("{}.toml", Document::of_text(write.as_str()).digest)
}
