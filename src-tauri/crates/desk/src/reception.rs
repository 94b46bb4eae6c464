//! Reads the channels. A place in a channel is kept only once all before it is taken in, and what
//! comes twice is known by its keys, so a kill at any moment misses and doubles nothing.

use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::workspace::{Duty, KnownChannel};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{ChannelName, Code, Error, Result, Time};
use counterfoil_ports::{Arrival, ChannelSetup, Connections, Cursor};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::health::{Direction, Healths};
use crate::journal::Journal;
use crate::marks::Marks;
use crate::pauses::{self, Pauses};
use crate::seat::Seat;
use crate::sorting::Sorting;

const MOST_UNREAD: usize = 50;
pub(crate) const UNREAD_SHOWN_FOR: Duration = DAY.saturating_mul(7);
/// The faults of one message, which would come again however often it was read.
const ITS_OWN_FAULT: [Code; 3] = [Code::InvalidInput, Code::TooLarge, Code::Damaged];

/// How far a channel has been read.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    cursor: Option<Cursor>,
    pub unread: Vec<Unread>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Unread {
    pub place: String,
    pub why: String,
    pub at: Time,
}

impl Place {
    pub fn prefix(channel: &ChannelName) -> String {
        format!("place.{channel}.")
    }

    fn note_unread(&mut self, place: String, why: String, at: Time) {
        if self.unread.iter().any(|unread| unread.place == place) {
            return;
        }
        self.unread.retain(|unread| at.since(unread.at) < UNREAD_SHOWN_FOR);
        self.unread.insert(0, Unread { place, why, at });
        if self.unread.len() <= MOST_UNREAD {
            return;
        }
        // The oldest of the commonest kind makes room, so newsletters push out only each other.
        let alike = |one: &Unread| self.unread.iter().filter(|it| it.why == one.why).count();
        let spare = self.unread.iter().enumerate().max_by_key(|(_, unread)| alike(unread));
        if let Some((spare, _)) = spare {
            self.unread.remove(spare);
        }
    }
}

#[derive(Clone)]
pub struct Reception {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) connections: Arc<dyn Connections>,
    pub(crate) sorting: Sorting,
}

impl Reception {
    /// Reads each channel that this desk is connected to. Returns the first failure.
    pub async fn read_all(&self) -> Result<()> {
        self.read_due(&mut Pauses::default()).await
    }

    pub(crate) async fn read_due(&self, pauses: &mut Pauses<(ChannelName, u64)>) -> Result<()> {
        self.seat.require(Duty::Investigate).await?;
        let workspace = self.journal.workspace().await?;
        let mut due = Vec::new();
        for channel in &workspace.state.channels {
            let Some(setup) = self.connections.setup(channel)? else { continue };
            let key = (channel.name.clone(), setup.revision);
            if pauses.is_over(&key) {
                due.push(async move { (key, self.read(channel, &setup).await) });
            }
        }
        let mut outcome = Ok(());
        for (key, read) in join_all(due).await {
            let Err(Error { code, message }) = read else {
                pauses.forget(&key);
                continue;
            };
            outcome = outcome.and(Err(code.because(format!("{}: {message}", key.0))));
            pauses.failed(key, pauses::after(code));
        }
        outcome
    }

    async fn read(&self, channel: &KnownChannel, setup: &ChannelSetup) -> Result<()> {
        let key = format!("{}{}", Place::prefix(&channel.name), setup.scope);
        // Another worker is reading the same messages.
        let Some(_lease) = self.journal.lease(&key, Duration::ZERO).await? else { return Ok(()) };
        let read = self.read_on(channel, &key).await;
        let healths =
            Healths { journal: &self.journal, channel: &channel.name, direction: Direction::In };
        let noted = healths.note(read.as_ref().err().map(|error| error.message.as_str())).await;
        read.and(noted)
    }

    async fn read_on(&self, known: &KnownChannel, key: &str) -> Result<()> {
        let channel = self.connections.channel(known).await?;
        let marks = Marks(&self.journal);
        let mut place: Place = marks.get(key).await?;
        loop {
            let before = place.clone();
            let team = self.journal.workspace().await?.state.settings.team.clone();
            let page = channel.receive(place.cursor.as_ref(), &team).await?;
            for arrival in page.arrivals {
                if let Some((at, why)) = self.take(&known.name, arrival).await? {
                    place.note_unread(at, why, self.journal.now().await?);
                }
            }
            place.cursor = Some(page.next);
            if place != before {
                marks.set(key, &place).await?;
            }
            if !page.has_more {
                return Ok(());
            }
        }
    }

    /// Returns where it is and why, if it cannot be taken in.
    async fn take(&self, name: &ChannelName, arrival: Arrival) -> Result<Option<(String, String)>> {
        if let Arrival::Unreadable { place, why } = arrival {
            return Ok(Some((place, why)));
        }
        match self.sorting.take(name, &arrival).await {
            Err(error) if ITS_OWN_FAULT.contains(&error.code) => {
                Ok(Some((whereabouts(&arrival), error.message)))
            }
            taken => taken.map(|()| None),
        }
    }
}

/// It names nobody.
fn whereabouts(arrival: &Arrival) -> String {
    let (ticket, sent) = match arrival {
        Arrival::Customer(letter) => (letter.envelope.ticket.as_ref(), letter.envelope.sent),
        Arrival::Colleague(reply) => (reply.ticket.as_ref(), reply.sent),
        Arrival::Solved { ticket, .. } => (Some(ticket), None),
        _ => (None, None),
    };
    let of_mail = sent.map_or("a mail with no date".into(), |at| format!("the mail of {at}"));
    ticket.map_or(of_mail, |ticket| format!("ticket {ticket}"))
}
