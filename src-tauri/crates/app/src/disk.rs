//! What every file and folder of ours has in common.

use std::fs::{self, DirBuilder, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use counterfoil_facts::{Code, Error, Result};

/// A new name survives a power cut only once its folder is synced. Windows and some network file
/// systems have no way to do that, so a failure is no error.
pub(crate) fn sync_name(file: &Path) {
    let folder = std::path::absolute(file).and_then(|it| File::open(it.with_file_name("")));
    let _ = folder.and_then(|folder| folder.sync_all());
}

/// `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(fault) if fault.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).map_err(|fault| io_error("read", path, &fault)),
    }
}

/// To a private file, which is made if need be. They begin on a new line, after any torn one.
pub(crate) fn append_lines(path: &Path, lines: impl IntoIterator<Item = String>) -> Result<()> {
    let text: String = lines.into_iter().map(|line| format!("\n{line}")).collect();
    let append = || {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.create(true).append(true).open(path)?;
        file.write_all((text + "\n").as_bytes())?;
        file.sync_all()
    };
    append().map_err(|fault| io_error("write", path, &fault))?;
    sync_name(path);
    Ok(())
}

pub(crate) fn io_error(verb: &str, path: &Path, fault: &dyn std::fmt::Display) -> Error {
    Code::Io.because(format!("Counterfoil cannot {verb} {}: {fault}.", path.display()))
}

/// Makes a folder that only its owner can enter.
pub(crate) fn prepare(folder: &Path) -> Result<()> {
    private_folder().recursive(true).create(folder).map_err(|it| io_error("make", folder, &it))
}

pub(crate) fn private_folder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
}
