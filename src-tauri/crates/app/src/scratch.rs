//! Temporary folders for copies of customers' words. Each is noted in the workspace's folder, so
//! that one which a killed process left behind is found and removed, wherever it is.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use counterfoil_facts::Result;
use counterfoil_ports::Random;

use crate::disk::{io_error, private_folder, sync_name};
use crate::random::SystemRandom;

const PREFIX: &str = ".partial-";
const NOTE_ENDING: &str = "lock";

/// A private folder, which is removed when this is dropped.
pub(crate) struct Scratch {
    folder: PathBuf,
    note: PathBuf,
    /// The note, locked for as long as the folder is in use.
    _in_use: File,
}

impl Scratch {
    /// On the same disk as `file`, so that what is made in it can be renamed to that.
    pub fn beside(file: &Path, home: &Path) -> Result<Self> {
        let unwritable = |fault: io::Error| io_error("write", file, &fault.kind());
        let name = format!("{PREFIX}{}", SystemRandom.hex(12));
        let folder = std::path::absolute(file).map_err(unwritable)?.with_file_name(&name);
        let note = home.join(name).with_extension(NOTE_ENDING);
        let in_use = write_note(&note, &folder).map_err(|it| io_error("write in", home, &it))?;
        let scratch = Self { folder, note, _in_use: in_use };
        private_folder().create(&scratch.folder).map_err(unwritable)?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // If it fails, the note stays for the next sweep.
        let _ = remove(&self.folder, &self.note);
    }
}

fn write_note(note: &Path, folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(note)?;
    file.lock()?;
    file.write_all(&serde_json::to_vec(folder.as_os_str())?)?;
    file.sync_all()?;
    sync_name(note);
    Ok(file)
}

fn remove(folder: &Path, note: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder).and_then(|()| fs::remove_file(note)) {
        Err(fault) if fault.kind() == ErrorKind::NotFound => {
            let _ = fs::remove_file(note);
            Ok(())
        }
        removed => removed,
    }
}

/// Removes the folders whose makers have died.
pub(crate) fn sweep(home: &Path) -> Result<()> {
    // A restore begins in the folder above, before it knows the backup to be of practice.
    let above = home.parent().filter(|_| home.ends_with("practice"));
    let entries = [home].into_iter().chain(above).flat_map(fs::read_dir).flatten().flatten();
    let notes = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
    for note in notes.map(|entry| entry.path()) {
        if let Some(folder) = abandoned(&note) {
            remove(&folder, &note).map_err(|fault| io_error("remove", &folder, &fault))?;
        }
    }
    Ok(())
}

fn abandoned(note: &Path) -> Option<PathBuf> {
    note.extension().filter(|ending| *ending == NOTE_ENDING)?;
    // A note is locked before it is written, so one that is read first cannot be taken for dead.
    let folder = PathBuf::from(serde_json::from_slice::<OsString>(&fs::read(note).ok()?).ok()?);
    File::open(note).ok()?.try_lock_shared().ok()?;
    (folder.file_name() == note.file_stem()).then_some(folder)
}
