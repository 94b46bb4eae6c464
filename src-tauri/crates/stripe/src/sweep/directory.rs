//! A list that is read once, where asking about each payment would take far more requests.

use crate::pages;
use std::collections::HashMap;

use crate::fault::Fault;
use crate::pages::Listing;
use crate::reader::{Query, Reader};
use crate::wire::Object;

pub(super) struct Directory<T> {
    path: &'static str,
    expand: &'static [&'static str],
    key: fn(&T) -> Option<&str>,
    entries: HashMap<String, Vec<T>>,
    state: State,
}

enum State {
    Unread,
    Partial,
    /// What is not in it does not exist.
    Whole,
    /// This key or server has no such list, so it is not asked again.
    Refused(Fault),
}

impl<T: Object> Directory<T> {
    pub fn new(
        path: &'static str,
        expand: &'static [&'static str],
        key: fn(&T) -> Option<&str>,
    ) -> Self {
        Self { path, expand, key, entries: HashMap::new(), state: State::Unread }
    }

    /// Only the first call reads.
    pub async fn read(&mut self, reader: &Reader<'_>, query: Query, pages: usize) -> &mut Self {
        if matches!(self.state, State::Unread) {
            let Listing { items, stopped } =
                pages::list_up_to(reader, pages, self.path, query, self.expand).await;
            self.state = if stopped.is_none() { State::Whole } else { State::Partial };
            for item in items {
                if let Some(key) = (self.key)(&item) {
                    self.entries.entry(key.to_owned()).or_default().push(item);
                }
            }
        }
        self
    }

    pub fn get(&self, key: &str) -> Option<&T> {
        self.entries.get(key)?.first()
    }

    /// `None` unless the list was read to its end.
    pub fn take_all(&mut self, key: &str) -> Option<Vec<T>> {
        matches!(self.state, State::Whole).then(|| self.entries.remove(key).unwrap_or_default())
    }

    /// Asks with `query` only where the list leaves the answer open.
    pub async fn take(
        &mut self,
        reader: &Reader<'_>,
        key: &str,
        query: Query,
    ) -> Result<Option<T>, Fault> {
        let known = self.entries.remove(key).and_then(|found| found.into_iter().next());
        if known.is_some() || matches!(self.state, State::Whole | State::Refused(_)) {
            return Ok(known);
        }
        match pages::list::<T>(reader, self.path, query, self.expand).await.whole() {
            Ok(found) => Ok(found.into_iter().find(|item| (self.key)(item) == Some(key))),
            Err(fault) if fault.lasting() => {
                self.state = State::Refused(fault);
                Ok(None)
            }
            Err(fault) => Err(fault),
        }
    }

    pub fn refusal(&self) -> Option<&Fault> {
        if let State::Refused(fault) = &self.state { Some(fault) } else { None }
    }
}
