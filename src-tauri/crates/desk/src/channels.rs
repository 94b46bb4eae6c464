//! The workspace's channels, and how they are doing.

use std::sync::Arc;

use counterfoil_domain::events::DeliveryState;
use counterfoil_domain::workspace::{ChannelKind, Duty, KnownChannel, Workspace, WorkspaceEvent};
use counterfoil_facts::{ChannelName, Code, Result, Time};
use counterfoil_ports::Connections;
use serde::Serialize;
use ts_rs::TS;

use crate::health::{Direction, Healths};
use crate::journal::Journal;
use crate::marks::Marks;
use crate::reception::{Place, UNREAD_SHOWN_FOR, Unread};
use crate::seat::Seat;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ChannelStatus {
    pub name: ChannelName,
    pub kind: ChannelKind,
    /// By any desk.
    pub last_read: Option<Time>,
    pub problem: Option<String>,
    /// When it began, unless it is only this desk's.
    pub down_since: Option<Time>,
    /// A mailbox's address, or where a helpdesk's tickets are.
    pub place: String,
    /// This desk can read it and send through it.
    pub connected: bool,
    /// Replies that have not left.
    pub waiting: usize,
    /// What could not be taken in during the last week, for a person to look at in the channel.
    pub unread: Vec<Unread>,
    pub sets_status: bool,
    pub leaves_notes: bool,
}

#[derive(Clone)]
pub struct Channels {
    pub(crate) journal: Journal,
    pub(crate) connections: Arc<dyn Connections>,
}

impl Channels {
    pub async fn list(&self) -> Result<Vec<ChannelStatus>> {
        let journal = &self.journal;
        let now = journal.now().await?;
        let rows = journal.store.cases_for_the_worker().await?;
        let mut statuses = Vec::new();
        for channel in &journal.workspace().await?.state.channels {
            let name = &channel.name;
            let deliveries = rows.iter().filter_map(|row| row.delivery.as_ref());
            let waiting = deliveries
                .filter(|it| it.channel == *name && it.state == DeliveryState::Queued)
                .count();
            let connected = self.connections.setup(channel)?.is_some();
            let healths = |direction| Healths { journal, channel: name, direction };
            let reading = healths(Direction::In).anywhere().await?;
            let sending = healths(Direction::Out).anywhere().await?;
            let down = reading.trouble.or(sending.trouble.filter(|_| waiting > 0));
            let own = healths(Direction::In).here().await?.trouble.filter(|_| connected);
            let places = Marks(journal).all::<Place>(&Place::prefix(name)).await?;
            let unread = places.into_values().flat_map(|place| place.unread);
            statuses.push(ChannelStatus {
                name: name.clone(),
                kind: channel.kind,
                last_read: reading.last_success,
                down_since: down.as_ref().map(|trouble| trouble.since),
                problem: own.or(down).map(|trouble| trouble.why),
                place: channel.place.clone(),
                connected,
                waiting,
                unread: unread.filter(|it| now.since(it.at) < UNREAD_SHOWN_FOR).collect(),
                sets_status: channel.sets_status,
                leaves_notes: channel.leaves_notes,
            });
        }
        Ok(statuses)
    }

    /// For one that this desk has just reached.
    pub async fn add(&self, seat: &Seat, channel: &KnownChannel) -> Result<()> {
        if !self.journal.workspace().await?.state.channels.contains(channel) {
            let decide = |workspace: &Workspace, now| {
                may_add(seat, workspace, channel, now)?;
                Ok(WorkspaceEvent::ChannelAdded { channel: channel.clone() })
            };
            self.journal.change_workspace(&seat.actor, None, decide).await?;
        }
        for direction in [Direction::In, Direction::Out] {
            let healths = Healths { journal: &self.journal, channel: &channel.name, direction };
            if healths.here().await?.trouble.is_some() {
                healths.note(None).await?;
            }
        }
        Ok(())
    }

    /// Asked before anything is kept.
    pub async fn may_add(&self, seat: &Seat, channel: &KnownChannel) -> Result<()> {
        may_add(seat, &self.journal.workspace().await?.state, channel, self.journal.now().await?)
    }

    pub async fn remove(&self, seat: &Seat, name: &ChannelName) -> Result<()> {
        let decide = |workspace: &Workspace, now| {
            seat.require_in(workspace, Duty::Administer, now)?;
            Ok(WorkspaceEvent::ChannelRemoved { name: workspace.channel(name)?.name.clone() })
        };
        self.journal.change_workspace(&seat.actor, None, decide).await
    }
}

/// Tickets are known by their channel's name, so a helpdesk has one, and a name stays with it.
fn may_add(seat: &Seat, workspace: &Workspace, new: &KnownChannel, now: Time) -> Result<()> {
    seat.require_in(workspace, Duty::Investigate, now)?;
    for known in &workspace.channels {
        let is_same_place = known.is_at(new.kind, &new.place);
        if known.name == new.name && !is_same_place {
            return Err(Code::AlreadyExists.because(format!(
                "{} is the name of {}. Choose another.",
                known.name, known.place
            )));
        }
        if known.name != new.name && is_same_place && !known.is_mailbox() {
            return Err(Code::AlreadyExists.because(format!(
                "This helpdesk is already added, as {}. Use that name.",
                known.name
            )));
        }
        if known.name == new.name && known != new {
            seat.require_in(workspace, Duty::Administer, now)?;
        }
    }
    Ok(())
}
