//! What both programs stand on: homes, keys and files, and which adapter is behind each of the
//! desk's ports.

pub mod accounts;
pub mod backup;
mod backup_lists;
mod chains;
pub mod channels;
mod clients;
mod connections;
mod desk;
mod disk;
pub mod doctor;
pub mod drill;
pub mod eml;
pub mod erasure;
pub mod export;
mod files;
pub mod filing;
mod guessing;
mod home;
mod keys;
mod local;
mod logging;
mod membership;
mod mode;
mod outbox;
mod passphrase;
pub mod pasted;
pub mod people;
pub mod practice;
mod providers;
mod random;
mod register;
mod scratch;
pub mod settings;
pub mod team;
mod vault;
pub mod workspaces;

pub use clients::ModelChoice;
pub use desk::{Desk, Session};
pub use home::{Homes, LEDGER_FILE, exists};
pub use keys::{KeySource, KeyStatus, unattended};
pub use logging::init_logging;
pub use membership::TeamAddress;
pub use mode::Mode;
