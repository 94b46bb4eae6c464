//! What is owed at the channels: replies that people asked for, their copies, and news for tickets.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use counterfoil_domain::case::Case;
use counterfoil_domain::decide::Command;
use counterfoil_domain::events::TicketNews;
use counterfoil_domain::rules::{tickets, unattended};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::time::MINUTE;
use counterfoil_facts::{CaseId, ChannelName, Code, Error, Result, Time};
use counterfoil_ports::Channel;
use tokio::time::timeout;

use crate::carrier::{Carrier, queued};
use crate::job::Job;
use crate::journal::Journal;
use crate::marks::Marks;
use crate::pauses::Pauses;
use crate::seat::Seat;

/// This many in a row is an outage, and the others wait for the next pass.
const FAILURES_IN_A_ROW: usize = 3;
/// A channel that rests for longer is not waited for.
const LONGEST_WAIT: Duration = MINUTE;

/// A case, and the channel at which something is owed for it.
type Owed = (CaseId, Option<ChannelName>);

#[derive(Clone)]
pub(crate) struct Errands {
    pub journal: Journal,
    pub seat: Seat,
    pub carrier: Carrier,
}

/// What became of one case's errands.
enum Turn {
    Done,
    /// They are another desk's, or wait for a person.
    Left,
    /// The channel rests, or has had its share of replies. It takes the next after this.
    Paced(Duration),
    Failed(Error),
}

impl Errands {
    /// Returns whether any is left, or the first failure. A `patient` pass waits out the pace.
    pub async fn run_due(&self, pauses: &mut Pauses<CaseId>, patient: bool) -> Result<bool> {
        self.seat.require(Duty::Investigate).await?;
        let mut rows = self.journal.store.cases_for_the_worker().await?;
        rows.retain(|row| row.errand);
        let ids = BTreeSet::from_iter(rows.iter().map(|row| &row.id));
        pauses.keep_only(|id| ids.contains(id));
        let owed = rows.into_iter().map(|row| {
            let channel = row.delivery.map(|delivery| delivery.channel).or(row.channel);
            (row.id, channel)
        });
        let owed: Vec<_> = owed.collect();
        self.run_each(&owed, pauses, patient, &Job::default()).await.map(|()| !owed.is_empty())
    }

    /// For replies that a person has just asked for. Those that do not get through stay waiting.
    pub async fn run_for(&self, ids: &[CaseId], job: &Job) -> Result<()> {
        let mut owed = Vec::new();
        for id in ids {
            let case = &self.journal.load(id).await?.state;
            let channel = case.correspondence.deliveries.last().map(|it| it.route.channel.clone());
            channel.iter().for_each(|channel| self.carrier.rests.end(channel));
            owed.push((id.clone(), channel));
        }
        // Each delivery's own state tells how it went.
        let _ = self.run_each(&owed, &mut Pauses::default(), true, job).await;
        Ok(())
    }

    /// Returns the first failure.
    async fn run_each(
        &self,
        owed: &[Owed],
        pauses: &mut Pauses<CaseId>,
        patient: bool,
        job: &Job,
    ) -> Result<()> {
        let mut left_alone = BTreeSet::new();
        let mut failures = BTreeMap::<_, usize>::new();
        let mut outcome = Ok(());
        for (done, (id, channel)) in owed.iter().enumerate() {
            if left_alone.contains(channel) || !pauses.is_over(id) {
                continue;
            }
            let turn = loop {
                job.report("Sending", done, owed.len())?;
                match self.take_turn(id, channel.as_ref()).await {
                    Turn::Paced(wait) if patient && wait <= LONGEST_WAIT => {
                        drop(timeout(wait, job.halted()).await);
                    }
                    turn => break turn,
                }
            };
            let in_a_row = failures.entry(channel).or_default();
            match turn {
                Turn::Done => {
                    pauses.forget(id);
                    *in_a_row = 0;
                }
                Turn::Left => pauses.failed(id.clone(), Duration::ZERO),
                Turn::Paced(_) => drop(left_alone.insert(channel)),
                Turn::Failed(error) => {
                    pauses.failed(id.clone(), Duration::ZERO);
                    *in_a_row += 1;
                    left_alone.extend((*in_a_row >= FAILURES_IN_A_ROW).then_some(channel));
                    outcome = outcome.and(Err(error));
                }
            }
        }
        outcome
    }

    async fn take_turn(&self, id: &CaseId, channel: Option<&ChannelName>) -> Turn {
        Box::pin(self.run_errands(id, channel)).await.unwrap_or_else(Turn::Failed)
    }

    async fn run_errands(&self, id: &CaseId, channel: Option<&ChannelName>) -> Result<Turn> {
        if let Some(channel) = channel {
            let rest = self.carrier.rest_left(channel).await?;
            if !rest.is_zero() {
                return Ok(Turn::Paced(rest));
            }
        }
        let Some(_lease) = self.carrier.lease(id, Duration::ZERO).await? else {
            return Ok(Turn::Left);
        };
        self.carrier.recover(id).await?;
        if let Some(delivery) = queued(&self.journal.load(id).await?.state) {
            // A keyring that is locked is for the attempt to report.
            if !matches!(self.carrier.channel(&delivery.route).await, Ok(None))
                && let Some(wait) = self.take_slot(&delivery.route.channel).await?
            {
                return Ok(Turn::Paced(wait));
            }
            self.carrier.attempt(id, None).await?;
        }
        self.carrier.file(id).await?;
        self.tell_ticket(id).await?;
        if tickets::is_done_with(&self.journal.load(id).await?.state) {
            self.seat.give(id, Command::CloseWithTicket).await?;
        }
        let case = &self.journal.load(id).await?.state;
        Ok(match queued(case).and_then(|delivery| delivery.why.as_ref()) {
            Some(why) => Turn::Failed(Code::NotDelivered.because(format!("{id}: {why}"))),
            None if unattended::has_errand(case) => Turn::Left,
            None => Turn::Done,
        })
    }

    /// `None` once one is taken. All workers count together.
    async fn take_slot(&self, channel: &ChannelName) -> Result<Option<Duration>> {
        let most = self.journal.workspace().await?.state.settings.unattended.replies_per_minute;
        let now = self.journal.now().await?;
        let take = |recent: &mut Vec<Time>| {
            recent.retain(|at| now.apart_from(*at) < MINUTE);
            match recent.first().filter(|_| recent.len() as u64 >= most) {
                Some(oldest) => Some(oldest.plus(MINUTE).since(now).min(MINUTE)),
                None => {
                    recent.push(now);
                    None
                }
            }
        };
        Marks(&self.journal).change(&format!("pace.{channel}"), take).await
    }

    /// The caller holds the case's lease for deliveries.
    pub async fn tell_ticket(&self, id: &CaseId) -> Result<()> {
        let case = &self.journal.load(id).await?.state;
        let Some(route) = case.origin.route() else { return Ok(()) };
        let workspace = self.journal.workspace().await?;
        let known = workspace.state.channel(&route.channel).ok();
        for news in tickets::untold(case) {
            let is_wanted = known.is_some_and(|known| match news {
                TicketNews::Status(_) => known.sets_status,
                TicketNews::Note(_) => known.leaves_notes,
            });
            let told = match route.ticket.as_deref().filter(|_| is_wanted) {
                Some(ticket) => match self.carrier.channel(&route).await? {
                    Some(channel) => tell(&*channel, ticket, case, &news).await?,
                    None => return Ok(()),
                },
                None => false,
            };
            self.journal.give(id, Command::TicketTold { news, told }).await?;
        }
        Ok(())
    }
}

/// False if the ticket is gone, or takes no more.
async fn tell(channel: &dyn Channel, ticket: &str, case: &Case, news: &TicketNews) -> Result<bool> {
    let told = match news {
        TicketNews::Status(status) => channel.set_status(ticket, *status).await,
        TicketNews::Note(write) => {
            channel.note(ticket, write.as_str(), &tickets::note(case, case.write(write)?)).await
        }
    };
    match told {
        Err(error) if matches!(error.code, Code::WrongState | Code::NotFound) => Ok(false),
        told => told.map(|()| true),
    }
}
