//! Checking, saving and releasing a reply.

use std::collections::BTreeMap;

use counterfoil_domain::case::Case;
use counterfoil_domain::decide::Command;
use counterfoil_domain::rules::grounds::CaseGrounds;
use counterfoil_domain::rules::release::{self, ReleaseOrder};
use counterfoil_domain::view::{self, ReadyReply};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::payments::ReadStart;
use counterfoil_facts::text::Words;
use counterfoil_facts::{CaseId, Result, Time};
use counterfoil_reply::{Language, Reply, Sentence};

use crate::journal::{About, Journal};
use crate::lookups::Lookups;
use crate::seat::Seat;

#[derive(Clone)]
pub struct Replies {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) lookups: Lookups,
}

impl Replies {
    /// Checks any text against the case's evidence. It changes nothing and asks no provider.
    pub async fn check(&self, id: &CaseId, text: &str) -> Result<Reply> {
        self.seat.inspect(id, |case, cx| Ok(CaseGrounds::of(case, cx).check(text))).await
    }

    pub async fn sentences(&self, id: &CaseId) -> Result<Vec<Sentence>> {
        self.seat.inspect(id, |case, cx| Ok(CaseGrounds::of(case, cx).sentences())).await
    }

    pub async fn holding(&self, id: &CaseId) -> Result<String> {
        self.seat.inspect(id, |case, cx| Ok(CaseGrounds::of(case, cx).holding_reply())).await
    }

    /// The team's saved replies, by name.
    pub async fn saved(&self) -> Result<BTreeMap<String, String>> {
        self.seat.require(Duty::Read).await?;
        Ok(self.journal.workspace().await?.state.settings.wording.saved.clone())
    }

    /// A made-up draft in the team's wording, with its verdict.
    pub async fn preview(&self, language: Option<Language>) -> Result<Reply> {
        self.seat.require(Duty::Read).await?;
        let wording = &self.journal.workspace().await?.state.settings.wording;
        Ok(view::preview(wording, language.unwrap_or(wording.language), self.journal.now().await?))
    }

    pub async fn ready(&self, id: &CaseId) -> Result<ReadyReply> {
        self.seat.inspect(id, ReadyReply::of).await
    }

    pub async fn save_draft(&self, id: &CaseId, text: &str) -> Result<()> {
        self.seat.give(id, Command::SaveDraft { text: Words::masked(text) }).await.map(drop)
    }

    /// Repeats the whole lookup, checks once more, and records the reply.
    pub async fn release(&self, id: &CaseId, order: ReleaseOrder) -> Result<Reply> {
        self.seat.require(Duty::Work).await?;
        // Fixed before the lookup, so that what goes out is what the agent meant to release.
        let before = self.journal.load(id).await?;
        let text = release::text_to_release(&before.state, order.text.as_deref())?;
        let (began, _) = self.lookups.look_up(id).await?;
        let command = release_command(&text, &order, began);
        let case = &self.seat.give(id, command).await?.case.state;
        let released_at = case.releases().last().map_or(began.at, |released| released.at);
        let wording = &self.journal.workspace().await?.state.settings.wording;
        Ok(CaseGrounds::new(case, wording, released_at).since(began).check(&text))
    }

    /// Releases the draft if it is still the text `shown`, and passes unaided on a fresh lookup.
    /// `note` is told the release's time just before that is committed.
    pub async fn release_as_shown(
        &self,
        id: &CaseId,
        shown: &str,
        shared: Option<&Words>,
        note: impl Fn(Time) -> Result<()>,
    ) -> Result<()> {
        self.release_and(id, shown, shared, &[], note).await
    }

    /// The same, with `then` in the release's commit.
    pub(crate) async fn release_and(
        &self,
        id: &CaseId,
        shown: &str,
        shared: Option<&Words>,
        then: &[Command],
        note: impl Fn(Time) -> Result<()>,
    ) -> Result<()> {
        release::ready_draft(&self.journal.load(id).await?.state)?;
        let (began, failure) = self.lookups.look_up(id).await?;
        if let Some(failure) = failure {
            return Err(failure.into());
        }
        let release =
            Command::ReleaseAsShown { text: Words::masked(shown), shared: shared.cloned(), began };
        let commands = [&[release], then].concat();
        let noted =
            |case: &Case| case.releases().last().map_or(Ok(()), |released| note(released.at));
        self.seat.commit(About::Case(id), |_| Ok(commands.clone()), noted).await.map(drop)
    }
}

pub(crate) fn release_command(text: &str, order: &ReleaseOrder, began: ReadStart) -> Command {
    Command::Release {
        text: Words::masked(text),
        confirmed: order.confirmed.iter().map(|sentence| Words::masked(sentence)).collect(),
        then: order.then,
        began,
    }
}
