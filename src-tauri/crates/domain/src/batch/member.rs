//! A case's side of a batch: joining one, and what becomes of its result.

use std::collections::BTreeMap;

use counterfoil_facts::{BatchId, Code, Result, Time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::case::{Case, Change, Event, Phase};
use crate::run::{Driver, Effect, Epoch, Offer, Turn, Usage};
use crate::workspace::Duty;
use crate::writes::WriteStep;

/// What became of one case's request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// The result went through the loop as a turn, which may yet have refused it.
    Taken,
    TooOld,
    CaseChanged,
    PaymentsChanged,
    Errored,
    Cancelled,
    Expired,
    Missing,
    NotSent,
}

impl Fate {
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::Taken => "Its result was taken as a turn.",
            Self::TooOld => "Its result was too old to use.",
            Self::CaseChanged => "The case changed meanwhile, so its result was discarded.",
            Self::PaymentsChanged => "The payments changed meanwhile, so its result was discarded.",
            Self::Errored => "Its request ended in an error.",
            Self::Cancelled => "The batch was cancelled.",
            Self::Expired => "The batch expired before Claude got to it.",
            Self::Missing => "The batch held no result for it.",
            Self::NotSent => "The batch was never made.",
        }
    }
}

/// What a batch holds for one request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Returned {
    /// It says only that a message exists: any stop reason is possible.
    Turn(Box<Turn>),
    /// With the provider's words, if it gave any.
    Nothing(Fate, String),
}

/// Every batch that a case has joined.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stays {
    stays: BTreeMap<BatchId, Stay>,
    /// The batch whose result the present run began with.
    returned: Option<BatchId>,
}

#[derive(Clone, Debug)]
struct Stay {
    since: Time,
    model: String,
    stands: Stands,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stands {
    Awaited,
    /// Its result will be discarded, and only its cost is still to be recorded.
    Overtaken(Fate),
    Settled(Fate),
}

impl Stays {
    pub fn apply(&mut self, event: &Event, at: Time) {
        match event {
            Event::BatchJoined { id, model } => {
                let stay = Stay { since: at, model: model.clone(), stands: Stands::Awaited };
                self.stays.insert(id.clone(), stay);
            }
            Event::BatchReturned { id } => {
                self.returned = Some(id.clone());
                self.settle(id, Fate::Taken);
            }
            Event::BatchLeft { id, reason, .. } => self.settle(id, *reason),
            Event::RunStarted => {
                self.returned = None;
                self.overtake(Fate::CaseChanged);
            }
            Event::Read { changed, .. } if !changed.is_empty() => {
                self.overtake(Fate::PaymentsChanged);
            }
            Event::Write { step: WriteStep::Checked, .. } => {}
            Event::CustomerWrote { .. }
            | Event::Instructed { .. }
            | Event::Linked { .. }
            | Event::Unlinked { .. }
            | Event::RuledOut { .. }
            | Event::Readdressed { .. }
            | Event::Closed
            | Event::Retried { .. }
            | Event::Stopped { .. }
            | Event::WriteProposed { .. }
            | Event::Write { .. }
            | Event::DraftSaved { .. }
            | Event::ReplyReleased { .. } => self.overtake(Fate::CaseChanged),
            _ => {}
        }
    }

    fn settle(&mut self, id: &BatchId, fate: Fate) {
        if let Some(stay) = self.stays.get_mut(id) {
            stay.stands = Stands::Settled(fate);
        }
    }

    fn overtake(&mut self, fate: Fate) {
        let awaited = self.stays.values_mut().filter(|stay| stay.stands == Stands::Awaited);
        awaited.for_each(|stay| stay.stands = Stands::Overtaken(fate));
    }

    /// The model that was asked, while the run is on a batch's result.
    pub fn returned_from(&self) -> Option<&str> {
        Some(&self.stays.get(self.returned.as_ref()?)?.model)
    }
}

impl Case {
    /// The batch whose result this case waits for.
    pub fn batch(&self) -> Option<&BatchId> {
        let mut stays = self.batches.stays.iter();
        stays.find(|(_, stay)| stay.stands == Stands::Awaited).map(|(id, _)| id)
    }

    /// `None` until that batch's result is settled. A case that never joined it was not sent.
    pub fn fate_in(&self, id: &BatchId) -> Option<Fate> {
        match self.batches.stays.get(id).map(|stay| stay.stands) {
            None => Some(Fate::NotSent),
            Some(Stands::Settled(fate)) => Some(fate),
            // Nothing more is recorded in an erased case.
            Some(_) if self.is_erased() => Some(Fate::CaseChanged),
            Some(Stands::Awaited | Stands::Overtaken(_)) => None,
        }
    }
}

impl Change<'_> {
    /// Whether the case's next step is a turn of Claude's, and why not.
    pub fn may_join_batch(&self) -> Result<()> {
        self.require(Duty::Work)?;
        let refuse = |why: &str| Err(Code::WrongState.because(why));
        if let Some(id) = self.case.batch() {
            return refuse(&format!("It is already in {id}."));
        }
        if self.case.run.driver(&self.cx.workspace.settings) != Driver::Claude {
            return refuse("The playbook drives it, and only Claude's turns go into a batch.");
        }
        match Change::new(self.case.clone(), self.cx).start_run()? {
            Some(_) => Ok(()),
            None => refuse("It waits for a person, not for a draft."),
        }
    }

    /// Takes the loop as far as its next turn, and leaves that to the batch. The host has just
    /// looked the payments up, and the request carries them. Returns the turn's token limit.
    pub fn join_batch(&mut self, id: &BatchId, offer: Offer<'_>) -> Result<u32> {
        self.may_join_batch()?;
        let epoch = self.begin_run();
        let model = self.cx.workspace.settings.model.clone();
        self.emit(Event::BatchJoined { id: id.clone(), model });
        match (self.advance(epoch, offer), &self.case.phase) {
            (Effect::Ask(ask), _) => {
                self.emit(Event::RunPaused);
                Ok(ask.max_tokens)
            }
            (_, Phase::Escalated(stop)) => Err(Code::WrongState.because(&stop.detail)),
            _ => Err(Code::WrongState.because("It is in the middle of a step. Run it first.")),
        }
    }

    /// Why a result that came now would be discarded. Only a fresh lookup can show changed payments.
    pub fn expiry_gate(&self, id: &BatchId) -> Option<Fate> {
        let stay = self.case.batches.stays.get(id)?;
        let too_old = self.cx.now.since(stay.since) > self.cx.workspace.settings.batch_max_age;
        match stay.stands {
            Stands::Overtaken(fate) | Stands::Settled(fate) => Some(fate),
            Stands::Awaited => too_old.then_some(Fate::TooOld),
        }
    }

    /// Settles the case's request, once. A result that passes the gate ends a turn like any other,
    /// and the run that is returned gates its calls and then pauses.
    pub fn batch_ended(&mut self, id: &BatchId, returned: Returned) -> Option<Epoch> {
        if self.case.fate_in(id).is_some() {
            return None;
        }
        let (reason, detail, usage) = match (returned, self.expiry_gate(id)) {
            (Returned::Turn(turn), None) => {
                let epoch = self.begin_run();
                self.emit(Event::BatchReturned { id: id.clone() });
                self.turn_ended(&self.next_ask(), Ok(*turn), std::time::Duration::ZERO);
                return Some(epoch);
            }
            (Returned::Turn(turn), Some(fate)) => (fate, String::new(), turn.usage),
            (Returned::Nothing(fate, detail), _) => (fate, detail, Usage::default()),
        };
        let model = &self.case.batches.stays.get(id)?.model;
        let micro_usd = self.batch_cost(model, usage);
        self.emit(Event::BatchLeft { id: id.clone(), reason, detail, usage, micro_usd });
        None
    }

    /// Tokens cost half in a batch, and searches the same.
    pub(crate) fn batch_cost(&self, model: &str, usage: Usage) -> Option<u64> {
        let price = self.cx.workspace.settings.price_of(model)?;
        let tokens = price.cost_micro_usd(Usage { web_searches: 0, ..usage });
        Some(price.cost_micro_usd(usage) - tokens / 2)
    }
}
