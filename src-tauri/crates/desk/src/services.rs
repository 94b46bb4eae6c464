//! Puts the services together, and hands each what it uses.

use std::sync::Arc;

use counterfoil_facts::{Name, Result};
use counterfoil_ports::{Clients, ErasureRegister};

use crate::administration::Administration;
use crate::approvals::Approvals;
use crate::batch_log::BatchLog;
use crate::batches::Batches;
use crate::bulk_approvals::BulkApprovals;
use crate::cases::Cases;
use crate::collector::Collector;
use crate::courier::Courier;
use crate::erasures::Erasures;
use crate::exports::Exports;
use crate::handling::Handling;
use crate::inbox::Inbox;
use crate::journal::Journal;
use crate::lookups::Lookups;
use crate::reconciler::Reconciler;
use crate::reconciliation::Reconciliation;
use crate::replies::Replies;
use crate::restores::Restores;
use crate::reviews::Reviews;
use crate::runs::Runs;
use crate::seat::Seat;
use crate::sweeps::Sweeps;
use crate::tables::Tables;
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
    clients: Arc<dyn Clients>,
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
    pub writes: Writes,
    pub approvals: Approvals,
    pub bulk_approvals: BulkApprovals,
    pub reconciliation: Reconciliation,
    pub tables: Tables,
    pub batches: Batches,
    pub sweeps: Sweeps,
    pub reviews: Reviews,
    pub exports: Exports,
    pub administration: Administration,
}

impl Services {
    pub fn new(
        journal: Journal,
        clients: Arc<dyn Clients>,
        register: Arc<dyn ErasureRegister>,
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
        };
        let log = BatchLog { journal: journal.clone(), ended: Arc::default() };
        let collector = Collector { journal: journal.clone(), clients: clients.clone(), log };
        let worker = Worker {
            journal: journal.clone(),
            reconciler: reconciler.clone(),
            collector: collector.clone(),
        };
        Self { journal, worker, reconciler, restores, erasures, clients, courier, collector }
    }

    /// The caller has made sure that it is them.
    pub async fn workbench(&self, person: Name) -> Result<Workbench> {
        let taken = Seat::take(self.journal.clone(), person).await?;
        let seat = || taken.clone();
        let journal = || self.journal.clone();
        let clients = || self.clients.clone();

        let cases = Cases { journal: journal(), seat: seat() };
        let writes = Writes { journal: journal(), seat: seat() };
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
        Ok(Workbench {
            seat: seat(),
            handling: Handling { seat: seat() },
            inbox: Inbox { journal: journal(), seat: seat(), cases: cases.clone() },
            runs: Runs {
                journal: journal(),
                seat: seat(),
                clients: clients(),
                cases: cases.clone(),
                lookups: lookups.clone(),
            },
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
            sweeps: Sweeps {
                journal: journal(),
                seat: seat(),
                clients: clients(),
                cases: cases.clone(),
            },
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
}
