//! A host, cut into steps: decide, commit, and only then perform the effect.

use std::time::Duration;

use counterfoil_domain::case::Change;
use counterfoil_domain::run::{Ask, Effect, Epoch, Offer, Read, Turn};
use counterfoil_domain::writes::{Action, Dispatch, Pursuit, Sent};
use counterfoil_facts::payments::{Began, Coverage, Payment, Period, ReadFailure, Reading};
use counterfoil_facts::{CallId, PaymentId, Result, Time, WriteId};

use crate::auditor::{Departure, Verdict};
use crate::driver;
use crate::ledger::Order;
use crate::people::Click;
use crate::store::{Caller, Decision};
use crate::tally::{self, reached};
use crate::world::{Sabotage, World};

/// How often a host goes round again before it leaves a write to the next reconciliation.
const MOST_ROUNDS: u32 = 4;

type Fetched = (Began, Result<Reading, ReadFailure>);

/// The next thing that a process does.
#[derive(Clone, Debug)]
pub enum Job {
    Click(Click),
    LookUp,
    LookedUp(Fetched),
    StartRun,
    Advance(Epoch),
    Ask(Epoch, Ask),
    TurnEnded(Epoch, Ask, Turn),
    Read(Epoch, CallId, Read),
    ReadEnded(Epoch, CallId, Fetched),
    Lease(WriteId),
    TakeUp(WriteId),
    Fetch(WriteId, Vec<PaymentId>),
    Checked(WriteId, Fetched),
    Send(Dispatch),
    Sent(WriteId, usize, Sent),
    Done,
}

pub struct Process {
    pub id: u32,
    pub case: usize,
    pub person: usize,
    pub desk: usize,
    pub job: Job,
    /// What `job` decided, and what follows if that commits.
    pub decided: Option<(Decision, Job)>,
    /// For the auditor: what the ledger showed when this process was due to read it.
    pub listed: Vec<Payment>,
    pub rounds: u32,
    /// The tick before which it is not scheduled.
    pub stalled_until: u32,
}

impl Process {
    /// Whether it has decided to send a request that has not left yet.
    pub fn is_about_to_send(&self) -> bool {
        matches!(self.job, Job::Send(_)) || matches!(self.decided, Some((_, Job::Send(_))))
    }
}

impl Job {
    fn command(&self, change: &mut Change<'_>) -> Result<Self> {
        let pursue = |write: &WriteId, pursuit| match pursuit {
            Pursuit::Send(dispatch) => Self::Send(dispatch),
            Pursuit::Again(_) => Self::TakeUp(write.clone()),
            Pursuit::Rest => Self::Done,
        };
        Ok(match self.clone() {
            Self::Click(click) => click.command(change)?,
            Self::LookedUp((began, result)) => {
                change.looked_up(began, result);
                Self::Done
            }
            Self::StartRun => change.start_run()?.map_or(Self::Done, Self::Advance),
            Self::Advance(epoch) => {
                let setup = "setup".into();
                match change.advance(epoch, Offer { claude: &setup, playbook: &setup }) {
                    Effect::Ask(ask) => Self::Ask(epoch, ask),
                    Effect::Read { mut reads, .. } => {
                        let (call, read) = reads.pop().unwrap();
                        Self::Read(epoch, call, read)
                    }
                    Effect::Rest => Self::Done,
                }
            }
            Self::TurnEnded(epoch, ask, turn) => {
                change.turn_ended(&ask, Ok(turn), Duration::ZERO);
                Self::Advance(epoch)
            }
            Self::ReadEnded(epoch, call, (began, result)) => {
                change.read_ended(&call, began, result, Duration::ZERO);
                Self::Advance(epoch)
            }
            Self::TakeUp(write) => Self::Fetch(write.clone(), change.take_up(&write)?),
            Self::Checked(write, (began, result)) => {
                let (payment, amount) = match &change.case().write(&write)?.proposal.action {
                    Action::Refund { payment, amount, .. } => (payment.clone(), Some(*amount)),
                    Action::Void { payment, .. } => (payment.clone(), None),
                };
                let request = Order { payment, amount, write: write.clone() }.encode();
                pursue(&write, change.checked(&write, began, result, request)?)
            }
            Self::Sent(write, attempt, sent) => pursue(&write, change.sent(&write, attempt, sent)?),
            effect => panic!("{effect:?} is not a command"),
        })
    }
}

impl World {
    /// Takes one step of a process.
    pub fn step(&mut self, process: &mut Process) -> Verdict {
        if let Some((decision, next)) = process.decided.take() {
            return self.commit(process, decision, next);
        }
        process.job = match std::mem::replace(&mut process.job, Job::Done) {
            Job::LookUp => Job::LookedUp(self.look_up(process.case)),
            Job::Ask(epoch, ask) => {
                let case = &self.store.cases[process.case].case;
                Job::TurnEnded(epoch, ask, driver::turn(&mut self.rng, case, &self.ledger))
            }
            Job::Read(epoch, call, Read::Lookup { .. }) => {
                Job::ReadEnded(epoch, call, self.look_up(process.case))
            }
            Job::Read(epoch, call, Read::Payment { payment }) => Job::ReadEnded(
                epoch,
                call,
                (self.begin_read(process.case), self.ledger.read(&[payment])),
            ),
            Job::Lease(write) if self.leases.contains_key(&write) => Job::Done,
            Job::Lease(write) => {
                self.leases.insert(write.clone(), process.id);
                Job::TakeUp(write)
            }
            Job::Fetch(..) if process.rounds == MOST_ROUNDS => Job::Done,
            Job::Fetch(write, payments) => Job::Checked(write, self.fetch(process, &payments)),
            Job::Send(dispatch) => self.send(dispatch),
            command => {
                process.job = command;
                return self.decide(process);
            }
        };
        Ok(())
    }

    fn decide(&mut self, process: &mut Process) -> Verdict {
        let caller = Caller {
            case: process.case,
            actor: &self.actors[process.person],
            desk: &self.desks[process.desk],
            now: self.ledger.now,
            entropy: self.rng.u128(..),
        };
        let hasty = self.sabotage == Some(Sabotage::SendBeforeCommit);
        let at_once = !hasty && (self.ledger.faults == 0 || self.rng.u8(..6) > 0);
        match self.store.decide(&caller, at_once, |change| process.job.command(change)) {
            Err(_) => process.job = Job::Done,
            Ok((decision, next)) if at_once => return self.commit(process, decision, next),
            Ok((decision, Job::Send(dispatch))) if hasty => {
                self.audit_departure(process, &dispatch, decision.now)?;
                process.decided = Some((decision, self.send(dispatch)));
            }
            Ok(decided) => process.decided = Some(decided),
        }
        Ok(())
    }

    fn commit(&mut self, process: &mut Process, decision: Decision, next: Job) -> Verdict {
        let (decided, index) = (decision.now, process.case);
        let Some(start) = self.store.commit(decision) else {
            reached("host: conflict at commit");
            return Ok(());
        };
        if let Job::Click(click) = &process.job {
            if matches!(click, Click::Match(..)) {
                reached("write: matched by a supervisor");
            }
            self.auditor.clicked(click, index, process.person, process.desk, decided);
        }
        let stored = &self.store.cases[index];
        let news = &stored.journal[start..];
        news.iter().for_each(|entry| tally::committed(&entry.event));
        self.auditor.shown((index, self.customer_of[index]), &stored.case, news)?;
        if let Job::Send(dispatch) = &next {
            self.audit_departure(process, dispatch, decided)?;
        }
        process.job = next;
        Ok(())
    }

    fn audit_departure(&mut self, process: &Process, it: &Dispatch, decided: Time) -> Verdict {
        let (order, desk, listed) = (Order::decode(&it.request), process.desk, &process.listed);
        self.auditor.departs(&Departure { order, desk, decided, listed }, &self.ledger)
    }

    fn look_up(&mut self, case: usize) -> Fetched {
        let (now, customer) = (self.ledger.now, self.customer_of[case]);
        let own = self.ledger.charges.iter().filter(|charge| charge.customer == customer);
        let ids: Vec<_> = own.map(|charge| charge.payment.id.clone()).collect();
        let coverage = Some(Coverage {
            period: Period::recent(now),
            customers: vec![],
            gaps: vec![],
            subscriptions: vec![],
        });
        (
            self.begin_read(case),
            self.ledger.read(&ids).map(|reading| Reading { coverage, ..reading }),
        )
    }

    fn begin_read(&self, case: usize) -> Began {
        self.store.cases[case].case.begin_read(self.ledger.now)
    }

    fn fetch(&mut self, process: &mut Process, ids: &[PaymentId]) -> Fetched {
        process.rounds += 1;
        let mut result = self.ledger.read(ids);
        if let Ok(reading) = &mut result {
            process.listed.clone_from(&reading.payments);
            if self.sabotage == Some(Sabotage::SkippedReread) {
                let evidence = &self.store.cases[process.case].case.evidence;
                reading.payments =
                    ids.iter().flat_map(|id| evidence.payment(id)).cloned().collect();
            }
        }
        (self.begin_read(process.case), result)
    }

    fn send(&mut self, Dispatch { attempt, key, request, .. }: Dispatch) -> Job {
        let header = match self.sabotage {
            Some(Sabotage::FreshKey) => format!("{key}-{attempt}"),
            _ => key.to_string(),
        };
        let outcome = self.ledger.post(header, Order::decode(&request));
        Job::Sent(key, attempt, Sent { outcome, request_id: None })
    }
}
