//! What a desk has of its own, outside the store.

use counterfoil_facts::Name;
use counterfoil_facts::{CaseId, Digest, Result, Time, WriteId};
use serde::{Deserialize, Serialize};

/// The writes that were approved or taken over at this desk.
pub trait Outbox: Send + Sync {
    /// Durable once it returns.
    fn put(&self, entry: &OutboxEntry) -> Result<()>;

    fn get(&self, write: &WriteId) -> Result<Option<OutboxEntry>>;

    fn remove(&self, write: &WriteId) -> Result<()>;

    /// One that cannot be read is left out here, and is an error when it is asked for.
    fn entries(&self) -> Vec<OutboxEntry>;
}

/// This is a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OutboxEntry {
    pub case: CaseId,
    pub write: WriteId,
    /// Of the proposal, and of how many approvals it had: one that is approved anew needs a new entry.
    pub proposal: Digest,
    /// Who gave the last approval. An entry comes before its commit, and if that fails, nobody
    /// else's approval may use it. Earlier versions left this out.
    pub approver: Option<Name>,
    /// When this desk last asked the provider about it.
    pub tried: Time,
}

/// The cases that have been erased. It outlives a restore, which brings their words back.
pub trait ErasureRegister: Send + Sync {
    fn erased(&self) -> Result<Vec<CaseId>>;
}

/// For ids and salts, which nobody may guess.
pub trait Random: Send + Sync {
    /// Its last 48 bits, at least, are all random.
    fn draw(&self) -> u128;

    /// Up to 32 hex digits.
    fn hex(&self, digits: usize) -> String {
        format!("{:032x}", self.draw()).split_off(32 - digits)
    }
}
