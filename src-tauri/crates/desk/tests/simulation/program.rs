//! One running program: the shipped services, with the simulated world behind every port. It can
//! be held up or killed at each call that it makes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use async_trait::async_trait;
use counterfoil_desk::{Journal, Services, Sharing};
use counterfoil_domain::batch::Remote;
use counterfoil_domain::case::CaseState;
use counterfoil_domain::events::{DriverFailure, Prompt, Turn, WriteRow};
use counterfoil_domain::journal::{Record, Stream};
use counterfoil_domain::view::CaseRow;
use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::{BatchId, CaseId, Code, DeskId, Digest, Name, Result, Time, WriteId};
use counterfoil_ports::{
    AccountClient, BatchRequest, BatchResults, CaseQuery, Clients, Commit, Counts, ErasureRegister,
    Lease, Model, NotCreated, Outbox, OutboxEntry, Random, Store, Summarised, SummaryQuery,
    TurnRequest, Viewer, WriteQuery,
};
use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::sleep;

use crate::client::Client;
use crate::driver;
use crate::ledger::Order;
use crate::tally::reached;
use crate::world::{Sabotage, World};

#[derive(Clone)]
pub struct Program {
    world: Arc<Mutex<World>>,
    id: u32,
    pub desk: usize,
    alive: Arc<AtomicBool>,
    /// It was told that a commit was stored, and it was not.
    deceived: Arc<AtomicBool>,
}

struct Held {
    world: Arc<Mutex<World>>,
    name: String,
    holder: (u32, u128),
}

impl Drop for Held {
    fn drop(&mut self) {
        self.world
            .lock()
            .leases
            .retain(|name, holder| *name != self.name || *holder != self.holder);
    }
}

pub fn desk_id(desk: usize) -> DeskId {
    format!("desk_{desk}").into()
}

impl Program {
    pub fn start(world: &Arc<Mutex<World>>, desk: usize) -> (Self, Services) {
        let id = world.lock().rng.u32(..);
        let program = Self {
            world: world.clone(),
            id,
            desk,
            alive: Arc::new(true.into()),
            deceived: Arc::default(),
        };
        let ports = Arc::new(program.clone());
        let has_outbox = program.world().is_team && !program.is_sabotaged(Sabotage::NoOutbox);
        let sharing = has_outbox.then(|| Sharing { outbox: ports.clone(), login: None });
        let prompt = |_: &_, _: &_| {
            Ok(Prompt { system: Value::Null, tools: Value::Null, format: Value::Null })
        };
        let journal = Journal::new(ports.clone(), desk_id(desk), sharing, ports.clone(), prompt);
        (program, Services::new(journal, ports.clone(), ports.clone(), ports, std::env::temp_dir()))
    }

    pub fn is_alive(&self) -> bool {
        self.alive.load(Relaxed)
    }

    pub fn kill(&self) {
        self.alive.store(false, Relaxed);
        self.lose_leases();
    }

    pub fn was_deceived(&self) -> bool {
        self.deceived.load(Relaxed)
    }

    fn lose_leases(&self) {
        self.world().leases.retain(|_, (holder, _)| *holder != self.id);
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        let mut world = self.world.lock();
        world.now();
        world
    }

    pub fn is_sabotaged(&self, sabotage: Sabotage) -> bool {
        self.world().sabotage == Some(sabotage)
    }

    /// Takes a while. Now and then that is long enough to lose its leases, and it carries on.
    pub async fn wait(&self) -> bool {
        let stalls = self.world().goes_wrong(2);
        if stalls {
            self.lose_leases();
        }
        let ms = self.world().rng.u64(..if stalls { 90_000 } else { 300 });
        sleep(Duration::from_millis(ms)).await;
        self.stop_if_dead().await;
        stalls
    }

    pub async fn may_crash(&self, chance: u8, place: &'static str) {
        if self.world().goes_wrong(chance) {
            reached(place);
            self.kill();
        }
        self.stop_if_dead().await;
    }

    async fn stop_if_dead(&self) {
        if !self.is_alive() {
            std::future::pending().await
        }
    }

    /// Says that an attempt is on record, and forgets it.
    fn lose_commit(&self, commit: &Commit) -> bool {
        let last = commit.records.last().unwrap();
        if last.kind != "write.submitted" || !self.is_sabotaged(Sabotage::SendBeforeCommit) {
            return false;
        }
        let request =
            serde_json::from_value(last.event().unwrap()["step"]["request"].take()).unwrap();
        self.world().clear_for_sending(Order::decode(&request), self.desk, last.at);
        self.deceived.store(true, Relaxed);
        true
    }
}

/// For what the simulated desks are never asked to do.
macro_rules! unused {
    () => {
        unimplemented!("the simulation does not cover this")
    };
}
pub(crate) use unused;

#[async_trait]
impl Store for Program {
    async fn now(&self) -> Result<Time> {
        self.stop_if_dead().await;
        Ok(self.world().ledger.now)
    }

    async fn read(&self, stream: &Stream, after: u64) -> Result<Vec<Record>> {
        self.stop_if_dead().await;
        Ok(self.world().database.records(stream).get(after as usize..).unwrap_or_default().to_vec())
    }

    async fn commit(&self, commit: Commit) -> Result<()> {
        self.wait().await;
        self.may_crash(1, "crash: after deciding, before the commit").await;
        if self.world().database.conflicts(&commit) {
            reached("desk: conflict at commit");
            return Err(Code::Conflict.because("Someone else was first."));
        }
        if self.world().database.holds_a_source_of(&commit) {
            reached("desk: a message was taken in meanwhile");
            return Err(Code::AlreadyExists.because("Another case holds it."));
        }
        if self.lose_commit(&commit) {
            return Ok(());
        }
        self.world().commit(commit, self.desk);
        if self.world().is_team && self.world().goes_wrong(2) {
            reached("team: a commit was stored, and its answer lost");
            return Err(Code::Offline.because("No answer."));
        }
        self.wait().await;
        Ok(())
    }

    async fn document(&self, digest: &Digest) -> Result<Option<String>> {
        Ok(self.world().database.documents.get(digest).cloned())
    }

    async fn cases(&self, _: &CaseQuery, _: &Viewer) -> Result<Vec<CaseRow>> {
        let world = self.world();
        let rows = world.database.cases.iter().map(|stored| CaseRow::of(&stored.case));
        Ok(rows.filter(|row| row.state != CaseState::Closed).collect())
    }

    async fn cases_to_resume(&self) -> Result<Vec<CaseId>> {
        let world = self.world();
        let cases = world.database.cases.iter().map(|stored| &stored.case);
        Ok(cases.filter(|case| case.wants_resuming()).map(|case| case.id.clone()).collect())
    }

    async fn cases_for_the_worker(&self) -> Result<Vec<CaseRow>> {
        let world = self.world();
        let rows = world.database.cases.iter().map(|stored| CaseRow::of(&stored.case));
        let is_hidden = world.sabotage == Some(Sabotage::NoErrands);
        Ok(rows.filter(|row| row.is_for_the_worker() && !is_hidden).collect())
    }

    async fn marks(&self, prefix: &str) -> Result<BTreeMap<String, String>> {
        let mut marks = self.world().database.marks.clone();
        marks.retain(|key, _| key.starts_with(prefix));
        Ok(marks)
    }

    async fn set_mark(&self, key: &str, json: &str) -> Result<()> {
        self.may_crash(1, "crash: before a worker's note").await;
        self.world().database.marks.insert(key.into(), json.into());
        Ok(())
    }

    async fn batches(&self) -> Result<Vec<BatchId>> {
        Ok(Vec::new())
    }

    async fn writes(&self, query: WriteQuery) -> Result<Vec<WriteRow>> {
        Ok(self.world().database.writes(&query))
    }

    async fn lease(&self, name: &str) -> Result<Option<Lease>> {
        self.stop_if_dead().await;
        let holder = (self.id, self.draw());
        if *self.world().leases.entry(name.to_owned()).or_insert(holder) != holder {
            return Ok(None);
        }
        Ok(Some(Box::new(Held { world: self.world.clone(), name: name.to_owned(), holder })))
    }

    /// One channel each, since a shared one wakes its listeners in no fixed order.
    fn changes(&self) -> watch::Receiver<()> {
        let (sender, receiver) = watch::channel(());
        self.world().listeners.push(sender);
        receiver
    }

    async fn credential(&self, _: &Name) -> Result<Option<String>> {
        unused!()
    }

    async fn counts(&self, _: &Viewer) -> Result<Counts> {
        unused!()
    }

    async fn sources(&self, keys: &BTreeSet<String>) -> Result<BTreeMap<String, CaseId>> {
        self.wait().await;
        let sources = &self.world().database.sources;
        Ok(keys.iter().filter_map(|key| Some((key.clone(), sources.get(key)?.clone()))).collect())
    }

    async fn summaries(&self, _: &SummaryQuery) -> Result<Vec<Summarised>> {
        unused!()
    }

    async fn check(&self) -> Result<()> {
        unused!()
    }

    async fn cases_holding(&self, _: &str) -> Result<Vec<CaseId>> {
        unused!()
    }

    async fn erased(&self) -> Result<Vec<CaseId>> {
        Ok(Vec::new())
    }

    async fn unscrubbed(&self) -> Result<Vec<CaseId>> {
        Ok(Vec::new())
    }

    async fn scrub(&self) -> Result<()> {
        unused!()
    }

    async fn back_up(&self, _: &Path) -> Result<()> {
        unused!()
    }
}

#[async_trait]
impl Model for Program {
    async fn turn(&self, request: TurnRequest<'_>) -> Result<Turn, DriverFailure> {
        self.wait().await;
        let World { rng, database, ledger, .. } = &mut *self.world();
        let case = &database.cases[driver::case_of(request.history)].case;
        Ok(driver::turn(rng, case, ledger))
    }

    fn batch_request(&self, _: String, _: TurnRequest<'_>) -> Result<BatchRequest> {
        unused!()
    }

    async fn create_batch(&self, _: &[BatchRequest]) -> Result<Remote, NotCreated> {
        unused!()
    }

    async fn batch(&self, _: &str) -> Result<Remote> {
        unused!()
    }

    async fn cancel_batch(&self, _: &str) -> Result<Remote> {
        unused!()
    }

    async fn batches_since(&self, _: Time) -> Result<Vec<Remote>> {
        unused!()
    }

    async fn batch_results<'a>(&'a self, _: &str) -> Result<Box<dyn BatchResults + 'a>> {
        unused!()
    }
}

#[async_trait]
impl Clients for Program {
    async fn accounts(&self) -> Result<Vec<AccountClient>> {
        let account = |(name, side): (&str, _)| AccountClient {
            name: name.into(),
            provider: side,
            client: Ok(Arc::new(Client { program: self.clone(), side })),
        };
        let paypal = self.world().ledger.has_paypal.then_some(("paypal", ProviderKind::Paypal));
        Ok([("stripe", ProviderKind::Stripe)].into_iter().chain(paypal).map(account).collect())
    }

    async fn model(&self) -> Result<Arc<dyn Model>> {
        Ok(Arc::new(self.clone()))
    }
}

impl Outbox for Program {
    fn put(&self, entry: &OutboxEntry) -> Result<()> {
        self.world().machines[self.desk].outbox.insert(entry.write.clone(), entry.clone());
        Ok(())
    }

    fn get(&self, write: &WriteId) -> Result<Option<OutboxEntry>> {
        Ok(self.world().machines[self.desk].outbox.get(write).cloned())
    }

    fn remove(&self, write: &WriteId) -> Result<()> {
        self.world().machines[self.desk].outbox.remove(write);
        Ok(())
    }

    fn entries(&self) -> Vec<OutboxEntry> {
        self.world().machines[self.desk].outbox.values().cloned().collect()
    }
}

impl ErasureRegister for Program {
    fn erased(&self) -> Result<Vec<CaseId>> {
        Ok(Vec::new())
    }
}

impl Random for Program {
    fn draw(&self) -> u128 {
        self.world.lock().rng.u128(..)
    }
}
