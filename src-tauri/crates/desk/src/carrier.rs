//! Takes one delivery through its channel. Its caller holds the case's [`Carrier::lease`].

use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::case::{Case, Delivery};
use counterfoil_domain::decide::Command;
use counterfoil_domain::events::{DeliveryState, Handed, Route};
use counterfoil_domain::rules::mail;
use counterfoil_domain::rules::sending::{self, Audience};
use counterfoil_facts::payments::ReadStart;
use counterfoil_facts::time::{DAY, HOUR};
use counterfoil_facts::{CaseId, ChannelName, Code, Email, Result};
use counterfoil_ports::{Channel, Connections, Conversation, Lease, Outbound, Thread};
use tokio::sync::RwLock;

use crate::health::{Direction, Healths};
use crate::journal::Journal;
use crate::lookups::Lookups;
use crate::pauses;
use crate::rests::Rests;
use crate::sorting::Sorting;

const INTERRUPTED: &str = "Counterfoil stopped just as it handed the reply over.";
const NOT_THERE: &str = "The helpdesk did not get it.";
const COPY_OWED_FOR: Duration = DAY.saturating_mul(3);

#[derive(Clone)]
pub(crate) struct Carrier {
    pub journal: Journal,
    pub connections: Arc<dyn Connections>,
    pub lookups: Lookups,
    pub sorting: Sorting,
    pub rests: Rests,
    /// Read while a reply is leaving. A program that is about to end takes it whole.
    pub handing_over: Arc<RwLock<()>>,
}

/// What was read for the release, a moment ago.
pub(crate) struct Fresh {
    pub thread: Result<Thread>,
    pub began: ReadStart,
}

impl Carrier {
    pub async fn lease(&self, id: &CaseId, patience: Duration) -> Result<Option<Lease>> {
        self.journal.lease(&format!("delivering_{id}"), patience).await
    }

    /// `None` if it is for other desks to reach.
    pub async fn channel(&self, route: &Route) -> Result<Option<Arc<dyn Channel>>> {
        let workspace = self.journal.workspace().await?;
        let Ok(known) = workspace.state.channel(&route.channel) else { return Ok(None) };
        match self.connections.setup(known)? {
            Some(_) => self.heed(route, self.connections.channel(known).await).await.map(Some),
            None => Ok(None),
        }
    }

    /// How much longer the channel is to be left alone, unless a person asks.
    pub async fn rest_left(&self, channel: &ChannelName) -> Result<Duration> {
        Ok(self.rests.left(channel, self.revision(channel).await?))
    }

    async fn rest(&self, channel: &ChannelName, length: Duration) -> Result<()> {
        self.rests.begin(channel, self.revision(channel).await?, length);
        Ok(())
    }

    async fn revision(&self, channel: &ChannelName) -> Result<Option<u64>> {
        let workspace = self.journal.workspace().await?;
        let Ok(known) = workspace.state.channel(channel) else { return Ok(None) };
        Ok(self.connections.setup(known)?.map(|setup| setup.revision))
    }

    /// Rests a channel whose secret has failed. What a helpdesk refuses may be one ticket's right,
    /// and locks no account.
    async fn heed<T>(&self, route: &Route, outcome: Result<T>) -> Result<T> {
        if let Err(error) = &outcome
            && (route.ticket.is_none() || error.code != Code::KeyRefused)
        {
            self.rest(&route.channel, pauses::after(error.code)).await?;
        }
        outcome
    }

    /// Reads the conversation, and takes in what is new in it.
    pub async fn thread(&self, case: &Case, route: &Route, to: &Email) -> Result<Option<Thread>> {
        let Some(channel) = self.channel(route).await? else { return Ok(None) };
        let conversation = Conversation {
            customer: to.clone(),
            ticket: route.ticket.clone(),
            since: sending::conversation_began(case),
        };
        let team = self.journal.workspace().await?.state.settings.team.clone();
        let thread = self.heed(route, channel.thread(&conversation, &team).await).await?;
        self.sorting.take_thread(case, &route.channel, &thread).await?;
        Ok(Some(thread))
    }

    /// Looks in the channel for a reply whose outcome is in doubt. With the lease in hand, one that
    /// is `Sending` has lost its sender.
    pub async fn recover(&self, id: &CaseId) -> Result<()> {
        self.look_for(id, INTERRUPTED).await
    }

    /// `why` is said of one that stays in doubt.
    async fn look_for(&self, id: &CaseId, why: &str) -> Result<()> {
        let case = &self.journal.load(id).await?.state;
        let open = case.correspondence.open_delivery();
        // An attempt that was not there when it was looked for may have landed since.
        let open = open.filter(|it| it.state.is_in_doubt() || it.attempts > 0);
        let Some(delivery) = open else { return Ok(()) };
        let is_in_doubt = delivery.state.is_in_doubt();
        let waited = self.journal.now().await?.since(delivery.asked);
        let unknown = Handed::Unknown { why: why.into() };
        let channel = match self.channel(&delivery.route).await {
            Ok(Some(channel)) if is_in_doubt || channel.resend_is_safe() => channel,
            _ if !is_in_doubt => return Ok(()),
            _ if waited > HOUR => return self.record(id, delivery, unknown).await,
            unreachable => return unreachable.map(drop),
        };
        let found = channel.find(&self.outbound(case, delivery).await?).await;
        let handed = match self.heed(&delivery.route, found).await {
            Ok(true) => Handed::Sent,
            _ if !is_in_doubt => return Ok(()),
            Ok(false) if channel.resend_is_safe() => not_sent(NOT_THERE),
            Err(error) if channel.resend_is_safe() && waited < DAY => return Err(error),
            _ => unknown,
        };
        self.record(id, delivery, handed).await
    }

    /// Makes one attempt, if the case has a reply that waits and still may go.
    pub async fn attempt(&self, id: &CaseId, fresh: Option<Fresh>) -> Result<()> {
        let case = &self.journal.load(id).await?.state;
        let Some(delivery) = queued(case) else { return Ok(()) };
        let workspace = self.journal.workspace().await?;
        if let Some(why) =
            sending::why_given_up(delivery, &workspace.state, self.journal.now().await?)
        {
            return self.record(id, delivery, Handed::Refused { why }).await;
        }
        let reply = self.outbound(case, delivery).await?;
        let (thread, began) = match fresh {
            Some(Fresh { thread, began }) => (thread.map(Some), Some(began)),
            None => (self.thread(case, &delivery.route, &reply.to).await, None),
        };
        let thread = match thread {
            Ok(Some(thread)) => thread,
            Ok(None) => return Ok(()),
            Err(error) => {
                self.note_health(delivery, Some(&error.message)).await?;
                return self.record(id, delivery, not_sent(&error.message)).await;
            }
        };
        // What the thread brought may have withdrawn it.
        if queued(&self.journal.load(id).await?.state).is_none() {
            return Ok(());
        }
        if let Some(why) = thread.shut.clone() {
            return self.record(id, delivery, Handed::Refused { why }).await;
        }
        let began = match began {
            Some(began) => began,
            None => match self.lookups.look_up(id).await {
                Ok((began, _)) => began,
                Err(error) => return self.record(id, delivery, not_sent(&error.message)).await,
            },
        };
        self.hand_over(id, delivery, &reply, &thread, began).await
    }

    async fn hand_over(
        &self,
        id: &CaseId,
        delivery: &Delivery,
        reply: &Outbound,
        thread: &Thread,
        began: ReadStart,
    ) -> Result<()> {
        let Some(channel) = self.channel(&delivery.route).await? else { return Ok(()) };
        let handover = match channel.open(reply, thread).await {
            Ok(handover) => handover,
            Err(handed) => return self.conclude(id, delivery, handed).await,
        };
        let _leaving = self.handing_over.read().await;
        let audience = Audience(thread.audience.clone());
        let attempt = Command::Attempt { delivery: delivery.id.clone(), began, audience };
        let committed = match self.journal.give(id, attempt).await {
            // It was withdrawn meanwhile.
            Err(error) if error.code == Code::WrongState => return Ok(()),
            committed => committed?,
        };
        let (delivery, _) = committed.case.state.delivery(&delivery.id)?;
        if delivery.state != DeliveryState::Sending {
            return Ok(());
        }
        match handover.complete().await {
            Handed::Unknown { why } => self.look_for(id, &why).await,
            handed => self.conclude(id, delivery, handed).await,
        }
    }

    /// Leaves a copy of each sent mail where colleagues look.
    pub async fn file(&self, id: &CaseId) -> Result<()> {
        let case = &self.journal.load(id).await?.state;
        let now = self.journal.now().await?;
        for delivery in case.correspondence.deliveries.iter().filter(|it| it.owes_a_copy()) {
            if now.since(delivery.asked) < COPY_OWED_FOR {
                let Some(channel) = self.channel(&delivery.route).await? else { continue };
                let filed = channel.file(&self.outbound(case, delivery).await?).await;
                self.heed(&delivery.route, filed).await?;
            }
            self.journal.give(id, Command::Filed { delivery: delivery.id.clone() }).await?;
        }
        Ok(())
    }

    async fn conclude(&self, id: &CaseId, delivery: &Delivery, handed: Handed) -> Result<()> {
        let channel = &delivery.route.channel;
        let asked = match handed {
            Handed::NotSent { retry_after_s, .. } => retry_after_s,
            _ => None,
        };
        // A server's own words may name the customer, so they stay in the case.
        let problem = matches!(handed, Handed::NotSent { .. })
            .then_some("Replies cannot be sent just now. Each waiting case says why.");
        self.record(id, delivery, handed).await?;
        match asked {
            Some(seconds) => self.rest(channel, Duration::from_secs(seconds.into())).await?,
            None if problem.is_none() => self.rests.end(channel),
            None => {}
        }
        self.note_health(delivery, problem).await
    }

    async fn record(&self, id: &CaseId, delivery: &Delivery, handed: Handed) -> Result<()> {
        let attempts = delivery.attempts;
        let command = Command::Handed { delivery: delivery.id.clone(), attempts, handed };
        self.journal.give(id, command).await.map(drop)
    }

    async fn note_health(&self, delivery: &Delivery, problem: Option<&str>) -> Result<()> {
        let channel = &delivery.route.channel;
        Healths { journal: &self.journal, channel, direction: Direction::Out }.note(problem).await
    }

    async fn outbound(&self, case: &Case, delivery: &Delivery) -> Result<Outbound> {
        let (_, released) = case.delivery(&delivery.id)?;
        let wording = &self.journal.workspace().await?.state.settings.wording;
        Ok(Outbound {
            id: delivery.id.clone(),
            to: released.release.to.clone(),
            ticket: delivery.route.ticket.clone(),
            threading: mail::threading(case, wording, released.at),
            released: released.at,
            text: released.release.text.clone(),
        })
    }
}

pub(crate) fn queued(case: &Case) -> Option<&Delivery> {
    case.correspondence.open_delivery().filter(|delivery| delivery.state == DeliveryState::Queued)
}

fn not_sent(why: &str) -> Handed {
    Handed::NotSent { why: why.into(), retry_after_s: None }
}
