//! All that one decision about a case may depend on, and the commit that comes of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use counterfoil_domain::case::Case;
use counterfoil_domain::decide::{Command, Effect, decide};
use counterfoil_domain::events::{Event, WriteRow};
use counterfoil_domain::journal::{Actor, Document, Stream};
use counterfoil_domain::rules::{Context, Setups, customer};
use counterfoil_domain::view::{CaseRow, Summary, search_text};
use counterfoil_facts::text::json;
use counterfoil_facts::{DeskId, Result, Time};
use counterfoil_ports::{CaseCommit, Commit, Guard, Random};

use crate::cache::{Current, Loaded};

pub(crate) struct Situation<'a> {
    pub workspace: Arc<Current>,
    pub case: Arc<Loaded>,
    /// By which the store finds the customer's other cases.
    pub own_keys: BTreeSet<String>,
    /// Those too that an earlier try brought to light.
    pub keys: BTreeSet<String>,
    pub elsewhere: Vec<WriteRow>,
    pub now: Time,
    pub desk: &'a DeskId,
    pub shared: bool,
}

/// Decided, and not stored yet.
pub(crate) struct Pending {
    pub case: Loaded,
    pub effect: Effect,
    /// `None` if no event came of it.
    pub commit: Option<Commit>,
    /// For the next try, should this commit be refused.
    pub keys: BTreeSet<String>,
}

impl Situation<'_> {
    pub fn context<'a>(&'a self, actor: &'a Actor) -> Context<'a> {
        let workspace = &*self.workspace;
        Context {
            now: self.now,
            actor,
            desk: self.desk,
            shared: self.shared,
            workspace: &workspace.state,
            terms: &workspace.terms.digest,
            setups: Setups {
                claude: &workspace.claude.digest,
                playbook: &workspace.playbook.digest,
            },
            elsewhere: &self.elsewhere,
            entropy: [0; 2],
        }
    }

    pub fn decide(
        &self,
        actor: &Actor,
        commands: Vec<Command>,
        random: &dyn Random,
    ) -> Result<Pending> {
        let drawn = random.draw();
        let cx = Context { entropy: [(drawn >> 64) as u64, drawn as u64], ..self.context(actor) };
        let mut case = Loaded::clone(&self.case);
        let mut effect = Effect::Rest;
        let mut records = Vec::new();
        let mut events = Vec::new();
        for command in commands {
            let decision = decide(case.state, cx, command)?;
            records.extend(decision.seal(&mut case.head, || random.hex(32))?);
            events.extend(decision.entries.into_iter().map(|entry| entry.event));
            case.state = decision.case;
            effect = decision.effect;
        }
        if records.is_empty() {
            return Ok(Pending { case, effect, commit: None, keys: BTreeSet::new() });
        }
        let indexes = self.indexes(&case.state, events.contains(&Event::Erased))?;
        let keys = indexes.guard.customer_keys.clone();
        let Current { terms, claude, playbook, .. } = &*self.workspace;
        let is_named =
            |document: &&Document| events.iter().any(|it| it.document() == Some(&document.digest));
        let commit = Commit {
            stream: Stream::Case(case.state.id.clone()),
            records,
            documents: [terms, claude, playbook].into_iter().filter(is_named).cloned().collect(),
            case: Some(indexes),
            credential: None,
        };
        Ok(Pending { case, effect, commit: Some(commit), keys })
    }

    fn indexes(&self, after: &Case, erases: bool) -> Result<CaseCommit> {
        let before = &self.case.state;
        // The decision may itself have shown whose case this is. If that brings in other writes,
        // the guard fails, and the next try knows of them from the start.
        let keys = customer::customer_keys(after);
        let guard = Guard {
            workspace_seq: self.workspace.head.seq,
            customer_keys: &self.keys | &keys,
            revisions: self.elsewhere.iter().map(|write| write.revision).sum(),
        };
        let old_writes: Vec<_> = before.writes.iter().map(|write| write.row(&before.id)).collect();
        let writes = after.writes.iter().map(|write| write.row(&after.id));
        let words = search_text(after);
        Ok(CaseCommit {
            guard,
            row: CaseRow::of(after),
            wants_resuming: after.wants_resuming(),
            writes: writes.filter(|row| !old_writes.contains(row)).collect(),
            keys: (erases || keys != self.own_keys).then_some(keys),
            search_text: (erases || words != search_text(before)).then_some(words),
            sources: &after.origin.sources - &before.origin.sources,
            summary: Some(json(&Summary::of(after))?),
            erases,
        })
    }
}
