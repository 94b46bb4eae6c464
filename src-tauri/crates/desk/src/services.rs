//! Puts the services together, and hands each what it uses.

use std::path::PathBuf;
use std::sync::Arc;

use counterfoil_facts::{Name, Result};
use counterfoil_ports::{Clients, Connections, ErasureRegister};

use crate::administration::Administration;
use crate::alerts::Alerts;
use crate::approvals::Approvals;
use crate::batch_log::BatchLog;
use crate::batches::Batches;
use crate::bulk_approvals::BulkApprovals;
use crate::carrier::Carrier;
use crate::cases::Cases;
use crate::channels::Channels;
use crate::collector::Collector;
use crate::courier::Courier;
use crate::deliveries::Deliveries;
use crate::erasures::Erasures;
use crate::errands::Errands;
use crate::exports::Exports;
use crate::handling::Handling;
use crate::inbox::Inbox;
use crate::incidents::Incidents;
use crate::investigator::Investigator;
use crate::journal::Journal;
use crate::lookups::Lookups;
use crate::month_end::MonthEnd;
use crate::reception::Reception;
use crate::reconciler::Reconciler;
use crate::reconciliation::Reconciliation;
use crate::replies::Replies;
use crate::restores::Restores;
use crate::rests::Rests;
use crate::reviews::Reviews;
use crate::runs::Runs;
use crate::schedule::Schedule;
use crate::seat::Seat;
use crate::shift::Shift;
use crate::sorting::Sorting;
use crate::sweeps::Sweeps;
use crate::tables::Tables;
use crate::watchlist::Watchlist;
use crate::worker::Worker;
use crate::writes::Writes;

/// Those that need nobody signed in.
#[derive(Clone)]
pub struct Services {
    pub journal: Journal,
    pub worker: Worker,
    pub reconciler: Reconciler,
    pub restores: Restores,
    pub erasures: Erasures,
    pub channels: Channels,
    clients: Arc<dyn Clients>,
    connections: Arc<dyn Connections>,
    folder: PathBuf,
    courier: Courier,
    collector: Collector,
}

/// Those that act in one person's name.
pub struct Workbench {
    pub seat: Seat,
    pub cases: Cases,
    pub handling: Handling,
    pub inbox: Inbox,
    pub lookups: Lookups,
    pub runs: Runs,
    pub replies: Replies,
    pub deliveries: Deliveries,
    pub shift: Shift,
    pub writes: Writes,
    pub approvals: Approvals,
    pub bulk_approvals: BulkApprovals,
    pub reconciliation: Reconciliation,
    pub tables: Tables,
    pub batches: Batches,
    pub sweeps: Sweeps,
    pub incidents: Incidents,
    pub reviews: Reviews,
    pub exports: Exports,
    pub month_end: MonthEnd,
    pub administration: Administration,
}

impl Services {
    /// A scheduled sweep keeps its payments in a nameless file in `folder`.
    pub fn new(
        journal: Journal,
        clients: Arc<dyn Clients>,
        connections: Arc<dyn Connections>,
        register: Arc<dyn ErasureRegister>,
        folder: PathBuf,
    ) -> Self {
        let courier = Courier { journal: journal.clone(), clients: clients.clone() };
        let erasures = Erasures { journal: journal.clone(), courier: courier.clone(), register };
        let restores = Restores {
            journal: journal.clone(),
            clients: clients.clone(),
            erasures: erasures.clone(),
        };
        let reconciler = Reconciler {
            journal: journal.clone(),
            courier: courier.clone(),
            restores: restores.clone(),
            watchlist: Watchlist { journal: journal.clone(), clients: clients.clone() },
            listed_at: Arc::default(),
        };
        let log = BatchLog { journal: journal.clone(), ended: Arc::default() };
        let collector = Collector { journal: journal.clone(), clients: clients.clone(), log };
        let worker = Worker {
            journal: journal.clone(),
            reconciler: reconciler.clone(),
            collector: collector.clone(),
            handing_over: Arc::default(),
        };
        let channels = Channels { journal: journal.clone(), connections: connections.clone() };
        Self {
            journal,
            worker,
            reconciler,
            restores,
            erasures,
            channels,
            connections,
            folder,
            clients,
            courier,
            collector,
        }
    }

    /// The caller has made sure that it is them.
    pub async fn workbench(&self, person: Name) -> Result<Workbench> {
        let taken = Seat::take(self.journal.clone(), person).await?;
        let seat = || taken.clone();
        let journal = || self.journal.clone();
        let clients = || self.clients.clone();

        let cases = Cases { journal: journal(), seat: seat() };
        let writes = Writes { journal: journal(), seat: seat(), cases: cases.clone() };
        let lookups = Lookups { journal: journal(), seat: seat(), clients: clients() };
        let replies = Replies { journal: journal(), seat: seat(), lookups: lookups.clone() };
        let reviews = Reviews { journal: journal(), seat: seat(), cases: cases.clone() };
        let approvals = Approvals {
            journal: journal(),
            seat: seat(),
            clients: clients(),
            courier: self.courier.clone(),
            writes: writes.clone(),
            lookups: lookups.clone(),
        };
        let inbox = Inbox { journal: journal(), seat: seat(), cases: cases.clone() };
        let runs = Runs {
            journal: journal(),
            seat: seat(),
            clients: clients(),
            cases: cases.clone(),
            lookups: lookups.clone(),
        };
        let sweeps = Sweeps {
            journal: journal(),
            seat: seat(),
            clients: clients(),
            cases: cases.clone(),
            is_scheduled: false,
        };
        let shift = self.shift(&inbox, &runs, &sweeps);
        Ok(Workbench {
            seat: seat(),
            handling: Handling { seat: seat() },
            deliveries: Deliveries {
                journal: journal(),
                seat: seat(),
                lookups: lookups.clone(),
                replies: replies.clone(),
                carrier: shift.errands.carrier.clone(),
                errands: shift.errands.clone(),
            },
            shift,
            inbox,
            runs,
            incidents: Incidents {
                journal: journal(),
                seat: seat(),
                sweeps: sweeps.clone(),
                kept: Arc::default(),
            },
            sweeps,
            bulk_approvals: BulkApprovals {
                journal: journal(),
                seat: seat(),
                clients: clients(),
                courier: self.courier.clone(),
                writes: writes.clone(),
                approvals: approvals.clone(),
            },
            reconciliation: Reconciliation {
                journal: journal(),
                seat: seat(),
                clients: clients(),
                writes: writes.clone(),
                reconciler: self.reconciler.clone(),
            },
            tables: Tables {
                journal: journal(),
                seat: seat(),
                cases: cases.clone(),
                writes: writes.clone(),
                replies: replies.clone(),
                kept_writes: Arc::default(),
                kept_replies: Arc::default(),
            },
            batches: Batches {
                journal: journal(),
                seat: seat(),
                clients: clients(),
                log: self.collector.log.clone(),
                collector: self.collector.clone(),
                lookups: lookups.clone(),
            },
            month_end: MonthEnd { journal: journal(), seat: seat(), clients: clients() },
            exports: Exports { journal: journal(), reviews: reviews.clone() },
            administration: Administration { journal: journal(), seat: seat() },
            cases,
            writes,
            lookups,
            replies,
            reviews,
            approvals,
        })
    }

    fn shift(&self, inbox: &Inbox, runs: &Runs, sweeps: &Sweeps) -> Shift {
        let seat = || runs.seat.clone();
        let journal = || self.journal.clone();
        let connections = || self.connections.clone();
        let sorting = Sorting { journal: journal(), seat: seat(), inbox: inbox.clone() };
        let carrier = Carrier {
            journal: journal(),
            connections: connections(),
            lookups: runs.lookups.clone(),
            sorting: sorting.clone(),
            rests: Rests::default(),
            handing_over: self.worker.handing_over.clone(),
        };
        Shift {
            seat: seat(),
            reception: Reception {
                journal: journal(),
                seat: seat(),
                connections: connections(),
                sorting,
            },
            investigator: Investigator {
                journal: journal(),
                seat: seat(),
                clients: self.clients.clone(),
                runs: runs.clone(),
                in_outage: Arc::default(),
            },
            errands: Errands { journal: journal(), seat: seat(), carrier },
            schedule: Schedule {
                journal: journal(),
                sweeps: Sweeps { is_scheduled: true, ..sweeps.clone() },
                folder: self.folder.clone(),
            },
            alerts: Alerts {
                journal: journal(),
                connections: connections(),
                cases: runs.cases.clone(),
                channels: self.channels.clone(),
                handing_over: self.worker.handing_over.clone(),
            },
        }
    }
}
