//! What came of one command, and how that is recorded.

use counterfoil_facts::{DeskId, Digest, Result};
use serde::{Deserialize, Serialize};

use super::command::Command;
use super::effect::Effect;
use crate::case::Case;
use crate::events::{Event, RULES_VERSION};
use crate::journal::{Entry, Head, Record, Stream};
use crate::rules::Context;

/// A desk commits the entries before it performs the effect.
#[derive(Debug)]
pub struct Decision {
    /// With the entries applied.
    pub case: Case,
    pub entries: Vec<Entry<Event>>,
    pub effect: Effect,
    pub(super) inputs: Inputs,
}

/// With the terms that the case has recorded, all that it takes to make a decision again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Inputs {
    pub rules: u32,
    pub command: Command,
    pub desk: DeskId,
    pub workspace_seq: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
    /// These two are kept only by a decision that drew on them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entropy: Option<[u64; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<Digest>,
}

impl Inputs {
    pub(super) fn of(command: Command, cx: &Context<'_>, entries: &[Entry<Event>]) -> Self {
        let mut inputs = Self {
            rules: RULES_VERSION,
            command,
            desk: cx.desk.clone(),
            workspace_seq: cx.workspace.seq,
            shared: cx.shared,
            entropy: None,
            setup: None,
        };
        for entry in entries {
            match &entry.event {
                Event::WriteProposed { .. } => inputs.entropy = Some(cx.entropy),
                Event::ConversationStarted { setup, .. } => inputs.setup = Some(setup.clone()),
                _ => {}
            }
        }
        inputs
    }
}

impl Decision {
    /// Makes the stream's next records. The first that follows the terms carries the inputs.
    pub fn seal(&self, head: &mut Head, mut salt: impl FnMut() -> String) -> Result<Vec<Record>> {
        let stream = Stream::Case(self.case.id.clone());
        let mut inputs = Some(&self.inputs);
        let records = self.entries.iter().map(|entry| {
            let carried = inputs.take_if(|_| !matches!(entry.event, Event::TermsApplied { .. }));
            head.seal_with(&stream, entry, carried, &mut salt)
        });
        records.collect()
    }
}
