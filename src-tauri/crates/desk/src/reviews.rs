//! Transcripts, scores, the review queue and reports.

use counterfoil_domain::decide::Command;
use counterfoil_domain::journal::{Head, Stream};
use counterfoil_domain::replay::History;
use counterfoil_domain::view::Summary;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::text::Words;
use counterfoil_facts::{CaseId, Result};
use counterfoil_ports::{CaseFilter, CaseQuery, Summarised, SummaryQuery};
use counterfoil_review::{
    CaseAtStep, CaseJournal, Dates, Queue, QueueFilter, QueueRow, Report, Tally, Transcript,
};

use crate::cases::Cases;
use crate::journal::Journal;
use crate::seat::Seat;

const SUMMARIES_PER_PAGE: u32 = 1_000;

#[derive(Clone)]
pub struct Reviews {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) cases: Cases,
}

impl Reviews {
    pub async fn score(&self, id: &CaseId, score: u8, comment: Option<&str>) -> Result<()> {
        let comment = comment.filter(|comment| !comment.trim().is_empty());
        let comment = comment.map(|comment| Words::typed("comment", comment)).transpose()?;
        self.seat.give(id, Command::Review { score, comment }).await.map(drop)
    }

    pub async fn comment_on_step(&self, id: &CaseId, seq: u64, text: &str) -> Result<()> {
        let text = Words::typed("comment", text)?;
        self.seat.give(id, Command::CommentOnStep { seq, text }).await.map(drop)
    }

    pub async fn transcript(&self, id: &CaseId) -> Result<Transcript> {
        self.seat.require(Duty::Read).await?;
        let wording = &self.journal.workspace().await?.state.settings.wording;
        Transcript::of(&self.journal(id).await?, wording)
    }

    /// The case as it stood just after event `seq`.
    pub async fn case_at_step(&self, id: &CaseId, seq: u64) -> Result<CaseAtStep> {
        self.seat.require(Duty::Read).await?;
        let journal = self.journal(id).await?;
        let mut head = Head::default();
        let mut history = History::default();
        for record in self.journal.store.read(&Stream::Workspace, 0).await? {
            history.push(head.open(&Stream::Workspace, &record)?)?;
        }
        journal.case_at_step(seq, &mut history)
    }

    /// Lists the first `limit` cases, and counts all.
    pub async fn queue(&self, filter: QueueFilter, dates: Dates, limit: u32) -> Result<Queue> {
        self.seat.require(Duty::Read).await?;
        let percent = self.journal.workspace().await?.state.settings.sample_percent;
        let mut admitted = Vec::new();
        let admit = |summary| admitted.extend(filter.admits(&summary, percent).then_some(summary));
        self.each_summary(dates, admit).await?;
        filter.sort(&mut admitted);
        let ids = admitted.into_iter().map(|summary| summary.id).collect();
        self.queue_of(ids, limit).await
    }

    /// Searches as the inbox does. `total` counts no further than one past `limit`.
    pub async fn search(&self, search: &str, limit: u32) -> Result<Queue> {
        let query = CaseQuery {
            filter: CaseFilter::All,
            search: Some(search.to_owned()),
            limit: Some(limit.saturating_add(1)),
            ..CaseQuery::default()
        };
        let ids = self.cases.list(&query).await?.into_iter().map(|row| row.id).collect();
        self.queue_of(ids, limit).await
    }

    pub async fn report(&self, dates: Dates) -> Result<Report> {
        self.seat.require(Duty::Read).await?;
        let mut tally = Tally::default();
        self.each_summary(dates, |summary| tally.add(&summary)).await?;
        Ok(tally.report())
    }

    async fn queue_of(&self, ids: Vec<CaseId>, limit: u32) -> Result<Queue> {
        let percent = self.journal.workspace().await?.state.settings.sample_percent;
        let mut queue = Queue { total: ids.len() as u64, cases: Vec::new() };
        for id in ids.iter().take(limit as usize) {
            let case = &self.journal.load(id).await?.state;
            let summary = Summary::of(case);
            let drawn = QueueRow::is_drawn(&summary, percent);
            queue.cases.push(QueueRow::new(summary, case.email.clone(), drawn));
        }
        Ok(queue)
    }

    pub(crate) async fn journal(&self, id: &CaseId) -> Result<CaseJournal> {
        CaseJournal::open(id.clone(), self.journal.records(id).await?)
    }

    /// In the order of opening.
    pub(crate) async fn each_summary(
        &self,
        dates: Dates,
        mut take: impl FnMut(Summary),
    ) -> Result<()> {
        let opened = dates.range()?;
        let after = (opened.start, CaseId::from(""));
        let until = opened.end;
        let mut query = SummaryQuery { after, until, limit: SUMMARIES_PER_PAGE };
        loop {
            let page = self.journal.store.summaries(&query).await?;
            let Some(last) = page.last() else { return Ok(()) };
            query.after = (last.opened, last.id.clone());
            for Summarised { id, summary, .. } in page {
                // Another version may have stored none, or one of another shape.
                let summary = match summary.and_then(|json| serde_json::from_str(&json).ok()) {
                    Some(summary) => summary,
                    None => Summary::of(&self.journal.load(&id).await?.state),
                };
                take(summary);
            }
        }
    }
}
