//! A sweep's payments wait on disk, so that memory holds only the sieve and one set at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use counterfoil_facts::sweep::{Listed, Owner, Sieve};
use counterfoil_facts::{Code, Error, Result};

/// Its file has no name, and is gone when the process is.
pub struct Pile {
    file: BufWriter<File>,
    length: u64,
    line: Vec<u8>,
    sieve: Sieve,
}

/// The sets of payments that are worth comparing, each oldest first.
pub struct LookAlikes {
    file: BufReader<File>,
    sets: std::vec::IntoIter<Vec<u64>>,
}

fn failed(fault: impl std::fmt::Display) -> Error {
    Code::Io.because(format!("The sweep's temporary file failed: {fault}."))
}

impl Pile {
    pub fn new(folder: &Path, sieve: Sieve) -> Result<Self> {
        let file =
            BufWriter::with_capacity(1 << 18, tempfile::tempfile_in(folder).map_err(failed)?);
        Ok(Self { file, length: 0, line: Vec::new(), sieve })
    }

    pub fn add(&mut self, listed: &Listed) -> Result<()> {
        if self.sieve.note(listed, self.length) {
            self.line.clear();
            serde_json::to_writer(&mut self.line, listed).map_err(failed)?;
            self.line.push(b'\n');
            self.file.write_all(&self.line).map_err(failed)?;
            self.length += self.line.len() as u64;
        }
        Ok(())
    }

    /// All the payments of a customer with several subscriptions are compared.
    pub fn note_subscriber(&mut self, owner: &Owner) {
        self.sieve.note_subscriber(owner);
    }

    pub fn look_alikes(self) -> Result<LookAlikes> {
        let file = BufReader::with_capacity(1 << 10, self.file.into_inner().map_err(failed)?);
        Ok(LookAlikes { file, sets: self.sieve.look_alikes().into_iter() })
    }
}

impl LookAlikes {
    /// In the sets that are left.
    pub fn payments(&self) -> usize {
        self.sets.as_slice().iter().map(Vec::len).sum()
    }
}

impl Iterator for LookAlikes {
    type Item = Result<Vec<Listed>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut line = String::new();
        let read = |place| {
            line.clear();
            self.file.seek(SeekFrom::Start(place)).map_err(failed)?;
            self.file.read_line(&mut line).map_err(failed)?;
            serde_json::from_str(&line).map_err(failed)
        };
        Some(self.sets.next()?.into_iter().map(read).collect())
    }
}
