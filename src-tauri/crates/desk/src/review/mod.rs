//! Transcripts, the review queue and reports.

mod export;

use counterfoil_domain::journal::{Head, Record, Stream};
use counterfoil_domain::replay::History;
use counterfoil_domain::review::Summary;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Result};
use counterfoil_review::{
    CaseJournal, Dates, Queue, QueueFilter, QueueRow, Report, Standing, Tally, Transcript,
};
use counterfoil_store::{CaseFilter, CaseQuery, Summarised, SummaryQuery};

use crate::{Desk, Session};

pub use export::{ExportOrder, Exported};

const SUMMARIES_PER_PAGE: u32 = 1_000;

impl Session {
    pub async fn transcript(&self, id: &CaseId) -> Result<Transcript> {
        self.require(Duty::Read).await?;
        Ok(Transcript::of(&self.desk.journal(id).await?))
    }

    /// The case as it stood just after event `seq`.
    pub async fn standing(&self, id: &CaseId, seq: u64) -> Result<Standing> {
        self.require(Duty::Read).await?;
        let journal = self.desk.journal(id).await?;
        let (mut head, mut history) = (Head::default(), History::default());
        for record in self.desk.workspace_after(0).await? {
            history.push(head.open(&Stream::Workspace, &record)?)?;
        }
        journal.standing(seq, &mut history)
    }

    pub async fn review(&self, id: &CaseId, score: u8, comment: Option<&str>) -> Result<()> {
        self.change(id, |change| change.review(score, comment)).await
    }

    pub async fn comment_on_step(&self, id: &CaseId, seq: u64, text: &str) -> Result<()> {
        self.change(id, |change| change.comment_on_step(seq, text)).await
    }

    /// Lists the first `limit` cases, and counts all.
    pub async fn review_queue(
        &self,
        filter: QueueFilter,
        dates: Dates,
        limit: u32,
    ) -> Result<Queue> {
        self.require(Duty::Read).await?;
        let percent = self.desk.workspace().await?.state.settings.sample_percent;
        let mut admitted = Vec::new();
        let admit = |summary| admitted.extend(filter.admits(&summary, percent).then_some(summary));
        self.desk.each_summary(dates, admit).await?;
        filter.sort(&mut admitted);
        let ids = admitted.into_iter().map(|summary| summary.id).collect();
        self.desk.queue_of(ids, limit).await
    }

    /// Searches as the inbox does. `total` counts no further than one past `limit`.
    pub async fn search_reviews(&self, search: &str, limit: u32) -> Result<Queue> {
        let query = CaseQuery {
            filter: CaseFilter::All,
            search: Some(search.to_owned()),
            limit: Some(limit.saturating_add(1)),
            ..CaseQuery::default()
        };
        let ids = self.cases(&query).await?.into_iter().map(|row| row.id).collect();
        self.desk.queue_of(ids, limit).await
    }

    pub async fn report(&self, dates: Dates) -> Result<Report> {
        self.require(Duty::Read).await?;
        let mut tally = Tally::default();
        self.desk.each_summary(dates, |summary| tally.add(&summary)).await?;
        Ok(tally.report())
    }
}

impl Desk {
    async fn queue_of(&self, ids: Vec<CaseId>, limit: u32) -> Result<Queue> {
        let percent = self.workspace().await?.state.settings.sample_percent;
        let mut queue = Queue { total: ids.len() as u64, cases: Vec::new() };
        for id in ids.iter().take(limit as usize) {
            let case = &self.load(id).await?.state;
            let summary = case.summary();
            let drawn = QueueRow::is_drawn(&summary, percent);
            queue.cases.push(QueueRow::new(summary, case.email.clone(), drawn));
        }
        Ok(queue)
    }

    async fn journal(&self, id: &CaseId) -> Result<CaseJournal> {
        CaseJournal::open(id.clone(), self.records(id).await?)
    }

    async fn workspace_after(&self, seq: u64) -> Result<Vec<Record>> {
        self.0.store.read(&Stream::Workspace, seq).await
    }

    /// In the order of opening.
    async fn each_summary(&self, dates: Dates, mut take: impl FnMut(Summary)) -> Result<()> {
        let opened = dates.range()?;
        let (after, until) = ((opened.start, CaseId::from("")), opened.end);
        let mut query = SummaryQuery { after, until, limit: SUMMARIES_PER_PAGE };
        loop {
            let page = self.0.store.summaries(&query).await?;
            let Some(last) = page.last() else { return Ok(()) };
            query.after = (last.opened, last.id.clone());
            for Summarised { id, summary, .. } in page {
                // Another version may have stored none, or one of another shape.
                let summary = match summary.and_then(|json| serde_json::from_str(&json).ok()) {
                    Some(summary) => summary,
                    None => self.load(&id).await?.state.summary(),
                };
                take(summary);
            }
        }
    }
}
