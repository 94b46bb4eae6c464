//! The ids of the erased cases, in a file of their own, so that they outlive a restore of a
//! workspace that can no longer be read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use counterfoil_facts::{CaseId, Result};
use counterfoil_ports::ErasureRegister;

use crate::disk;

const FILE: &str = "erased.txt";

/// A torn line names no case.
pub fn read(home: &Path) -> Result<Vec<CaseId>> {
    let text = disk::read(&home.join(FILE))?.unwrap_or_default();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    Ok(words.filter(|word| !word.is_empty()).map(CaseId::from).collect())
}

/// It only appends, so that two processes lose nothing of each other's.
pub fn add(home: &Path, cases: impl IntoIterator<Item = CaseId>) -> Result<()> {
    let known = BTreeSet::from_iter(read(home)?);
    let new = cases.into_iter().filter(|id| !known.contains(id));
    let lines: Vec<_> = new.map(|id| id.to_string()).collect();
    if lines.is_empty() {
        return Ok(());
    }
    disk::append_lines(&home.join(FILE), lines)
}

/// The register of the workspace in this folder.
pub struct Register(pub PathBuf);

impl ErasureRegister for Register {
    fn erased(&self) -> Result<Vec<CaseId>> {
        read(&self.0)
    }
}
