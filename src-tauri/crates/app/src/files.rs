//! Files that appear whole or not at all, and are on disk once they have appeared.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use counterfoil_facts::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::disk::{io_error, read, sync_name};
use crate::scratch::Scratch;

/// A private file that takes its name only once it is whole. Dropping it leaves nothing behind.
pub(crate) struct Partial {
    pub out: BufWriter<NamedTempFile>,
    name: PathBuf,
    _scratch: Option<Scratch>,
}

impl Partial {
    /// Where `to` is a link to a file, it is the file behind the link that is replaced.
    pub fn new(to: &Path) -> Result<Self> {
        Self::begin(to, None)
    }

    /// For customers' words: not even a kill leaves them behind for long.
    pub fn noted_in(home: &Path, to: &Path) -> Result<Self> {
        Self::begin(to, Some(home))
    }

    fn begin(to: &Path, home: Option<&Path>) -> Result<Self> {
        // The kind alone, since the whole fault names the temporary file.
        let unwritable = |fault: io::Error| io_error("write", to, &fault.kind());
        let name = to.canonicalize().or_else(|_| std::path::absolute(to)).map_err(unwritable)?;
        let scratch = home.map(|home| Scratch::beside(&name, home)).transpose()?;
        let folder = scratch.as_ref().map_or(name.with_file_name(""), |it| it.path().to_owned());
        let file = NamedTempFile::with_prefix_in(".partial-", folder).map_err(unwritable)?;
        Ok(Self { out: BufWriter::new(file), name, _scratch: scratch })
    }

    pub fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).map_err(|fault| io_error("write", &self.name, &fault))?;
        self.finish()
    }

    pub fn finish(self) -> Result<()> {
        let unwritable = |fault: &io::Error| io_error("write", &self.name, fault);
        let file = self.out.into_inner().map_err(|fault| unwritable(fault.error()))?;
        file.as_file().sync_all().map_err(|fault| unwritable(&fault))?;
        file.persist(&self.name).map_err(|fault| unwritable(&fault.error))?;
        sync_name(&self.name);
        Ok(())
    }
}

pub(crate) fn write(to: &Path, bytes: &[u8]) -> Result<()> {
    Partial::new(to)?.finish_with(bytes)
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|fault| io_error("write", to, &fault))?;
    sync_name(to);
    Ok(())
}

/// `None` if there is no such file.
pub(crate) fn read_toml<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Option<T>> {
    let path = folder.join(name);
    let parsed = read(&path)?.map(|text| toml::from_str(&text)).transpose();
    parsed.map_err(|fault| io_error("read", &path, &fault.message()))
}

pub(crate) fn write_toml(folder: &Path, name: &str, value: &impl Serialize) -> Result<()> {
    let path = folder.join(name);
    let text = toml::to_string(value).map_err(|fault| io_error("write", &path, &fault))?;
    write(&path, text.as_bytes())
}
