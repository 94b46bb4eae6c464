//! Many desks, each a process, race for approvals while some are killed and the server crashes.
//! `LOAD_DESKS` and `LOAD_CASES` set the size.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use counterfoil_app::{Session, TeamAddress, pasted, people, settings, workspaces};
use counterfoil_domain::actions::{NewWrite, RefundAction, RefundReason};
use counterfoil_domain::case::CaseState;
use counterfoil_domain::events::WriteState;
use counterfoil_domain::workspace::Role;
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_facts::{CaseId, Code, Email, Result};
use counterfoil_ports::{CaseFilter, CaseQuery};
use counterfoil_practice::ledger::{self, Fault};
use counterfoil_tests::crowd::address;
use counterfoil_tests::office::*;
use counterfoil_tests::team::*;
use serde::{Deserialize, Serialize};
use tokio::runtime::Builder;

const TEST: &str = "load::no_event_is_lost_and_no_write_is_made_twice_or_unapproved";
/// A supervisor takes over a write that has not moved for this long, whether or not its desk lives.
const STALLED: Duration = Duration::from_secs(4);
const NO_PROGRESS: Duration = Duration::from_secs(120);

/// What a desk's process is told, in `LOAD_SEAT`.
#[derive(Serialize, Deserialize)]
struct Seat {
    number: usize,
    desks: usize,
    cases: usize,
    home: PathBuf,
    /// Gets the hash of each case's last event, whenever the database has acknowledged a change.
    receipts: PathBuf,
    database: String,
    stripe: String,
}

fn supervises(desk: usize) -> bool {
    desk.is_multiple_of(4)
}

fn name(desk: usize) -> String {
    format!("{}{desk}", if supervises(desk) { "supervisor" } else { "agent" })
}

/// Every third is above the agent's limit, even by half.
fn cents(case: usize) -> i64 {
    if case.is_multiple_of(3) { 48_000 } else { 4900 }
}

/// Every second refund is of a part, since Stripe itself would refuse a full one made twice.
fn owed(case: usize) -> i64 {
    cents(case) / if case.is_multiple_of(2) { 1 } else { 2 }
}

fn charge(case: usize, copy: u64) -> Payment {
    Payment {
        customer: Some(format!("cus_{case}").into()),
        email: Email::parse(&address(case)).ok(),
        ..payment(&format!("ch_3Load{case}x{copy}"), PaymentStatus::Settled, cents(case), copy * 42)
    }
}

impl Seat {
    async fn work(&self) -> Result<()> {
        let (me, address) = (name(self.number), TeamAddress::parse(&self.database, None)?);
        let desk = counterfoil_app::team::join(&self.home, &address, None).await?;
        let me = people::sign_in(&desk, &me, Some(passphrase_of(&me).into())).await?;
        settings::set(&me, "stripe.base_url", &self.stripe).await?;
        let reconciler = me.desk.clone();
        tokio::spawn(async move { reconciler.services.worker.run(|| None).await });
        let mut own = (self.number..self.cases).step_by(self.desks).peekable();
        loop {
            let advanced = match own.peek() {
                Some(case) => self.advance(&me, *case).await,
                None => Ok(false),
            };
            if advanced == Ok(true) {
                own.next();
                continue;
            }
            for error in [advanced.err(), self.help(&me).await.err()].into_iter().flatten() {
                use Code::*;
                let of_a_race = matches!(
                    error.code,
                    Offline
                        | CaseBusy
                        | Conflict
                        | WriteNotOpen
                        | AlreadyApproved
                        | SupervisorRequired
                        | WriteOpen
                        | WritesSuspended
                        | Provider
                        | Storage
                );
                assert!(of_a_race, "{error:?}");
            }
            tokio::time::sleep(Duration::from_millis(fastrand::u64(..20 * self.desks as u64)))
                .await;
        }
    }

    /// Takes one of this desk's cases a step further. Returns whether it is done.
    async fn advance(&self, me: &Session, number: usize) -> Result<bool> {
        let query = CaseQuery { email: Some(address(number)), ..CaseQuery::default() };
        let case = match me.cases.list(&query).await?.pop() {
            Some(row) if row.state == CaseState::Closed => return Ok(true),
            Some(row) => me.cases.view(&row.id).await?,
            None => pasted::open_case(me, &address(number), "Was I charged twice?").await?,
        };
        match case.writes.first().map(|write| write.state) {
            None if owed(number) == cents(number) => drop(me.runs.run(&case.id).await?),
            None => {
                let (payment, reason) = (charge(number, 1).id, RefundReason::Duplicate);
                let part = NewWrite::Refund(RefundAction {
                    payment,
                    amount: owed(number),
                    reason,
                    payer: None,
                });
                me.lookups.refresh(&case.id).await?;
                me.approvals.propose(&case.id, part, "Half of it.").await?;
            }
            Some(WriteState::Confirmed) => me.handling.close(&case.id).await?,
            Some(_) => return Ok(false),
        }
        self.keep_receipt(me, &case.id).await.map(|()| false)
    }

    /// Approves, or takes over, any desk's write.
    async fn help(&self, me: &Session) -> Result<()> {
        let open = CaseQuery { filter: CaseFilter::Open, ..CaseQuery::default() };
        let (mut rows, now) = (me.cases.list(&open).await?, me.desk.journal().now().await?);
        let senior = supervises(self.number);
        let stalled = |since| senior && now.since(since) > STALLED;
        rows.retain(|row| match row.attention {
            _ if stalled(row.updated) => true,
            counterfoil_domain::view::Attention::SecondApprover => senior,
            _ => row.state == CaseState::AwaitingApproval,
        });
        // Few to choose from, so that desks collide.
        let Some(row) = fastrand::choice(rows.iter().rev().take(4).collect::<Vec<_>>()) else {
            return Ok(());
        };
        let Some(write) = me.cases.view(&row.id).await?.writes.pop() else { return Ok(()) };
        match write.state {
            WriteState::Proposed => me.approvals.approve(&write.id, None).await?,
            state if state.is_open() && stalled(row.updated) => {
                me.approvals.take_over(&write.id).await?
            }
            _ => return Ok(()),
        };
        self.keep_receipt(me, &row.id).await
    }

    async fn keep_receipt(&self, me: &Session, case: &CaseId) -> Result<()> {
        let last = me.cases.events(case).await?.pop().unwrap();
        let mut receipts = File::options().append(true).create(true).open(&self.receipts).unwrap();
        receipts.write_all(format!("{}\n", last["hash"].as_str().unwrap()).as_bytes()).unwrap();
        Ok(())
    }

    fn start(&self) -> Running {
        let mut desk = Command::new(std::env::current_exe().unwrap());
        desk.args(["--exact", TEST, "--nocapture"]).env_clear().stdout(Stdio::null());
        desk.env("LOAD_SEAT", serde_json::to_string(self).unwrap());
        Running(desk.env("COUNTERFOIL_STRIPE_KEY", ledger::KEY).spawn().unwrap())
    }
}

/// Dropping it kills the desk.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn no_event_is_lost_and_no_write_is_made_twice_or_unapproved() {
    let runtime = Builder::new_current_thread().enable_all().build().unwrap();
    if let Ok(seat) = std::env::var("LOAD_SEAT") {
        let seat: Seat = serde_json::from_str(&seat).unwrap();
        // It ends only if it started while the server was down.
        while runtime.block_on(seat.work()).is_err_and(|error| error.code == Code::Offline) {
            std::thread::sleep(Duration::from_millis(200));
        }
        panic!("desk {} cannot sign in", seat.number);
    }
    let size = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (desks, cases) = (size("LOAD_DESKS", 8), size("LOAD_CASES", 64));
    let payments: Vec<_> = (0..cases).flat_map(|case| [charge(case, 0), charge(case, 1)]).collect();
    let team = Team::new(&payments);
    let admin = runtime.block_on(async {
        let desk = workspaces::open(&team.desk(ADMIN)).await.unwrap();
        let admin = people::sign_in(&desk, ADMIN, Some(passphrase_of(ADMIN).into())).await.unwrap();
        for desk in 0..desks {
            let (name, role) =
                (name(desk), if supervises(desk) { Role::Supervisor } else { Role::Agent });
            people::add(&admin, &name, role, Some(passphrase_of(&name).into())).await.unwrap();
        }
        admin
    });
    let receipts = team.office.scratch("receipts");
    let seat = |number, life: usize| Seat {
        number,
        desks,
        cases,
        home: team.desk(&format!("{number} in life {life}")),
        receipts: receipts.clone(),
        database: team.cluster.url(),
        stripe: team.stripe_url.clone(),
    };
    let mut running: Vec<_> = (0..desks).map(|number| (0, seat(number, 0).start())).collect();
    let (mut random, began) = (fastrand::Rng::with_seed(9), Instant::now());
    let (mut closed, mut progress, mut kills, mut crashed) = (0, began, 0, false);
    while closed < cases {
        std::thread::sleep(Duration::from_millis(200));
        let count =
            team.cluster.sql("SELECT count(*) FROM counterfoil.cases WHERE state = 'closed'");
        let count = count.parse().unwrap();
        if std::mem::replace(&mut closed, count) < count {
            progress = Instant::now();
        }
        assert!(progress.elapsed() < NO_PROGRESS, "stuck at {closed} of {cases}");
        assert!(running.iter_mut().all(|(_, desk)| desk.0.try_wait().unwrap().is_none()));
        // One desk in two comes back. The other is replaced, and its outbox is lost with it.
        while kills < closed / (cases / desks / 2).clamp(1, 25) {
            let number = random.usize(..desks);
            let life = running[number].0 + kills % 2;
            let _ = running[number].1.0.kill();
            running[number] = (life, seat(number, life).start());
            let fault = [Fault::LoseReply, Fault::DropBeforeCommit][kills / 2 % 2];
            team.office.ledger.inject(fault, (kills % 2) as u32).unwrap();
            kills += 1;
        }
        if closed >= cases / 2 && !std::mem::replace(&mut crashed, true) {
            team.cluster.down();
            team.cluster.up();
        }
    }
    drop(running);
    let events = audit(&team, cases, &receipts);
    runtime.block_on(async {
        let _after_the_crash = admin.cases.counts().await;
        for row in admin.cases.list(&CaseQuery::default()).await.unwrap() {
            admin.cases.view(&row.id).await.expect("a chain that verifies");
        }
    });
    let taken =
        team.cluster.sql("SELECT count(*) FROM counterfoil.events WHERE kind = 'write.taken_over'");
    let time = began.elapsed();
    println!(
        "{desks} desks, {cases} cases, {events} events, {kills} kills, {taken} take-overs, {time:.0?}"
    );
}

/// Judges by the ledger's records, the desks' receipts and plain SQL. Returns the number of events.
fn audit(team: &Team, cases: usize, receipts: &Path) -> usize {
    let hashes = team.cluster.sql("SELECT hash FROM counterfoil.events");
    let hashes: std::collections::BTreeSet<_> = hashes.lines().collect();
    let receipts = std::fs::read_to_string(receipts).unwrap();
    assert!(receipts.lines().count() >= cases);
    assert_eq!(receipts.lines().find(|hash| !hashes.contains(hash)), None, "an event was lost");
    assert_eq!(team.cluster.sql("SELECT count(*) FROM counterfoil.cases"), cases.to_string());

    let approvers = team.cluster.sql(
        "SELECT permanent::json ->> 'write', string_agg(DISTINCT login, ' ')
         FROM counterfoil.events approval WHERE kind = 'write.approved' AND seq < (
             SELECT min(seq) FROM counterfoil.events
             WHERE stream = approval.stream AND kind = 'write.submitted')
         GROUP BY 1",
    );
    let approvers: BTreeMap<_, _> = approvers.lines().filter_map(|it| it.split_once('|')).collect();
    let refunds = team.office.ledger.refunds().unwrap();
    let by_payment: BTreeMap<_, _> = refunds.iter().map(|it| (it.payment.clone(), it)).collect();
    assert_eq!(refunds.len(), cases, "one refund for each customer");
    for case in 0..cases {
        let refund = by_payment[&charge(case, 1).id];
        assert_eq!(refund.amount, owed(case));
        let people = approvers[refund.write.as_ref().unwrap().as_str()];
        let enough =
            refund.amount <= 10_000 || people.contains(' ') && people.contains("supervisor");
        assert!(enough, "{refund:?} was approved by {people}");
    }
    hashes.len()
}
