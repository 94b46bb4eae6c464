//! `reply send` and `reply settle`.

use std::path::PathBuf;

use clap::Args;
use counterfoil_app::Session;
use counterfoil_desk::Job;
use counterfoil_domain::events::{AfterRelease, DeliveryState, Settlement};
use counterfoil_domain::rules::release::ReleaseOrder;
use counterfoil_domain::rules::sending::SendOrder;
use counterfoil_domain::view::DeliveryView;
use counterfoil_domain::workspace::channel_name;
use counterfoil_facts::{CaseId, ChannelName, Code, Error, Result};

use super::vouch;
use crate::input::one_of;
use crate::many::{follow, report};
use crate::output::{Output, tell};
use crate::render;

#[derive(Args)]
pub struct Send {
    #[arg(required_unless_present = "all", value_name = "ID")]
    ids: Vec<CaseId>,
    /// Every ready reply that passes the check, and needs no look of its own
    #[arg(long, conflicts_with_all = ["ids", "then", "seen"])]
    all: bool,
    /// The mailbox for a case that came by no channel
    #[arg(long, value_name = "NAME")]
    via: Option<String>,
    /// A text file with a paragraph to add to each, which you vouch for once
    #[arg(long, value_name = "PATH", conflicts_with_all = ["then", "seen"])]
    shared: Option<PathBuf>,
    /// Vouch, on the record, for every sentence that the check cannot settle
    #[arg(long)]
    confirm: bool,
    /// You have read what the case shows was written since the draft
    #[arg(long)]
    seen: bool,
    /// What becomes of the case [default: by the answer's outcome]
    #[arg(long, value_parser = one_of::<AfterRelease>(&["close", "await_customer", "keep_open"]))]
    then: Option<AfterRelease>,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("word").required(true))]
pub struct Settle {
    case: CaseId,
    /// The customer has it
    #[arg(long, group = "word")]
    sent: bool,
    /// They do not: send it again
    #[arg(long, group = "word")]
    resend: bool,
    /// They do not: make it a draft again
    #[arg(long, group = "word")]
    take_back: bool,
}

impl Send {
    pub async fn run(self, session: &Session) -> Result<Output> {
        let via = self.via.as_deref().map(channel_name).transpose()?;
        if let ([id], None) = (&self.ids[..], &self.shared) {
            return Ok(one(self.send(session, id, via.as_ref()).await?));
        }
        let job = Job::default();
        let deliveries = match self.all || self.shared.is_some() {
            true => self.send_together(session, via.as_ref(), &job).await?,
            false => self.send_in_turn(session, via.as_ref(), &job).await?,
        };
        let states = deliveries.iter().map(|delivery| render::words(&delivery.state));
        let others =
            deliveries.iter().filter(|it| it.state != DeliveryState::Sent).map(render::delivery);
        let lines: Vec<_> = match deliveries.is_empty() {
            true => vec!["No reply was sent.".into()],
            false => [render::tally(states)].into_iter().chain(others).collect(),
        };
        let (mut progress, text) = (job.progress(), lines.join("\n"));
        progress.halted = progress.halted.or_else(|| deliveries.iter().find_map(failure));
        Ok(report(deliveries, &progress, text))
    }

    async fn send(
        &self,
        session: &Session,
        id: &CaseId,
        via: Option<&ChannelName>,
    ) -> Result<DeliveryView> {
        let seen = match self.seen {
            true => Some(session.cases.view(id).await?.sending.messages),
            false => None,
        };
        let order = ReleaseOrder { then: self.then, ..ReleaseOrder::default() };
        let send = |release| {
            Box::pin(session.deliveries.send(id, SendOrder { release, via: via.cloned(), seen }))
        };
        vouch::with_sentences(session, id, order, self.confirm, send).await
    }

    /// Named ones, each as if it were alone.
    async fn send_in_turn(
        &self,
        session: &Session,
        via: Option<&ChannelName>,
        job: &Job,
    ) -> Result<Vec<DeliveryView>> {
        let mut deliveries = Vec::new();
        for id in counterfoil_desk::distinct(self.ids.clone()) {
            let send = |id| async move { self.send(session, &id, via).await };
            deliveries.extend(job.each("Sending", vec![id], send).await);
        }
        Ok(deliveries)
    }

    async fn send_together(
        &self,
        session: &Session,
        via: Option<&ChannelName>,
        job: &Job,
    ) -> Result<Vec<DeliveryView>> {
        let shared =
            vouch::shared_paragraph(self.shared.as_deref(), self.confirm && self.shared.is_some())?;
        let mut shown = Vec::new();
        if self.all {
            for reply in session.tables.ready_replies().await? {
                let has_a_way = reply.channel.is_some() || via.is_some();
                let why = match &reply.own_look {
                    Some(why) => why.clone(),
                    None if !has_a_way => {
                        "It came by no channel: choose a mailbox with --via.".into()
                    }
                    None if !reply.releasable || reply.only_if_named => reply.why_open.join(" "),
                    None => {
                        shown.push((reply.case, reply.text));
                        continue;
                    }
                };
                tell(format!("{} is left for an agent's own look. {why}", reply.case).trim_end());
            }
        }
        for id in &self.ids {
            // A case with no draft is refused in its turn, and does not stop the others.
            let text = session.replies.ready(id).await.map(|reply| reply.text).unwrap_or_default();
            shown.push((id.clone(), text));
        }
        follow(job, Box::pin(session.deliveries.send_many(shown, shared.as_deref(), via, job)))
            .await
    }
}

impl Settle {
    pub async fn run(self, session: &Session) -> Result<Output> {
        let settlement = match (self.sent, self.resend) {
            (true, _) => Settlement::Sent,
            (_, true) => Settlement::Resend,
            _ => Settlement::TakeBack,
        };
        let delivery = Box::pin(session.deliveries.settle(&self.case, settlement)).await?;
        if self.take_back && delivery.state == DeliveryState::Withdrawn {
            return Ok(Output::new(&delivery, "The reply is taken back."));
        }
        Ok(one(delivery))
    }
}

pub fn one(delivery: DeliveryView) -> Output {
    let failure = failure(&delivery);
    let text = if failure.is_some() { String::new() } else { render::delivery(&delivery) };
    Output::new(&delivery, text).failing(failure)
}

/// One that waits will still go, so it is none.
fn failure(delivery: &DeliveryView) -> Option<Error> {
    let code = match delivery.state {
        DeliveryState::Sent | DeliveryState::Queued => return None,
        DeliveryState::Sending | DeliveryState::Unknown => Code::DeliveryOpen,
        DeliveryState::Failed | DeliveryState::Bounced | DeliveryState::Withdrawn => {
            Code::NotDelivered
        }
    };
    Some(code.because(render::delivery(delivery)))
}
