//! Finding and reading cases.

use counterfoil_domain::journal::{Head, Record, Stream};
use counterfoil_domain::view::{self, CaseRow, CaseView, Step};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::text::no_json;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_ports::{CaseFilter, CaseQuery, Counts, Viewer};
use serde_json::{Value, json};

use crate::journal::Journal;
use crate::seat::Seat;

const LONGEST_SEARCH: usize = 300;

#[derive(Clone)]
pub struct Cases {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
}

impl Cases {
    pub async fn list(&self, query: &CaseQuery) -> Result<Vec<CaseRow>> {
        if query.search.as_ref().is_some_and(|search| search.chars().count() > LONGEST_SEARCH) {
            return Err(Code::TooLarge
                .because(format!("A search has at most {LONGEST_SEARCH} characters.")));
        }
        self.journal.store.cases(query, &self.viewer().await?).await
    }

    pub async fn counts(&self) -> Result<Counts> {
        self.journal.store.counts(&self.viewer().await?).await
    }

    async fn viewer(&self) -> Result<Viewer> {
        let person = self.seat.person().await?;
        let now = self.journal.now().await?;
        let works = person.may(Duty::Work, now);
        let supervises = person.may(Duty::Supervise, now);
        Ok(Viewer { name: person.name, works, supervises })
    }

    pub async fn view(&self, id: &CaseId) -> Result<CaseView> {
        self.seat.inspect(id, |case, cx| Ok(CaseView::of(case, cx))).await
    }

    pub async fn steps(&self, id: &CaseId) -> Result<Vec<Step>> {
        self.seat.require(Duty::Read).await?;
        let stream = Stream::Case(id.clone());
        let mut head = Head::default();
        let records = self.journal.records(id).await?;
        let entries = records.iter().map(|record| head.open(&stream, record));
        Ok(view::steps(&entries.collect::<Result<Vec<_>>>()?))
    }

    /// A case's whole journal as JSON, with every raw response and request id.
    pub async fn events(&self, id: &CaseId) -> Result<Vec<Value>> {
        self.seat.require(Duty::Read).await?;
        self.journal.records(id).await?.iter().map(as_json).collect()
    }

    pub async fn event(&self, id: &CaseId, seq: u64) -> Result<Value> {
        self.seat.require(Duty::Read).await?;
        let found = self
            .journal
            .records(id)
            .await?
            .iter()
            .find(|record| record.seq == seq)
            .map(as_json)
            .transpose()?;
        found.ok_or_else(|| Code::NotFound.because(format!("{id} has no event {seq}.")))
    }

    /// Oldest first.
    pub(crate) async fn unclosed(&self) -> Result<Vec<CaseRow>> {
        let query = CaseQuery { filter: CaseFilter::Open, ..CaseQuery::default() };
        Ok(self.list(&query).await?.into_iter().rev().collect())
    }
}

fn as_json(record: &Record) -> Result<Value> {
    Ok(json!({
        "seq": record.seq,
        "at": record.at,
        "actor": record.actor,
        "kind": record.kind,
        "event": record.event().map_err(no_json)?,
        "hash": record.hash,
    }))
}
