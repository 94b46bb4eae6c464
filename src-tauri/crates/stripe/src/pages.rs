//! The walk through a list or a search, a page at a time.

use std::collections::HashSet;

use crate::fault::Fault;
use crate::reader::{Query, Reader};
use crate::wire::{Object, Page};

pub(crate) const PAGE_SIZE: usize = 100;

pub(crate) struct Pages<'a> {
    path: &'a str,
    filters: Query,
    expand: &'a [&'a str],
    most: usize,
    /// The last id of each page so far.
    passed: HashSet<String>,
    next: Next,
}

enum Next {
    /// With its cursor, unless it is the first.
    Page(Option<(&'static str, String)>),
    End,
    Stopped(Fault),
}

impl<'a> Pages<'a> {
    /// A list of more than `most` pages ends in a fault.
    pub fn new(path: &'a str, mut filters: Query, expand: &'a [&'a str], most: usize) -> Self {
        filters.push(("limit", PAGE_SIZE.to_string()));
        Self { path, filters, expand, most, passed: HashSet::new(), next: Next::Page(None) }
    }

    pub fn ended(&self) -> bool {
        matches!(self.next, Next::End)
    }

    /// Passes over what is known from elsewhere: up to the object `last`, or all of it.
    pub fn skip_to(&mut self, last: Option<String>) {
        self.next = last.map_or(Next::End, |id| Next::Page(Some(("starting_after", id))));
    }

    /// For a page that turns out to be unreadable: the list has not ended, and cannot go on.
    pub fn stop(&mut self, fault: Fault) -> Fault {
        self.next = Next::Stopped(fault.clone());
        fault
    }

    /// `None` after the last.
    pub async fn next<T: Object>(&mut self, reader: &Reader<'_>) -> Result<Option<Vec<T>>, Fault> {
        let mut query = self.filters.clone();
        match &self.next {
            Next::Page(cursor) => query.extend(cursor.clone()),
            Next::End => return Ok(None),
            Next::Stopped(fault) => return Err(fault.clone()),
        }
        let page: Page<T> = reader.expanding(self.path, &query, &mut self.expand).await?;
        self.next = self.after(&page);
        Ok(Some(page.data))
    }

    fn after<T: Object>(&mut self, page: &Page<T>) -> Next {
        if page.has_more != Some(true) {
            return Next::End;
        }
        let last = page.data.last().map(|last| last.id().to_owned());
        let advanced = last.clone().is_some_and(|id| self.passed.insert(id));
        let cursor = match self.path.ends_with("/search") {
            true => page.next_page.clone().map(|token| ("page", token)),
            false => last.map(|id| ("starting_after", id)),
        };
        if !advanced || cursor.is_none() {
            Next::Stopped(Fault::new("Stripe's list did not advance to its next page"))
        } else if self.passed.len() >= self.most {
            Next::Stopped(Fault::new(format!("the list passed the limit of {} pages", self.most)))
        } else {
            Next::Page(cursor)
        }
    }
}

/// As much of a list as could be read.
pub(crate) struct Listing<T> {
    pub items: Vec<T>,
    pub stopped: Option<Fault>,
}

pub(crate) const MAX_PAGES: usize = 500;

impl<T> Listing<T> {
    pub fn whole(self) -> Result<Vec<T>, Fault> {
        self.stopped.map_or(Ok(self.items), Err)
    }
}

/// Walks a list, or a search if `path` is one.
pub async fn list<T: Object>(
    reader: &Reader<'_>,
    path: &str,
    query: Query,
    expand: &[&str],
) -> Listing<T> {
    list_up_to(reader, MAX_PAGES, path, query, expand).await
}

pub async fn list_up_to<T: Object>(
    reader: &Reader<'_>,
    most: usize,
    path: &str,
    query: Query,
    expand: &[&str],
) -> Listing<T> {
    let mut pages = Pages::new(path, query, expand, most);
    let mut items = Vec::new();
    let mut seen = HashSet::new();
    loop {
        match pages.next::<T>(reader).await {
            Ok(Some(page)) => {
                items.extend(page.into_iter().filter(|item| seen.insert(item.id().to_owned())));
            }
            ended => return Listing { items, stopped: ended.err() },
        }
    }
}
