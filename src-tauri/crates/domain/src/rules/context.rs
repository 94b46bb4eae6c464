//! Everything outside the case that a decision may depend on.

use counterfoil_facts::{DeskId, Digest, Time};

use crate::events::WriteRow;
use crate::journal::Actor;
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub now: Time,
    pub actor: &'a Actor,
    pub desk: &'a DeskId,
    /// Other desks write to the same journal, so what it says is not this desk's own word.
    pub shared: bool,
    pub workspace: &'a Workspace,
    /// The digest of the workspace's terms.
    pub terms: &'a Digest,
    pub setups: Setups<'a>,
    /// The same customer's writes in other cases.
    pub elsewhere: &'a [WriteRow],
    /// Fresh randomness, from which new write ids are drawn.
    pub entropy: [u64; 2],
}

/// The digest of each driver's present setup, should a conversation have to start.
#[derive(Clone, Copy, Debug)]
pub struct Setups<'a> {
    pub claude: &'a Digest,
    pub playbook: &'a Digest,
}
