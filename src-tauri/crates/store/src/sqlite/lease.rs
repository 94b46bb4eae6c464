//! Leases as file locks, which the system lifts the moment their holder dies.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(super) struct FileLease {
    file: File,
    path: PathBuf,
}

pub(super) fn take(folder: &Path, name: &str) -> io::Result<Option<FileLease>> {
    fs::create_dir_all(folder)?;
    // An adopted write's id comes from outside, so no name becomes a path as it is.
    let path = folder.join(hex::encode(&name.as_bytes()[..name.len().min(100)]));
    let file = super::private_file(&path)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(fault)) => return Err(fault),
    }
    // Its last holder removed and marked it after we opened it, so this lock guards nothing.
    let removed = file.metadata()?.len() > 0;
    Ok((!removed).then(|| FileLease { file, path }))
}

impl Drop for FileLease {
    fn drop(&mut self) {
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.file.write_all(b"removed");
        }
    }
}
