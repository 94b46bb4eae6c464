//! What the suites and the benchmarks share: workspaces, servers and a desktop of their own.

pub mod bus;
pub mod crowd;
pub mod export;
pub mod helpdesks;
pub mod json;
pub mod mail;
pub mod messages_api;
pub mod office;
pub mod packed;
mod passphrase;
pub mod practice;
pub mod process;
pub mod relay;
pub mod replay;
pub mod snapshot;
pub mod stepped;
pub mod team;
pub mod tripwire;
pub mod window;
