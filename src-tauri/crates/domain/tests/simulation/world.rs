//! One seed: a storm of interleaved steps and faults, then calm, and then the audit.

use std::collections::BTreeMap;
use std::time::Duration;

use counterfoil_domain::workspace::Actor;
use counterfoil_domain::writes::WriteState;
use counterfoil_facts::time::{DAY, HOUR, MINUTE};
use counterfoil_facts::{DeskId, Time, WriteId};
use fastrand::Rng;

use crate::auditor::{Auditor, Verdict};
use crate::ledger::{Ledger, address};
use crate::people::{Click, STAFF};
use crate::process::{Job, Process};
use crate::store::Store;
use crate::tally::reached;

const TICKS: u32 = 300;
const MOST_PROCESSES: usize = 6;
const ADMIN: usize = 0;

/// A fault put into the host on purpose, to show that the auditor can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sabotage {
    FreshKey,
    SkippedReread,
    SendBeforeCommit,
}

pub struct World {
    pub rng: Rng,
    pub ledger: Ledger,
    pub store: Store,
    pub auditor: Auditor,
    pub sabotage: Option<Sabotage>,
    pub actors: Vec<Actor>,
    pub desks: Vec<DeskId>,
    /// By case.
    pub customer_of: Vec<usize>,
    /// The process that holds each write's lease. Nothing fences off one that has lost it.
    pub leases: BTreeMap<WriteId, u32>,
    processes: Vec<Process>,
    spawned: u32,
}

impl World {
    pub fn new(seed: u64, sabotage: Option<Sabotage>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let now = Time::from_seconds(1_790_000_000 + rng.i64(0..86_400));
        let cases = rng.usize(2..=3);
        let mut store = Store::new(cases);
        for (name, role) in STAFF {
            store.administer(now, &store.workspace.add_person(name, role).unwrap());
        }
        Self {
            ledger: Ledger::new(rng.fork(), now, 2),
            store,
            auditor: Auditor::new(),
            sabotage,
            actors: STAFF.map(|(name, _)| Actor::Person(name.into())).into(),
            desks: (0..rng.usize(2..=3)).map(|n| format!("desk_{n}").into()).collect(),
            customer_of: (0..cases).map(|case| usize::from(case == 2 && rng.bool())).collect(),
            leases: BTreeMap::new(),
            processes: Vec::new(),
            spawned: 0,
            rng,
        }
    }

    pub fn play(&mut self) -> Verdict {
        for case in 0..self.customer_of.len() {
            // A customer may write in capitals, or from an address that was never billed.
            let billed = address(self.customer_of[case]);
            let spellings = [billed.to_uppercase(), format!("other{case}@example.com"), billed];
            let address = self.rng.choice(spellings).unwrap();
            self.spawn(case, ADMIN, 0, Job::Click(Click::Open(address)));
        }
        self.drain()?;
        for tick in 0..TICKS {
            self.tick(tick)?;
            self.auditor.inspect(&self.ledger)?;
        }
        self.heal()?;
        self.auditor.close_books(&self.ledger)
    }

    pub fn spawn(&mut self, case: usize, person: usize, desk: usize, job: Job) {
        self.spawned += 1;
        let (id, decided, listed) = (self.spawned, None, Vec::new());
        let (rounds, stalled_until) = (0, 0);
        let process =
            Process { id, case, person, desk, job, decided, listed, rounds, stalled_until };
        self.processes.push(process);
    }

    fn tick(&mut self, tick: u32) -> Verdict {
        self.ledger.pass(Duration::from_millis(self.rng.u64(..1_500)));
        let count = self.processes.len();
        let some = self.rng.usize(..count.max(1));
        match self.rng.u8(..200) {
            0..2 => self.jump(),
            2 => self.ledger.pass(MINUTE),
            3..5 => self.admin_acts(),
            5..11 if count < MOST_PROCESSES => {
                let desk = self.rng.usize(..self.desks.len());
                if let Some((case, write)) = self.rng.choice(self.due()) {
                    self.spawn(case, ADMIN, desk, Job::Lease(write));
                }
            }
            _ if count == 0 => self.someone_acts(),
            11..40 if count < MOST_PROCESSES => self.someone_acts(),
            40..45 => self.crash(some),
            45..53 => self.stall(some, tick),
            _ if self.processes[some].stalled_until <= tick => self.run(some)?,
            _ if count < MOST_PROCESSES => self.someone_acts(),
            _ => {}
        }
        Ok(())
    }

    fn run(&mut self, place: usize) -> Verdict {
        let mut process = self.processes.swap_remove(place);
        self.step(&mut process)?;
        match process.job {
            Job::Done => self.leases.retain(|_, holder| *holder != process.id),
            _ => self.processes.push(process),
        }
        Ok(())
    }

    fn crash(&mut self, place: usize) {
        let process = self.processes.swap_remove(place);
        reached(match process.job {
            Job::Send(_) => "crash: after the commit, before the send",
            Job::Sent(..) => "crash: after the send, before its record",
            _ if process.decided.is_some() => "crash: after deciding, before the commit",
            _ => "crash: elsewhere",
        });
        self.leases.retain(|_, holder| *holder != process.id);
        self.store.reload(process.case);
    }

    /// A process hangs for long enough to lose its lease, and later carries on regardless.
    fn stall(&mut self, place: usize, tick: u32) {
        let process = &mut self.processes[place];
        process.stalled_until = tick + self.rng.u32(..40);
        self.leases.retain(|_, holder| *holder != process.id);
        if matches!(process.job, Job::Send(_) | Job::Sent(..)) {
            reached("host: lease lost with a request in flight");
        }
    }

    /// Hours or weeks pass. Processes sleep through it, but a request that was about to leave
    /// does not: no key can protect one that leaves a day after it was decided.
    fn jump(&mut self) {
        while let Some(place) = self.processes.iter().position(Process::is_about_to_send) {
            self.crash(place);
        }
        let spans = [5 * MINUTE, HOUR, 12 * HOUR, 22 * HOUR, 23 * HOUR, DAY, 25 * HOUR, 31 * DAY];
        self.ledger.pass(self.rng.choice(spans).unwrap());
    }

    fn due(&self) -> Vec<(usize, WriteId)> {
        let cases = self.store.cases.iter().enumerate();
        let rows = cases.flat_map(|(case, it)| it.rows.iter().map(move |row| (case, row)));
        let due = rows.filter(|(_, row)| row.due.is_some_and(|due| due <= self.ledger.now));
        due.map(|(case, row)| (case, row.id.clone())).collect()
    }

    fn drain(&mut self) -> Verdict {
        while !self.processes.is_empty() {
            let some = self.rng.usize(..self.processes.len());
            self.run(some)?;
        }
        self.auditor.inspect(&self.ledger)
    }

    /// The faults end, though a desk may be gone for good. Only what is due is asked about.
    fn heal(&mut self) -> Verdict {
        self.ledger.faults = 0;
        let gone = self.rng.usize(..2 * self.desks.len());
        self.processes.retain(|process| process.desk != gone);
        self.drain()?;
        self.leases.clear();
        let desks: Vec<_> = (0..self.desks.len()).filter(|desk| *desk != gone).collect();
        for span in [HOUR, 25 * HOUR, 31 * DAY, 31 * DAY] {
            self.ledger.pass(span);
            for (case, write) in self.due() {
                for &desk in &desks {
                    self.spawn(case, ADMIN, desk, Job::Lease(write.clone()));
                    self.drain()?;
                    if !self.store.cases[case].case.write(&write).unwrap().state.is_open() {
                        break;
                    }
                }
                self.supervise(case, &write, desks[0])?;
            }
        }
        Ok(())
    }

    /// Matches a write that reconciliation could not settle to any refund that fits, or else
    /// abandons it.
    fn supervise(&mut self, index: usize, id: &WriteId, desk: usize) -> Verdict {
        let case = &self.store.cases[index].case;
        let write = case.write(id).unwrap();
        if write.state != WriteState::Unresolved {
            return Ok(());
        }
        let refunds = &case.evidence.payment(write.payment()).unwrap().refunds;
        let matches = refunds.iter().map(|refund| Click::Match(id.clone(), refund.id.clone()));
        for click in matches.chain([Click::Abandon(id.clone())]).collect::<Vec<_>>() {
            self.spawn(index, ADMIN, desk, Job::Click(click));
            self.drain()?;
        }
        Ok(())
    }
}
