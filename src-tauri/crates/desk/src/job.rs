//! One piece of work on many items: a few at a time, with progress, and cancellable.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use counterfoil_facts::{Code, Error, Result};
use futures_util::stream::{self, StreamExt};
use serde::Serialize;
use tokio::sync::watch;
use ts_rs::TS;

const AT_ONCE: usize = 4;
/// Causes for which the next item would be refused too.
const EVERY_ITEMS: [Code; 7] = [
    Code::Forbidden,
    Code::KeyMissing,
    Code::KeyRefused,
    Code::KeyringUnavailable,
    Code::Offline,
    Code::Storage,
    Code::WrongAccount,
];

/// Clones are the same job.
#[derive(Clone, Default)]
pub struct Job(Arc<watch::Sender<Progress>>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "JobProgress")]
pub struct Progress {
    /// Such as "Sending". The counts start again with each stage.
    pub stage: String,
    pub done: usize,
    pub total: usize,
    pub refused: Vec<Refusal>,
    /// Why no further item is begun.
    pub halted: Option<Error>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Refusal {
    pub id: String,
    pub error: Error,
}

impl Job {
    /// Items under way are finished, and no other is begun.
    pub fn cancel(&self) {
        self.halt(Code::NotRun.because("Cancelled. What was not begun is still waiting."));
    }

    pub fn progress(&self) -> Progress {
        self.0.borrow().clone()
    }

    pub fn watch(&self) -> watch::Receiver<Progress> {
        self.0.subscribe()
    }

    pub(crate) fn halt(&self, why: Error) {
        self.0.send_modify(|progress| {
            progress.halted.get_or_insert(why);
        });
    }

    /// For work that goes one item at a time. An error means that it has to stop.
    pub(crate) fn report(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        self.0.send_modify(|progress| {
            progress.stage = stage.into();
            progress.done = done;
            progress.total = total;
        });
        self.0.borrow().halted.clone().map_or(Ok(()), Err)
    }

    /// Returns once the job is halted, with why.
    pub(crate) async fn halted(&self) -> Error {
        let mut progress = self.watch();
        loop {
            if let Some(why) = progress.borrow_and_update().halted.clone() {
                return why;
            }
            // This job holds the sender, so it cannot close.
            let _ = progress.changed().await;
        }
    }

    pub(crate) fn is_halted(&self) -> bool {
        self.0.borrow().halted.is_some()
    }

    /// One item's refusal is noted and the others go on, unless it would be every item's.
    pub(crate) fn refuse(&self, id: &impl Display, error: Error) {
        if EVERY_ITEMS.contains(&error.code) {
            self.halt(error.clone());
        }
        self.0.send_modify(|progress| progress.refused.push(Refusal { id: id.to_string(), error }));
    }

    /// Returns what came of the items that were done, in their order.
    pub async fn each<I: Clone + Display, T, F: Future<Output = Result<T>>>(
        &self,
        stage: &str,
        items: Vec<I>,
        work: impl Fn(I) -> F,
    ) -> Vec<T> {
        if self.is_halted() {
            return Vec::new();
        }
        self.0.send_modify(|progress| {
            progress.stage = stage.into();
            progress.done = 0;
            progress.total = items.len();
        });
        let steps: Vec<_> =
            items.into_iter().enumerate().map(|item| self.one(item, &work)).collect();
        let ended: Vec<_> = stream::iter(steps).buffer_unordered(AT_ONCE).collect().await;
        let mut done: Vec<_> = ended.into_iter().flatten().collect();
        done.sort_by_key(|(place, _)| *place);
        done.into_iter().map(|(_, value)| value).collect()
    }

    async fn one<I: Clone + Display, T, F: Future<Output = Result<T>>>(
        &self,
        (place, item): (usize, I),
        work: &impl Fn(I) -> F,
    ) -> Option<(usize, T)> {
        if self.is_halted() {
            return None;
        }
        let outcome = Box::pin(work(item.clone())).await;
        self.0.send_modify(|progress| progress.done += 1);
        outcome.map(|value| (place, value)).map_err(|error| self.refuse(&item, error)).ok()
    }
}

impl Progress {
    /// Why the job as a whole did not succeed, if it did not.
    pub fn failure(&self) -> Option<Error> {
        self.halted.clone().or_else(|| {
            let Refusal { id, error } = self.refused.first()?;
            Some(error.code.because(match self.refused.len() {
                1 => format!("{id} was refused. {error}"),
                count => format!("{count} were refused. The first, {id}: {error}"),
            }))
        })
    }
}

/// Each once, in the order given.
pub fn distinct<T: Clone + Ord>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(item.clone()));
    items
}
