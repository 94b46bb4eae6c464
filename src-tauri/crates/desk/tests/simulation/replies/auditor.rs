//! Judges replies by what people asked for, and by what the channel holds.

use std::collections::BTreeMap;

use counterfoil_domain::case::CaseState;
use counterfoil_domain::events::{DeliveryState, DeliveryStep, Event, Recall, Settlement};
use counterfoil_domain::journal::Entry;
use counterfoil_facts::DeliveryId;
use counterfoil_ports::Arrival;

use super::channel::{Flavour, Service, address};
use crate::store::{Database, Stored};
use crate::tally::reached;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    /// Nobody asked to send those words to that customer, or the ticket showed a CC.
    Unasked,
    /// A reply arrived again, and nobody asked for that.
    Twice,
    /// The conversation held a message that its sender had not read.
    Overtaken,
    /// It is recorded as sent and did not arrive, or the reverse.
    Misrecorded,
    /// It is still waiting, or is unknown in a closed case.
    Stuck,
    /// A message is not in its customer's case.
    Missed,
    /// A message is in its customer's case twice.
    Doubled,
}

#[derive(Default)]
struct Asked {
    times: usize,
    /// The most messages that anyone who asked had read.
    seen: u64,
}

/// A restore takes nothing from it, since it takes nothing back from a customer.
#[derive(Default)]
pub struct Auditor {
    /// By customer and words.
    asked: BTreeMap<(usize, String), Asked>,
    settled: Vec<(DeliveryId, Settlement)>,
}

impl Auditor {
    pub fn asks(&mut self, customer: usize, text: &str, seen: u64) {
        let asked = self.asked.entry((customer, text.into())).or_default();
        asked.times += 1;
        asked.seen = asked.seen.max(seen);
    }

    pub fn shown(&mut self, entry: &Entry<Event>) {
        let Event::Delivery { delivery, step } = &entry.event else { return };
        if let (DeliveryStep::Settled { settlement }, Some(_)) = (step, entry.actor.name()) {
            self.settled.push((delivery.clone(), *settlement));
        }
        reached(match step {
            DeliveryStep::Attempted => "reply: attempted",
            DeliveryStep::Sent => "reply: sent",
            DeliveryStep::Postponed { .. } => "reply: put off",
            DeliveryStep::Unknown { why } if why.contains("backup") => {
                "reply: doubted by a restore"
            }
            DeliveryStep::Unknown { .. } => "reply: unknown",
            DeliveryStep::Failed { .. } => "reply: failed",
            DeliveryStep::Bounced { .. } => "reply: bounced",
            DeliveryStep::Withdrawn { recall } => match recall {
                Recall::CustomerWrote => "reply: withdrawn, the customer wrote",
                Recall::ColleagueWrote => "reply: withdrawn, a colleague wrote",
                Recall::OtherAudience => "reply: withdrawn, a CC",
                _ => "reply: withdrawn otherwise",
            },
            DeliveryStep::Settled { settlement } => match settlement {
                Settlement::Sent => "reply: settled as sent",
                Settlement::Resend => "reply: sent again by a person",
                Settlement::TakeBack => "reply: taken back",
            },
            DeliveryStep::Filed => "reply: filed",
        });
    }

    pub fn judge(&self, service: &Service, database: &Database) -> Result<(), Breach> {
        self.judge_what_landed(service)?;
        database.cases.iter().try_for_each(|stored| self.judge_record(service, stored))?;
        judge_messages(service, database)
    }

    fn judge_what_landed(&self, service: &Service) -> Result<(), Breach> {
        let mut copies = BTreeMap::<_, usize>::new();
        let mut deliveries = BTreeMap::<_, usize>::new();
        for parcel in &service.landed {
            let (reply, to) = (&parcel.reply, address(parcel.customer));
            let words = (parcel.customer, reply.text.clone());
            let asked = self.asked.get(&words).ok_or(Breach::Unasked)?;
            let is_private = parcel.thread.audience.iter().flatten().all(|it| *it == to);
            demand(reply.to == to && is_private, Breach::Unasked)?;
            demand(parcel.thread.arrivals.len() as u64 <= asked.seen, Breach::Overtaken)?;

            let copies = copies.entry(&reply.id).or_default();
            *copies += 1;
            demand(
                *copies <= 1 + self.times_settled(&reply.id, Settlement::Resend),
                Breach::Twice,
            )?;
            let deliveries = deliveries.entry(words).or_default();
            *deliveries += usize::from(*copies == 1);
            demand(*deliveries <= asked.times, Breach::Twice)?;
        }
        Ok(())
    }

    fn judge_record(&self, service: &Service, stored: &Stored) -> Result<(), Breach> {
        for delivery in &stored.case.correspondence.deliveries {
            let has_landed = service.landed.iter().any(|parcel| parcel.reply.id == delivery.id);
            let is_a_persons_word = self.settled.iter().any(|(id, _)| *id == delivery.id);
            match delivery.state {
                DeliveryState::Queued | DeliveryState::Sending => return Err(Breach::Stuck),
                DeliveryState::Unknown => {
                    reached("reply: left to a person");
                    demand(stored.case.state() != CaseState::Closed, Breach::Stuck)?;
                }
                _ if is_a_persons_word => {}
                DeliveryState::Sent | DeliveryState::Bounced => {
                    demand(has_landed, Breach::Misrecorded)?
                }
                // There, an attempt can land after it was looked for, and before it is withdrawn.
                _ if service.flavour == Flavour::Zendesk && delivery.attempts > 0 => {}
                DeliveryState::Failed | DeliveryState::Withdrawn => {
                    demand(!has_landed, Breach::Misrecorded)?
                }
            }
        }
        Ok(())
    }

    fn times_settled(&self, id: &DeliveryId, settlement: Settlement) -> usize {
        self.settled.iter().filter(|it| it.0 == *id && it.1 == settlement).count()
    }
}

/// The customer's and colleagues'.
pub fn messages(stored: &Stored) -> impl Iterator<Item = &str> {
    stored.journal.iter().filter_map(|entry| match &entry.event {
        Event::Opened { text, .. }
        | Event::CustomerWrote { text }
        | Event::ColleagueReplied { text, .. } => Some(text.as_str()),
        _ => None,
    })
}

fn judge_messages(service: &Service, database: &Database) -> Result<(), Breach> {
    for (customer, arrival) in &service.arrivals {
        let text = match arrival {
            Arrival::Customer(letter) => &letter.text,
            Arrival::Colleague(reply) => &reply.text,
            _ => continue,
        };
        let theirs = database.cases.iter().filter(|it| it.case.email == address(*customer));
        let times = theirs.flat_map(messages).filter(|taken| taken == text).count();
        demand(times > 0, Breach::Missed)?;
        demand(times < 2, Breach::Doubled)?;
    }
    Ok(())
}

fn demand(holds: bool, breach: Breach) -> Result<(), Breach> {
    if holds { Ok(()) } else { Err(breach) }
}
