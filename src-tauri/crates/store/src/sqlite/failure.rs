//! What can go wrong with the file, in words that name the remedy.

use std::io::ErrorKind;
use std::path::Path;

use counterfoil_facts::{Code, Error};
use rusqlite::ErrorCode;

pub(super) const SEALED: &str = "this workspace has moved to a team";

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Refused(#[from] Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Migration(#[from] rusqlite_migration::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("an index row cannot be read: {0}")]
    Index(#[from] serde_json::Error),
    #[error("{0}")]
    Damaged(String),
}

impl Failure {
    pub fn conflict() -> Self {
        crate::conflict().into()
    }

    pub fn explain(self, path: &Path) -> Error {
        const FULL: &str = "The disk is full. Free some space, and try again.";
        const READ_ONLY: &str = "It is read-only. Make it and its folder writable, and try again.";
        const RESTORE: &str = "It is damaged. Restore it from a backup.";
        const MOVED: &str = "It only reads now. If the move was cut short, `counterfoil team move` \
                             it again. Otherwise open the team, or `counterfoil team join` it.";
        const BUSY: &str = "An erasure, a move to a team or another program has it locked. Try \
                            again when that has ended.";
        let (code, remedy) = match &self {
            Self::Refused(error) => return error.clone(),
            Self::Sqlite(fault) if fault.to_string() == SEALED => (Code::Sealed, MOVED),
            Self::Index(_) | Self::Damaged(_) => (Code::Damaged, RESTORE),
            Self::Io(fault) => match fault.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded => (Code::Storage, FULL),
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                    (Code::Storage, READ_ONLY)
                }
                _ => (Code::Storage, "Check the folder, and try again."),
            },
            Self::Sqlite(fault) => match fault.sqlite_error_code() {
                Some(ErrorCode::DiskFull) => (Code::Storage, FULL),
                Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => (Code::Storage, READ_ONLY),
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                    (Code::Damaged, RESTORE)
                }
                Some(ErrorCode::DatabaseBusy) => (Code::Storage, BUSY),
                _ => (Code::Storage, "The disk may be full or failing. Check it, and try again."),
            },
            Self::Migration(_) => (Code::Storage, "It was left as it was."),
        };
        code.because(format!("Counterfoil cannot use {} ({self}). {remedy}", path.display()))
    }
}
