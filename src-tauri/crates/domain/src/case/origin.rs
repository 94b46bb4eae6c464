//! Where a case came from: imported mail and tickets, or a sweep.

use std::collections::BTreeSet;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::payments::Period;
use counterfoil_facts::sweep::Swept;
use counterfoil_facts::{Email, Result, Time};
use serde::{Deserialize, Serialize};

use super::{Case, CaseState, Change, Envelope, Event, Target};
use crate::workspace::Duty;

/// The most payments that a sweep binds to a case by id. Each costs two requests a lookup.
const MOST_BOUND: usize = 100;

/// The digest of something that belongs to one case for good. It is erasable, since an address
/// could be guessed from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceKey {
    pub digest: String,
}

#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub sources: BTreeSet<String>,
    /// In the order of import.
    pub envelopes: Vec<Envelope>,
    /// What a sweep bound the case to.
    pub swept: Vec<Target>,
}

impl Origin {
    pub(super) fn apply(&mut self, event: &Event) {
        let sources = match event {
            Event::Imported { envelope, sources } => {
                self.envelopes.push(envelope.as_ref().clone());
                sources
            }
            Event::Swept { found, sources, .. } => {
                self.swept.clone_from(found);
                sources
            }
            _ => return,
        };
        self.sources.extend(sources.iter().map(|source| source.digest.clone()));
    }
}

impl Case {
    pub fn is_bound_to(&self, address: &Email) -> bool {
        self.scope().addresses.iter().any(|bound| bound.same_as(address))
    }

    /// Whether an agent has verified that this other address is the customer's.
    pub fn is_vouched_for(&self, address: &Email) -> bool {
        let target = Target::Address { email: address.clone() };
        self.links.iter().any(|link| link.verified.is_some() && link.target.same_as(&target))
    }

    /// Whether a sweep's finding is this case's business already, or will be once it is run.
    pub fn covers(&self, swept: &Swept, now: Time) -> bool {
        if swept.finding.extras().all(|id| self.evidence.payment(id).is_some()) {
            return true;
        }
        self.state() != CaseState::Closed
            && matches!(
                self.evidence.completeness(),
                Completeness::NotLookedUp | Completeness::Failed
            )
            && swept.email.as_ref().is_some_and(|address| self.is_bound_to(address))
            && Period::recent(now).contains(swept.first)
    }
}

impl Change<'_> {
    pub(crate) fn note_origin(&mut self, event: Event) -> Result<()> {
        self.require(Duty::Work)?;
        self.emit(event);
        Ok(())
    }

    /// The first change of a case for one customer's findings. It is bound to their payments by
    /// id, so it sees them whatever their age and whether or not an address leads to them.
    pub fn open_swept(&mut self, findings: &[&Swept], sources: &BTreeSet<String>) -> Result<()> {
        let mut found = Vec::new();
        let payments =
            findings.iter().flat_map(|it| it.finding.keep.iter().chain(it.finding.extras()));
        let records = findings.iter().filter_map(|it| it.customer.clone());
        let targets = (records.map(|id| Target::Customer { id }))
            .chain(payments.take(MOST_BOUND).map(|id| Target::Payment { id: id.clone() }));
        for target in targets {
            if !found.contains(&target) {
                found.push(target);
            }
        }
        let told =
            findings.iter().map(|it| format!("{}, {} on {}.", it.title, it.money(), it.at.date()));
        self.note_origin(Event::Swept {
            email: findings.iter().find_map(|it| it.email.clone()).unwrap_or_default(),
            text: told.take(MOST_BOUND).collect::<Vec<_>>().join(" "),
            found,
            sources: keyed(sources),
        })
    }
}

pub(super) fn keyed(sources: &BTreeSet<String>) -> Vec<SourceKey> {
    sources.iter().map(|key| SourceKey { digest: key.clone() }).collect()
}
